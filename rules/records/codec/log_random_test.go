package codec

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

// randomLog returns a log of any kind with odd lines in it, in any wrapper.
// Its n'th line holds the mark <n>.
func randomLog(r *rand.Rand) (text string, size int) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	kinds := []string{
		"2026-03-01 10:00:00,123 INFO [main] shop.db: paid @", "Mar  1 10:00:00 box shop[7]: paid @", `time=2026-03-01T10:00:00Z level=warn msg="paid @"`,
		`10.0.0.1, ::1 - - [01/Mar/2026:10:00:00 +0000] "GET /@ HTTP/1.1" 200 5`, "<11>1 - box shop - - - paid @", "1772359200123 paid @",
		`{"ts":"2026-03-01T10:00:00Z","level":"error","msg":"paid @"}`, "ERROR:root:paid @", "paid @",
	}
	usual := pick(kinds...)
	wrap := []func(string) string{
		func(s string) string { return s }, func(s string) string { return s }, inDocker,
		func(s string) string { return "2026-03-01T09:00:00Z " + pick("stdout", "stderr") + " F " + s },
		func(s string) string { return pick("web-1 | ", "web-1 | ", "db-1  | ") + s },
	}[r.IntN(5)]
	var b strings.Builder
	for size = 1 + r.IntN(60); strings.Count(b.String(), "\n") < size; {
		line := usual
		if r.IntN(4) == 0 {
			line = pick(pick(kinds...), "\tat shop.Pay(@)", "Caused by: @", " "+usual, "> "+usual, `{"cut":"@`, `{"order":"@"}`, "\u00a0@ é")
		}
		line = wrap(strings.Replace(line, "@", fmt.Sprintf("<%d>", strings.Count(b.String(), "\n")+1), 1) + pick("\n", "\n", "\r\n"))
		if r.IntN(20) == 0 {
			line = pick("\x00\x00\x00\x00\x00\x00"+line, strings.Replace(line, ">", ">\xff", 1))
		}
		b.WriteString(line)
	}
	return b.String(), size
}

func TestEveryLineOfALogIsInARecord(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 14))
		text, size := randomLog(r)
		all, err := records(input("a.log", text), Options{}, stream.Sink{})
		if err != nil {
			t.Fatalf("seed %d: %v\n%q", seed, err, text)
		}
		for n, at := 1, 0; n <= size; n++ {
			for at+1 < len(all) && all[at+1].Line <= n {
				at++
			}
			if !strings.Contains(show(all[at:at+1]), fmt.Sprintf("<%d>", n)) {
				t.Fatalf("seed %d: line %d is not in %s\n%q", seed, n, show(all[at:at+1]), text)
			}
		}
		if cut, _ := records(input("a.log", text), Options{chunkSize: 1 + r.IntN(200)}, stream.Sink{}); show(cut) != show(all) {
			t.Fatalf("seed %d: in chunks\n%s\nand whole\n%s\n%q", seed, show(cut), show(all), text)
		}
	}
}

func FuzzLog(f *testing.F) {
	for seed := range uint64(20) {
		text, _ := randomLog(rand.New(rand.NewPCG(seed, 1)))
		f.Add(text[:min(len(text), 400)])
	}
	f.Add("#Fields: date time a\n2026-03-01 10:00:00 \"b c\"\n")
	f.Add(`{"__REALTIME_TIMESTAMP":"1772359200250000","PRIORITY":"3","MESSAGE":[110,111]}`)
	f.Fuzz(func(t *testing.T, text string) {
		all, err := records(input("a.log", text), Options{chunkSize: 64}, stream.Sink{})
		if err != nil && strings.Contains(err.Error(), "could not handle") {
			t.Fatal(err)
		}
		for i := 1; i < len(all); i++ {
			if all[i].Line < all[i-1].Line {
				t.Fatalf("out of order: %s", show(all))
			}
		}
	})
}
