package apply_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
)

// The other tests need a Unix; this one takes every kind of op through any platform's own calls.
func TestEveryKindOnThisPlatform(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	start := map[string]string{"1": "1", "2": "2", "CASE": "c", "old": "o", "junk": "j", "far": "f"}
	for name, text := range start {
		check(os.WriteFile(at(name), []byte(text), 0o600))
	}
	text, err := plan.ContentAt(strings.NewReader("new"), 3)
	check(err)
	state := apply.Open(t.TempDir(), apply.Options{})
	session, err := state.Lock(t.Context(), nil)
	check(err)
	defer session.Close()
	applyAndWant := func(p *plan.Plan, want map[string]string) {
		result, err := session.Apply(t.Context(), p, nil)
		check(err)
		got := map[string]string{}
		check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				data, _ := os.ReadFile(at(name))
				got[name] = string(data)
			}
			return err
		}))
		if notes := slices.Concat(p.Notes, result.Notes); len(notes) > 0 || !maps.Equal(got, want) {
			t.Fatalf("got %q, %v", got, notes)
		}
	}
	applyAndWant(&plan.Plan{Ops: []plan.Op{
		{Kind: plan.Move, From: plan.PathOf(at("1")), To: plan.PathOf(at("2"))},
		{Kind: plan.Move, From: plan.PathOf(at("2")), To: plan.PathOf(at("1"))},
		{Kind: plan.Move, From: plan.PathOf(at("CASE")), To: plan.PathOf(at("case"))},
		{Kind: plan.Move, From: plan.PathOf(at("far")), To: plan.PathOf(at("a/b/far"))},
		{Kind: plan.Copy, From: plan.PathOf(at("1")), To: plan.PathOf(at("copy"))},
		{Kind: plan.Create, To: plan.PathOf(at("a/made")), Content: text},
		{Kind: plan.Replace, To: plan.PathOf(at("old")), Content: text},
		{Kind: plan.Trash, From: plan.PathOf(at("junk"))},
	}}, map[string]string{"1": "2", "2": "1", "case": "c", "a/b/far": "f", "copy": "1", "a/made": "new", "old": "new"})
	undo, err := state.PlanUndo("")
	check(err)
	applyAndWant(undo, start)
}
