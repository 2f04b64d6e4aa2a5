package apply

import (
	"crypto/rand"
	"errors"
	"fmt"

	"filemill/pipeline/plan/wire"
)

// storedVersion is the format of bookmarks, reports and exits.
const storedVersion = 1

// newEnding ends the name of a file of the state folder until it is whole.
const newEnding = ".new"

// readStored reads a file of one frame through code, and reports whether it is
// there and sound. If not, code is not called, or has met a fault.
func (s *State) readStored(path, kind string, code func(*wire.Coder)) (sound bool, err error) {
	data, err := s.readFile(path)
	if isAbsent(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("cannot read the state folder: %w", err)
	}
	data, _, err = wire.CutMagic(data, kind, storedVersion)
	if errors.Is(err, wire.ErrLater) {
		return false, fmt.Errorf("%s: %w", path, err)
	}
	payload, _, ok := wire.CutFrame(data)
	if !ok {
		return false, nil
	}
	c := wire.Reader(payload)
	code(c)
	return c.Err() == nil, nil
}

// writeStored writes such a file in place, and does not sync it.
func (s *State) writeStored(path, kind string, code func(*wire.Coder)) error {
	var c wire.Coder
	code(&c)
	if err := errors.Join(s.makeFolder(folderOf(path)), s.removeAll(path)); err != nil {
		return err
	}
	return s.writeBytes(path, wire.AppendFrame(wire.Magic(kind, storedVersion), c.Bytes()))
}

// store replaces such a file at one stroke, also without a session. A power cut may leave it empty.
func (s *State) store(path, kind string, code func(*wire.Coder)) error {
	temporary := path + "." + rand.Text()[:8] + newEnding
	err := s.writeStored(temporary, kind, code)
	if err == nil {
		err = s.disk.Overwrite(temporary, path)
	}
	if err != nil {
		_ = s.disk.Remove(temporary) // The first error says more.
	}
	return err
}
