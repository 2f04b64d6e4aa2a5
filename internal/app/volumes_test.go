package app_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filemill/internal/app"
	"filemill/internal/jobtest"
	"filemill/jobs"
	"filemill/rules/option"
)

func TestEveryVolumeMustBeAllowed(t *testing.T) {
	dir, kit := t.TempDir(), jobtest.Zip(jobtest.Files{"a.txt": "a"})
	tree, errJob := option.ReadYAML("job", []byte("input: .\ninclude: '*.001'\nsettle: 0s\nsteps: [unpack]"))
	a, err := app.Open(os.DevNull)
	if err = errors.Join(err, errJob, os.WriteFile(filepath.Join(dir, "k.zip.001"), []byte(kit[:40]), 0o600),
		os.WriteFile(filepath.Join(dir, "k.zip.002"), []byte(kit[40:]), 0o600)); err != nil {
		t.Fatal(err)
	}
	a.Dirs = app.Dirs{Work: dir, Home: t.TempDir(), StateDir: t.TempDir(), CacheDir: t.TempDir()}
	p, err := a.Plan(t.Context(), app.Request{Job: jobs.Definition{Name: "job", Dir: dir, Tree: tree}, Stdout: io.Discard, Allow: func(path string) error {
		if strings.HasSuffix(path, ".002") {
			return errors.New("out of bounds")
		}
		return nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	if !p.Empty() || len(p.Notes) != 1 || p.Notes[0].Code != "outside_roots" {
		t.Errorf("%d changes, and %+v", len(p.Ops), p.Notes)
	}
}
