package codec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

const (
	traceback   = "Traceback (most recent call last):\n"
	payFrame    = "  File \"w.py\", line 4, in pay\n    share(\n        0)\n    ~~~^^^\n"
	pythonCrash = traceback + "  File \"w.py\", line 9, in <module>\n    main()\n" + payFrame + "ZeroDivisionError: by zero\n"
	caught      = traceback + payFrame + "shop.Gone: no link\n"
	nodeError   = "TypeError: no name\n    at main (/app/a.js:10:5)\n"
	nodeCrash   = "/app/a.js:10\nuser.name;\n^\n\n" + nodeError + "\nNode.js v22.1.0\n"
)

// wantKinds checks each entry's line, level and kind, however text is cut into chunks.
func wantKinds(t *testing.T, text, want string) {
	t.Helper()
	for _, size := range []int{0, 1, 33} {
		all, err := records(input("a.log", text), Options{Kind: true, chunkSize: size}, stream.Sink{})
		var got []string
		for _, r := range all {
			got = append(got, fmt.Sprint(r.Line, " ", r.Get("level").String(), " ", r.Get("kind").String()))
		}
		if err != nil || strings.Join(got, "|") != want {
			t.Errorf("in chunks of %d, %v\n%s got %s\nwant %s", size, err, text, strings.Join(got, "|"), want)
			return
		}
	}
}

func TestACrashIsAnEntry(t *testing.T) {
	const stamp, zero = "2026-03-01 10:00:00 ", "FATAL ZeroDivisionError: by zero"
	const info, object = stamp + "INFO up\n", `{"level":"info","msg":"up"}` + "\n"
	const chain = caught + "\nDuring handling of the above exception, another exception occurred:\n\n" + pythonCrash
	for text, want := range map[string]string{
		info + pythonCrash + info:                    "1 INFO up|2 " + zero + "|10 INFO up",
		info + pythonCrash + "hello\n" + caught:      "1 INFO up|2 " + zero + "|11 FATAL shop.Gone: no link",
		info + chain:                                 "1 INFO up|2 " + zero,
		info + nodeCrash:                             "1 INFO up|2 FATAL TypeError: no name",
		stamp + "WARN slow\n" + nodeCrash:            "1 WARNING slow|2 FATAL TypeError: no name",
		caught + info + info:                         "1 FATAL shop.Gone: no link|7 INFO up|8 INFO up",
		"level=info msg=up\n" + pythonCrash:          "1 INFO up|2 " + zero,
		object + caught + object:                     "1 INFO up|2 FATAL shop.Gone: no link|8 INFO up",
		info + info + object + caught:                "1 INFO up|2 INFO up|3 INFO up|4 FATAL shop.Gone: no link",
		info + "Exception in thread one:\n" + caught: "1 INFO up|2 ERROR Exception in thread one: / shop.Gone: no link",

		stamp + "WARN slow\n" + pythonCrash:                             "1 WARNING slow|2 " + zero,
		info + strings.Replace(pythonCrash, "main()", "import yaml", 1): "1 INFO up|2 " + zero,

		// A logger may have written these.
		info + caught:                         "1 INFO up / shop.Gone: no link",
		info + nodeError:                      "1 INFO up / TypeError: no name",
		stamp + "ERROR end\n" + pythonCrash:   "1 ERROR end / ZeroDivisionError: by zero",
		stamp + "WARN Failed\n" + pythonCrash: "1 WARNING Failed / ZeroDivisionError: by zero",

		`{"level":"error","msg":"end"}` + "\n" + caught + info + info:                      "1 ERROR end / shop.Gone: no link|8 INFO up|9 INFO up",
		strings.Repeat("Mar 01, 2026 10:00:00 AM shop.Pay run\nINFO: up\n", 2) + nodeError: "1 INFO up|3 INFO up / TypeError: no name",

		// These logs have no levels.
		stamp + "up\n" + stamp + "pay\n" + caught:      "1  up|2 ERROR pay / shop.Gone: no link",
		stamp + "up\n" + stamp + "pay\n" + pythonCrash: "1  up|2  pay|3 " + zero,
		"up\n  one\n" + chain + "up\n  two\n":          "1  up|2  one|3 " + zero + "|20  up|21  two",
		"up\n" + nodeCrash + "up\n":                    "1  up|2 FATAL TypeError: no name|10  up",
		"up\n" + nodeError + "Ready\n":                 "1  up|2 ERROR TypeError: no name|4  Ready",

		// A program's own words may come before the exception.
		"up\nCannot mail: " + nodeError + "Cannot pay " + nodeError: "1  up|2 ERROR Cannot mail: TypeError: no name|4 ERROR Cannot pay TypeError: no name",
		object + "Cannot mail: " + nodeError + object + object:      "1 INFO up|2 ERROR Cannot mail: TypeError: no name|4 INFO up|5 INFO up",
		"up\nCaught a TypeError: no name\nup\n":                     "1  up|2  Caught a TypeError: no name|3  up",

		// With no layout, an error keeps its trace, and nothing else.
		"up\nERROR:root:end\n" + caught + "up\n":          "1  up|2 ERROR ERROR:root:end / shop.Gone: no link|9  up",
		"up\nup\n[ERROR] end\n" + nodeError + caught:      "1  up|2  up|3 ERROR end / TypeError: no name|6 FATAL shop.Gone: no link",
		"up\nWARNING:root:slow\n" + caught + "up\n":       "1  up|2 WARNING WARNING:root:slow|3 FATAL shop.Gone: no link|9  up",
		"up\nERROR:root:end\nCaught a TypeError: x\nup\n": "1  up|2 ERROR ERROR:root:end|3  Caught a TypeError: x|4  up",
	} {
		wantKinds(t, text, want)
		wantKinds(t, strings.ReplaceAll(text, "\n", "\r\n"), want)
		wantKinds(t, inDocker(text), want)
	}
}

