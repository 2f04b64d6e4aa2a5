package step

import (
	"errors"
	"io"
	"io/fs"
	"sync/atomic"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// Source is a file as it is before the run, or content that the run has staged.
// It lasts for the whole session and reads each fact on first use, once. Its
// methods are safe for many goroutines.
type Source struct {
	*origin
	name    string
	verdict *verdict
	read    atomic.Pointer[readings]
}

// origin is what the sources of one folder have in common.
type origin struct {
	session *Session
	root    *Folder
	dir     *Folder // nil for staged content
	isDir   bool
}

// Sources returns the named entries of dir, found under the input root. They are all folders, or all not.
func (s *Session) Sources(root, dir *Folder, isDir bool, names ...string) []Source {
	from, sources := &origin{session: s, root: root, dir: dir, isDir: isDir}, make([]Source, len(names))
	for i, name := range names {
		sources[i].origin, sources[i].name = from, name
	}
	return sources
}

// entry returns an entry of d that the job did not take.
func (s *Session) entry(d *Folder, name string, isDir bool) *Source {
	return &s.Sources(d, d, isDir, name)[0]
}

// Path returns where the file is before the run. Staged content has only a name.
func (s *Source) Path() string {
	if s.dir == nil {
		return s.name
	}
	return s.dir.Join(s.name)
}

// OnDisk reports whether the source is an entry of a folder.
func (s *Source) OnDisk() bool { return s.dir != nil }

// Stat returns the file's stamp, as it was when first asked for.
func (s *Source) Stat() (*plan.Stamp, error) {
	r := made(&s.read)
	_, err := r.stamp.get(func() (plan.Stamp, error) {
		if s.OnDisk() {
			return fsys.Lstat(s.Path())
		}
		content, err := s.content()
		if err != nil {
			return plan.Stamp{}, err
		}
		return plan.Stamp{Size: content.Size, Modified: s.session.Now.UnixNano()}, nil
	})
	return &r.stamp.value, err
}

// stamped returns the stamp if anything that was planned rests on it.
func (s *Source) stamped() *plan.Stamp {
	if r := s.read.Load(); r != nil && r.stamp.done && r.stamp.err == nil {
		return &r.stamp.value
	}
	return nil
}

// Reader is an open file.
type Reader interface {
	io.ReadSeekCloser
	io.ReaderAt
}

// Open opens the file, which is an *os.File unless it is staged. The file is
// stamped first, so that any later change is seen before the plan is applied.
func (s *Source) Open() (Reader, error) {
	if _, err := s.Stat(); err != nil {
		return nil, err
	}
	if !s.OnDisk() {
		content, _ := s.content() // Stat has made it.
		return stagedReader{content.Section()}, nil
	}
	f, err := fsys.OpenRegular(s.Path())
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Read hands the file, up to the size that it was stamped with, to use.
func Read[T any](s *Source, use func(*io.SectionReader) (T, error)) (result T, err error) {
	f, err := s.OpenAt()
	if err != nil {
		return result, err
	}
	defer f.Close()
	return use(io.NewSectionReader(f, 0, s.read.Load().stamp.value.Size))
}

// Sum returns the quick checksum of the file's bytes.
func (s *Source) Sum() (plan.Sum, error) {
	if !s.OnDisk() {
		content, err := s.content()
		if err != nil {
			return plan.Sum{}, err
		}
		return content.Sum, nil
	}
	return made(&s.deep().sum).get(func() (plan.Sum, error) {
		return Read(s, func(r *io.SectionReader) (plan.Sum, error) { return plan.SumOf(r) })
	})
}

// Same reports whether both are regular files with the same bytes.
func (s *Source) Same(other *Source) (bool, error) {
	a, errA := s.Stat()
	b, errB := other.Stat()
	if err := errors.Join(errA, errB); err != nil || a.Size != b.Size || (a.Mode|b.Mode)&fs.ModeType != 0 {
		return false, err
	}
	sumA, errA := s.Sum()
	sumB, errB := other.Sum()
	return sumA == sumB, errors.Join(errA, errB)
}

// ReaderAt is a file that is open for reading at offsets.
type ReaderAt interface {
	io.ReaderAt
	io.Closer
}

// OpenAt is Open for those who read a little of very many files: it costs less.
func (s *Source) OpenAt() (ReaderAt, error) {
	if stamp, err := s.Stat(); err != nil || !s.OnDisk() || !stamp.Mode.IsRegular() {
		return s.Open()
	}
	f, err := fsys.OpenBare(s.Path())
	if err != nil {
		return nil, err
	}
	return f, nil
}
