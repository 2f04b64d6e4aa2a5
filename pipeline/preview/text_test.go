package preview

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filemill/pipeline/plan"
	"filemill/rules/cost"
)

func at(name string) string { return filepath.FromSlash("/in/" + name) }

func move(from, to string) plan.Op {
	return plan.Op{Kind: plan.Move, From: plan.PathOf(at(from)), To: plan.PathOf(at(to))}
}

func staged(t testing.TB, text string) *plan.Content {
	stage := plan.NewStage(t.TempDir())
	t.Cleanup(func() { _ = stage.Close() })
	draft := stage.Draft()
	_, _ = io.WriteString(draft, text)
	content, err := draft.Done()
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func holding(files map[string]string) Options {
	return Options{Base: filepath.FromSlash("/in"), Open: func(path string) (io.ReadCloser, error) {
		text, ok := files[filepath.Base(path)]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return io.NopCloser(strings.NewReader(text)), nil
	}}
}

func text(t *testing.T, p *plan.Plan, o Options) (string, bool) {
	t.Helper()
	var out strings.Builder
	cut, err := Text(&out, p, o)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Separator != '/' {
		return filepath.ToSlash(out.String()), cut
	}
	return out.String(), cut
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func everyKind(t *testing.T) (*plan.Plan, Options) {
	return &plan.Plan{
		Ops: []plan.Op{
			move("a/IMG_1.jpg", "a/PIC_1.jpg"),
			move("b/x.pdf", "x.pdf"),
			move("a/年度报告.jpg", "a/2026_年度报告.jpg"),
			{Kind: plan.Copy, From: plan.PathOf(at("c.txt")), To: plan.PathOf(at("old/c.txt"))},
			{Kind: plan.Trash, From: plan.PathOf(at("cv (1).pdf")), Keeper: at("cv.pdf")},
			{Kind: plan.Create, To: plan.PathOf(at("new.csv")), Content: staged(t, "a,b\n")},
			{Kind: plan.Create, To: plan.PathOf(at("qr.png")), Content: staged(t, "PNG\x00")},
			{Kind: plan.Replace, To: plan.PathOf(at("n.txt")), Content: staged(t, "1\n2\n3\n4\n5\nsix\n"), Was: &plan.Stamp{Size: 12}},
			{Kind: plan.Replace, Append: true, To: plan.PathOf(at("all.csv")), Content: staged(t, "6\n")},
		},
		Prune: []string{at("b")},
		Notes: []plan.Note{
			{Level: plan.Skipped, Code: "missing", Path: at("scan.pdf"), Message: "no total"},
			{Level: plan.Failed, Code: "read", Path: at("bad,1.csv"), Line: 3, Message: "a quote is 100% open\n"},
			{Code: "model", Message: "no server"},
		},
		Stats: plan.Stats{Model: cost.Model{Calls: 1, CacheHits: 2, TokensIn: 1500, TokensOut: 80, CharsRead: 400, CharsSent: 100}},
	}, holding(map[string]string{"n.txt": "1\n2\n3\n4\n5\n6\n", "all.csv": "1\n2\n3\n4\n5\n"})
}

func TestTextInAPipe(t *testing.T) {
	p, o := everyKind(t)
	got, _ := text(t, p, o)
	same(t, got, `
create new.csv (4 bytes)
--- /dev/null
+++ new.csv
@@ -0,0 +1,1 @@
+a,b
create qr.png (binary, 4 bytes)
replace n.txt (14 bytes, was 12 bytes)
--- n.txt
+++ n.txt
@@ -3,4 +3,4 @@
 3
 4
 5
-6
+six
append to all.csv (2 bytes)
--- all.csv
+++ all.csv
@@ -3,3 +3,4 @@
 3
 4
 5
+6
copy c.txt -> old/c.txt
move a/IMG_1.jpg -> a/PIC_1.jpg
move a/年度报告.jpg -> a/2026_年度报告.jpg
move b/x.pdf -> x.pdf
trash cv (1).pdf (same as cv.pdf)
prune b/
skip scan.pdf: no total
Summaries: 1 model call, 2 cache hits, 1,500 tokens in, 80 out, 25% of the text sent
Total: 2 to create, 1 to replace, 1 to append to, 1 to copy, 3 to move, 1 to trash, 1 folder to remove, 1 skipped, 1 failed
`)
}

func TestTextOnATerminal(t *testing.T) {
	p, o := everyKind(t)
	p.Ops = append(p.Ops[:6], move("a/"+strings.Repeat("long", 10), "a/"+strings.Repeat("LONG", 10)))
	o.Terminal = true
	got, _ := text(t, p, o)
	same(t, got, `
Create new.csv (4 bytes)
@@ -0,0 +1,1 @@
+a,b

Copy from /in/ (1)
  c.txt -> old/c.txt

Rename in a/ (3)
  IMG_1.jpg    -> PIC_1.jpg
  年度报告.jpg -> 2026_年度报告.jpg
  longlonglonglonglonglonglonglonglonglong
    -> LONGLONGLONGLONGLONGLONGLONGLONGLONGLONG

Move from b/ (1)
  x.pdf -> ./x.pdf

Trash from /in/ (1)
  cv (1).pdf  same as cv.pdf

Remove emptied folders (1)
  b/

Skip (1)
  scan.pdf  no total

Summaries: 1 model call, 2 cache hits, 1,500 tokens in, 80 out,
           25% of the text sent
Total: 1 to create, 1 to copy, 4 to move, 1 to trash, 1 folder to remove,
       1 skipped, 1 failed
`)
}

func manyMoves(n, folders int) *plan.Plan {
	p := &plan.Plan{}
	for i := range n {
		dir := fmt.Sprintf("photos/d%03d/", i*folders/n)
		p.Ops = append(p.Ops, move(fmt.Sprintf("%sIMG_%06d.jpg", dir, i), fmt.Sprintf("%sPIC_%06d.jpg", dir, i)))
	}
	return p
}

func TestLongListsAreCutOnlyOnATerminal(t *testing.T) {
	p := manyMoves(10000, 100)
	p.Ops = append(p.Ops, plan.Op{Kind: plan.Trash, From: plan.PathOf(at("last.txt"))})
	o := holding(nil)
	for _, c := range []struct{ terminal, full, cut bool }{{false, false, false}, {true, true, false}, {true, false, true}} {
		o.Terminal, o.Full = c.terminal, c.full
		got, cut := text(t, p, o)
		if listed := strings.Count(got, " -> "); cut != c.cut || cut == (listed == 10000) || !strings.Contains(got, "last.txt") {
			t.Errorf("%+v: cut %v, %d listed", c, cut, listed)
		}
		if cut && (strings.Count(got, "\n") > 60 || !strings.Contains(got, "... 97 more\n") || !strings.Contains(got, "9,200 more to move in 92 other folders")) {
			t.Error(got)
		}
	}
}

func TestALongPreviewOpensWithItsTargets(t *testing.T) {
	p := &plan.Plan{}
	for i := range mostRows + 1500 {
		p.Ops = append(p.Ops, move(fmt.Sprint(i), fmt.Sprint([]string{"a/", "b/", "b/"}[i%3], i)))
	}
	o := holding(nil)
	o.Terminal = true
	if got, _ := text(t, p, o); !strings.HasPrefix(got, "Where the files go\n  1,016 to b/\n    508 to a/\n\n") ||
		!strings.Contains(got, "  ... 1,500 more to 2 folders\n") {
		t.Error(got)
	}
}

func TestLossesAreNeverHiddenBehindOtherChanges(t *testing.T) {
	var moves, trashes, creates, replaces []plan.Op
	for i := range 100 {
		moves = append(moves, move(fmt.Sprint("m", i), fmt.Sprint("to/m", i)))
		trashes = append(trashes, plan.Op{Kind: plan.Trash, From: plan.PathOf(at(fmt.Sprint(i, "/lost")))})
		creates = append(creates, plan.Op{Kind: plan.Create, To: plan.PathOf(at(fmt.Sprint("c", i))), Content: staged(t, "new\n")})
		replaces = append(replaces, plan.Op{Kind: plan.Replace, To: plan.PathOf(at(fmt.Sprint(i, "/lost"))), Content: staged(t, "new\n")})
	}
	o := holding(nil)
	o.Terminal = true
	for _, c := range []struct {
		ops   []plan.Op
		opens string
		lost  int
	}{
		{slices.Concat(moves, trashes), "Where the files go\n  100 to the trash\n  100 to to/\n", 100},
		{slices.Concat(moves, creates, replaces), "Where the files go\n  100 replaced\n  100 to to/\n", 100},
		{trashes, "Trash from", mostFolders},
	} {
		if got, cut := text(t, &plan.Plan{Ops: c.ops}, o); !cut || !strings.HasPrefix(got, c.opens) || strings.Count(got, "lost") != c.lost {
			t.Errorf("want %d losses after %q:\n%s", c.lost, c.opens, got)
		}
	}
}

func TestLongDiffsAreCut(t *testing.T) {
	numbered := func(format string, n int) string {
		var lines strings.Builder
		for i := range n {
			fmt.Fprintf(&lines, format, i+1)
		}
		return lines.String()
	}
	big := numbered("line %d\n", 200000)
	for name, c := range map[string]struct {
		before, after string
		has, lacks    []string
	}{
		"all lines":  {numbered("a%d \n", 100), numbered("a%d\n", 100), []string{"-a1 \n", "... 70 more lines removed\n+a1\n", "+a30\n... 70 more lines\n"}, nil},
		"far down":   {big, strings.Replace(big, "line 100000\n", "new\n", 1), []string{"@@ -99997 +99997 @@", "-line 100000\n+new\n"}, nil},
		"one on top": {big, "a new first line\n" + big, []string{"+a new first line\n"}, []string{"\n-line"}},
		"one line":   {strings.Repeat("x", 1<<20), strings.Repeat("y", 1<<20), []string{"x...\n", "y...\n"}, nil},
	} {
		p := &plan.Plan{Ops: []plan.Op{{Kind: plan.Replace, To: plan.PathOf(at("f")), Content: staged(t, c.after)}}}
		o := holding(map[string]string{"f": c.before})
		got, cut := text(t, p, o)
		for i, part := range append(c.has, c.lacks...) {
			if strings.Contains(got, part) != (i < len(c.has)) || !cut || len(got) > 3000 {
				t.Errorf("%s: cut %v, and wrong about %q in\n%.3000s", name, cut, part, got)
			}
		}
		o.Full = true
		if got, cut := text(t, p, o); cut || strings.Contains(got, "...") {
			t.Errorf("%s is cut in full", name)
		}
	}
}

func TestTheChangedPartIsMarked(t *testing.T) {
	o := Options{Color: true}
	plain := strings.NewReplacer("\x1b[1;31m", "[", "\x1b[1;32m", "[", "\x1b[0m", "]")
	for _, c := range [][2]string{
		{"[IMG]_12.jpg", "[PIC]_12.jpg"},
		{"scan_1.pdf", "[2026-03-01_001_]scan_1.pdf"},
		{"a.[JPG]", "[Images/]a.[jpg]"},
		{"年[度]报告", "年[终]报告"},
	} {
		bare := strings.NewReplacer("[", "", "]", "")
		if from, to := o.markChange(bare.Replace(c[0]), bare.Replace(c[1])); plain.Replace(from) != c[0] || plain.Replace(to) != c[1] {
			t.Errorf("%q -> %q, want %q", from, to, c)
		}
	}
}

func TestEscape(t *testing.T) {
	for s, want := range map[string]string{
		"plain 名字 é\ufffd":                "plain 名字 é\ufffd",
		"12345678\x1b[2J\n\x7f\u009b\xff": `12345678\x1b[2J\n\x7f\u009b\xff`,
		"fdp\u202e.exe":                   `fdp\u202e.exe`,
		"1234567\x7f":                     `1234567\x7f`,
	} {
		if got := Escape(s); got != want {
			t.Errorf("Escape(%q) = %q", s, got)
		}
	}
}

func TestNothingSteersATerminal(t *testing.T) {
	const odd = "a\x1b[2J\u202e\u009b\xff\r"
	p := &plan.Plan{
		Ops: []plan.Op{
			move(odd+"/"+odd, odd+"2/"+odd),
			{Kind: plan.Trash, From: plan.PathOf(at(odd)), Keeper: at(odd)},
			{Kind: plan.Create, To: plan.PathOf(at(odd)), Content: staged(t, odd)},
		},
		Folders: []string{at(odd)},
		Notes:   []plan.Note{{Level: plan.Skipped, Code: "x", Path: at(odd), Message: odd}},
	}
	var out strings.Builder
	o := holding(nil)
	for _, o.Terminal = range []bool{false, true} {
		_, _ = Text(&out, p, o)
		_ = Notes(&out, p.Notes, o)
		_ = Annotations(&out, p, true, o)
		_ = NewReport(p, "", false).Write(&out)
	}
	for line := range strings.SplitSeq(out.String(), "\n") {
		if Escape(line) != line {
			t.Errorf("not escaped: %q", line)
		}
	}
}

func TestNotesAndAnnotations(t *testing.T) {
	p, o := everyKind(t)
	p.Ops = []plan.Op{p.Ops[4], p.Ops[7]}
	var out strings.Builder
	_ = Notes(&out, p.Notes, o)
	_ = Annotations(&out, p, true, o)
	same(t, out.String(), `
filemill: warning: scan.pdf: no total
filemill: error: bad,1.csv:3: a quote is 100% open\n
filemill: warning: no server
::warning file=scan.pdf,title=filemill missing::no total
::error file=bad%2C1.csv,line=3,title=filemill read::a quote is 100%25 open\n
::warning title=filemill model::no server
::warning file=cv (1).pdf,title=filemill pending::would trash cv (1).pdf (same as cv.pdf)
::warning file=n.txt,line=6,title=filemill pending::would replace n.txt
`)
}

func TestReport(t *testing.T) {
	var out strings.Builder
	_ = NewReport(&plan.Plan{}, "", false).Write(&out)
	if strings.Contains(out.String(), "null") {
		t.Error(out.String())
	}
	p, _ := everyKind(t)
	p.Ops[0] = move("\xff.txt", "\u202e.txt")
	out.Reset()
	_ = NewReport(p, "r1", true).Write(&out)
	var r Report
	if err := json.Unmarshal([]byte(out.String()), &r); err != nil {
		t.Fatal(err)
	}
	want := Change{Op: "move", From: at(`\xff.txt`), To: at("\u202e.txt"), FromBase64: base64.StdEncoding.EncodeToString([]byte(at("\xff.txt")))}
	if r.Changes[0] != want || len(r.Changes) != 10 || r.Changes[9].Op != "prune" || r.Version != 1 || r.Run != "r1" || !r.Applied {
		t.Errorf("%+v", r)
	}
	if len(r.Warnings) != 2 || r.Errors[0].Line != 3 || r.Stats.Moved != 3 || r.Stats.Appended != 1 || r.Stats.Model.CacheHits != 2 {
		t.Errorf("%+v", r)
	}
}

func BenchmarkTextOf100000Moves(b *testing.B) {
	p := manyMoves(100000, 100)
	for b.Loop() {
		_, _ = Text(io.Discard, p, holding(nil))
	}
}
