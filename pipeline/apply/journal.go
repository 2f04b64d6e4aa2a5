package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/plan"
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
	made    []folder                   // parents first
	staged  map[plan.Dir]*stagedFolder // those of them that are staged whole, by where they end
	prune   []folder
	books   []book
	batch   []hop // begun, and without an outcome

	begun, wound, ended bool // it has the record of that name, or will with its first flush
	interrupted         bool
	hadErrors           bool // its plan had errors
	undoEnded           bool // an undo of it has run to its end

	path    string
	size    int64 // of the sound part of the file
	pending wire.Coder
	brief   bool      // it was read without the names of moves, and the stamps of plain renames
	planned []plan.Op // what its ops point into, if it was read whole
}

func (j *journal) add(kind record) {
	j.code(&j.pending, kind)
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

// flush makes the records added so far durable, trimming any torn tail. The first time, it begins the journal.
func (s *State) flush(j *journal) error {
	var size int64
	var folders []string
	var err error
	switch {
	case j.size == 0:
		folders = []string{s.path(activeDir)}
		if _, err := s.disk.Lstat(s.path(runsDir)); err != nil { // No run has ended yet, so the state folder and those above it may be new too.
			folders = above(folders[0])
		}
		err = s.writeFile(j.path, 0o600, func(w io.Writer) (err error) {
			size, err = wire.WriteFrame(w, wire.Magic("journal", journalVersion), func(c *wire.Coder) {
				j.code(c, beginRecord)
				c.Raw(j.pending.Bytes())
			})
			return err
		})
	case len(j.pending.Bytes()) > 0:
		data := wire.AppendFrame(nil, j.pending.Bytes())
		size, err = int64(len(data)), s.disk.SetTail(j.path, j.size, data)
	default:
		return nil
	}
	if err != nil {
		return s.unwritable(err)
	}
	j.size, j.pending = j.size+size, wire.Coder{}
	return s.sync([]string{j.path}, folders)
}

// read fills the journal from its file. It stops at a torn tail, which
// may be the whole file, and refuses earlier damage.
func (j *journal) read(file *io.SectionReader) error {
	start, err := io.ReadAll(io.NewSectionReader(file, 0, 64))
	if err != nil {
		return err
	}
	rest, version, err := wire.CutMagic(start, "journal", journalVersion)
	if j.version = version; err != nil {
		if all, readErr := io.ReadAll(file); readErr != nil || bytes.HasPrefix(wire.Magic("journal", journalVersion), bytes.TrimRight(all, "\x00")) {
			return readErr
		}
		return err
	}
	for j.size = int64(len(start) - len(rest)); j.size < file.Size(); {
		c, end, err := wire.FrameAt(file, j.size)
		if err != nil {
			return err
		} else if c == nil {
			return checkTorn(io.NewSectionReader(file, j.size, file.Size()))
		}
		for c.Left() > 0 {
			j.code(c, 0)
		}
		if c.Err() != nil {
			return c.Err()
		}
		j.size = end
	}
	return nil
}

// checkTorn returns an error unless tail, which starts with an unsound frame, is a last write that was cut short.
func checkTorn(tail io.Reader) error {
	data, err := io.ReadAll(tail)
	if err == nil && !wire.Torn(data) {
		return wire.ErrDamaged
	}
	return err
}

// errUnreadable marks a journal whose bytes cannot be trusted.
var errUnreadable = errors.New("cannot read the journal")

func (s *State) readJournal(dir, id string) (*journal, error) {
	return s.readInto(&journal{id: id}, dir)
}

// readBrief is readJournal for a caller that needs neither the names of moves nor the stamps of plain renames.
func (s *State) readBrief(dir, id string) (*journal, error) {
	return s.readInto(&journal{id: id, brief: true}, dir)
}

func (s *State) readInto(j *journal, dir string) (*journal, error) {
	j.path = s.path(dir, j.id)
	stamp, err := s.disk.Lstat(j.path)
	if err != nil {
		return nil, err
	}
	file, err := s.disk.Open(j.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err = j.read(io.NewSectionReader(file, 0, stamp.Size)); err == nil && dir == runsDir && !j.ended {
		err = wire.ErrDamaged
	}
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk { // The bytes may be sound.
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w %s: %w", errUnreadable, j.path, err)
	}
	j.findStagedFolders()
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
