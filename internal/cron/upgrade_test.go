//go:build linux

package cron_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan/wire"
)

// testdata/0.1.0.tar.gz is a home folder as release 0.1.0 left it: two ledgers of
// two runs each, their journals, the index, the trash and a saved plan. It must never be made again.
const madeIn = "/tmp/filemill-0.1.0-xxxxxxxxxxxxxxxxxxxxxxxx"

// released unpacks that home in a folder whose path is as long, and puts that path in the stored files.
func released(t *testing.T) *server {
	dir, err := os.MkdirTemp("/tmp", "filemill-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := newServer(t, 0, filepath.Join(dir, strings.Repeat("x", len(madeIn)-len(dir)-1)))
	s.app.StateDir = s.path(".local/state/filemill")
	packed, err := os.ReadFile("testdata/0.1.0.tar.gz")
	s.must(err)
	z, err := gzip.NewReader(bytes.NewReader(packed))
	s.must(err)
	for archive := tar.NewReader(z); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return s
		}
		s.must(err)
		if entry.FileInfo().IsDir() {
			s.must(os.MkdirAll(s.path(entry.Name), 0o777))
			continue
		}
		data, err := io.ReadAll(archive)
		s.must(errors.Join(err, os.WriteFile(s.path(entry.Name), s.rehomed(data), 0o666), os.Chtimes(s.path(entry.Name), entry.ModTime, entry.ModTime)))
		for page := 0; strings.Contains(entry.Name, "/wrote/") && page < 256; page++ { // Which page has a folder depends on its path.
			s.must(os.WriteFile(s.path(fmt.Sprintf("%s/%02x", filepath.Dir(entry.Name), page)), s.rehomed(data), 0o666))
		}
	}
}

func (s *server) rehomed(data []byte) []byte {
	magic, rest, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.HasPrefix(magic, []byte("filemill ")) {
		return data
	}
	out := append(slices.Clone(magic), '\n')
	for payload, after, ok := wire.CutFrame(rest); ok; payload, after, ok = wire.CutFrame(rest) {
		out, rest = wire.AppendFrame(out, bytes.ReplaceAll(payload, []byte(madeIn), []byte(s.dir))), after
	}
	return append(out, rest...)
}

func (s *server) jobFile(name string) jobs.Definition {
	job, err := s.app.Library.Find(name)
	s.must(err)
	return job
}

func (s *server) add(name, text string) {
	w := &writer{server: s, name: name, rest: text}
	w.finish()
	s.now = s.now.Add(2 * settle)
}

func (s *server) wantColumn(ledger, column string, want ...string) {
	s.Helper()
	if got := s.column(ledger, column); !slices.Equal(got, want) {
		s.fatalf("%s has %q, want %q", ledger, got, want)
	}
}

const two = "two\n  at a.b(C.java:1)"

func TestALedgerOfTheLastReleaseGrows(t *testing.T) {
	s := released(t)
	job := s.jobFile("errors.yaml")
	had := s.column("out/errors.csv", "message")
	s.wantQuiet(s.run(job, whole))
	s.must(os.Rename(s.path("logs/app.log"), s.path("logs/app.log.1")))
	s.add("logs/app.log", "2026-03-01 10:00:00 ERROR one\n")
	s.wantQuiet(s.run(job, whole))
	s.wantColumn("out/errors.csv", "message", append(had, "four", "one")...)

	s.add("drop/export.csv", "id,amount\n2,6\n")
	s.wantQuiet(s.run(s.jobFile("orders.yaml"), whole))
	s.run(s.job("look", "input: out/orders.xlsx\nsteps: [{format: {to: orders.csv}}]"), whole)
	s.wantColumn("out/orders.csv", "id", "1", "2", "2")
}

func TestRunsOfTheLastReleaseAreUndone(t *testing.T) {
	s := released(t)
	job := s.jobFile("errors.yaml")
	s.wantQuiet(s.run(job, whole))
	if runs, err := s.app.State.History(); len(runs) != 5 || err != nil {
		s.fatalf("the history is %v, %v", runs, err)
	}
	s.undo("errors")
	s.undo("errors")
	s.wantColumn("out/errors.csv", "message", two, "one", "one")
	s.undo("orders")
	s.wantColumn("drop/export.csv", "id", "2")
	s.wantQuiet(s.run(job, whole))
	s.wantColumn("out/errors.csv", "message", two, "one", "one", "three", "four")
}

func TestAPlanOfTheLastReleaseIsApplied(t *testing.T) {
	s := released(t)
	p, err := app.LoadAgentPlan(s.path("errors.plan"))
	s.must(err)
	defer p.Close()
	*p.Ops[0].Was, err = fsys.Lstat(p.Ops[0].Subject()) // Unpacking has given the ledger another inode.
	s.must(err)
	s.app.Refresh()
	_, err = s.app.Apply(t.Context(), p.Plan, nil, nil)
	s.must(err)
	s.wantQuiet(s.run(s.jobFile("errors.yaml"), whole))
	s.wantColumn("out/errors.csv", "message", two, "one", "one", "three", "four")
}
