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
	p, ok := s.mine.Get().(*place)
	if !ok {
		p = &s.places[int(s.given.Add(1))%len(s.places)]
	}
	defer s.mine.Put(p)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.dir != dir {
		p.leave()
		p.dir = dir
	} else if !p.isOpen && !s.closed.Load() {
		p.fd, err = open(dir, unix.O_PATH|unix.O_DIRECTORY, 0)
		p.isOpen = err == nil
	}
	if p.isOpen {
		if stamp, born, err = statx(p.fd, name); err == nil {
			return stamp, born, nil
		}
	}
	return lstatBorn(filepath.Join(dir, name)) // Its error has the whole path.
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

func statx(dir int, name string) (stamp plan.Stamp, born int64, err error) {
	var st unix.Statx_t
	if err := unix.Statx(dir, name, unix.AT_SYMLINK_NOFOLLOW|unix.AT_NO_AUTOMOUNT, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st); err != nil {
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
