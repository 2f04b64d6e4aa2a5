//go:build unix

package preview

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"filemill/pipeline/plan"
)

type tree map[string]string

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func git(t fataler, dir string, input io.Reader, args ...string) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, input, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
}

func needGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
}

// patched returns what git makes of before with the patch of ops, whose paths are relative.
func patched(t fataler, dir string, before tree, ops []plan.Op) tree {
	for name, text := range before {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for i := range ops {
		for _, path := range []*plan.Path{&ops[i].From, &ops[i].To} {
			if path.Name != "" {
				*path = plan.PathOf(filepath.Join(dir, path.String()))
			}
		}
	}
	var patch bytes.Buffer
	must(t, Patch(&patch, &plan.Plan{Inputs: []string{dir}, Ops: ops}, Options{}))
	if strings.Contains(patch.String(), "\x1b") {
		t.Fatal("the patch holds an escape character")
	}
	if patch.Len() > 0 {
		git(t, dir, &patch, "apply")
	}
	after := tree{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			after[path[len(dir)+1:]] = string(data)
		}
		return err
	}))
	return after
}

func TestGitAppliesThePatch(t *testing.T) {
	needGit(t)
	mv := func(from, to string) plan.Op {
		return plan.Op{Kind: plan.Move, From: plan.PathOf(from), To: plan.PathOf(to)}
	}
	rm := func(from string) plan.Op { return plan.Op{Kind: plan.Trash, From: plan.PathOf(from)} }
	write := func(kind plan.Kind, to, text string) plan.Op {
		return plan.Op{Kind: kind, To: plan.PathOf(to), Content: staged(t, text)}
	}
	odd, noise := "-a b\"\\\n\t\x1b名.txt", fmt.Sprint("\x00", manyMoves(20, 1))
	if runtime.GOOS == "linux" {
		odd += "\xff"
	}
	for name, c := range map[string]struct {
		before tree
		ops    []plan.Op
		after  tree
	}{
		"swap":          {tree{"a": "1", "b": "2"}, []plan.Op{mv("a", "b"), mv("b", "a")}, tree{"a": "2", "b": "1"}},
		"chain":         {tree{"a": "1", "b": "2"}, []plan.Op{mv("a", "b"), mv("b", "d/c")}, tree{"b": "1", "d/c": "2"}},
		"copy and move": {tree{"a": "1"}, []plan.Op{mv("a", "b"), {Kind: plan.Copy, From: plan.PathOf("a"), To: plan.PathOf("c")}}, tree{"b": "1", "c": "1"}},
		"take a name":   {tree{"a": "1", "b": "2"}, []plan.Op{mv("a", "b"), rm("b"), write(plan.Create, "a", "3")}, tree{"a": "3", "b": "1"}},
		"rewrite, move": {tree{"a": "1\r\n2"}, []plan.Op{mv("a", "b"), write(plan.Replace, "a", "1\n2\n")}, tree{"b": "1\n2\n"}},
		"append":        {tree{"a": "1"}, []plan.Op{{Kind: plan.Replace, Append: true, To: plan.PathOf("a"), Content: staged(t, "\n2")}}, tree{"a": "1\n2"}},
		"empty files":   {tree{"a": "", "b": "1\n"}, []plan.Op{rm("a"), write(plan.Replace, "b", ""), write(plan.Create, "c d", "")}, tree{"b": "", "c d": ""}},
		"binary":        {tree{"a": noise, "b": "\x00"}, []plan.Op{rm("a"), write(plan.Replace, "b", noise), write(plan.Create, "c", "\x1b[2J")}, tree{"b": noise, "c": "\x1b[2J"}},
		"odd names":     {tree{odd: "1\n"}, []plan.Op{mv(odd, odd+"2"), write(plan.Create, "d/"+odd, "@@ -1 +1 @@\n")}, tree{odd + "2": "1\n", "d/" + odd: "@@ -1 +1 @@\n"}},
		"folders":       {tree{"a/1": "1", "a/b/2": "2", "c/3": "3"}, []plan.Op{mv("a", "z/a"), rm("c")}, tree{"z/a/1": "1", "z/a/b/2": "2"}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := patched(t, t.TempDir(), c.before, c.ops); !reflect.DeepEqual(got, c.after) {
				t.Errorf("got %q, want %q", got, c.after)
			}
		})
	}
}

func TestPatchPacksInASubfolderOfARepository(t *testing.T) {
	needGit(t)
	root := t.TempDir()
	git(t, root, nil, "init")
	got := patched(t, filepath.Join(root, "logs"), tree{"a": "text\n"}, []plan.Op{{Kind: plan.Move, Pack: plan.Gzip, From: plan.PathOf("a"), To: plan.PathOf("a.gz")}})
	r, err := gzip.NewReader(strings.NewReader(got["a.gz"]))
	must(t, err)
	if data, _ := io.ReadAll(r); string(data) != "text\n" || len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestGitAppliesAnyPlan(t *testing.T) {
	needGit(t)
	texts := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "\n", "d"})), func(s []string) string { return strings.Join(s, "") })
	names := []string{"a", "b", "c", "d/e", "f g"}
	rapid.Check(t, func(r *rapid.T) {
		before, after := tree{}, tree{}
		var ops []plan.Op
		for i, to := range rapid.Permutation(names).Draw(r, "names") {
			from, text := names[i], texts.Draw(r, "before")
			before[from] = text
			action := rapid.SampledFrom([]string{"trash", "rewrite", "move", "create"}).Draw(r, "action")
			switch action {
			case "trash":
				ops = append(ops, plan.Op{Kind: plan.Trash, From: plan.PathOf(from)})
				continue
			case "create":
				after[to] = texts.Draw(r, "new")
				ops = append(ops, plan.Op{Kind: plan.Trash, From: plan.PathOf(from)}, plan.Op{Kind: plan.Create, To: plan.PathOf(to), Content: staged(t, after[to])})
				continue
			case "rewrite":
				text = texts.Draw(r, "after")
				ops = append(ops, plan.Op{Kind: plan.Replace, To: plan.PathOf(from), Content: staged(t, text)})
			}
			if after[to] = text; from != to {
				ops = append(ops, plan.Op{Kind: plan.Move, From: plan.PathOf(from), To: plan.PathOf(to)})
			}
		}
		if got := patched(r, t.TempDir(), before, ops); !reflect.DeepEqual(got, after) {
			r.Fatalf("got %q, want %q", got, after)
		}
	})
}

func TestPatchRefusesAPathOutside(t *testing.T) {
	var out strings.Builder
	err := Patch(&out, &plan.Plan{Inputs: []string{"/in"}, Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf("/in/a"), To: plan.PathOf("/inbox/a")}}}, Options{})
	if err == nil || !strings.Contains(err.Error(), "/inbox/a, which is outside /in") || out.Len() > 0 {
		t.Errorf("%v, %q", err, out.String())
	}
}
