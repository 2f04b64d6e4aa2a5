//go:build unix

package pipeline_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/rules/option"
)

var seeds = flag.Int("seeds", 15, "how many random repositories to try")

// dice makes a random repository.
type dice struct {
	*testing.T
	*rand.Rand
}

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

func (d dice) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d dice) git(dir string, args ...string) string {
	d.Helper()
	out, err := exec.Command("git", append([]string{"-C", dir, "--literal-pathspecs", "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		d.Fatalf("git %s: %s", args, out)
	}
	return string(out)
}

func (d dice) write(path, text string) {
	d.must(os.MkdirAll(filepath.Dir(path), 0o777))
	d.must(os.WriteFile(path, []byte(text), 0o666))
}

func (d dice) rules(most int) string {
	text, end := d.pick("", "", "\ufeff"), d.pick("\n", "\n", "\r\n")
	for range d.IntN(most + 1) {
		text += d.pick("", "", "", "!", "!", "#") + d.pick("", "", "", "", "/", "**/", "a/", "*/", "b/**/") +
			d.pick("*", "*.log", "*.LOG", "a", "b", "c d", "x.*", "[xy].txt", "[!x].log", "?.txt", `\#n`, `\!n`, ":n", `\*.txt`, "é*", "**", ".*") +
			d.pick("", "", "", "", "/", "/*", "/**", " ") + end
	}
	return text
}

// fill puts files and rules in and below dir, and returns the files.
func (d dice) fill(dir string, depth int) (paths []string) {
	d.write(filepath.Join(dir, ".gitignore"), d.rules(3))
	for range 4 {
		paths = append(paths, filepath.Join(dir, d.pick("x.txt", "y.txt", "x.log", "y.log", "z.LOG", "#n", "!n", ":n", "*.txt", "é.md", ".env")))
		d.write(paths[len(paths)-1], "text")
	}
	for _, name := range []string{"a", "b", "c d"} {
		if depth > 0 && (name == "a" || d.IntN(3) > 0) {
			paths = append(paths, d.fill(filepath.Join(dir, name), depth-1)...)
		}
	}
	return paths
}

func (d dice) repository(dir string, depth int) {
	d.must(os.MkdirAll(dir, 0o777))
	d.git(dir, "init", "--template=")
	d.write(filepath.Join(dir, ".git/info/exclude"), d.rules(2))
	if d.IntN(3) == 0 { // The files go in a linked worktree.
		d.git(dir, "commit", "--allow-empty", "-m", "start")
		main := filepath.Join(d.TempDir(), "main")
		d.must(os.Rename(dir, main))
		d.git(main, "worktree", "add", dir)
	}
	d.git(dir, append([]string{"add", "-f", "--"}, slices.DeleteFunc(d.fill(dir, depth), func(string) bool { return d.IntN(8) > 0 })...)...)
}

// listed returns what git lists in dir, and in each repository that it lists there.
func (d dice) listed(dir, prefix string) (paths []string) {
	for path := range strings.SplitSeq(d.git(dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if strings.HasSuffix(path, "/") {
			paths = append(paths, d.listed(filepath.Join(dir, path), prefix+path)...)
		} else if path != "" {
			paths = append(paths, prefix+path)
		}
	}
	return paths
}

func (d dice) taken(dir string) []string {
	tree, err := option.ReadYAML("job", []byte(`{input: ., recursive: true, hidden: true, gitignore: true, steps: [{format: {to: "-", template: "{path}"}}]}`))
	d.must(err)
	a, err := app.Open(os.DevNull)
	d.must(err)
	var out strings.Builder
	p, err := a.Plan(d.Context(), app.Request{Job: jobs.Definition{Name: "job", Dir: dir, Tree: tree}, Stdout: &out})
	d.must(err)
	defer p.Close()
	if d.must(p.PrintData()); len(p.Notes) > 0 {
		d.Error(p.Notes)
	}
	return strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
}

func TestGitignoreAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d, home, top := dice{t, rand.New(rand.NewPCG(uint64(seed), 0))}, t.TempDir(), filepath.Join(t.TempDir(), "top")
			for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
				t.Setenv(name, home)
			}
			d.write(filepath.Join(home, "git/ignore"), d.rules(2))
			d.repository(top, 3)
			d.repository(filepath.Join(top, "a", "nested"), 1)
			for _, input := range []string{top, filepath.Join(top, "a")} {
				got, want := d.taken(input), d.listed(input, "")
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) {
					t.Errorf("in %s it takes\n%q, and git lists\n%q", input, got, want)
				}
			}
		})
	}
}
