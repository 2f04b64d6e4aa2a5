package trial

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// atTerminal runs a command line in a pseudo-terminal and types keys. The editor
// applies one sed script each time that it is opened, and keeps what it was given as seen1, seen2 and so on.
func (u *user) atTerminal(line, keys string, edits ...string) string {
	u.Helper()
	script, err := exec.LookPath("script")
	if err != nil {
		u.Skip("script, which lends a command a terminal, is not installed")
	}
	tools := files{"count": "0", "my editor": `n=$(($(cat count) + 1)); echo $n >count; cp "$2" seen$n; [ "$1" = --wait ] && sed -i -f edit$n "$2"`}
	for i, edit := range edits {
		tools[fmt.Sprint("edit", i+1)] = edit
	}
	u.write(u.home, tools)
	cmd, output := u.command(script, "-qec", binary+" "+line, "/dev/null")
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "NO_COLOR=1", "EDITOR=false", `VISUAL=sh "my editor" --wait`, "PAGER=cat >paged")
	cmd.Stdin = strings.NewReader(keys)
	if err := cmd.Run(); err != nil {
		u.Fatalf("%v\n%s", err, output)
	}
	return output.String()
}

func (u *user) text(name string) string {
	data, err := os.ReadFile(u.path(name))
	u.check(err)
	return string(data)
}

func TestCorrectingAPreview(t *testing.T) {
	u := newUser(t)
	odd := " odd\n\xff -> $(touch pwned).pdf"
	in, start := u.path("in"), files{"a.pdf": "a", "a (1).pdf": "a", "b.pdf": "b", "c.jpg": "c", "d.jpg": "d", "e.zip": "e", odd: "o"}
	u.write(in, start)
	said := u.atTerminal("run downloads in", "e\ny\n",
		"/b.pdf/d; s,images/c.jpg,trips/,; s,trash a (1).pdf,move a (1).pdf -> spare.pdf,; s,^move  e.zip.*,trash e.zip,; /odd/s,\" -> .*,\" -> odd/kept.pdf,")
	u.wantText(said, "1 left out")
	u.want(in, files{"documents/a.pdf": "a", "spare.pdf": "a", "b.pdf": "b", "trips/c.jpg": "c", "images/d.jpg": "d", "odd/kept.pdf": "o"})
	u.wantText(u.run(0, "run", "downloads", "in"), "move b.pdf")
	u.run(0, "undo", "--yes")
	u.want(in, start)
}

func TestALineThatCannotBeUsedGoesBack(t *testing.T) {
	u := newUser(t)
	in := u.path("in")
	u.write(in, files{"a": "1", "b": "2", "c": "3", "done/taken": "mine"})
	u.atTerminal("rename in --pattern done/", "e\ne\ny\n",
		"s,^move  a,mv a,; /done.c/d", "s,^mv a.*,move a -> done/taken,", "s,> done/taken,> done/taken/x,", "s,> done/taken/x,> done,",
		"s,a -> done$,a -> done/b,; s,b -> done/b,b -> done/a,", "s,^# move  c,move c,")
	for i, want := range []string{"delete its line\nmv a", "done/taken is taken\nmove a", "cannot be a folder", "end it with /", "# move  c -> done/c"} {
		u.wantText(u.text(fmt.Sprint("seen", i+2)), want)
	}
	u.want(in, files{"done/b": "1", "done/a": "2", "done/c": "3", "done/taken": "mine"})
}

func TestGivingUpKeepsThePlan(t *testing.T) {
	u := newUser(t)
	u.write(u.path("in"), files{"a": "1"})
	said := u.atTerminal("rename in --pattern done/", "e\ne\ny\n", "s,^move,what,", "", "/done/d;q1")
	if u.wantText(said, "has failed"); strings.Count(said, "The plan is as it was.") != 2 {
		t.Error(said)
	}
	u.want(u.path("in"), files{"done/a": "1"})
}

func TestCorrectionsOfEachKindOfChange(t *testing.T) {
	for name, c := range map[string]struct {
		line, edit  string
		start, want files
	}{
		"a copy": {"copy in --pattern out/", "s,out/a,else/,; /out.b/d", files{"a": "1", "b": "2"}, files{"a": "1", "b": "2", "else/a": "1"}},
		"a file that need no longer make way": {"rename in --pattern out/ --on-conflict replace", "s,> out/a,> out/new,",
			files{"a": "1", "out/a": "old"}, files{"out/new": "1", "out/a": "old"}},
		"the keeper of a duplicate": {"run downloads in", "s,^move  a.pdf.*,trash a.pdf,", files{"a.pdf": "1", "a (1).pdf": "1"}, files{"documents/a (1).pdf": "1"}},
		"a sidecar that the job did not take": {"rename in --include '*.jpg' --sidecars xmp --pattern out/", "/xmp/d",
			files{"a.jpg": "1", "a.xmp": "2"}, files{"a.jpg": "1", "a.xmp": "2"}},
		"a whole folder": {"rename in --targets folders --pattern out/", "s,out/a,z,", files{"a/1": "1", "b/2": "2"}, files{"z/1": "1", "out/b/2": "2"}},
		"a shared output": {"format in --include '*.jsonl' --to in/all.csv", "/use   b/d",
			files{"a.jsonl": `{"n":1}`, "b.jsonl": `{"n":2}`, "all.csv": "n\n0\n"}, files{"a.jsonl": `{"n":1}`, "b.jsonl": `{"n":2}`, "all.csv": "n\n0\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.write(u.path("in"), c.start)
			t.Log(u.atTerminal(c.line, "e\ny\n", c.edit))
			u.want(u.path("in"), c.want)
		})
	}
}

func TestARedirectedFileIsCheckedLikeAnyOther(t *testing.T) {
	u := newUser(t)
	in, other := u.path("in"), u.otherDevice()
	u.write(in, files{"open": "1", "shut": "2"})
	writer, err := os.OpenFile(in+"/open", os.O_WRONLY, 0)
	u.check(err)
	defer writer.Close()
	u.wantText(u.atTerminal("rename in --pattern done/ --settle 0", "e\ny\n", "s,> done/.*,> "+other+"/,"), "open for writing")
	u.want(in, files{"open": "1"})
	u.want(other, files{"shut": "2"})
}

func TestSeeItAllUsesThePager(t *testing.T) {
	u := newUser(t)
	u.write(u.path("in"), numbered(100))
	u.wantText(u.atTerminal("rename in --pattern done/", "s\nn\n"), "100 to done/")
	if n := strings.Count(u.text("paged"), "->"); n != 100 {
		t.Errorf("the pager got %d moves", n)
	}
}
