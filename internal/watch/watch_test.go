//go:build unix

package watch_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"filemill/internal/cli"
	"filemill/pipeline/preview"
)

// TestMain lets this test binary stand in for filemill.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "watch" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		code := cli.Main(ctx, os.Args)
		stop()
		os.Exit(code)
	}
	os.Exit(m.Run())
}

// desk is a working folder with job.yaml and in/, and a watch on them.
type desk struct {
	*testing.T
	dir string
	cmd *exec.Cmd
}

func newDesk(t *testing.T, job string, flags ...string) *desk {
	t.Parallel()
	d := &desk{T: t, dir: t.TempDir()}
	d.write("job.yaml", "input: in\n"+job)
	return d.watch("job.yaml", flags...)
}

func (d *desk) watch(job string, flags ...string) *desk {
	d.must(os.Mkdir(d.path("in"), 0o777))
	self, err := os.Executable()
	d.must(err)
	d.cmd = exec.Command(self, append([]string{"watch", job, "--settle", "100ms"}, flags...)...)
	d.cmd.Dir, d.cmd.Env = d.dir, []string{"HOME=" + d.path("home"), "PATH=" + os.Getenv("PATH")}
	d.must(os.Mkdir(d.path("logs"), 0o777))
	d.cmd.Stdout, d.cmd.Stderr = d.create("logs/stdout"), d.create("logs/stderr")
	d.must(d.cmd.Start())
	d.Cleanup(func() { _ = d.cmd.Process.Kill(); _ = d.cmd.Wait() })
	d.untilSaid("logs/stderr", "Watching")
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) create(name string) *os.File {
	f, err := os.Create(d.path(name))
	d.must(err)
	d.Cleanup(func() { f.Close() })
	return f
}

func (d *desk) write(name, text string) {
	d.Helper()
	d.must(errors.Join(os.MkdirAll(filepath.Dir(d.path(name)), 0o777), os.WriteFile(d.path(name), []byte(text), 0o666)))
}

func (d *desk) read(name string) string {
	text, _ := os.ReadFile(d.path(name))
	return string(text)
}

func (d *desk) until(what string, done func() bool) {
	d.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatalf("gave up on %s\n%.2000s\n%.2000s", what, d.read("logs/stdout"), d.read("logs/stderr"))
		}
	}
}

func (d *desk) untilSaid(name, text string) {
	d.Helper()
	d.until(text+" in "+name, func() bool { return strings.Contains(d.read(name), text) })
}

func (d *desk) untilCount(glob string, n int) {
	d.Helper()
	d.until(fmt.Sprint(n, " of ", glob), func() bool {
		found, _ := filepath.Glob(d.path(glob))
		return len(found) == n
	})
}

func (d *desk) interrupt() {
	d.Helper()
	d.must(d.cmd.Process.Signal(os.Interrupt))
	if _ = d.cmd.Wait(); d.cmd.ProcessState.ExitCode() != 130 {
		d.Errorf("after Ctrl-C: %v", d.cmd.ProcessState)
	}
}

func TestBurstsAreSortedEachOnce(t *testing.T) {
	d := newDesk(t, "steps: [{rename: '{type}/'}]", "--yes", "--json")
	const bursts, each = 10, 500
	for burst := range bursts {
		for i := range each {
			name := fmt.Sprintf("%d-%d.%s", burst, i, []string{"pdf", "jpg", "zip"}[i%3])
			d.write("in/"+name, name)
		}
		if burst%2 == 1 { // Every other burst lands while a run is at work on the last.
			d.until("a run", func() bool { return d.read(fmt.Sprintf("in/documents/%d-0.pdf", burst)) != "" })
		}
	}
	d.untilCount("in/*/*", bursts*each)
	d.interrupt()
	moved := map[string]bool{}
	for reports := json.NewDecoder(strings.NewReader(d.read("logs/stdout"))); reports.More(); {
		var r preview.Report
		if d.must(reports.Decode(&r)); len(r.Warnings) > 0 || len(r.Errors) > 0 && r.Errors[0].Code != "interrupted" {
			t.Fatalf("a run said %v %v", r.Warnings, r.Errors)
		}
		for _, c := range r.Changes {
			name := filepath.Base(c.From)
			if text, _ := os.ReadFile(c.To); moved[name] || string(text) != name || filepath.Base(c.To) != name {
				t.Fatalf("%+v is a repeat, or lost its name or content", c)
			}
			moved[name] = true
		}
	}
	if len(moved) != bursts*each {
		t.Errorf("%d files were reported", len(moved))
	}
}

func TestWithoutYesItOnlyPreviews(t *testing.T) {
	d := newDesk(t, "steps: [{rename: '{type}/'}]")
	d.write("in/a.pdf", "a")
	d.untilSaid("logs/stdout", "move a.pdf -> documents/a.pdf")
	d.untilSaid("logs/stderr", "add --yes")
	d.interrupt()
	d.untilCount("in/a.pdf", 1)
}

