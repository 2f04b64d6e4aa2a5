package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"filemill/jobs"
	"filemill/pipeline/fsys"
	"filemill/pipeline/gitignore"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// Scope is what a job looks at. Its paths are absolute.
type Scope struct {
	jobs.Selection
	Inputs []string
	File   string   // the job's own; "" if it has none
	Used   []string // the files of the jobs that it uses, and the config, which need not be there yet
	Never  []string // filemill's own folders
	// Logs are the files that the watch's own output is redirected to. Writes to them must not start a run.
	Logs []fs.FileInfo
	// OnlyReads says that the job leaves its files where and as they are, and copies none.
	OnlyReads bool
	// Sets has the tables by which the job takes files together.
	Sets []sets.Table
	// Settle is how long a file must have been left alone to count as complete.
	Settle time.Duration
}

// folders keeps a watch on each folder that the job's files can appear in.
type folders struct {
	events  *events
	scope   Scope
	watched map[string]bool
	// These are the scope's paths with their links resolved, as the planner spells them.
	roots, named, jobFiles, never []string
	// missing are the inputs that are not there. No event tells of their return, so lost has them polled for.
	missing []string
	lost    bool
	// ignored are the folders that are not watched because git ignores them.
	ignored map[string]bool
}

// follow watches what scope needs, and nothing else.
func (f *folders) follow(scope Scope) error {
	before := f.watched
	*f = folders{events: f.events, scope: scope, watched: map[string]bool{}, ignored: map[string]bool{}}
	for dir := range before {
		f.events.remove(f, dir)
	}
	for _, dir := range scope.Never {
		f.never = append(f.never, resolved(dir))
	}
	var errs []error
	for _, file := range append([]string{scope.File}, scope.Used...) {
		if file != "" {
			file = firstMissing(file)
			f.jobFiles = append(f.jobFiles, filepath.Join(resolved(filepath.Dir(file)), filepath.Base(file)), resolved(file))
		}
	}
	for _, file := range f.jobFiles { // Editors replace a file, so its folder is watched.
		errs = append(errs, f.add(filepath.Dir(file)))
	}
	for _, input := range scope.Inputs {
		errs = append(errs, f.followInput(input))
	}
	return errors.Join(errs...)
}

// firstMissing returns file or, if its folder is not there, the first folder that
// must be made for it. That is all that can be watched for, and counts as an edit.
func firstMissing(file string) string {
	for dir := filepath.Dir(file); dir != file; file, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file
}

func (f *folders) followInput(input string) error {
	path := resolved(input)
	switch info, err := os.Stat(path); {
	case err != nil:
		f.missing, f.lost = append(f.missing, input), true
		return fmt.Errorf("%s cannot be watched: %w", input, errors.Unwrap(err))
	case !info.IsDir():
		f.named = append(f.named, path)
		return f.add(filepath.Dir(path))
	default:
		f.roots = append(f.roots, path)
		_, err := f.enter(path)
		return err
	}
}

func resolved(path string) string {
	if actual, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return actual
	}
	return path
}

// found reports whether an input that was missing is back.
func (f *folders) found() bool {
	return slices.ContainsFunc(f.missing, func(input string) bool {
		_, err := os.Stat(input)
		return err == nil
	})
}

func (f *folders) add(dir string) error {
	err := f.events.add(f, dir)
	switch {
	case err == nil:
		f.watched[dir] = true
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission): // A run reports a folder that it cannot read.
		return fmt.Errorf("%s cannot be watched: %w", dir, explainLimit(err))
	}
	return nil
}

func explainLimit(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return fmt.Errorf("the system allows no more watches (%w): exclude some folders, or raise the limit "+
			"(fs.inotify.max_user_watches and max_user_instances on Linux, ulimit -n on macOS)", err)
	}
	return err
}

// enter watches dir and, for a recursive job, the folders below it. It returns
// what the job takes there, which may have arrived before the watch did.
func (f *folders) enter(dir string) ([]string, error) {
	git := gitignore.New(context.Background())
	defer git.Close()
	return f.descend(dir, git)
}

