package fsys

import (
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"filemill/pipeline/plan"
)

// Stamper stamps entries for any goroutine. Each core keeps open the folder that it is at work in,
// which saves the system a walk down the whole path for each file. The zero value is ready.
type Stamper struct {
	places [8]place
	mine   sync.Pool // of *place, so that a core keeps coming back to the same one
	given  atomic.Uint32
	closed atomic.Bool
}

// place is the folder of the last entry that was stamped. It is opened for the second, since there may be none.
type place struct {
	mu     sync.Mutex
	dir    string
	fd     int
	isOpen bool
	_      [64]byte // keeps two cores out of one cache line
}

// Stamp is LstatBorn for name in dir.
func (s *Stamper) Stamp(dir, name string) (stamp plan.Stamp, born int64, err error) {
	if p := s.enter(dir); p != nil {
		stamp, born, err = statx(p.fd, name)
		if s.release(p); err == nil {
			return stamp, born, nil
		}
	}
	return lstatBorn(filepath.Join(dir, name)) // Its error has the whole path.
}

// Open is Stamp for a file that is about to be read. If it can, it also returns the file open:
// a stamp of an open file saves the system a second search for its name.
func (s *Stamper) Open(dir, name string) (file *Bare, stamp plan.Stamp, born int64, err error) {
	if p := s.enter(dir); p != nil {
		fd, err := unix.Openat(p.fd, name, readFlags|unix.O_CLOEXEC, 0)
		if s.release(p); err == nil {
			if stamp, born, err = statx(fd, ""); err == nil && stamp.Mode.IsRegular() {
				return &Bare{fd: fd, path: dir + "/" + name}, stamp, born, nil
			}
			unix.Close(fd)
		}
	}
	stamp, born, err = s.Stamp(dir, name)
	return nil, stamp, born, err
}

// enter returns this core's place, for the caller to release, if it has dir open. Otherwise it returns nil.
func (s *Stamper) enter(dir string) *place {
	p, ok := s.mine.Get().(*place)
	if !ok {
		p = &s.places[int(s.given.Add(1))%len(s.places)]
	}
	p.mu.Lock()
	if p.dir != dir {
		p.leave()
		p.dir = dir
	} else if !p.isOpen && !s.closed.Load() {
		var err error
		p.fd, err = open(dir, unix.O_PATH|unix.O_DIRECTORY, 0)
		p.isOpen = err == nil
	}
	if !p.isOpen {
		s.release(p)
		return nil
	}
	return p
}

func (s *Stamper) release(p *place) {
	p.mu.Unlock()
	s.mine.Put(p)
}

// Close closes the open folders. Stamp then goes by whole paths.
func (s *Stamper) Close() {
	s.closed.Store(true)
	for i := range s.places {
		p := &s.places[i]
		p.mu.Lock()
		p.leave()
		p.mu.Unlock()
	}
}

func (p *place) leave() {
	if p.isOpen {
		unix.Close(p.fd)
	}
	p.isOpen = false
}

func lstatBorn(path string) (stamp plan.Stamp, born int64, err error) {
	if stamp, born, err = statx(unix.AT_FDCWD, path); err != nil {
		stamp, err = lstat(path) // An old kernel or a sandbox may refuse statx itself.
	}
	return stamp, born, err
}

// statx stamps name in the open folder dir. With no name, it stamps dir itself, which may then be a file.
func statx(dir int, name string) (stamp plan.Stamp, born int64, err error) {
	var st unix.Statx_t
	flags := unix.AT_SYMLINK_NOFOLLOW | unix.AT_NO_AUTOMOUNT
	if name == "" && dir != unix.AT_FDCWD {
		flags |= unix.AT_EMPTY_PATH
	}
	if err := unix.Statx(dir, name, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st); err != nil {
		return stamp, 0, err
	}
	nanos := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	if st.Mask&unix.STATX_BTIME != 0 && st.Btime.Sec > 0 {
		born = nanos(st.Btime)
	}
	return plan.Stamp{
		Size: int64(st.Size), Modified: nanos(st.Mtime), Changed: nanos(st.Ctime), Device: unix.Mkdev(st.Dev_major, st.Dev_minor),
		Inode: st.Ino, Mode: fileMode(uint32(st.Mode)), Links: st.Nlink, Owner: st.Uid,
	}, born, nil
}
