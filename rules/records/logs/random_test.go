package logs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// inventor makes up logs whose layouts nobody wrote down: any order of fields,
// in any brackets, with any separators.
type inventor struct{ *rand.Rand }

func (r inventor) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// layout returns a header with {names} for its fields, and how its times are written.
func (r inventor) layout() (header, clock string) {
	fields := []string{r.pick("{date}", "{date}", "[{date}]"), r.pick("{LEVEL}", "{LEVEL}", "{PADDED}", "[{LEVEL}]", "[{PADDED}]", "[{level}]", "<{Level}>")}
	if r.IntN(4) == 0 {
		slices.Reverse(fields)
	}
	for _, field := range []string{r.pick("[{thread}]", "({thread})"), r.pick("{logger}", "[{logger}]"), r.pick("[{pid}]", "{pid}", "pid={pid}"), r.pick("{source}", "({source})"), "{host}"} {
		if r.IntN(3) == 0 {
			fields = slices.Insert(fields, 1+r.IntN(len(fields)), field)
		}
	}
	between := r.pick(" ", " ", " ", " - ", " | ", "|", "\t")
	end, last := between, fields[len(fields)-1]
	if between == " " {
		end = r.pick(": ", " - ", " : ", " | ", " -- ")
		if strings.ContainsAny(last, "LD[(<") && r.IntN(2) == 0 {
			end = " "
		}
	}
	return strings.Join(fields, between) + end, r.pick("2006-01-02 15:04:05", "2006-01-02 15:04:05,000", time.RFC3339Nano,
		"02/Jan/2006:15:04:05 -0700", "Jan _2 15:04:05", "15:04:05.000", "01/02/2006 03:04:05 PM", "Mon Jan 02 15:04:05 MST 2006", "02.01.2006 15:04:05", "20060102 150405")
}

func (r inventor) message() string {
	return r.pick("Started in 2 s", "user ann logged in", "retry after ERROR 502", "Failed: no link - giving up", "GET /a 200", "[batch 3] done",
		"cache.size is 4", "12 rows | 3 skipped", "error: disk full", "Loaded config.yaml at 2026-03-01 09:00:00", "order=3 paid", "连接失败")
}

func (r inventor) line(header, clock string, n int) (line, level, message string) {
	level, message = r.pick("INFO", "INFO", "INFO", "DEBUG", "WARNING", "ERROR"), r.message()
	return strings.NewReplacer(
		"{date}", time.Date(2026, 3, 1, 9, 0, 7*n, 1e6*n, time.UTC).Format(clock),
		"{LEVEL}", level, "{PADDED}", fmt.Sprintf("%-7s", level), "{level}", strings.ToLower(level), "{Level}", level[:1]+strings.ToLower(level[1:]),
		"{thread}", r.pick("main", "pool-1-thread-2", "Worker 3", "error-reporter"),
		"{logger}", r.pick("shop.cart", "com.shop.db.Pool", "shop.log.Error", "shop.api"),
		"{pid}", fmt.Sprint(100+r.IntN(30000)),
		"{source}", fmt.Sprintf("%s:%d", r.pick("cart.py", "Pool.java"), r.IntN(900)),
		"{host}", r.pick("web-01", "web-02", "db1"),
	).Replace(header) + message, level, message
}

func TestInventedLayouts(t *testing.T) {
	for seed := range uint64(1000) {
		r := inventor{rand.New(rand.NewPCG(seed, 1))}
		header, clock := r.layout()
		var lines, want []string
		for n := range 60 {
			line, level, message := r.line(header, clock, n)
			lines, want = append(lines, line), append(want, fmt.Sprintf("%d %s %q", n+1, level, message))
		}
		for i, record := range read(t, strings.Join(lines, "\n"), options()) {
			if got := show(record); got != want[i] {
				t.Errorf("%q: %q gives %s", header, lines[i], got)
				break
			}
		}
	}
}
