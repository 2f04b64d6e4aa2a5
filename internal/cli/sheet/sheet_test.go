//go:build unix

package sheet

import (
	"maps"
	"strings"
	"testing"

	"filemill/pipeline"
	"filemill/pipeline/plan"
)

func op(kind plan.Kind, from, to string) plan.Op {
	return plan.Op{Kind: kind, From: plan.PathOf(from), To: plan.PathOf(to)}
}

func sample() Sheet {
	p := &plan.Plan{Ops: []plan.Op{op(plan.Move, "/in/a", "/in/docs/A"), op(plan.Trash, "/in/b", ""), op(plan.Copy, "/in/c", "/out/c"),
		{Kind: plan.Trash, From: plan.PathOf("/in/e"), Delete: true}}}
	return Sheet{}.Of(p, []string{"/in/d"}, "/in", "/home")
}

func TestEdits(t *testing.T) {
	moved := func(path, to string) pipeline.Corrections {
		return pipeline.Corrections{path: {Verb: pipeline.Move, To: to}}
	}
	left := pipeline.Corrections{"/in/a": {Verb: pipeline.Leave}}
	const a = "move  a -> docs/A"
	for _, c := range []struct {
		old, now string
		want     pipeline.Corrections
		fault    string
	}{
		{old: a, now: "\tmove\ta->docs/A  "},
		{old: a, now: "", want: left},
		{old: a, now: "#" + a, want: left},
		{old: a, now: "move a -> ./a", want: left},
		{old: "docs/A", now: "my #1 file", want: moved("/in/a", "/in/my #1 file")},
		{old: "docs/A", now: "~/keep/", want: moved("/in/a", "/home/keep/A")},
		{old: "docs/A", now: "..", want: moved("/in/a", "/A")},
		{old: "docs/A", now: `" x\n\xff->"`, want: moved("/in/a", "/in/ x\n\xff->")},
		{old: "trash b", now: "move b -> old/", want: moved("/in/b", "/in/old/b")},
		{old: a, now: "trash a", want: pipeline.Corrections{"/in/a": {Verb: pipeline.Trash}}},
		{old: "/out/c", now: "/else/", want: pipeline.Corrections{"/in/c": {Verb: pipeline.CopyTo, To: "/else/c"}}},
		{old: "delete e", now: "trash e", want: pipeline.Corrections{"/in/e": {Verb: pipeline.Trash}}},
		{old: "trash b", now: "delete b", fault: "only the job"},
		{old: a, now: "mv a -> b", fault: "starts with"},
		{old: a, now: "move z -> b", fault: "no such file"},
		{old: a, now: a + "\n" + a, fault: "a line already"},
		{old: a, now: "move a", fault: "needs ->"},
		{old: a, now: "move a ->", fault: "missing"},
		{old: a, now: "move a -> b -> c", fault: "more after"},
		{old: a, now: "trash a -> docs/A", fault: "takes no"},
		{old: a, now: "copy a -> docs/A", fault: "start this line with move"},
		{old: "docs/A", now: `"open`, fault: "must end"},
		{old: "docs/A", now: `"\x00"`, fault: "zero byte"},
		{old: "docs/A", now: "caf\xe9", fault: "UTF-8"},
		{old: "use   d", now: "trash d", fault: "only be kept"},
	} {
		text := strings.Replace(sample().Text(), c.old, c.now, 1)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), strings.TrimSpace(text)} {
			edited, faults := sample().Read(saved)
			if c.fault != "" && (len(faults) != 1 || !strings.Contains(faults[0].Reason, c.fault)) ||
				c.fault == "" && (len(faults) > 0 || !maps.Equal(edited.Corrections(), c.want)) {
				t.Errorf("%q gives %v %v", c.now, edited.Corrections(), faults)
			}
		}
	}
}

func TestCorrectionsOutlastThePlanAndCanBeTakenBack(t *testing.T) {
	first, _ := sample().Read("copy c -> /else/c\nuse d\ndelete e\nmove a -> docs/A")
	second := first.Of(&plan.Plan{}, nil, "/in", "/home")
	if same, _ := second.Read(second.Text()); !maps.Equal(same.Corrections(), first.Corrections()) {
		t.Errorf("%v became %v", first.Corrections(), same.Corrections())
	}
	if back, _ := second.Read(strings.Replace(second.Text(), "# trash b", "trash b", 1)); len(back.Corrections()) != 1 {
		t.Errorf("got %v", back.Corrections())
	}
}

func TestReasonsDoNotPileUp(t *testing.T) {
	text := "use d\nwrong\n"
	for range 3 {
		_, faults := sample().Read(text)
		text = Marked(text, faults)
	}
	if strings.Count(text, "\n") != 4 || !strings.HasSuffix(text, "delete its line\nwrong\n") {
		t.Error(text)
	}
}

// FuzzNames holds that any name comes back from the editor as it went.
func FuzzNames(f *testing.F) {
	for _, name := range []string{"a\nb", "\xff", " a", "a\u00a0", "a -> b", "a -", "> b", `"q"`, `a\n`, "#a", "~", "$(x)", "e\u0301", "\u202eb", "a\r"} {
		f.Add(name, name+name)
	}
	f.Fuzz(func(t *testing.T, from, to string) {
		if from == to || strings.Trim(from, ".") == "" || strings.Trim(to, ".") == "" || strings.ContainsAny(from+to, "/\x00") {
			t.Skip()
		}
		of := func(target string) Sheet {
			return Sheet{}.Of(&plan.Plan{Ops: []plan.Op{op(plan.Move, "/in/"+from, target)}}, nil, "/in", "/home")
		}
		edited, faults := of("/elsewhere/x").Read(of("/in/" + to).Text())
		if want := (pipeline.Corrections{"/in/" + from: {Verb: pipeline.Move, To: "/in/" + to}}); len(faults) > 0 || !maps.Equal(edited.Corrections(), want) {
			t.Fatalf("got %v %v", edited.Corrections(), faults)
		}
	})
}

// FuzzRead holds that what is read is written the same again, and that the reasons change no meaning.
func FuzzRead(f *testing.F) {
	f.Add(sample().Text())
	f.Add("move a -> \"x\\n\"/\r\ntrash c\nmove b -> ~/")
	f.Fuzz(func(t *testing.T, text string) {
		edited, faults := sample().Read(text)
		if len(faults) > 0 {
			if _, again := sample().Read(Marked(text, faults)); len(again) > len(faults) {
				t.Fatalf("%v became %v", faults, again)
			}
			return
		}
		if again, faults := sample().Read(edited.Text()); len(faults) > 0 || !maps.Equal(again.Corrections(), edited.Corrections()) {
			t.Fatalf("%v became %v %v", edited.Corrections(), again.Corrections(), faults)
		}
	})
}
