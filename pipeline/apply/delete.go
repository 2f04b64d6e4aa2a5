package apply

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// A delete is a Trash with another place to go. With a grace, that is a holding folder on the file's own
// disk, and a reminder in due/ says when to empty it. Without, it is a temporary name, which winding up removes.

// awaitsExpiry reports whether the op has put a file in a holding folder that no undo has taken out.
func (o *op) awaitsExpiry() bool { return o.Delete && o.Grace > 0 && o.complete() && !o.undone }

// placeDeleted chooses where op i puts its file.
func (r *run) placeDeleted(folders *folderPlan, i int) {
	o := &r.ops[i]
	if o.ForGood() {
		o.To = r.temporary(o.From, i, ".gone")
		return
	}
	holding := folders.holdingFor(o.From.Folder())
	o.To = plan.PathOf(filepath.Join(holding, shortName(i, o.From.Name)))
	o.setFailed(folders.needOwn(holding))
}

// holdingFor returns the run's folder for what is deleted from dir. It is in the state folder if that is on the same disk.
// Otherwise it is as high up in the input as the disk reaches and the user may write, where it keeps no folder from being pruned.
func (p *folderPlan) holdingFor(dir string) string {
	if holding, known := p.holdings[dir]; known {
		return holding
	}
	r, device, top := p.run, p.need(dir).device, dir
	for _, at := range above(dir) {
		if !slices.ContainsFunc(r.inputs, func(input string) bool { return naming.Within(at, input) }) || p.need(at).device != device {
			break
		}
		if r.state.disk.Writable(at) == nil {
			top = at
		}
	}
	p.holdings[dir] = filepath.Join(top, naming.HeldPrefix+r.id)
	sameDrive := strings.EqualFold(filepath.VolumeName(dir), filepath.VolumeName(r.state.dir)) // On Windows, stamps have no device.
	if state := p.need(r.state.dir); sameDrive && state.err == nil && state.device == device && p.needHolding() == nil {
		p.holdings[dir] = r.state.path(heldDir, r.id)
	}
	return p.holdings[dir]
}

// holdings returns the folders in which a run may hold files. j is nil if its journal cannot be read.
func (s *State) holdings(id string, j *journal) []string {
	dirs := []string{s.path(heldDir, id)}
	for i := 0; j != nil && i < len(j.ops); i++ {
		if o := &j.ops[i]; o.Delete && o.to() != "" && filepath.Base(o.To.Folder()) == naming.HeldPrefix+id && !slices.Contains(dirs, o.To.Folder()) {
			dirs = append(dirs, o.To.Folder())
		}
	}
	return dirs
}

// reminder says that some of what a run has deleted is due to expire at a time. It is an empty folder in due/.
type reminder struct {
	due time.Time
	run string
}

func (s *State) reminderPath(m reminder) string { return s.path(dueDir, runID(m.due)+"_"+m.run) }

func (s *State) remembers(m reminder) bool {
	_, err := s.disk.Lstat(s.reminderPath(m))
	return err == nil
}

func (s *State) reminders() (all []reminder) {
	entries, _ := s.disk.List(s.path(dueDir)) // What cannot be listed waits for a later run.
	for _, entry := range entries {
		when, run, _ := strings.Cut(entry.Name, "_")
		if due, ok := runTime(when); ok && IsRunID(run) {
			all = append(all, reminder{due, run})
		}
	}
	return all
}

// dueTime returns when the file of op i expires, as exactly as a reminder can say.
func (j *journal) dueTime(i int) time.Time {
	return time.Unix(0, j.time).Add(j.ops[i].Grace).Truncate(time.Millisecond)
}

// remind leaves a reminder for each grace that the run has given.
func (r *run) remind() error {
	var graces []time.Duration
	for i := range r.ops {
		if o := &r.ops[i]; !o.awaitsExpiry() || slices.Contains(graces, o.Grace) {
			continue
		}
		path := r.state.reminderPath(reminder{r.dueTime(i), r.id})
		if err := r.state.makeFolder(path); err != nil {
			return r.state.unwritable(err)
		}
		r.touch(path)
		r.touch(folderOf(path))
		graces = append(graces, r.ops[i].Grace)
	}
	return nil
}

// IsDue reports whether Expire has work to do. It costs one look at a folder.
func (s *State) IsDue() bool { return len(s.dueNow()) > 0 }

func (s *State) dueNow() []reminder {
	return slices.DeleteFunc(s.reminders(), func(m reminder) bool { return m.due.After(s.options.Now()) })
}

// Expire removes the deleted files whose grace is over, and warns of those that it cannot. A later call tries them again.
func (s *Session) Expire() (notes []plan.Note) {
	for _, m := range s.state.dueNow() {
		if err := s.state.expireDeleted(m); err != nil {
			notes = append(notes, plan.Note{Code: codeLeftover, Message: fmt.Sprintf("what run %s deleted is due to go, and is still held: %v", m.run, err)})
		}
	}
	return notes
}

func (s *State) expireDeleted(m reminder) error {
	j, err := s.readJournal(runsDir, m.run)
	if isAbsent(err) { // A power cut may have taken back its move to runs/.
		j, err = s.readJournal(activeDir, m.run)
	}
	if isAbsent(err) {
		return s.disk.Rmdir(s.reminderPath(m))
	} else if err != nil || !j.ended { // It has to be settled first.
		return err
	}
	var dirs []string
	for i := range j.ops {
		if o := &j.ops[i]; o.awaitsExpiry() && j.dueTime(i).Equal(m.due) {
			if err = cmp.Or(err, s.removeAll(o.to())); !slices.Contains(dirs, o.To.Folder()) {
				dirs = append(dirs, o.To.Folder())
			}
		}
	}
	if err != nil {
		return err
	}
	// The files are gone for certain before their reminder is.
	away := false
	for _, dir := range dirs {
		away = away || s.isAway(dir)
		if _, err := s.disk.Lstat(dir); err != nil {
			continue
		}
		if err := s.sync(nil, []string{dir}); err != nil {
			return err
		}
	}
	if away && s.options.Now().Sub(m.due) < journalLife {
		return nil
	}
	for _, dir := range dirs {
		_ = s.disk.Rmdir(dir) // It may hold more.
	}
	return s.disk.Rmdir(s.reminderPath(m))
}

// isAway reports whether a holding folder outside the state folder is missing, as it is while its disk is unplugged.
func (s *State) isAway(holding string) bool {
	_, err := s.disk.Lstat(holding)
	return err != nil && !naming.Within(holding, s.dir)
}

var errForGood = errors.New("cannot come back")

// whyGone words the end of a deleted file that an undo does not find.
func (v *inversion) whyGone(i int) error {
	o := &v.run.ops[i]
	switch due := v.run.dueTime(i); {
	case o.ForGood():
		return fmt.Errorf("%w: the run deleted it for good, with `delete: now`", errForGood)
	case v.state.isAway(o.To.Folder()) && v.state.remembers(reminder{due, v.run.id}):
		return fmt.Errorf("it is no longer held at %s; if its disk is away, connect that and undo again", o.to())
	case due.After(v.now):
		return fmt.Errorf("%w: it was deleted, and has been purged", errForGood)
	default:
		return fmt.Errorf("%w: it was deleted, and held only until %s", errForGood, due.Format("2006-01-02 15:04"))
	}
}
