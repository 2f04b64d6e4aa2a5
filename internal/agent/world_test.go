package agent_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"filemill/internal/agent"
	"filemill/pipeline/preview"
)

const secret = "hunter2"

// world is a root for the agent, with a private home in it, and a folder outside that holds secrets.
type world struct {
	*testing.T
	*agent.Agent
	root, outside string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newWorld(t *testing.T) *world {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	// The outside folder's name starts with the root's.
	w := &world{T: t, root: filepath.Join(top, "root"), outside: filepath.Join(top, "root-outside")}
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("OLLAMA_HOST", "127.0.0.1:1")
	t.Setenv("SECRET", secret)
	for _, kind := range []string{"STATE", "CACHE", "DATA"} {
		t.Setenv("XDG_"+kind+"_HOME", "")
	}
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(w.root, ".config"))
	w.write("in/a.txt", "alpha\n")
	w.write("../root-outside/secret.txt", secret+"\n")
	w.write("../root-outside/job.yaml", secret+": [\n")
	w.write("../home/secret.txt", secret+"\n")
	w.Agent, err = agent.New("", []string{w.root})
	must(t, err)
	return w
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

// write makes a file that is too old for apply to watch.
func (w *world) write(name, text string) {
	w.Helper()
	old := time.Now().Add(-time.Hour)
	must(w.T, errors.Join(os.MkdirAll(filepath.Dir(w.path(name)), 0o777), os.WriteFile(w.path(name), []byte(text), 0o666), os.Chtimes(w.path(name), old, old)))
}

func (w *world) link(name, target string) {
	w.Helper()
	must(w.T, os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	if err := os.Symlink(target, w.path(name)); err != nil {
		w.Skipf("symlinks cannot be made here: %v", err)
	}
}

// call reads OUT as the outside folder.
func (w *world) call(text string) *agent.Answer {
	return w.Process(w.Context(), []byte(strings.ReplaceAll(text, "OUT", filepath.ToSlash(w.outside))))
}

func (w *world) ok(a *agent.Answer) *agent.Answer {
	w.Helper()
	if len(a.Errors) > 0 {
		w.Fatalf("errors: %+v", a.Errors)
	}
	return a
}

// refused holds that an answer has an error with this code, and no secret.
func (w *world) refused(a *agent.Answer, code, about string) {
	w.Helper()
	if text := asJSON(a); len(a.Errors) == 0 || a.Errors[0].Code != code || a.Plan != "" || a.Applied || strings.Contains(text, secret) {
		w.Errorf("%s: want %s, got %s", about, code, text)
	}
}

func asJSON(a *agent.Answer) string {
	var text strings.Builder
	_ = preview.WriteJSON(&text, a, "")
	return text.String()
}

func (w *world) tree(dir string) (tree string) {
	must(w.T, filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			tree += fmt.Sprintf("%s=%s", filepath.ToSlash(path[len(dir)+1:]), data)
		}
		return err
	}))
	return tree
}

func (w *world) holds(dir, want string) {
	w.Helper()
	if got := w.tree(dir); got != want {
		w.Errorf("%s holds %q, want %q", dir, got, want)
	}
}
