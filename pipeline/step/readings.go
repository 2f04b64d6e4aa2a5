package step

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// readings is apart from Source because most files of a large run need none.
type readings struct {
	staged func() (*plan.Content, error) // nil for a file on the disk
	stamp  lazy[plan.Stamp]
	doomed bool // the job trashes it, duplicate or not
	deep   atomic.Pointer[deepReadings]
}

// deepReadings are the facts that take more than a stat. A job uses few of them.
type deepReadings struct {
	born, taken atomic.Pointer[lazy[time.Time]]
	hash, mime  atomic.Pointer[lazy[string]]
	sum         atomic.Pointer[lazy[plan.Sum]]
	survey      atomic.Pointer[lazy[fsys.Survey]]
	exif, audio atomic.Pointer[lazy[media.Tags]]
	text        atomic.Pointer[heldText]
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

// readOnce reads a fact of the file's content. A folder has none.
func readOnce[T any](s *Source, into *lazy[T], read func(*io.SectionReader) (T, error)) (none T, err error) {
	if s.isDir {
		return none, nil
	}
	return into.get(func() (T, error) { return Read(s, read) })
}

func (s *Source) hash() (string, error) {
	return readOnce(s, made(&s.deep().hash), func(r *io.SectionReader) (string, error) {
		h := sha256.New()
		_, err := io.Copy(h, r)
		return hex.EncodeToString(h.Sum(nil)), err
	})
}

func (s *Source) mime() (string, error) {
	return readOnce(s, made(&s.deep().mime), func(r *io.SectionReader) (string, error) { return media.MIME(r) })
}

func (s *Source) exif() (media.Tags, error) {
	return readOnce(s, made(&s.deep().exif), func(r *io.SectionReader) (media.Tags, error) { return media.Exif(extOf(s.name), r) })
}

func (s *Source) audio() (media.Tags, error) { return readOnce(s, made(&s.deep().audio), media.Audio) }

func (s *Source) taken() (time.Time, error) {
	ext := extOf(s.name)
	if kind := media.Type(ext); kind != "images" && kind != "video" && kind != "other" {
		return time.Time{}, nil
	}
	return readOnce(s, made(&s.deep().taken), func(r *io.SectionReader) (time.Time, error) { return media.Taken(ext, r, s.session.Zone) })
}

func (s *Source) born() (time.Time, error) {
	return made(&s.deep().born).get(func() (time.Time, error) {
		_, err := s.Stat()
		if born, ok := fsys.Born(s.Path()); ok && s.OnDisk() {
			return born, err
		}
		return time.Time{}, err
	})
}

// survey returns what lies below a folder. A file has nothing.
func (s *Source) survey() (fsys.Survey, error) {
	if !s.isDir {
		return fsys.Survey{}, nil
	}
	return made(&s.deep().survey).get(func() (fsys.Survey, error) { return fsys.SurveyOf(fsys.Disk{}, s.Path()) })
}

func extOf(filename string) string {
	_, ext := naming.Split(filename)
	return strings.ToLower(ext)
}

// Arrived returns the later of when the file was made and when it was last written.
func (s *Source) Arrived() (time.Time, error) {
	born, err := s.born()
	stamp, _ := s.Stat() // born has read it
	if modified := time.Unix(0, stamp.Modified); modified.After(born) {
		return modified, err
	}
	return born, err
}
