package trial

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "filemill/internal/cli" // So that go test does not reuse a result after the product has changed.
)

// binary is set once, before any test.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "filemill-trial-")
	if err == nil {
		binary = filepath.Join(dir, "filemill")
		build := exec.Command("go", "build", "-o", binary, "filemill")
		build.Stderr = os.Stderr
		err = errors.Join(build.Run(), os.Chmod(dir, 0o755))
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, "cannot build filemill:", err)
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

// user runs filemill as cron does: with a home, and nothing else.
type user struct {
	*testing.T
	home string
	id   *syscall.Credential
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{T: t}
	u.home = u.tempDir("")
	return u
}

func (u *user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) tempDir(parent string) string {
	dir, err := os.MkdirTemp(parent, "filemill-trial-")
	u.check(err)
	u.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// otherDevice returns a folder in memory.
func (u *user) otherDevice() string {
	var here, there syscall.Stat_t
	if syscall.Stat(u.home, &here) != nil || syscall.Stat("/dev/shm", &there) != nil || here.Dev == there.Dev {
		u.Skip("/dev/shm is not another device")
	}
	return u.tempDir("/dev/shm")
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) state(name string) string { return filepath.Join(u.home, ".local/state/filemill", name) }

func (u *user) command(program string, args ...string) (*exec.Cmd, *bytes.Buffer) {
	cmd, output := exec.Command(program, args...), new(bytes.Buffer)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.home, []string{"HOME=" + u.home}, output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: u.id}
	return cmd, output
}

// run runs filemill, wants that exit code, and returns all that it printed.
func (u *user) run(code int, args ...string) string {
	u.Helper()
	cmd, output := u.command(binary, args...)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		u.Fatalf("filemill %q: %v, want exit %d\n%.2000s", args, err, code, output)
	}
	return output.String()
}

func (u *user) wantText(output, want string) {
	u.Helper()
	if !strings.Contains(output, want) {
		u.Fatalf("want %q in:\n%.2000s", want, output)
	}
}

// files is a folder's files and their content.
type files map[string]string

// longAgo is an even second, which any disk can keep, and too old to be watched.
var longAgo = time.Date(2020, 5, 17, 12, 0, 0, 0, time.UTC)

func (u *user) write(dir string, contents files) {
	for name, text := range contents {
		path := filepath.Join(dir, name)
		u.check(os.MkdirAll(filepath.Dir(path), 0o755))
		u.check(os.WriteFile(path, []byte(text), 0o644))
		u.check(os.Chtimes(path, longAgo, longAgo))
	}
}

func (u *user) read(dir string) files {
	found := files{}
	u.check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found[path[len(dir)+1:]] = string(data)
		return err
	}))
	return found
}

func (u *user) want(dir string, want files) {
	u.Helper()
	got := u.read(dir)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		a, inGot := got[name]
		if b, inWant := want[name]; a != b || inGot != inWant {
			u.Fatalf("%s/%s: got %.80q (there: %v), want %.80q (there: %v)", dir, name, a, inGot, b, inWant)
		}
	}
}

func numbered(count int) files {
	contents := files{}
	for i := 1; i <= count; i++ {
		contents[fmt.Sprintf("%d.txt", i)] = fmt.Sprint("file ", i)
	}
	return contents
}
