package plan

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"
)

// Stage holds the content of one plan in a single nameless file, so that
// memory stays flat and a killed run leaves nothing behind.
type Stage struct {
	dirs []string
	mu   sync.Mutex
	file *os.File
	size int64
}

// NewStage returns a stage that, once it is needed, lives in the first of dirs
// that can be written.
func NewStage(dirs ...string) *Stage { return &Stage{dirs: dirs} }

// Close frees the stage. Its contents cannot be read afterwards.
func (s *Stage) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	_ = os.Remove(s.file.Name()) // Windows kept the name while the file was open.
	return err
}

func (s *Stage) open() (err error) {
	for _, dir := range s.dirs {
		if err = os.MkdirAll(dir, 0o700); err != nil {
			continue
		}
		if s.file, err = os.CreateTemp(dir, "filemill-stage-"); err == nil {
			_ = os.Remove(s.file.Name())
			return nil
		}
	}
	return err
}

func (s *Stage) put(p []byte) (*io.SectionReader, error) {
	at, err := s.reserve(len(p))
	if err == nil {
		_, err = s.file.WriteAt(p, at)
	}
	if err != nil {
		return nil, fmt.Errorf("no room to prepare output: %w", err)
	}
	return io.NewSectionReader(s.file, at, int64(len(p))), nil
}

// reserve returns where so many bytes may be written.
func (s *Stage) reserve(size int) (at int64, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil {
		if err := s.open(); err != nil {
			return 0, err
		}
	}
	s.size += int64(size)
	return s.size - int64(size), nil
}

// Join returns the parts one after another, with no mode or time. It copies no
// bytes, but reads them once, for the Sum. The parts stay as they are.
func Join(parts ...*Content) (*Content, error) {
	joined := new(Content)
	for _, content := range parts {
		for _, p := range content.parts {
			joined.add(p.bytes)
		}
	}
	return joined.summed()
}

// Fill returns as content what write writes to a new draft.
func (s *Stage) Fill(write func(io.Writer) error) (*Content, error) {
	draft := s.Draft()
	if err := write(draft); err != nil {
		return nil, err
	}
	return draft.Done()
}

// Copy returns as content all that r holds.
func (s *Stage) Copy(r io.Reader) (*Content, error) {
	return s.Fill(func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// draftBuffer is how much a Draft gathers before it writes to the stage.
const draftBuffer = 128 << 10

// Draft is content being written. Drafts of one stage may be written at once.
type Draft struct {
	stage   *Stage
	pending []byte
	hash    *xxh3.Hasher // nil while all the content is pending
	content Content
}

// Draft starts new content.
func (s *Stage) Draft() *Draft { return &Draft{stage: s} }

// Write adds p to the content.
func (d *Draft) Write(p []byte) (int, error) {
	if len(d.pending)+len(p) < draftBuffer {
		d.pending = append(d.pending, p...)
		return len(p), nil
	}
	if d.hash == nil {
		d.hash = xxh3.New()
	}
	if err := d.spill(d.pending); err != nil {
		return 0, err
	}
	d.pending = d.pending[:0]
	return len(p), d.spill(p)
}

func (d *Draft) spill(p []byte) error {
	if len(p) == 0 {
		return nil
	}
	written, err := d.stage.put(p)
	if err != nil {
		return err
	}
	if d.hash != nil {
		_, _ = d.hash.Write(p) // A hash takes every write.
	}
	d.content.add(written)
	return nil
}

// Done ends the draft and returns what was written.
func (d *Draft) Done() (*Content, error) {
	if err := d.spill(d.pending); err != nil {
		return nil, err
	}
	content := d.content
	if d.hash == nil {
		content.Sum = xxh3.Hash128(d.pending).Bytes()
	} else {
		content.Sum = d.hash.Sum128().Bytes()
	}
	return &content, nil
}
