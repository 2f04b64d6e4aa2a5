package unique

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/tabletest"
	"filemill/rules/value"
)

// csv returns a table of text, whose lines are divided by semicolons.
func csv(text string) stream.Source {
	lines := strings.Split(text, ";")
	return tabletest.Generated(lines[0], len(lines)-1, func(dst []byte, i int) []byte { return append(dst, lines[i+1]...) })
}

func by(names ...string) (key []table.Column) {
	for _, name := range names {
		key = append(key, table.Column{From: name})
	}
	return key
}

func linesOf(t *testing.T, src stream.Source) (lines []int) {
	t.Helper()
	for _, r := range tabletest.Collect(t, src).Records {
		lines = append(lines, r.Line)
	}
	return lines
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		name  string
		rules Rules
		files []string
		kept  [][]int
	}{
		{"the first", Rules{Key: by("id")}, []string{"id;1;2;1", "ID; 2 ;3"}, [][]int{{1, 2}, {2}}},
		{"the last", Rules{Key: by("id"), Last: true}, []string{"id;1;2;1", "id;2;3"}, [][]int{{3}, {1, 2}}},
		{"padding counts", Rules{Key: by("id")}, []string{"id;007;7"}, [][]int{{1, 2}}},
		{"parts stay apart", Rules{Key: by("a", "b")}, []string{"a,b;1,2;2,1;1,11;11,1;1,2"}, [][]int{{1, 2, 3, 4}}},
		{"a blank part", Rules{Key: by("a", "b")}, []string{"a,b;1, ;1, ", "a;1;1"}, [][]int{{1, 2}, {1, 2}}},
		{"whole records", Rules{}, []string{"a,b;1,2;2,1;3,", "B,c, a;2,,1;,,3;,x,3"}, [][]int{{1, 2, 3}, {3}}},
		{"names that fold alike", Rules{}, []string{"a,A;1,2;2,1"}, [][]int{{1, 2}}},
		{"where", Rules{Key: by("id"), Where: tabletest.Expr(t, "n > 1")}, []string{"id,n;a,1;a,2;a,1;a,3"}, [][]int{{1, 2, 3}}},
		{"no key is worked out unless where is met", Rules{Key: []table.Column{{Expr: tabletest.Expr(t, "n % 2")}}, Where: tabletest.Expr(t, `n != "x"`)},
			[]string{"n;1;x;3;4"}, [][]int{{1, 2, 4}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var inputs []Input
			for _, text := range c.files {
				inputs = append(inputs, Input{Records: csv(text)})
			}
			outcomes, err := c.rules.Apply(t.Context(), inputs, scratchtest.Memory{})
			if err != nil {
				t.Fatal(err)
			}
			for i, o := range outcomes {
				if got := linesOf(t, o.Records); o.Err != nil || !slices.Equal(got, c.kept[i]) {
					t.Errorf("file %d keeps the lines %v (%v), want %v", i, got, o.Err, c.kept[i])
				}
			}
		})
	}
}

func TestAnOutcomeReadsItsInputAsItIsAskedTo(t *testing.T) {
	var seen stream.Sink
	whole := &stream.List{}
	outcomes, err := (&Rules{}).Apply(t.Context(), []Input{{Records: tabletest.Spy(csv("a;1;1"), &seen)}, {Records: whole}}, scratchtest.Memory{})
	if err != nil {
		t.Fatal(err)
	}
	tabletest.Drain(t, outcomes[0].Records, stream.Sink{Wants: []string{"a"}, Span: &stream.Span{}})
	if !slices.Equal(seen.Wants, []string{"a"}) || seen.Span == nil || seen.Serial {
		t.Errorf("the input got %+v", seen)
	}
	if outcomes[1].Records != stream.Source(whole) {
		t.Error("an input that loses nothing is wrapped")
	}
}

func TestFaults(t *testing.T) {
	inputs := []Input{{Records: csv("other;1")}, {Records: csv("n;1;x")}, {Records: csv("n;1")}}
	unknown := errors.New("no such column")
	rules := Rules{Key: []table.Column{{Expr: tabletest.Expr(t, "n * 2")}}, Saw: func(s *value.Schema, _ bool) error {
		if s.Find("n") < 0 {
			return unknown
		}
		return nil
	}}
	outcomes, err := rules.Apply(t.Context(), inputs, scratchtest.Memory{})
	if err != nil {
		t.Fatal(err)
	}
	fault, ok := errors.AsType[*stream.LineError](outcomes[1].Err)
	if !errors.Is(outcomes[0].Err, unknown) || !ok || fault.Line != 2 || len(linesOf(t, outcomes[2].Records)) != 1 {
		t.Errorf("%+v", outcomes)
	}
	if _, err := rules.Apply(t.Context(), inputs, scratchtest.Full{}); !errors.Is(err, scratchtest.ErrFull) {
		t.Errorf("a full disk: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := rules.Apply(ctx, inputs, scratchtest.Memory{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run: %v", err)
	}
}
