package internal_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"filemill/internal/cli"
)

// TestMain lets this test binary stand in for filemill.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "filemill" {
		os.Exit(cli.Main(context.Background(), os.Args))
	}
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// user has an empty home, no Ollama, and a copy of examples/ from 1 March 2026 to work in.
type user struct {
	t         *testing.T
	home, dir string
}

func newUser(t *testing.T) user {
	u := user{t: t, home: t.TempDir(), dir: t.TempDir()}
	self, err := os.Executable()
	must(t, errors.Join(err, os.Mkdir(filepath.Join(u.home, "bin"), 0o777), os.Symlink(self, filepath.Join(u.home, "bin", "filemill"))))
	must(t, os.CopyFS(u.dir, os.DirFS("../examples")))
	must(t, os.CopyFS(filepath.Join(u.dir, "examples"), os.DirFS("../examples"))) // The README starts one folder up.
	then := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	must(t, filepath.WalkDir(u.dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, then, then))
	}))
	return u
}

func (u user) sh(command string) (output string, code int) {
	cmd := exec.Command("bash", "-o", "pipefail", "-c", command)
	cmd.Dir = u.dir
	cmd.Env = []string{"HOME=" + u.home, "PATH=" + filepath.Join(u.home, "bin") + ":" + os.Getenv("PATH"), "TZ=UTC", "OLLAMA_HOST=127.0.0.1:1"}
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(u.t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (u user) tree() (tree string) {
	must(u.t, filepath.WalkDir(u.dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // A folder has none.
		tree += fmt.Sprintf("%s %x\n", path, sha256.Sum256(data))
		return err
	}))
	return tree
}

// TestExamples holds each example job to the promises: a preview changes nothing,
// a run something, a second run with no state nothing, and undo all of it back.
func TestExamples(t *testing.T) {
	examples, _ := filepath.Glob("../examples/*/job.yaml")
	if len(examples) == 0 {
		t.Fatal("there are no examples")
	}
	for _, path := range examples {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			before, run := u.tree(), "filemill run "+name+"/job.yaml"
			for _, turn := range []struct {
				command  string
				asBefore bool
			}{
				{run, true},
				{run + " --yes", false},
				{"XDG_STATE_HOME=$HOME/new XDG_CACHE_HOME=$HOME/new " + run + " --check", false},
				{"filemill undo --yes", true},
			} {
				if output, code := u.sh(turn.command); code != 0 || (u.tree() == before) != turn.asBefore {
					t.Fatalf("%s: exit code %d, tree as before: %t\n%s", turn.command, code, u.tree() == before, output)
				}
			}
		})
	}
}
