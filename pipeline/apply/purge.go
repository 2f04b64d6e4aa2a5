package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"filemill/pipeline/plan"
)

const (
	versionLife = 30 * 24 * time.Hour // of a held version of a generated file
	journalLife = 90 * 24 * time.Hour // of a journal that holds nothing
)

// Purge is what purging would delete.
type Purge struct {
	Runs  []Run // those that hold something, newest first
	Files []Held
	Bytes int64
}

// Held is a file or folder kept for undo.
type Held struct {
	Run  string
	Path string // where it was
	Size int64
}

// PlanPurge lists what the runs that started before the given time hold. The zero time means all.
func (s *State) PlanPurge(before time.Time) (*Purge, error) {
	ids, err := s.runIDs(heldDir)
	if err != nil {
		return nil, err
	}
	purge := new(Purge)
	for _, id := range ids {
		start, _ := runTime(id)
		if _, err := s.disk.Lstat(s.path(activeDir, id)); !isAbsent(err) || !before.IsZero() && !start.Before(before) {
			continue
		}
		if err := s.addToPurge(purge, id, start); err != nil {
			return nil, err
		}
	}
	return purge, nil
}

func (s *State) addToPurge(purge *Purge, id string, start time.Time) error {
	run, paths := Run{ID: id, Time: start, Status: Damaged}, map[string]string{}
	if j, err := s.readJournal(runsDir, id); err == nil {
		run = j.describe()
		for i := range j.ops {
			if o := &j.ops[i]; o.held || o.kind == plan.Replace {
				paths[s.heldPath(j, i)] = o.subject()
			}
		}
	}
	entries, err := s.disk.List(s.path(heldDir, id))
	if len(entries) == 0 {
		return err
	}
	first := len(purge.Files)
	for _, entry := range entries {
		path := s.path(heldDir, id, entry.Name)
		held := Held{Run: id, Path: cmp.Or(paths[path], path), Size: s.sizeOf(path)}
		purge.Files, run.Held = append(purge.Files, held), run.Held+held.Size
	}
	slices.SortFunc(purge.Files[first:], func(a, b Held) int { return cmp.Compare(a.Path, b.Path) })
	purge.Runs, purge.Bytes = append(purge.Runs, run), purge.Bytes+run.Held
	return err
}

// Purge deletes, for good, what the runs hold. Their journals stay, so their moves can still be undone.
func (s *Session) Purge(p *Purge) error {
	var errs []error
	for _, run := range p.Runs {
		if !IsRunID(run.ID) {
			return fmt.Errorf("cannot purge %q, which is no run's id", run.ID)
		}
		errs = append(errs, s.state.removeAll(s.state.path(heldDir, run.ID)))
	}
	return errors.Join(errs...)
}

// expire deletes, at most once a day, the generated versions, journals and
// bookmarks that have had their time. What it cannot delete waits for another day.
func (s *State) expire() {
	now := s.options.Now()
	marker, today := s.path("expired"), now.UTC().Format(time.DateOnly)
	last, _ := s.readFile(marker)
	if string(last) == today {
		return
	}
	_ = s.disk.Remove(marker)
	_ = s.writeBytes(marker, []byte(today))
	ids, _ := s.runIDs(runsDir)
	for _, id := range ids {
		start, _ := runTime(id)
		if age := now.Sub(start); age > versionLife && !s.expireVersions(id) && age > journalLife {
			_ = s.disk.Remove(s.path(exitsDir, id))
			_ = s.disk.Remove(s.path(runsDir, id))
		}
	}
	if len(last) > 0 {
		s.expireIndex()
		s.expireBooks()
	}
}

// expireIndex forgets the outputs that have been deleted from a folder that is still there.
func (s *State) expireIndex() {
	edit := &indexEdit{state: s, pages: map[int]page{}}
	_ = s.allEntries(func(e entry) {
		if _, err := s.disk.Lstat(e.path); isAbsent(err) {
			if _, err := s.disk.Lstat(folderOf(e.path)); err == nil {
				edit.remove(e.path, []entry{{}})
			}
		}
	})
	_ = edit.save(func(files []string) error { return s.sync(files, nil) })
}

// expireVersions reports whether the run may still hold something afterwards.
func (s *State) expireVersions(id string) (holds bool) {
	dir := s.path(heldDir, id)
	if _, err := s.disk.Lstat(dir); isAbsent(err) {
		return false
	}
	j, err := s.readJournal(runsDir, id)
	if err != nil {
		return true
	}
	for i := range j.ops {
		if j.ops[i].ours {
			_ = s.disk.Remove(s.heldPath(j, i))
		}
	}
	return s.disk.Rmdir(dir) != nil
}
