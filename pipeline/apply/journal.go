package apply

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/plan/wire"
)

const journalVersion = 2

// journal is the record of a run. Records gather in memory, and each
// flush adds them as one frame, so that only the last frame can be torn.
type journal struct {
	version int
	id      string // the file's name
	token   string // makes temporary names unique
	job     string
	inputs  []string
	time    int64
	undoes  string
	ops     []op
	made    []folder // parents first
	prune   []folder
	books   []book
	batch   []hop // begun, and without an outcome

	begun, wound, ended bool // it has the record of that name
	interrupted         bool
	hadErrors           bool // its plan had errors
	undoEnded           bool // an undo of it has run to its end

	path    string
	size    int64 // of the sound part of the file
	pending *wire.Coder
}

func (j *journal) add(kind record) {
	if j.pending == nil {
		j.pending = new(wire.Coder)
	}
	j.code(j.pending, kind)
}

// syncError is a failed sync. What the disk holds is then unknown, so the run stops as it is.
type syncError struct{ error }

func (e syncError) Unwrap() error { return e.error }

func (s *State) sync(files, folders []string) error {
	if len(files)+len(folders) == 0 {
		return nil
	}
	if err := s.disk.Sync(files, folders); err != nil {
		return syncError{err}
	}
	return nil
}

// flush makes the records added so far durable, trimming any torn tail.
func (s *State) flush(j *journal) error {
	if j.pending == nil {
		return nil
	}
	var data []byte
	var folders []string
	var err error
	if j.size == 0 {
		data = wire.AppendFrame(wire.Magic("journal", journalVersion), j.pending.Bytes())
		folders = []string{s.path(activeDir)}
		if _, err := s.disk.Lstat(s.path(runsDir)); err != nil { // No run has ended yet, so the state folder and those above it may be new too.
			folders = above(folders[0])
		}
		err = s.writeBytes(j.path, data)
	} else {
		data = wire.AppendFrame(nil, j.pending.Bytes())
		err = s.disk.SetTail(j.path, j.size, data)
	}
	if err != nil {
		return s.unwritable(err)
	}
	j.size, j.pending = j.size+int64(len(data)), nil
	return s.sync([]string{j.path}, folders)
}

// read fills the journal from its file's bytes. It stops at a torn tail, which
// may be the whole file, and refuses earlier damage.
func (j *journal) read(data []byte) error {
	rest, version, err := wire.CutMagic(data, "journal", journalVersion)
	if j.version = version; err != nil {
		if bytes.HasPrefix(wire.Magic("journal", journalVersion), bytes.TrimRight(data, "\x00")) {
			return nil
		}
		return err
	}
	for len(rest) > 0 {
		payload, after, ok := wire.CutFrame(rest)
		if !ok && wire.Torn(rest) {
			break
		} else if !ok {
			return wire.ErrDamaged
		}
		c := wire.Reader(payload)
		for len(c.Bytes()) > 0 {
			j.code(c, 0)
		}
		if c.Err() != nil {
			return c.Err()
		}
		rest = after
	}
	j.size = int64(len(data) - len(rest))
	return nil
}

// errUnreadable marks a journal whose bytes cannot be trusted.
var errUnreadable = errors.New("cannot read the journal")

func (s *State) readJournal(dir, id string) (*journal, error) {
	j := &journal{id: id, path: s.path(dir, id)}
	data, err := s.readFile(j.path)
	if err != nil {
		return nil, err
	}
	if err = j.read(data); err == nil && dir == runsDir && !j.ended {
		err = wire.ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%w %s: %w", errUnreadable, j.path, err)
	}
	return j, nil
}

// runIDs returns the runs in one of the state's folders, newest first.
func (s *State) runIDs(dir string) ([]string, error) {
	entries, err := s.disk.List(s.path(dir))
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		if IsRunID(entry.Name) {
			ids = append(ids, entry.Name)
		}
	}
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids, nil
}

// A run's id is its start in UTC, to the millisecond: 20260301-093000-250.
const idLayout = "20060102-150405.000"

func runID(t time.Time) string { return strings.Replace(t.UTC().Format(idLayout), ".", "-", 1) }

func runTime(id string) (time.Time, bool) {
	if len(id) != len(idLayout) || id[15] != '-' {
		return time.Time{}, false
	}
	t, err := time.Parse(idLayout, id[:15]+"."+id[16:])
	return t, err == nil
}

// IsRunID reports whether id has the form of a run's.
func IsRunID(id string) bool {
	_, ok := runTime(id)
	return ok
}

func (s *State) newRunID(now time.Time) (string, error) {
	for ; ; now = now.Add(time.Millisecond) {
		id, taken := runID(now), false
		for _, dir := range []string{activeDir, runsDir} {
			_, err := s.disk.Lstat(s.path(dir, id))
			if err != nil && !isAbsent(err) {
				return "", s.unwritable(err)
			}
			taken = taken || err == nil
		}
		if !taken {
			return id, nil
		}
	}
}
