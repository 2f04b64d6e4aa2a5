package apply

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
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

// PlanPurge lists what the runs that started before the given time hold.
func (s *State) PlanPurge(before time.Time) (*Purge, error) {
	ids, err := s.runIDs(heldDir)
	if err != nil {
		return nil, err
	}
	for _, m := range s.reminders() {
		ids = append(ids, m.run)
	}
	slices.Sort(ids)
	purge := new(Purge)
	for _, id := range slices.Backward(slices.Compact(ids)) {
		start, _ := runTime(id)
		if _, err := s.disk.Lstat(s.path(activeDir, id)); !isAbsent(err) || !start.Before(before) {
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
	j, err := s.readJournal(runsDir, id)
	if err == nil {
		run = j.describe()
		for i := range j.ops {
			if o := &j.ops[i]; o.Hold || o.Kind == plan.Replace {
				paths[s.heldPath(j, i)] = o.subject()
			} else if o.Delete {
				paths[o.to()] = o.from()
			}
		}
	}
	first := len(purge.Files)
	for _, dir := range s.holdings(id, j) {
		entries, err := s.disk.List(dir)
		if err != nil && !isAbsent(err) {
			return err
		}
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name)
			held := Held{Run: id, Path: cmp.Or(paths[path], path), Size: s.sizeOf(path)}
			purge.Files, run.Held = append(purge.Files, held), run.Held+held.Size
		}
	}
	if len(purge.Files) == first {
		return nil
	}
	slices.SortFunc(purge.Files[first:], func(a, b Held) int { return cmp.Compare(a.Path, b.Path) })
	purge.Runs, purge.Bytes = append(purge.Runs, run), purge.Bytes+run.Held
	return nil
}

// Purge deletes, for good, what the runs hold. Their journals stay, so their moves can still be undone.
func (s *Session) Purge(p *Purge) error {
	var errs []error
	for _, run := range p.Runs {
		if !IsRunID(run.ID) {
			return fmt.Errorf("cannot purge %q, which is no run's id", run.ID)
		}
		errs = append(errs, s.state.purge(run.ID))
	}
	return errors.Join(errs...)
}

func (s *State) purge(id string) (err error) {
	j, _ := s.readJournal(runsDir, id) // Without it, only the state folder is known.
	away := false
	for _, dir := range s.holdings(id, j) {
		away = away || s.isAway(dir)
		err = errors.Join(err, s.removeAll(dir))
	}
	for _, m := range s.reminders() {
		if m.run == id && err == nil && !away {
			err = s.disk.Rmdir(s.reminderPath(m))
		}
	}
	return err
}

// expireDaily deletes, at most once a day, the generated versions, journals and
// bookmarks that have had their time. What it cannot delete waits for another day.
func (s *State) expireDaily() {
	now := s.options.Now()
	marker, today := s.path("expired"), now.UTC().Format(time.DateOnly)
	last, _ := s.readFile(marker)
	if string(last) == today {
		return
	}
	_ = s.disk.Remove(marker)
	_ = s.writeBytes(marker, []byte(today))
	ids, _ := s.runIDs(runsDir)
	waiting := map[string]bool{} // Their journals say where their deleted files are.
	for _, m := range s.reminders() {
		waiting[m.run] = true
	}
	for _, id := range ids {
		start, _ := runTime(id)
		age := now.Sub(start)
		if age <= versionLife {
			continue
		}
		if holds := s.expireVersions(id); !holds && age > journalLife && !waiting[id] {
			_ = s.disk.Remove(s.path(exitsDir, id))
			_ = s.disk.Remove(s.path(totalsDir, id))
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
	edit := s.editIndex()
	_ = s.allEntries(func(e entry) {
		if _, err := s.disk.Lstat(e.path); isAbsent(err) {
			if _, err := s.disk.Lstat(folderOf(e.path)); err == nil {
				edit.forget(e.path)
			}
		}
	})
	_ = edit.save(func(files []string) error { return s.sync(files, nil) })
}

// expireVersions deletes the generated versions that a run holds, and reports whether it may hold anything else.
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