func TestAKindHasTheCause(t *testing.T) {
	const object, dotnet = `{"level":"error","time":"2026-03-01T10:00:00Z",`, "fail: Shop.Orders[0]\n      "
	for text, want := range map[string]string{
		dotnet + "slow": "Shop.Orders[#] slow",
		dotnet + "=> RequestPath:/a\n      end\n      System.Exception: a\n       ---> Shop.SqlException (0x1): b\n         at A.B()": "Shop.Orders[#] end / Shop.SqlException (#): b",
		"Cannot pay: Error: a\n    at b (b.js:1:1) {\n  [cause]: TypeError: c\n      at d (d.js:1:1)\n}":                              "Cannot pay: Error: a / TypeError: c",

		object + `"err":{"type":"TypeError","message":"a","stack":"TypeError: a\n    at b"},"msg":"end"}`: "end / TypeError: a",
		object + `"error":"no link to 10.0.0.7"}`:                                                         "no link to #",
		object + `"msg":"end","error":"a","stacktrace":"main.pay\n\t/a.go:1\nruntime.main"}`:              "end / a",
		object + `"msg":"end","error":{},"stack":"Error: a\n    at b"}`:                                   "end / Error: a",
		object + fmt.Sprintf(`"msg":"end","exc_info":%q}`, caught):                                        "end / shop.Gone: no link",
		object + `"msg":"end","error.type":"Gone","error.message":"a","error.id":"x"}`:                    "end / Gone / a",
		object + `"msg":"end","context":{"name":"x","exception":{"class":"Gone","code":7}}}`:              "end / Gone",
		object + `"msg":"end","exception":[{"exc_type":"KeyError","frames":[{"name":"f"}]}]}`:             "end / KeyError",
		object + `"msg":"end: no link","error":"no link"}`:                                                "end: no link",
		object + `"msg":"end","error":null,"exc_info":true,"stack":"prod","type":"x"}`:                    "end",

		`level=error msg=end err="no link"`: "end / no link",
		`level=error error="no link"`:       "no link",
		`level=error msg=end err=<nil>`:     "end",
	} {
		wantKinds(t, text+"\n", "1 ERROR "+want)
		wantKinds(t, inDocker(text+"\n"), "1 ERROR "+want)
	}
}

func TestAnEntryEndsWithItsStreamAndItsTime(t *testing.T) {
	const info, apart = "2026-03-01 10:00:00 INFO up\n", "1 INFO up|2 FATAL shop.Gone: no link"
	for wrapper, want := range map[string]string{
		"2026-03-01T10:00:01.1Z stdout F ": "1 INFO up / shop.Gone: no link",
		"2026-03-01T10:00:00.9Z stderr F ": apart,
		"2026-03-01T13:30:00.9Z stdout F ": apart,
	} {
		wantKinds(t, "2026-03-01T10:00:00.9Z stdout F "+info+behind(wrapper, caught), want)
	}
}

func TestCrashesReadAlikeInAnyChunks(t *testing.T) {
	pieces := slices.Collect(strings.Lines(pythonCrash + nodeError + "Exception in thread one:\nup\nERROR:root:end\nERROR:root:a KeyError: x\nCannot pay: Error: x\n"))
	pieces = append(pieces, pythonCrash, caught, nodeCrash, nodeError)
	usual := []string{"up\n", "2026-03-01 10:00:00 INFO up\n", "2026-03-01 10:00:00 up\n", "level=info msg=up\n", `{"level":"info","msg":"up"}` + "\n"}
	for seed := range uint64(1000) {
		r, text := rand.New(rand.NewPCG(seed, 3)), ""
		for range 12 {
			text += strings.Repeat(usual[seed%5], r.IntN(3)) + pieces[r.IntN(len(pieces))]
		}
		if r.IntN(2) == 0 {
			text = inDocker(text)
		}
		whole, _ := records(input("a.log", text), Options{}, stream.Sink{})
		if cut, err := records(input("a.log", text), Options{chunkSize: 1 + r.IntN(200)}, stream.Sink{}); err != nil || show(cut) != show(whole) {
			t.Fatalf("seed %d, %v: in chunks\n%s\nand whole\n%s\n%s", seed, err, show(cut), show(whole), text)
		}
	}
}
