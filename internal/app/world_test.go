package app_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/option"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// world is a folder to work in, with homes beside it.
type world struct {
	t         *testing.T
	top, work string
	homes     int
}

func newWorld(t *testing.T) *world {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return &world{t: t, top: top, work: filepath.Join(top, "work")}
}

// write makes a file that is old enough for apply not to wait for it.
func (w *world) write(path string, data []byte, modified time.Time) {
	path = filepath.Join(w.work, path)
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(w.t, os.WriteFile(path, data, 0o666))
	must(w.t, os.Chtimes(path, modified, modified))
}

// age makes what a run has just written an hour old.
func (w *world) age() {
	then := time.Now().Add(-time.Hour)
	must(w.t, filepath.WalkDir(w.work, func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && info.ModTime().After(then) {
			err = os.Chtimes(path, then, then)
		}
		return err
	}))
}

// newApp returns an App that knows nothing of earlier runs.
func (w *world) newApp() *app.App {
	w.homes++
	home := filepath.Join(w.top, fmt.Sprint("home", w.homes))
	a, err := app.Open(os.DevNull)
	must(w.t, err)
	a.Dirs = app.Dirs{Work: w.work, Home: home, StateDir: filepath.Join(home, "state"), CacheDir: filepath.Join(home, "cache")}
	a.Library = jobs.Library{WorkDir: w.work}
	a.Refresh()
	return a
}

// outcome is what planning a job comes to.
type outcome struct {
	*app.Proposal // nil if the job is refused
	refusal       error
	printed       string
}

func (w *world) plan(a *app.App, job string) outcome {
	tree, err := option.ReadYAML("job", []byte(job))
	must(w.t, err)
	var printed strings.Builder
	a.Refresh()
	p, err := a.Plan(w.t.Context(), app.Request{Job: jobs.Definition{Name: "job", File: filepath.Join(w.work, "jobs", "job.yaml"), Dir: filepath.Join(w.work, "jobs"), Tree: tree}, Stdout: &printed})
	if err != nil {
		if code := app.Notes(err)[0].Code; code != "bad_job" && code != "unstable" {
			w.t.Fatalf("%v\n%s", err, job)
		}
		return outcome{refusal: err}
	}
	w.t.Cleanup(p.Close)
	must(w.t, p.PrintData())
	return outcome{Proposal: p, printed: printed.String()}
}

func (o outcome) changes() bool { return o.Proposal != nil && !o.Empty() }

// String spells all that the user would see.
func (o outcome) String() string {
	if o.Proposal == nil {
		return "refused: " + app.Notes(o.refusal)[0].Code
	}
	var text strings.Builder
	for _, op := range o.Ops {
		fmt.Fprintf(&text, "%s %q %q", op.Verb(), op.From.String(), op.To.String())
		if op.Content != nil {
			fmt.Fprintf(&text, " %t %q", op.Append, read(op.Content.Open()))
		}
		text.WriteByte('\n')
	}
	for _, n := range o.Notes {
		fmt.Fprintf(&text, "%d %s %q %s\n", n.Level, n.Code, n.Path, n.Message)
	}
	for _, kept := range o.Kept {
		fmt.Fprintf(&text, "kept %q %q\n", kept.Path, kept.Why)
	}
	fmt.Fprintf(&text, "%q %q\n%s", o.Folders, o.Prune, o.printed)
	return text.String()
}

func read(r io.Reader) string {
	data, err := io.ReadAll(r)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func (w *world) apply(a *app.App, p *plan.Plan) error {
	result, err := a.Apply(w.t.Context(), p, func() {}, func(int) {})
	if err == nil && slices.Contains(result.Done, false) {
		err = fmt.Errorf("not all was done: %v", result.Notes)
	}
	return err
}

// files is a whole tree: the bytes of each file, and isFolder for each folder.
type files map[string]string

const isFolder = "\x00folder"

func (w *world) files() files {
	all := files{}
	must(w.t, filepath.WalkDir(w.work, func(path string, entry fs.DirEntry, err error) error {
		if all[path] = isFolder; err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path) // What cannot be read shows as a difference.
			all[path] = string(data)
		}
		return err
	}))
	return all
}

// after returns the tree that p says it will make of before.
func (before files) after(p *plan.Plan) files {
	tree, rewritten := maps.Clone(before), maps.Clone(before)
	for _, op := range p.Ops {
		if to := op.To.String(); op.Kind == plan.Replace {
			if rewritten[to] = read(op.Content.Open()); op.Append {
				rewritten[to] = before[to] + rewritten[to]
			}
			tree[to] = rewritten[to]
		}
	}
	for _, op := range p.Ops {
		if op.Kind == plan.Move || op.Kind == plan.Trash {
			delete(tree, op.From.String())
			for path := range before.below(op.From.String()) {
				delete(tree, op.From.String()+path)
			}
		}
	}
	for _, op := range p.Ops {
		switch to := op.To.String(); op.Kind {
		case plan.Move:
			for path, data := range before.below(op.From.String()) {
				tree[to+path] = data
			}
			if tree[to] = rewritten[op.From.String()]; op.Pack != plan.Plain {
				tree[to] = "\x1f\x8b" + tree[to]
			}
		case plan.Copy:
			tree[to] = before[op.From.String()]
		case plan.Create:
			tree[to] = read(op.Content.Open())
		case plan.Replace, plan.Trash:
			continue
		}
		tree.makeFolder(filepath.Dir(op.To.String()))
	}
	for _, folder := range p.Folders {
		tree.makeFolder(folder)
	}
	for _, folder := range p.Prune {
		delete(tree, folder)
	}
	return tree
}

// below returns what lies in a folder, by the rest of its path.
func (before files) below(folder string) files {
	inside := files{}
	for path, data := range before {
		if strings.HasPrefix(path, folder+string(filepath.Separator)) {
			inside[path[len(folder):]] = data
		}
	}
	return inside
}

func (before files) makeFolder(path string) {
	for ; before[path] == "" && strings.Contains(path, "work"); path = filepath.Dir(path) {
		before[path] = isFolder
	}
}

// unpacked returns data with what gzip has packed spelled out, since a plan does not hold those bytes.
func unpacked(data string) string {
	if r, err := gzip.NewReader(bytes.NewReader([]byte(data))); err == nil {
		return "\x1f\x8b" + read(r)
	}
	return data
}

// notUndone says how a tree differs from the start, but for what p has deleted for good. Of that,
// copies and outputs stay, and so may their folders.
func notUndone(now files, p *plan.Plan, start files) string {
	if !p.DeletesForGood() {
		return differences(now, start)
	}
	now, start = maps.Clone(now), maps.Clone(start)
	maps.DeleteFunc(start, func(path, _ string) bool {
		return slices.ContainsFunc(p.Ops, func(op plan.Op) bool { return op.ForGood() && naming.Within(path, op.From.String()) })
	})
	maps.DeleteFunc(now, func(path, _ string) bool { _, was := start[path]; return !was })
	return differences(now, start)
}

// differences says how got differs from want, or returns "".
func differences(got, want files) (text string) {
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		have, isThere := got[path]
		if should, isWanted := want[path]; isThere != isWanted || unpacked(have) != unpacked(should) {
			text += fmt.Sprintf("%q: %t %q, want %t %q\n", path, isThere, have, isWanted, should)
		}
	}
	return text
}
