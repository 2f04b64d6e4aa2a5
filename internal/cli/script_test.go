package cli_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"filemill/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"filemill": func() { os.Exit(cli.Main(context.Background(), os.Args)) }})
}

// TestScripts runs testdata/script. Beyond testscript's own commands, a script has:
//
//	exits CODE PROGRAM ARG...  run a program that must end with this exit code
//	tree DIR [FILE...]         DIR holds exactly these files; an empty folder ends in /
//	snapshot DIR               remember DIR's names, modes and bytes
//	unchanged DIR              DIR is as it was remembered
//	touch TIME FILE...         make the files if need be, and set their time
//	ollama ...                 a stand-in server: see ollama_test.go
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "script"),
		Setup: privateHome,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "tree": tree, "snapshot": snapshot, "unchanged": unchanged, "touch": touch, "ollama": ollama,
		},
	})
}

// privateHome keeps a script from the user's own folders and from any real Ollama.
// Its files are an hour old, so that apply has no need to watch them.
func privateHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("TZ", "UTC")
	env.Values[serverSlot{}] = &serverSlot{}
	env.Setenv("OLLAMA_HOST", "127.0.0.1:1")
	examples, err := filepath.Abs(filepath.Join("..", "..", "examples"))
	env.Setenv("EXAMPLES", examples)
	old := time.Now().Add(-time.Hour)
	return errors.Join(err, os.Mkdir(home, 0o700), filepath.WalkDir(env.WorkDir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, old, old))
	}))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// list returns the files and empty folders below dir, with what describe says of each file.
func list(dir string, describe func(path string) string) (lines []string, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == dir {
			return err
		}
		rel := filepath.ToSlash(path[len(dir)+1:])
		if !entry.IsDir() {
			lines = append(lines, rel+describe(path))
		} else if inside, _ := os.ReadDir(path); len(inside) == 0 {
			lines = append(lines, rel+"/")
		}
		return nil
	})
	slices.Sort(lines)
	return lines, err
}

func tree(ts *testscript.TestScript, _ bool, args []string) {
	got, err := list(ts.MkAbs(args[0]), func(string) string { return "" })
	ts.Check(err)
	if want := slices.Sorted(slices.Values(args[1:])); !slices.Equal(got, want) {
		ts.Fatalf("%s holds %q, want %q", args[0], got, want)
	}
}

func modeAndBytes(path string) string {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return " (special)"
	}
	data, err := os.ReadFile(path)
	return fmt.Sprintf(" %v %q %v", info.Mode(), data, err)
}

func state(ts *testscript.TestScript, dir string) (text, kept string) {
	lines, err := list(ts.MkAbs(dir), modeAndBytes)
	ts.Check(err)
	return strings.Join(lines, "\n"), filepath.Join(ts.Getenv("HOME"), ".snapshot-"+strings.ReplaceAll(dir, "/", "-"))
}

func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	text, kept := state(ts, args[0])
	ts.Check(os.WriteFile(kept, []byte(text), 0o600))
}

func unchanged(ts *testscript.TestScript, changed bool, args []string) {
	text, kept := state(ts, args[0])
	if was := ts.ReadFile(kept); (was == text) == changed {
		ts.Fatalf("%s was:\n%s\nand is:\n%s", args[0], was, text)
	}
}

func touch(ts *testscript.TestScript, _ bool, args []string) {
	when, err := time.Parse(time.DateOnly, args[0])
	if err != nil {
		when, err = time.Parse(time.RFC3339, args[0])
	}
	ts.Check(err)
	for _, name := range args[1:] {
		path := ts.MkAbs(name)
		if _, err := os.Lstat(path); err != nil {
			ts.Check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(filepath.Base(name)+"\n"), 0o666)))
		}
		ts.Check(os.Chtimes(path, when, when))
	}
}
