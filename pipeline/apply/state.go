// Package apply carries out plans so that a crash loses nothing, and plans
// their undoing. It is the only code that changes a user's file.
//
// Every op is made of renames, called hops. New content is first staged under
// a temporary name. Hops run in batches, and a batch is in the journal before
// it starts, so after a crash only the last batch is in doubt, and a look at
// its names settles it. An op that is half done is then taken back.
//
// The order of the system calls is what makes that safe: see "The write order"
// in docs/safety.md, and run.execute and run.windUp, which follow it.
//
// These words are used throughout:
//
//	original  the entry that an op moves, trashes or replaces
//	stage     write new content under a temporary name; fresh is its stamp
//	publish   rename staged content to its real name
//	park      rename an original to a temporary name, to free its own
//	blocker   the op whose original has the name that this op wants
//	taker     the reverse: the op that wants this op's old name
//	keeper    the file that stays when its duplicate is trashed
//	hold      keep a replaced or removed file for undo
//	touch     note that a folder has changed, so that the next sync covers it
//	wind up   take back what is half done, clean up, and end the journal
//	settle    wind up a run that was killed
//	origin    in an undo, the run that is taken back; first is one of its ops
package apply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"filemill/pipeline/fsys"
)

// The folders of the state folder.
const (
	activeDir  = "active" // journals of runs that have not ended
	runsDir    = "runs"   // journals of the others
	heldDir    = "held"   // a folder for each run, with what it holds for undo
	dueDir     = "due"    // reminders of when deleted files expire
	indexDir   = "wrote"
	locksDir   = "locks"
	booksDir   = "bookmarks"
	reportsDir = "reports" // the warnings and errors of runs
	exitsDir   = "exits"   // for a run with a journal, its exit code and its report
	totalsDir  = "totals"  // for a large run, its line in the history
)

// Options are what a State needs from its surroundings.
type Options struct {
	Trash Trash
	// Now is the real clock: it is compared with files' times. Default: time.Now.
	Now func() time.Time
	// InUse, if not nil, reports whether a program has a file open for writing.
	// Such a file is not rewritten, removed or moved across devices.
	InUse func(path string) bool
}

// FromEnvironment returns the options of the user with this home and environment.
func FromEnvironment(home string, getenv func(string) string) Options {
	return Options{Trash: userTrash(home, getenv), Now: time.Now, InUse: func(path string) bool { return fsys.WritersOf(path) == fsys.Open }}
}

// State is the state folder: journals, held files, bookmarks and the index of outputs.
type State struct {
	dir     string
	options Options
	disk    disk
	workers int
	index   index
}

// Open returns the state kept in dir. It touches nothing. A dir of "" says that
// there is no state folder: the state is then empty, and cannot be written.
func Open(dir string, o Options) *State {
	if o.Now == nil {
		o.Now = time.Now
	}
	if absolute, err := filepath.Abs(dir); err == nil && dir != "" {
		dir = absolute
	}
	return &State{dir: dir, options: o, disk: realDisk{}, workers: min(runtime.GOMAXPROCS(0), 8)}
}

// path returns a path in the state folder. If there is none it returns "", which no system call finds or makes.
func (s *State) path(parts ...string) string {
	if s.dir == "" {
		return ""
	}
	return filepath.Join(s.dir, filepath.Join(parts...))
}

// Claim marks key, a job on an input, as being worked on until release is
// called or the process dies. If another process has claimed it, busy is true.
func (s *State) Claim(key string) (release func(), busy bool, err error) {
	lock, got, err := s.tryLock(fmt.Sprintf("%016x", xxh3.HashString(key)))
	if !got {
		return func() {}, err == nil, err
	}
	return func() {
		// A process that has just opened this file locks a removed one, so a third can
		// claim the key too. That does no harm: the two then take turns at Lock.
		_ = s.disk.Remove(lock.Path())
		lock.Close()
	}, false, nil
}

// Session is the right to change files. One process has it at a time.
type Session struct {
	state *State
	lock  *flock.Flock
}

// Lock starts a session. If another is open it calls waiting, which may be nil, and waits.
func (s *State) Lock(ctx context.Context, waiting func()) (*Session, error) {
	lock, got, err := s.tryLock("apply")
	if err == nil && !got {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	s.index.forget()
	return &Session{state: s, lock: lock}, nil
}

// Close ends the session.
func (s *Session) Close() error { return s.lock.Close() }

func (s *State) tryLock(name string) (lock *flock.Flock, got bool, err error) {
	if err = s.makeFolder(s.path(locksDir)); err == nil {
		lock = flock.New(s.path(locksDir, name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
		got, err = lock.TryLock()
	}
	return lock, got, s.unwritable(err)
}

// isLocked reports whether a session is open, in this process or another.
func (s *State) isLocked() bool {
	lock := flock.New(s.path(locksDir, "apply"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	got, err := lock.TryRLock()
	return err == nil && !got
}

func (s *State) unwritable(err error) error {
	if err == nil {
		return nil
	}
	if s.dir == "" {
		return errors.New("there is no state folder, so a run could not be undone: set HOME or XDG_STATE_HOME to an absolute path")
	}
	return fmt.Errorf("cannot write to the state folder %s, so a run could not be undone: %w; make room there, or set XDG_STATE_HOME to a folder that you can write to", s.dir, err)
}
