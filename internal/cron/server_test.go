//go:build linux

// Package cron_test plays weeks of unattended runs against the truth.
package cron_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/rules/option"
)

var seeds = flag.Uint64("seeds", 24, "how many servers each simulation plays")

// settle is long enough that no run waits for it.
const settle = time.Minute

// server is one machine, with a clock of its own.
type server struct {
	*testing.T
	*rand.Rand
	app   *app.App
	dir   string
	now   time.Time
	story []string
	// truth counts the records that have been written whole, by their token.
	truth map[string]int
}

func TestMain(m *testing.M) {
	os.Unsetenv("XDG_DATA_HOME") // The trash is then in each server's home.
	m.Run()
}

func newServer(t *testing.T, seed uint64, dir string) *server {
	s := &server{T: t, Rand: rand.New(rand.NewPCG(seed, 13)), now: time.Now().Add(24 * time.Hour), truth: map[string]int{}}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		s.dir, err = filepath.EvalSymlinks(dir)
	}
	s.must(err)
	s.app, err = app.Open(os.DevNull)
	s.must(err)
	s.app.Dirs = app.Dirs{Work: s.dir, Home: s.dir, StateDir: s.path("state"), CacheDir: s.path("cache")}
	s.app.Library, s.app.Clock = jobs.Library{WorkDir: s.dir}, func() time.Time { return s.now }
	return s
}

func play(t *testing.T, one func(s *server)) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			one(newServer(t, seed, t.TempDir()))
		})
	}
}

func (s *server) path(name string) string { return filepath.Join(s.dir, name) }

func (s *server) tell(format string, args ...any) {
	s.story = append(s.story, fmt.Sprintf(format, args...))
}

func (s *server) fatalf(format string, args ...any) {
	s.Helper()
	s.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(s.story[max(0, len(s.story)-80):], "\n"))
}

func (s *server) must(err error) {
	if err != nil {
		s.Helper()
		s.fatalf("%v", err)
	}
}

func (s *server) chance(percent int) bool { return s.IntN(100) < percent }

func (s *server) job(name, text string) jobs.Definition {
	tree, err := option.ReadYAML(name, []byte(text))
	s.must(err)
	return jobs.Definition{Name: name, Dir: s.dir, Tree: tree}
}

// ending is how a run is cut short.
type ending int

const (
	whole      ending = iota
	previewed         // it is never applied
	terminated        // SIGTERM, at any point
	killed            // it dies just after some renames, with nothing else written
)

// impatient is a context that is cancelled after it has been asked so often.
type impatient struct {
	context.Context
	left atomic.Int64
}

func (c *impatient) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// run runs a job as cron would, and returns its notes.
func (s *server) run(job jobs.Definition, how ending, paths ...string) []plan.Note {
	s.now = s.now.Add(time.Second)
	s.app.Refresh()
	_, err := s.app.Settle(s.Context(), nil)
	s.must(err)
	p, err := s.app.Plan(s.Context(), app.Request{Job: job, Paths: paths, Recursive: true, Settle: option.Text{Value: settle.String(), Given: true}, Stdout: new(strings.Builder)})
	s.must(err)
	defer p.Close()
	s.tell("run %s (ending %d): %d changes, %d records, %v", job.Name, how, len(p.Ops), p.Stats.Records, p.Notes)
	ctx, batches, done := &impatient{Context: s.Context()}, s.IntN(2), make(chan error, 1)
	if ctx.left.Store(1 << 60); how == terminated {
		ctx.left.Store(s.Int64N(30))
	}
	if how != previewed {
		go func() {
			defer close(done)
			result, err := s.app.Apply(ctx, p.Plan, nil, func(int) {
				if batches--; how == killed && batches < 0 {
					runtime.Goexit()
				}
			})
			if how == whole && (err != nil || slices.Contains(result.Done, false)) {
				done <- fmt.Errorf("%w: %v", err, result.Notes)
			}
		}()
		s.must(<-done)
	}
	return p.Notes
}

// runAnyhow runs a job that may be cut short, and that must have nothing to say.
func (s *server) runAnyhow(job jobs.Definition, paths ...string) (isWhole bool) {
	how := []ending{whole, whole, whole, whole, previewed, terminated, killed}[s.IntN(7)]
	s.wantQuiet(s.run(job, how, paths...))
	return how == whole
}

func (s *server) wantQuiet(notes []plan.Note) {
	for _, n := range notes {
		if n.Code != "in_use" {
			s.fatalf("the run says %v", n)
		}
	}
}

// undo takes back a job's last run, unless that would discard later work.
func (s *server) undo(job string) {
	s.now = s.now.Add(time.Second)
	s.app.Refresh()
	settled, err := s.app.Settle(s.Context(), nil)
	s.must(err)
	if p, err := s.app.PlanUndo(job, settled); err == nil && len(p.Notes) == 0 {
		s.tell("undo %s: %d changes", job, len(p.Ops))
		_, err = s.app.Apply(s.Context(), p.Plan, nil, nil)
		s.must(err)
	}
}

// hold fails if a record has been doubled or is not whole, or with all, if one is missing.
func (s *server) hold(what string, found map[string]int, all bool) {
	s.Helper()
	for _, token := range slices.Sorted(maps.Keys(found)) {
		if found[token] > s.truth[token] {
			s.fatalf("%s has %q %d times, and it was written %d times", what, token, found[token], s.truth[token])
		}
	}
	for _, token := range slices.Sorted(maps.Keys(s.truth)) {
		if all && found[token] < s.truth[token] {
			s.fatalf("%s has %q %d times, and it was written %d times", what, token, found[token], s.truth[token])
		}
	}
}
