package step

import (
	"errors"
	"io"
	"sync"

	"filemill/pipeline/plan"
)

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

type stagedReader struct{ *io.SectionReader }

func (stagedReader) Close() error { return nil }
