package trial

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gofrs/flock"
)

// held starts a run that has shown its preview and now waits for the lock, which
// release gives up. It returns what the run says after that.
func (u *user) held(args ...string) (release func() (said string, err error)) {
	u.check(os.MkdirAll(u.state("locks"), 0o700))
	lock := flock.New(u.state("locks/apply"))
	u.check(lock.Lock())
	cmd, _ := u.command(binary, args...)
	cmd.Stderr = nil
	pipe, err := cmd.StderrPipe()
	u.check(errors.Join(err, cmd.Start()))
	lines := bufio.NewScanner(pipe)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "Waiting for another run") {
		continue
	}
	return func() (said string, err error) {
		u.check(lock.Unlock())
		for lines.Scan() {
			said += lines.Text() + "\n"
		}
		return said, cmd.Wait()
	}
}

func TestAFileThatChangesUnderYesIsPlannedAround(t *testing.T) {
	u := newUser(t)
	in := u.path("in")
	u.write(in, files{"a.txt": "1", "b.txt": "2", "c.txt": "3"})
	release := u.held("rename", in, "--pattern", "{size}-{seq}", "--yes")
	u.write(in, files{"a.txt": "edited"})
	said, err := release()
	u.check(err)
	u.wantText(said, "a.txt: changed while the run was being planned")
	u.want(in, files{"a.txt": "edited", "1-1.txt": "2", "1-2.txt": "3"})
}

func TestTheSameJobLeavesWhileItIsAtWork(t *testing.T) {
	u := newUser(t)
	in := u.path("in")
	u.write(in, files{"a.txt": "1"})
	release := u.held("rename", in, "--pattern", "done/", "--yes")
	if said := u.run(0, "rename", "in", "--quiet", "--yes", "--pattern=done/"); said != "" {
		t.Errorf("the second run said %q", said)
	}
	u.want(in, files{"a.txt": "1"})
	_, err := release()
	u.check(err)
	u.want(in, files{"done/a.txt": "1"})
}

func TestTheQuestion(t *testing.T) {
	script, err := exec.LookPath("script")
	if err != nil {
		t.Skip("script, which lends a command a terminal, is not installed")
	}
	u := newUser(t)
	in, start := u.path("in"), numbered(100)
	u.write(in, start)
	answer := func(keys string) string {
		cmd, output := u.command(script, "-qec", binary+" rename in --pattern done/", "/dev/null")
		cmd.Stdin = strings.NewReader(keys)
		u.check(cmd.Run())
		return output.String()
	}
	cut, whole := answer("n\n"), answer("s\n\n")
	u.wantText(cut, "[s]ee it all")
	if n, all := strings.Count(cut, "->"), strings.Count(whole, "->"); n >= len(start) || all != n+len(start) {
		t.Errorf("the preview listed %d moves, and with see it all %d", n, all)
	}
	u.want(in, start)
	u.wantText(answer("y\n"), "filemill undo ")
	u.want(u.path("in/done"), start)
}
