package watch

import (
	"io/fs"
	"path/filepath"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// In units of the time to settle:
const (
	// gathering is how long a complete file waits for the rest of its burst.
	gathering = 3
	// patience is how long a file that never rests, such as a live log, holds up what it feeds.
	patience = 30
)

// files knows which of a job's files are changing. It holds only what the last
// run changed and what has happened since, so it does not grow with the folders.
type files struct {
	settle  time.Duration
	pending map[string]change
	// final has the stamps that look recent but are known not to be changing: those that
	// the last run left, and those from a clock that is ahead. An absent file has the zero stamp.
	final map[string]plan.Stamp
	// heldSince is when a shared output began to wait for files; zero if none does.
	heldSince time.Time
	lastRun   time.Time
	families  families
}

// change is when a file was first and last seen to change since a run took it.
type change struct {
	first, last time.Time
	stamp       plan.Stamp // as a run last saw it
}

// newFiles starts with a settle of one second, until the job has been read.
func newFiles() *files {
	return &files{settle: time.Second, pending: map[string]change{}, final: map[string]plan.Stamp{}, families: families{written: map[string]time.Time{}}}
}

// notice takes an event at path, unless the last run itself caused it.
func (f *files) notice(path string, onlyAttributes bool, now time.Time) {
	if left, known := f.final[path]; known || onlyAttributes {
		// Some systems report that a file was read as a change of its attributes.
		if stamp := look(path); known && stamp == left || onlyAttributes && changedAt(stamp).Before(f.lastRun.Add(-f.settle)) {
			return
		}
	}
	f.markChanging(path, now)
}

func (f *files) markChanging(path string, now time.Time) {
	c, known := f.pending[path]
	if c.last = now; !known {
		c.first = now
	}
	f.pending[path] = c
}

// due reports whether a run is worth making: all files are at rest, or some have waited long enough.
func (f *files) due(now time.Time) bool {
	all := len(f.pending) > 0
	for _, c := range f.pending {
		rest := now.Sub(c.last)
		if rest >= gathering*f.settle || f.overdue(c.first, now) && f.overdue(f.lastRun, now) {
			return true
		}
		all = all && rest >= f.settle
	}
	return all
}

func (f *files) overdue(since, now time.Time) bool {
	return !since.IsZero() && now.Sub(since) >= patience*f.settle
}

// changedAt prefers ctime, since a copy can set the modified time back.
func changedAt(s plan.Stamp) time.Time {
	if s.Changed != 0 {
		return time.Unix(0, s.Changed)
	}
	return time.Unix(0, s.Modified)
}

// look returns the stamp of path, or the zero stamp if nothing is there.
func look(path string) plan.Stamp {
	stamp, err := fsys.Lstat(path)
	if err != nil {
		return plan.Stamp{}
	}
	return withContents(path, stamp)
}

// withContents makes a folder's stamp change with anything below it.
func withContents(path string, stamp plan.Stamp) plan.Stamp {
	if !stamp.Mode.IsDir() {
		return stamp
	}
	_ = filepath.WalkDir(path, func(below string, _ fs.DirEntry, _ error) error { // What cannot be seen cannot count.
		if s, err := fsys.Lstat(below); err == nil {
			stamp.Size, stamp.Changed = stamp.Size+s.Size, max(stamp.Changed, changedAt(s).UnixNano())
		}
		return nil
	})
	return stamp
}
