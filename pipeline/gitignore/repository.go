package gitignore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// repository is one working tree.
type repository struct {
	top string
	// known has the answers so far, by path from the top. It starts with the
	// tracked files and their folders, which no rule leaves out.
	known map[string]string
	err   error // once git has failed, that is the answer to every question

	checker   *exec.Cmd // git check-ignore, which is started at the first question
	questions io.WriteCloser
	answers   *bufio.Reader
	stderr    bytes.Buffer
}

// open returns the repository whose top is dir, or nil if git takes dir for a mere folder of one above.
func open(ctx context.Context, dir string) *repository {
	r := &repository{top: dir, known: map[string]string{}}
	// This prints "true" and an empty line at the top of a working tree.
	place, err := r.git(ctx, "rev-parse", "--is-inside-work-tree", "--show-prefix").Output()
	if err == nil && strings.HasPrefix(string(place), "true") && strings.TrimSpace(string(place)) != "true" {
		return nil
	}
	var tracked []byte
	if err == nil {
		tracked, err = r.git(ctx, "--work-tree=.", "ls-files", "--cached", "-z").Output()
	}
	if err != nil {
		r.fail(err)
	}
	for file := range strings.SplitSeq(string(tracked), "\x00") {
		for ; file != "." && file != "/"; file = path.Dir(file) {
			r.known[file] = ""
		}
	}
	// With the index, check-ignore would go through all of it for each path, and take the path for a glob.
	r.checker = r.git(ctx, "--work-tree=.", "check-ignore", "--no-index", "--stdin", "-z", "--verbose", "--non-matching")
	return r
}

// git returns a command that runs no program which the repository's config names. The commands
// used here know two such: a file system monitor, and the fetch of what a partial clone lacks.
func (r *repository) git(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.top, "-c", "core.fsmonitor="}, args...)...)
	// A hook is given variables such as GIT_DIR, which would hold for every repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=1")
	cmd.Stderr = &r.stderr
	return cmd
}

func (r *repository) why(file string) (string, error) {
	why, known := r.known[file]
	if known || r.err != nil {
		return why, r.err
	}
	why, err := r.ask(file)
	if err != nil {
		r.close()
		r.fail(err)
	}
	r.known[file] = why
	return why, r.err
}

func (r *repository) ask(file string) (why string, err error) {
	if r.answers == nil {
		if err := r.start(); err != nil {
			return "", err
		}
	}
	// Without the ./, a colon at the start would have a meaning.
	if _, err := io.WriteString(r.questions, "./"+file+"\x00"); err != nil {
		return "", err
	}
	var fields [4]string // the rule's file, line and text, and the path
	for i := range fields {
		if fields[i], err = r.answers.ReadString(0); err != nil {
			return "", err
		}
		fields[i] = strings.TrimSuffix(fields[i], "\x00")
	}
	if rule := fields[2]; rule == "" || rule[0] == '!' {
		return "", nil
	}
	return fmt.Sprintf("git ignores it, by `%s` in line %s of %s", fields[2], fields[1], fields[0]), nil
}

func (r *repository) start() (err error) {
	if r.questions, err = r.checker.StdinPipe(); err != nil {
		return err
	}
	out, err := r.checker.StdoutPipe()
	if err != nil {
		return err
	}
	r.answers = bufio.NewReader(out)
	return r.checker.Start()
}

func (r *repository) close() {
	if r.checker.Process != nil {
		_ = r.questions.Close()
		_ = r.checker.Wait() // It exits with 1 if nothing was ignored.
	}
}

func (r *repository) fail(err error) {
	said, _, _ := strings.Cut(strings.TrimSpace(r.stderr.String()), "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		r.err = errors.New("gitignore needs the program git: install it, or use exclude")
	case said != "":
		r.err = fmt.Errorf("git cannot say what it ignores here: %s", said)
	default:
		r.err = fmt.Errorf("git cannot say what it ignores here: %w", err)
	}
}
