package step

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/media"
	"filemill/rules/naming"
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

// readings is apart from Source because most files of a large run need none.
type readings struct {
	staged func() (*plan.Content, error) // nil for a file on the disk
	stamp  lazy[plan.Stamp]
	doomed bool // the job trashes it, duplicate or not
	deep   atomic.Pointer[deepReadings]
}

type deepReadings struct {
	born       lazy[time.Time]
	taken      lazy[time.Time]
	hash, mime lazy[string]
	sum        lazy[plan.Sum]
	total      lazy[int64]
	exif       lazy[media.Tags]
	audio      lazy[media.Tags]
	textMu     sync.Mutex
	text       *string
}

type lazy[T any] struct {
	once  sync.Once
	done  bool
	value T
	err   error
}

func (l *lazy[T]) get(read func() (T, error)) (T, error) {
	l.once.Do(func() { l.value, l.err = read(); l.done = true })
	return l.value, l.err
}

func made[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

func (s *Source) deep() *deepReadings { return made(&made(&s.read).deep) }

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

// Staged returns a source that is not on the disk, such as standard input.
func (s *Session) Staged(root *Folder, name string, content *plan.Content) *Source {
	return s.stagedBy(root, name, func() (*plan.Content, error) { return content, nil })
}

func (s *Session) stagedBy(root *Folder, name string, content func() (*plan.Content, error)) *Source {
	src := &Source{origin: &origin{session: s, root: root}, name: name}
	made(&src.read).staged = content
	return src
}

// content returns the content of a source that is not on the disk.
func (s *Source) content() (*plan.Content, error) { return s.read.Load().staged() }

// packed returns s compressed. Most jobs never look, and then apply does the work.
func (s *Source) packed(how plan.Packing, name string) *Source {
	return s.session.stagedBy(s.root, name, sync.OnceValues(func() (*plan.Content, error) {
		return Read(s, func(r *io.SectionReader) (*plan.Content, error) {
			draft := s.session.Stage.Draft()
			w, err := how.Writer(draft)
			if err != nil {
				return nil, err
			}
			_, err = io.Copy(w, r)
			if err = errors.Join(err, w.Close()); err != nil {
				return nil, err
			}
			return draft.Done()
		})
	}))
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

type stagedReader struct{ *io.SectionReader }

func (stagedReader) Close() error { return nil }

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
	return s.deep().sum.get(func() (plan.Sum, error) {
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

// readOnce reads a fact of the file's content. A folder has none.
func readOnce[T any](s *Source, into *lazy[T], read func(*io.SectionReader) (T, error)) (none T, err error) {
	if s.isDir {
		return none, nil
	}
	return into.get(func() (T, error) { return Read(s, read) })
}

func (s *Source) hash() (string, error) {
	return readOnce(s, &s.deep().hash, func(r *io.SectionReader) (string, error) {
		h := sha256.New()
		_, err := io.Copy(h, r)
		return hex.EncodeToString(h.Sum(nil)), err
	})
}

func (s *Source) mime() (string, error) {
	return readOnce(s, &s.deep().mime, func(r *io.SectionReader) (string, error) { return media.MIME(r) })
}

func (s *Source) exif() (media.Tags, error) {
	return readOnce(s, &s.deep().exif, func(r *io.SectionReader) (media.Tags, error) { return media.Exif(extOf(s.name), r) })
}

func (s *Source) audio() (media.Tags, error) { return readOnce(s, &s.deep().audio, media.Audio) }

func (s *Source) taken() (time.Time, error) {
	ext := extOf(s.name)
	if kind := media.Type(ext); kind != "images" && kind != "video" && kind != "other" {
		return time.Time{}, nil
	}
	return readOnce(s, &s.deep().taken, func(r *io.SectionReader) (time.Time, error) { return media.Taken(ext, r, s.session.Zone) })
}

func (s *Source) born() (time.Time, error) {
	return s.deep().born.get(func() (time.Time, error) {
		_, err := s.Stat()
		if born, ok := fsys.Born(s.Path()); ok && s.OnDisk() {
			return born, err
		}
		return time.Time{}, err
	})
}

func extOf(filename string) string {
	_, ext := naming.Split(filename)
	return lower(ext)
}
