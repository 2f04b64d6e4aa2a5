// Package app wires filemill's parts together for its front ends: it knows the
// user's folders and config, and plans and applies runs.
package app

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"time"

	"filemill/jobs"
	"filemill/pipeline/actions"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
)

// App is filemill for one user, in one working folder.
type App struct {
	Dirs
	Actions step.Registry
	Library jobs.Library
	State   *apply.State
	// Clock is the real time.
	Clock  func() time.Time
	config jobs.Config
}

// Dirs are the folders that filemill starts from. Those that cannot be told are "".
type Dirs struct {
	Work, Home                    string
	StateDir, CacheDir, ConfigDir string
}

// Open reads the config at configFile, or with "" the user's own.
func Open(configFile string) (*App, error) {
	dirs, err := findDirs()
	if err != nil {
		return nil, err
	}
	a := &App{Dirs: dirs, Clock: time.Now, Actions: actions.All(), Library: jobs.Library{WorkDir: dirs.Work, ConfigDir: dirs.ConfigDir}}
	a.Refresh()
	tree, err := a.Library.ReadConfigTree(configFile)
	if err == nil {
		a.config, err = jobs.ReadConfig(tree, a.Actions)
	}
	return a, err
}

// Refresh forgets what was read of the state, which other processes may have changed since.
func (a *App) Refresh() {
	options := apply.FromEnvironment(a.Home, os.Getenv)
	options.Now = a.Clock
	a.State = apply.Open(a.StateDir, options)
}

// Own returns the folders that no job takes files from: filemill's, and the trash.
func (d Dirs) Own() []string {
	return []string{d.StateDir, d.CacheDir, d.ConfigDir, filepath.Join(d.Home, ".local", "share", "Trash")}
}

func findDirs() (d Dirs, err error) {
	if d.Work, err = os.Getwd(); err == nil {
		d.Work, err = filepath.EvalSymlinks(d.Work)
	}
	if d.Home, _ = os.UserHomeDir(); d.Home == "" {
		if u, err := user.Current(); err == nil {
			d.Home = u.HomeDir
		}
	}
	state, cache, config := platformDirs(d.Home)
	d.StateDir, d.CacheDir, d.ConfigDir = xdg("STATE", state), xdg("CACHE", cache), xdg("CONFIG", config)
	return d, err
}

// platformDirs returns filemill's folders where no XDG variable names them.
func platformDirs(home string) (state, cache, config string) {
	switch runtime.GOOS {
	case "darwin":
		support := filepath.Join(home, "Library", "Application Support", "filemill")
		return filepath.Join(support, "state"), filepath.Join(home, "Library", "Caches", "filemill"), support
	case "windows":
		local := filepath.Join(os.Getenv("LOCALAPPDATA"), "filemill")
		return filepath.Join(local, "state"), filepath.Join(local, "cache"), filepath.Join(os.Getenv("APPDATA"), "filemill")
	default:
		return filepath.Join(home, ".local", "state", "filemill"), filepath.Join(home, ".cache", "filemill"), filepath.Join(home, ".config", "filemill")
	}
}

func xdg(kind, otherwise string) string {
	if dir := os.Getenv("XDG_" + kind + "_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "filemill")
	}
	if filepath.IsAbs(otherwise) {
		return otherwise
	}
	return ""
}

// Abs returns a path from the command line or a call as an absolute one.
func (d Dirs) Abs(path string) string {
	return (&step.Settings{Home: d.Home}).Abs(path, d.Work)
}

// Settle finishes off the runs that were killed, so that no temporary name stays.
// waiting is called if another run holds the lock.
func (a *App) Settle(ctx context.Context, waiting func()) ([]apply.Run, error) {
	if runs, err := a.State.Unsettled(); err != nil || len(runs) == 0 {
		return nil, err
	}
	session, err := a.State.Lock(ctx, waiting)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Settle(ctx)
}

// AwaitOthers returns once no other run is at work, nor dying with the lock still in its hand. waiting is called if one is.
func (a *App) AwaitOthers(ctx context.Context, waiting func()) error {
	if _, err := os.Stat(a.StateDir); err == nil {
		if session, err := a.State.Lock(ctx, waiting); err == nil { // Applying reports a folder that cannot be written.
			return session.Close()
		}
	}
	return ctx.Err()
}

// Claim marks key, a job on an input, as being worked on until release is called. busy says that another
// process has done so. A killed process keeps its claim for a moment, so that is waited out.
func (a *App) Claim(key string) (release func(), busy bool, err error) {
	const tries, pause = 20, 50 * time.Millisecond
	for try := 1; ; try++ {
		if release, busy, err = a.State.Claim(key); !busy || try == tries {
			return release, busy, err
		}
		time.Sleep(pause)
	}
}

// Expire removes the deleted files whose time is up, and warns of those that it cannot. waiting is called if another run is at work.
func (a *App) Expire(ctx context.Context, waiting func()) ([]plan.Note, error) {
	if !a.State.IsDue() {
		return nil, nil
	}
	session, err := a.State.Lock(ctx, waiting)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	return session.Expire(), nil
}

// Purge deletes what p lists, once no other run is at work. waiting is called if one is.
func (a *App) Purge(ctx context.Context, p *apply.Purge, waiting func()) error {
	session, err := a.State.Lock(ctx, waiting)
	if err != nil {
		return err
	}
	defer session.Close()
	return session.Purge(p)
}
