// Package jobtest runs tables of jobs on small trees, for the tests of the planner and the actions.
package jobtest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/rules/option"
)

// Files has the bytes of files, by their paths with slashes.
type Files map[string]string

// Any, as a file's bytes after a run, stands for whatever it holds. Gone says that it is no longer there.
const (
	Any  = "\x00any"
	Gone = "\x00gone"
)

// Case is one job on one tree. The job's input is the folder `in`, and its files date from 1 March 2026.
type Case struct {
	Name, Job string
	Files     Files
	// Changes are how the whole tree differs after the run.
	Changes Files
	// Notes are all that the run says, in order: regexes for "code path: message".
	Notes  []string
	Prints string
	// Refused is a regex for the error with which the job is refused.
	Refused string
	// Then, if not nil, is a later run of the same job, after its Files have arrived.
	Then *Case
}

// Run runs each case, and holds that a second run changes nothing, with the saved state and without.
func Run(t *testing.T, cases []Case) {
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("OLLAMA_HOST", "127.0.0.1:1")
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			dir, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			tree, err := option.ReadYAML("job", []byte("input: in\ntimezone: UTC\n"+c.Job))
			must(t, err)
			s := site{t: t, dir: dir, job: jobs.Definition{Name: "job", Dir: dir, Tree: tree}}
			a := s.newApp()
			for next := &c; next != nil; next = next.Then {
				s.check(a, next, next == &c)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type site struct {
	t   *testing.T
	dir string
	job jobs.Definition
}

func (s site) newApp() *app.App {
	a, err := app.Open(os.DevNull)
	must(s.t, err)
	home := s.t.TempDir()
	a.Dirs = app.Dirs{Work: s.dir, Home: home, StateDir: filepath.Join(home, "state"), CacheDir: filepath.Join(home, "cache")}
	a.Library = jobs.Library{WorkDir: s.dir}
	return a
}

func (s site) plan(a *app.App) (p *app.Proposal, printed string, err error) {
	var out strings.Builder
	a.Refresh()
	if p, err = a.Plan(s.t.Context(), app.Request{Job: s.job, Stdout: &out}); err == nil {
		s.t.Cleanup(p.Close)
		err = p.PrintData()
	}
	return p, out.String(), err
}

func (s site) check(a *app.App, c *Case, first bool) {
	t := s.t
	s.write(c.Files)
	want := s.read()
	p, printed, err := s.plan(a)
	if c.Refused != "" {
		if err == nil || !regexp.MustCompile(c.Refused).MatchString(err.Error()) {
			t.Errorf("refused with %v, want %q", err, c.Refused)
		}
		return
	}
	must(t, err)
	if printed != c.Prints {
		t.Errorf("printed\n%s\nwant\n%s", printed, c.Prints)
	}
	s.checkNotes(p.Notes, c.Notes)
	if !p.Empty() {
		result, err := a.Apply(t.Context(), p.Plan, func() {}, func(int) {})
		if must(t, err); slices.Contains(result.Done, false) {
			t.Fatal(result.Notes)
		}
	}
	maps.Copy(want, c.Changes)
	s.checkTree(want)
	again := []*app.App{a}
	if first {
		again = append(again, s.newApp())
	}
	for _, a := range again {
		if second, _, err := s.plan(a); err == nil && !second.Empty() {
			t.Errorf("the second run has %d changes, the first to %s", len(second.Ops), second.Ops[0].To)
		}
	}
}

func (s site) checkNotes(notes []plan.Note, want []string) {
	var got []string
	for _, n := range notes {
		got = append(got, filepath.ToSlash(strings.ReplaceAll(fmt.Sprintf("%s %s: %s", n.Code, n.Path, n.Message), s.dir+string(filepath.Separator), "")))
	}
	if !slices.EqualFunc(got, want, func(note, pattern string) bool { return regexp.MustCompile("^" + pattern).MatchString(note) }) {
		s.t.Errorf("notes %q, want %q", got, want)
	}
}

func (s site) checkTree(want Files) {
	got := s.read()
	for path, data := range got {
		if should, ok := want[path]; !ok || should != data && should != Any {
			s.t.Errorf("%s holds %q, want %q", path, data, should)
		}
	}
	for path, should := range want {
		if _, ok := got[path]; !ok && should != Gone {
			s.t.Errorf("there is no %s", path)
		}
	}
}

func (s site) write(files Files) {
	then := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for name, data := range files {
		path := filepath.Join(s.dir, name)
		must(s.t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(s.t, os.WriteFile(path, []byte(data), 0o666))
		must(s.t, os.Chtimes(path, then, then))
	}
}

func (s site) read() Files {
	files := Files{}
	must(s.t, fs.WalkDir(os.DirFS(s.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(s.dir, path))
		files[path] = string(data)
		return err
	}))
	return files
}

// Zip returns an archive of files.
func Zip(files Files) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := archive.Create(name) // Writing to memory cannot fail.
		_, _ = w.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return packed.String()
}
