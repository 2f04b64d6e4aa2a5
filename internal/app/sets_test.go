package app_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline"
	"filemill/rules/option"
)

func TestASetFollowsItsCorrectedMember(t *testing.T) {
	start := []string{"a.cr2", "a.jpg", "a.jpg.xmp", "p.html", "p_files/i.png"}
	sorted := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, dir+name)
		}
		return paths
	}
	photo, page := start[:3], start[3:]
	for _, c := range []struct {
		name, file string
		verb       pipeline.Verb
		to         string
		want       []string // nil if the correction is refused
	}{
		{"a sidecar is left", "a.jpg.xmp", pipeline.Leave, "", slices.Concat(photo, sorted("done/", page...))},
		{"a page's folder is left", "p_files", pipeline.Leave, "", slices.Concat(sorted("done/", photo...), page)},
		{"a photo is renamed", "a.jpg", pipeline.Move, "x/b.jpg", slices.Concat(sorted("done/", page...), sorted("x/", "b.cr2", "b.jpg", "b.jpg.xmp"))},
		{"a page is moved", "p.html", pipeline.Move, "x/p.html", slices.Concat(sorted("done/", photo...), sorted("x/", page...))},
		{"a page is renamed", "p.html", pipeline.Move, "x/q.html", nil},
		{"a page's folder is trashed", "p_files", pipeline.Trash, "", nil},
		{"a page is trashed", "p.html", pipeline.Trash, "", sorted("done/", photo...)},
		{"a sidecar gains a tag", "a.jpg.xmp", pipeline.Move, "done/a.old.jpg.xmp", slices.Concat(sorted("done/", "a.cr2", "a.jpg", "a.old.jpg.xmp"), sorted("done/", page...))},
		{"a photo is trashed", "a.jpg", pipeline.Trash, "", sorted("done/", "a.cr2", "p.html", "p_files/i.png")},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t)
			in := filepath.Join(w.work, "in")
			for _, name := range start {
				w.write(filepath.Join("in", name), []byte(name), time.Unix(1e9, 0))
			}
			tree, err := option.ReadYAML("job", []byte("input: in\nsteps: [{rename: done/}]"))
			must(t, err)
			a := w.newApp()
			p, err := a.Plan(t.Context(), app.Request{Job: jobs.Definition{Name: "job", Dir: w.work, Tree: tree},
				Corrections: pipeline.Corrections{filepath.Join(in, c.file): {Verb: c.verb, To: filepath.Join(in, c.to)}}})
			if c.want == nil {
				if _, refused := errors.AsType[*pipeline.CorrectionError](err); !refused {
					t.Errorf("got %v", err)
				}
				return
			}
			must(t, err)
			defer p.Close()
			must(t, w.apply(a, p.Plan))
			var got []string
			must(t, fs.WalkDir(os.DirFS(in), ".", func(path string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					got = append(got, path)
				}
				return err
			}))
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
