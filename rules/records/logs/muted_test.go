package logs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"filemill/rules/value"
)

// errorsIn returns the entries of text that are errors, and how many entries were handed on.
func errorsIn(t *testing.T, l *Layout, text string, mute bool) (kept []string, handed int) {
	_, err := l.Parser(nil).Parse(text, 1, func(r *value.Record) error {
		if handed++; IsAtLeast(r.Get("level").String(), "ERROR") {
			kept = append(kept, fmt.Sprint(r.Line, r.Text))
		} else if column := r.Schema.Find("level"); mute && r.Mute != nil {
			r.Mute(column)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return kept, handed
}

func TestMutingLosesNoWantedEntry(t *testing.T) {
	const crash = pythonHead + "\n  File \"a.py\", line 9, in <module>\n    main()\nKeyError: 1\n"
	var logs []string
	for _, s := range samples(t) {
		logs = append(logs, strings.Repeat(s.text()+"\n", 3))
	}
	for seed := range uint64(500) {
		r := inventor{rand.New(rand.NewPCG(seed, 2))}
		header, clock := r.layout()
		var text string
		for n := range 80 {
			line, _, _ := r.line(header, clock, n)
			text += line + "\n" + r.pick("", "", "", "", "", "", "", "", "\tat a.B(INFO)\n", crash, line[:r.IntN(len(line))]+"\n")
		}
		logs = append(logs, text)
	}
	all, muted := 0, 0
	for _, text := range logs {
		l, ok := Detect(text, options())
		if !ok {
			continue
		}
		want, n := errorsIn(t, l, text, false)
		got, m := errorsIn(t, l, text, true)
		if all, muted = all+n, muted+m; !slices.Equal(got, want) {
			t.Fatalf("muted, the errors are\n%q\nnot\n%q", got, want)
		}
	}
	if muted*2 > all {
		t.Errorf("%d of %d entries were handed on although most were muted", muted, all)
	}
}
