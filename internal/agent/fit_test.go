package agent

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"filemill/internal/app"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

// TestAnyAnswerFits holds that an answer of any make-up is short, is JSON, counts
// what it leaves out, and with the pieces from more is whole again.
func TestAnyAnswerFits(t *testing.T) {
	s := store(t.TempDir())
	for seed := range uint64(150) {
		whole, a := randomAnswer(seed), randomAnswer(seed)
		got := sent(t, a.fitted(s))
		if fits := sizeOf(whole) < mostAnswer; fits != (got.Omitted == nil) || fits != (got.Hint == "") || got.Truncated != (got.Output != whole.Output) {
			t.Fatalf("seed %d: an answer of %d bytes says %+v, and truncated is %t", seed, sizeOf(whole), got.Cuts, got.Truncated)
		}
		if len(whole.Errors) > 0 && got.Errors[0].Code != whole.Errors[0].Code || got.Plan != whole.Plan || !strings.HasSuffix(got.Preview, totals) {
			t.Fatalf("seed %d: the first error, the plan or the totals are lost", seed)
		}
		start := strings.TrimSuffix(got.Preview, totals)
		if got.Omitted["preview"] > 0 {
			start = strings.TrimSuffix(start, "...\n")
		}
		for name, texts := range map[string][2]string{
			"output":   {whole.Output, got.Output},
			"preview":  {strings.TrimSuffix(whole.Preview, totals), start},
			"changes":  {lines(whole.Changes), lines(got.Changes[:len(whole.Changes)-got.Omitted["changes"]])},
			"warnings": {lines(whole.Warnings), lines(got.Warnings[:len(whole.Warnings)-got.Omitted["warnings"]])},
			"errors":   {lines(whole.Errors), lines(got.Errors[:len(whole.Errors)-got.Omitted["errors"]])},
		} {
			var rest strings.Builder
			for next := got.More[name]; next != ""; {
				piece, err := s.more(next)
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				piece = sent(t, piece)
				rest.WriteString(piece.Output)
				next = piece.More["output"]
			}
			if isText := name == "output" || name == "preview"; texts[1]+rest.String() != texts[0] || isText && got.Omitted[name] != rest.Len() {
				t.Fatalf("seed %d: %s has %d bytes, of which %d are shown and %d follow; %+v", seed, name, len(texts[0]), len(texts[1]), rest.Len(), got.Cuts)
			}
		}
	}
}

// TestEveryListIsCut fails when the --json object gains a list that fitted does not know.
func TestEveryListIsCut(t *testing.T) {
	a := &Answer{Report: &preview.Report{}}
	for _, field := range reflect.ValueOf(a.Report).Elem().Fields() {
		if field.Kind() == reflect.Slice {
			field.Set(reflect.MakeSlice(field.Type(), 5000, 5000))
		}
	}
	sent(t, a.fitted(""))
}

const totals = "\nTotal: 1 to move\n"

func randomAnswer(seed uint64) *Answer {
	r := rand.New(rand.NewPCG(seed, 0))
	upTo := func(most int) int { return r.IntN(most>>r.IntN(12) + 1) }
	text := func(most int) string {
		kinds := []string{"a", "a line\n", "会议记录", "😀", "\x01", `"\`, "\u202e", "\n\n"}
		return strings.Repeat(kinds[r.IntN(len(kinds))]+kinds[r.IntN(len(kinds))], upTo(most))
	}
	longest := 1 << (2 + r.IntN(11))
	p := &plan.Plan{}
	for range upTo(4096 / longest) {
		p.Folders = append(p.Folders, "/\xff"[:1+r.IntN(2)]+text(longest))
	}
	for range upTo(8192 / longest) {
		p.Notes = append(p.Notes, plan.Note{Level: []plan.Level{plan.Skipped, plan.Failed}[r.IntN(2)], Code: "bad_record", Path: "/\xff"[:1+r.IntN(2)] + text(longest), Message: text(longest)})
	}
	return &Answer{Report: app.Report(p, nil), Output: text(8000), Preview: text(4000) + "\n" + totals, Plan: "/" + strings.Repeat("p", upTo(4000))}
}

// sent returns an answer as its reader gets it.
func sent(t *testing.T, a *Answer) *Answer {
	t.Helper()
	var text bytes.Buffer
	got := &Answer{}
	if err := preview.WriteJSON(&text, a, ""); err != nil || text.Len() >= 12_000 || !utf8.Valid(text.Bytes()) || json.Unmarshal(text.Bytes(), got) != nil {
		t.Fatalf("an answer of %d bytes is too long, or is not JSON: %.300s", text.Len(), &text)
	}
	return got
}

func lines[T any](items []T) string {
	var text strings.Builder
	for _, item := range items {
		writeLine(&text, item)
	}
	return text.String()
}