func (f *folders) descend(dir string, git *gitignore.Rules) (paths []string, err error) {
	if delete(f.ignored, dir); f.scope.GitIgnore && !slices.Contains(f.roots, dir) {
		if why, _ := git.Why(filepath.Dir(dir), filepath.Base(dir)); why != "" { // A run reports it if git fails.
			f.ignored[dir] = true
			return nil, nil
		}
	}
	if err := f.add(dir); err != nil || !f.scope.Recursive {
		return nil, err
	}
	entries, _ := fsys.List(dir) // A run reports a folder that it cannot read.
	for _, e := range entries {
		path := filepath.Join(dir, e.Name)
		if e.Type.IsDir() == f.scope.Folders && f.judge(path, f.scope.Refuses) == "" {
			paths = append(paths, path)
		}
		if e.Type.IsDir() && f.judge(path, f.scope.Bars) == "" {
			below, err := f.descend(path, git)
			if paths = append(paths, below...); err != nil {
				return paths, err
			}
		}
	}
	return paths, nil
}

// reconsider watches the folders that git no longer ignores.
func (f *folders) reconsider() error {
	git := gitignore.New(context.Background())
	defer git.Close()
	var errs []error
	for _, dir := range slices.Collect(maps.Keys(f.ignored)) {
		if delete(f.ignored, dir); gitignore.IsFolder(dir) {
			_, err := f.descend(dir, git)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

const elsewhere jobs.Reason = "it is in none of the inputs"

// judge returns "" if rule lets path through under one of the inputs, and otherwise why not.
func (f *folders) judge(path string, rule func(dir, name string) jobs.Reason) jobs.Reason {
	why, name := elsewhere, filepath.Base(path)
	if slices.Contains(f.never, path) || strings.HasPrefix(name, ".filemill-") {
		return why
	}
	for _, root := range f.roots {
		switch dir, err := filepath.Rel(root, filepath.Dir(path)); {
		case err != nil || why == "":
		case dir == ".":
			why = rule("", name)
		case filepath.IsLocal(dir) && f.scope.Recursive:
			why = rule(filepath.ToSlash(dir), name)
		}
	}
	return why
}

func (f *folders) isJob(path string) bool { return slices.Contains(f.jobFiles, path) }

func (f *folders) isLog(path string) bool {
	return slices.ContainsFunc(f.scope.Logs, func(log fs.FileInfo) bool {
		info, err := os.Lstat(path)
		return err == nil && os.SameFile(info, log)
	})
}

// affected keeps the watches in step with an event, and returns the paths that it may have changed for the job.
func (f *folders) affected(event fsnotify.Event) (paths []string, err error) {
	path, gone := event.Name, event.Has(fsnotify.Remove|fsnotify.Rename)
	if gone && f.watched[path] {
		f.leave(path)
		if slices.Contains(f.roots, path) || f.judge(path, f.scope.Bars) != "" {
			f.missing, f.lost = append(f.missing, path), true
			return nil, nil
		}
		return []string{path}, nil
	}
	isDir := false
	if !gone && event.Op != fsnotify.Write {
		stamp, _ := fsys.Lstat(path) // What has vanished is no folder.
		isDir = stamp.Mode.IsDir()
	}
	if isDir && f.scope.Recursive && !f.watched[path] && f.judge(path, f.scope.Bars) == "" {
		paths, err = f.enter(path)
	}
	// The end of x.part frees the x beside it.
	why := f.judge(path, f.scope.Refuses)
	if why == "" && (gone || isDir == f.scope.Folders) || why == jobs.Unfinished && gone || slices.Contains(f.named, path) {
		paths = append(paths, path)
	}
	if f.scope.GitIgnore && filepath.Base(path) == gitignore.File && f.watched[filepath.Dir(path)] { // Other files may count now.
		paths = append(paths, path)
	}
	return paths, err
}

// leave drops the watches at and below dir, which would go on reporting under the old name.
func (f *folders) leave(dir string) {
	for path := range f.watched {
		if naming.Within(path, dir) {
			f.events.remove(f, path)
			delete(f.watched, path)
		}
	}
}
