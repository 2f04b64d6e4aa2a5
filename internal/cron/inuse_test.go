//go:build linux

package cron_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/internal/jobtest"
	"filemill/pipeline/fsys"
)

func tempServer(t *testing.T) *server { return newServer(t, 0, t.TempDir()) }

// verdict says what a job makes of its one file: it is taken, left in silence, or left with a note.
func (s *server) verdict(steps string) string {
	s.app.Refresh()
	p, err := s.app.Plan(s.Context(), app.Request{Job: s.job("job", "input: in\nsettle: 1m\nsteps: "+steps), Stdout: new(strings.Builder)})
	s.must(err)
	defer p.Close()
	switch {
	case len(p.Notes) > 0 && p.Empty():
		return p.Notes[0].Code
	case p.Empty() && p.Stats.Waiting == 1:
		return "waits"
	case !p.Empty() && len(p.Notes) == 0:
		return "taken"
	default:
		return "nothing"
	}
}

func TestFilesInUse(t *testing.T) {
	otherDisk, err := os.MkdirTemp("/dev/shm", "filemill-")
	if err != nil {
		t.Skip("there is no second disk:", err)
	}
	t.Cleanup(func() { os.RemoveAll(otherDisk) })
	const table = "id,amount\n1,12\n"
	for _, c := range []struct{ steps, name, text, written, held string }{
		{"[compress]", "a.csv", table, "waits", "in_use"},
		{"[trash]", "a.csv", table, "waits", "in_use"},
		{"[{format: tidy}]", "a.txt", "a  \n", "waits", "in_use"},
		{"[{rename: " + otherDisk + "/}]", "a.csv", table, "waits", "in_use"},
		{"[{extract: [id]}, {rename: '../{id}'}]", "a.csv", table, "waits", "in_use"},
		{"[{rename: ../done/}]", "a.csv", table, "taken", "taken"},
		{"[{copy: ../backup/}]", "a.csv", table, "waits", "taken"},
		{"[{unpack: ../out/}]", "a.zip", jobtest.Zip(jobtest.Files{"a": "1"}), "waits", "taken"},
		{"[{format: {to: ../a.json}}]", "a.csv", table, "taken", "taken"},
		{"[{extract: {}}, trash]\non_error: [{rename: ../bad/}]", "a.csv", "id\n\"half", "waits", "bad_content"},
	} {
		t.Run(c.steps, func(t *testing.T) {
			dir, err := os.MkdirTemp("/var/tmp", "filemill-")
			if err != nil {
				t.Skip(err)
			}
			defer os.RemoveAll(dir)
			s := newServer(t, 0, dir)
			w := &writer{server: s, name: "in/" + c.name, holds: true, rest: c.text}
			w.finish()
			written := s.verdict(c.steps)
			s.now = s.now.Add(2 * time.Minute)
			held := s.verdict(c.steps)
			if w.close(); written != c.written || held != c.held || c.held != "bad_content" && s.verdict(c.steps) != "taken" {
				t.Errorf("while it is written: %s; while it is held: %s; then: %s", written, held, s.verdict(c.steps))
			}
		})
	}
}

func TestAnOutputThatIsOpenKeepsItsSourcesBack(t *testing.T) {
	s := tempServer(t)
	ledger := &writer{server: s, name: "ledger.csv", holds: true, rest: "id,file\n"}
	ledger.finish()
	defer ledger.close()
	s.add("in/a.csv", "id\n1\n")
	if got := s.verdict("[{format: {to: ../ledger.csv, mode: append}}, trash]"); got != "in_use" {
		t.Errorf("got %s", got)
	}
}

func TestARunWaitsOutTheDefault(t *testing.T) {
	s := tempServer(t)
	s.app.Clock, s.now = time.Now, time.Now().Add(-1800*time.Millisecond)
	s.add("in/a.txt", "whole")
	s.app.Refresh()
	p, err := s.app.Plan(t.Context(), app.Request{Job: s.job("job", "input: in\nsteps: [trash]")})
	s.must(err)
	defer p.Close()
	if stamp, _ := os.Stat(s.path("in/a.txt")); len(p.Ops) != 1 || time.Since(stamp.ModTime()) < 2*time.Second {
		t.Errorf("%d changes, %v after the last write", len(p.Ops), time.Since(stamp.ModTime()))
	}
}

func TestAFolderThatCannotBeWrittenFailsInThePreview(t *testing.T) {
	s := tempServer(t)
	s.add("in/a.csv", "id\n1\n")
	target := "/proc/sys/"
	if os.Getuid() != 0 {
		target = s.path("locked") + "/"
		s.must(os.Mkdir(target, 0o555))
	} else if fsys.Writable(target) == nil {
		t.Skip("root may write everywhere here")
	}
	for _, steps := range []string{"[{rename: " + target + "new/}]", "[{format: {to: " + target + "a.json}}]"} {
		if got := s.verdict(steps); got != "unwritable" {
			t.Errorf("%s: %s", steps, got)
		}
	}
}
