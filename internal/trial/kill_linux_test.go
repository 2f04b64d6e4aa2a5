package trial

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func (u *user) journals() []string {
	entries, _ := os.ReadDir(u.state("active"))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// signal starts filemill and signals it some time after it has begun a journal of its own.
// It returns the exit code, and how long the run went on after that beginning.
func (u *user) signal(signal syscall.Signal, delay time.Duration, args ...string) (code int, took time.Duration) {
	before := u.journals()
	cmd, _ := u.command(binary, args...)
	u.check(cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	for len(u.journals()) == 0 || slices.Equal(u.journals(), before) {
		select {
		case <-ended:
			return cmd.ProcessState.ExitCode(), 0
		case <-time.After(time.Millisecond):
		}
	}
	began := time.Now()
	select {
	case <-ended:
	case <-time.After(delay):
		_ = cmd.Process.Signal(signal)
		<-ended
	}
	return cmd.ProcessState.ExitCode(), time.Since(began)
}

// undoAll walks back through every run, settling any that died.
func (u *user) undoAll() {
	u.Helper()
	for range 10 {
		cmd, output := u.command(binary, "undo", "--yes")
		err := cmd.Run()
		if strings.Contains(strings.ToLower(output.String()), "nothing to undo") {
			return
		} else if err != nil {
			u.Fatalf("undo: %v\n%.2000s", err, output)
		}
	}
	u.Fatal("undo does not come to an end")
}

func (u *user) wantAllSomewhere(start files, dirs ...string) {
	u.Helper()
	missing := map[string]bool{}
	for text := range maps.Values(start) {
		missing[text] = true
	}
	for _, dir := range dirs {
		for text := range maps.Values(u.read(dir)) {
			delete(missing, text)
		}
	}
	if len(missing) > 0 {
		u.Fatalf("%d files are lost", len(missing))
	}
}

func TestKilledAtRandomTimes(t *testing.T) {
	for _, c := range []struct {
		name, pattern string
		count, rounds int
	}{
		{"chain", "{number(name) + 1}", 10_000, 3},
		{"swaps", "{10001 - number(name)}", 10_000, 3},
		{"folders", "{int(name) % 100}/{name}", 10_000, 3},
		{"across devices", "OTHER/{name}", 1_000, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			in, other, start := u.path("in"), u.otherDevice(), numbered(c.count)
			u.write(in, start)
			rename := []string{"rename", in, "--pattern", strings.Replace(c.pattern, "OTHER", other, 1), "--yes", "--quiet"}
			code, whole := u.signal(syscall.SIGKILL, time.Hour, rename...)
			if code != 0 || whole == 0 {
				t.Fatalf("without a kill: %s", u.run(0, rename...))
			}
			u.undoAll()
			kills := 0
			for round := 0; round < c.rounds || kills == 0; round++ {
				for _, args := range [][]string{rename, {"undo", "--yes", "--quiet"}} {
					if code, _ := u.signal(syscall.SIGKILL, rand.N(whole)>>(round/c.rounds), args...); code == -1 {
						kills++
					}
				}
				u.wantAllSomewhere(start, in, other)
				u.undoAll()
				u.want(in, start)
				u.want(other, files{})
			}
			t.Logf("%d kills", kills)
		})
	}
}

func TestCtrlCStopsTidilyAndAPreviewOnlyReportsADeadRun(t *testing.T) {
	u := newUser(t)
	in, start := u.path("in"), numbered(4000)
	u.write(in, start)
	swaps := []string{"rename", in, "--pattern", "{4001 - number(name)}"}
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		for tries := 0; ; tries++ { // The signal may come before the journal has its plan, or after the run.
			code, _ := u.signal(signal, time.Duration(tries%10)*2*time.Millisecond, append(swaps, "--yes", "--quiet")...)
			if code == want && (len(u.journals()) > 0) == (signal == syscall.SIGKILL) && u.begun() {
				break
			} else if u.undoAll(); tries == 40 {
				t.Fatalf("%v: exit %d, journals %v", signal, code, u.journals())
			}
		}
		left := u.read(in)
		if signal == syscall.SIGKILL {
			u.wantText(u.run(0, "rename", in, "--pattern", "{name}", "--dry-run"), "killed part way")
			u.want(in, left)
		} else if names := slices.Sorted(maps.Keys(left)); !slices.Equal(names, slices.Sorted(maps.Keys(start))) {
			t.Fatalf("Ctrl-C left %q", names[0])
		}
		u.undoAll()
		u.want(in, start)
	}
}

// begun reports false for a run that died before its journal held anything.
func (u *user) begun() bool {
	return len(u.journals()) == 0 || strings.Contains(u.run(0, "history"), "unsettled")
}

func TestFourRunsAtOnce(t *testing.T) {
	u := newUser(t)
	in, start := u.path("in"), numbered(1000)
	u.write(in, start)
	var runs []*exec.Cmd
	for i := range 4 {
		cmd, _ := u.command(binary, "rename", in, "--pattern", fmt.Sprintf("run%d/", i), "--yes", "--quiet")
		u.check(cmd.Start())
		runs = append(runs, cmd)
	}
	for _, cmd := range runs {
		if err := cmd.Wait(); err != nil {
			t.Errorf("%v\n%.2000s", err, cmd.Stderr)
		}
	}
	moved := u.read(in)
	for name, text := range moved {
		if !strings.HasPrefix(name, "run") || start[name[len("run0/"):]] != text || len(moved) != len(start) {
			t.Fatalf("%s holds %q, among %d files", name, text, len(moved))
		}
	}
	u.undoAll()
	u.want(in, start)
}

func TestUndoOfAKilledRunSaysSoAndGoesNoFurther(t *testing.T) {
	u := newUser(t)
	in, start := u.path("in"), numbered(3000)
	u.write(in, start)
	u.run(0, "rename", in, "--pattern", "earlier/", "--yes", "--quiet")
	start = u.read(in)
	for _, delay := range []time.Duration{0, 5 * time.Millisecond, 20 * time.Millisecond} {
		if u.signal(syscall.SIGKILL, delay, "copy", in, "-r", "--to", u.path("copies")+"/", "--yes", "--quiet"); len(u.journals()) == 0 {
			t.Skip("the run ended before it could be killed")
		}
		if said := u.run(0, "undo", "--yes"); !strings.Contains(said, "was killed") {
			t.Errorf("undo says %.500s", said)
		}
		u.want(in, start)
	}
}