func TestFoldersThatComeAndGo(t *testing.T) {
	d := newDesk(t, "recursive: true\nsteps: [{rename: '{job_dir}/out/'}]", "--yes")
	d.write("in/new/deep/1.txt", "1")
	d.untilCount("out/*", 1)
	d.must(os.Rename(d.path("in/new"), d.path("in/renamed")))
	d.write("in/renamed/deep/2.txt", "2")
	d.untilCount("out/*", 2)
	d.write("in/renamed/deep/3.txt", "3")
	d.untilCount("out/*", 3)
	d.must(os.RemoveAll(d.path("in")))
	d.write("in/4.txt", "4")
	d.untilCount("out/*", 4)
	d.write("in/4.txt", "a name that the last run has just freed")
	d.untilCount("out/*", 5)
}

func TestDownloadIsTakenWhenItsPartIsGone(t *testing.T) {
	d := newDesk(t, "steps: [{rename: 'out/'}]", "--yes")
	d.write("in/kit.zip.part", "half")
	d.write("in/kit.zip", "")
	d.write("in/other.txt", "whole")
	d.untilCount("in/out/other.txt", 1)
	d.untilCount("in/kit.zip", 1)
	d.must(os.Remove(d.path("in/kit.zip.part")))
	d.untilCount("in/out/kit.zip", 1)
}

func TestEditedJob(t *testing.T) {
	d := newDesk(t, "steps: [{rename: 'first/'}]", "--yes")
	save := func(job string) {
		d.write("job.yaml~", "input: in\n"+job)
		d.must(os.Rename(d.path("job.yaml~"), d.path("job.yaml")))
	}
	save("steps: [{rename: 'second/'}]")
	d.untilSaid("logs/stderr", "Reloaded")
	d.write("in/a.txt", "a")
	d.untilCount("in/second/a.txt", 1)
	save("steps: [{renam: 'third/'}]")
	d.untilSaid("logs/stderr", "job.yaml:2:")
	d.write("in/b.txt", "b")
	d.untilCount("in/second/b.txt", 1)
}

func TestEditedJobThatIsUsed(t *testing.T) {
	d := newDesk(t, "steps: [{rename: 'first/'}]", "--yes")
	save := func(name, job string) {
		d.write(name+"~", job)
		d.must(os.Rename(d.path(name+"~"), d.path(name)))
	}
	save("lib/shared.yaml", "steps: [{rename: 'second/'}]")
	save("job.yaml", "input: in\nsteps: [{use: lib/shared.yaml}]")
	d.untilSaid("logs/stderr", "Reloaded")
	save("lib/shared.yaml", "steps: [{renam: 'third/'}]")
	d.untilSaid("logs/stderr", "shared.yaml:1:")
	d.write("in/a.txt", "a")
	d.untilCount("in/second/a.txt", 1)
	save("lib/shared.yaml", "steps: [{rename: 'third/'}]")
	d.until("a second reload", func() bool { return strings.Count(d.read("logs/stderr"), "Reloaded") == 2 })
	d.write("in/b.txt", "b")
	d.untilCount("in/third/b.txt", 1)
}

func TestLiveLogDoesNotHoldUpItsOutputForGood(t *testing.T) {
	d := newDesk(t, "steps: [{extract: [message]}, {format: {to: all.csv}}]", "--yes")
	const entry = "2026-03-01 10:00:00 INFO %s\n"
	d.write("in/a.log", fmt.Sprintf(entry, "first"))
	d.untilSaid("in/all.csv", "first")
	live := d.create("in/live.log")
	d.write("in/b.log", fmt.Sprintf(entry, "second"))
	d.until("both logs in all.csv", func() bool {
		fmt.Fprintf(live, entry, "live")
		return strings.Contains(d.read("in/all.csv"), "second\nlive")
	})
	if said := d.read("logs/stderr"); strings.Contains(said, "warning") {
		t.Errorf("waiting was noisy:\n%s", said)
	}
}

func TestOverflowOfTheEventQueue(t *testing.T) {
	var room int
	if text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events"); err != nil || json.Unmarshal(text, &room) != nil || room > 100_000 {
		t.Skip("there is no inotify queue that is small enough to fill")
	}
	d := newDesk(t, "recursive: true\ninclude: '*.txt'\nsteps: [{rename: '{job_dir}/out/'}]", "--yes")
	noise := []*os.File{d.create("in/a.tmp"), d.create("in/b.tmp")} // Like events in a row would be merged.
	d.must(d.cmd.Process.Signal(syscall.SIGSTOP))
	for i := range 2 * room {
		fmt.Fprint(noise[i%2], "x")
	}
	d.write("in/unseen/1.txt", "1")
	d.must(d.cmd.Process.Signal(syscall.SIGCONT))
	d.untilCount("out/*", 1)
	d.write("in/unseen/2.txt", "2")
	d.untilCount("out/*", 2)
}

func TestWhatGitIgnoresWaitsForItsRuleToGo(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	t.Parallel()
	d := &desk{T: t, dir: t.TempDir()}
	d.must(exec.Command("git", "init", d.dir).Run())
	d.write("job.yaml", "{input: in, recursive: true, gitignore: true, include: '*.txt', steps: [{rename: ../out/}]}")
	d.watch("job.yaml", "--yes")
	d.write("in/.gitignore", "build/\n")
	d.write("in/build/a.txt", "a")
	d.write("in/b.txt", "b")
	d.untilCount("out/b.txt", 1)
	if d.read("in/build/a.txt") != "a" {
		t.Error("an ignored file was taken")
	}
	d.write("in/.gitignore", "")
	d.untilCount("out/a.txt", 1)
	d.write("in/build/c.txt", "c")
	d.untilCount("out/c.txt", 1)
}
