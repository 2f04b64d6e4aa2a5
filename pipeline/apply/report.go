package apply

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

const (
	mostReports = 1000
	// A report keeps so many notes, and so many bytes of their messages.
	mostNotes, mostNoteBytes = 1000, 128 << 10
)

// Outcome is how a run ended.
type Outcome struct {
	Run     string // its id, or "" if it changed nothing
	Job     string
	Inputs  []string
	Exit    int
	Notes   []plan.Note
	Printed *Printed // may be nil
}

// report is an Outcome as the state folder keeps it. It is named after its
// content, so all the runs that end alike share one.
type report struct {
	Outcome       // Run is the first of them that changed nothing, if one did
	times   int   // of those that changed nothing
	last    int64 // when the latest of those was
}

func (r *report) code(c *wire.Coder) {
	c.Text(&r.Job)
	wire.List(c, &r.Inputs, c.Text)
	wire.Int(c, &r.Exit)
	wire.List(c, &r.Notes, func(n *plan.Note) { plan.CodeNote(c, n) })
	c.Text(&r.Run)
	wire.Int(c, &r.times)
	wire.Int(c, &r.last)
}

// exit is the exit code of a run that changed something, and the name of its report, which may expire sooner.
type exit struct {
	number int
	report string
}

func (e *exit) code(c *wire.Coder) {
	wire.Int(c, &e.number)
	c.Text(&e.report)
	c.Require(plan.IsBookName(e.report))
}

// Record keeps how a run ended, for History. It needs no session. A run that
// changed nothing is kept only if it failed.
func (s *State) Record(o Outcome) error {
	return errors.Join(s.keepPrinted(o), s.keepReport(o))
}

func (s *State) keepReport(o Outcome) error {
	if o.Exit == 0 && (o.Run == "" || len(o.Notes) == 0) {
		return nil
	}
	r := report{Outcome: Outcome{Job: o.Job, Inputs: o.Inputs, Exit: o.Exit, Notes: abridged(o.Notes)}}
	var content wire.Coder
	r.code(&content)
	name := fmt.Sprintf("%016x", xxh3.Hash(content.Bytes()))
	if earlier, ok := s.readReport(name); ok {
		r = earlier
	}
	if o.Run == "" {
		now := s.options.Now()
		id, err := s.newRunID(now)
		if err != nil {
			return err
		}
		r.Run, r.times, r.last = cmp.Or(r.Run, id), r.times+1, now.UnixNano()
	}
	if err := s.store(s.path(reportsDir, name), "report", r.code); err != nil {
		return s.unwritable(err)
	}
	if s.expire(reportsDir); o.Run == "" {
		return nil
	}
	return s.unwritable(s.store(s.path(exitsDir, o.Run), "exit", (&exit{o.Exit, name}).code))
}

// abridged returns as many of notes as a report keeps, the errors first.
func abridged(notes []plan.Note) []plan.Note {
	const longest = 2000
	notes = slices.Clone(notes)
	slices.SortStableFunc(notes, func(a, b plan.Note) int { return cmp.Compare(b.Level, a.Level) })
	for i, room := 0, mostNoteBytes; i < len(notes); i++ {
		notes[i].Message = fmt.Sprintf("%.*s", longest, notes[i].Message)
		if room -= len(notes[i].Message); room < 0 || i == mostNotes {
			return append(notes[:i], plan.Note{Level: notes[i].Level, Code: "more", Message: fmt.Sprintf("%d more warnings and errors were not kept", len(notes)-i)})
		}
	}
	return notes
}

func (s *State) readReport(name string) (r report, ok bool) {
	ok, _ = s.readStored(s.path(reportsDir, name), "report", r.code) // The history does without it.
	return r, ok
}

func (s *State) readExit(id string) (e exit, ok bool) {
	ok, _ = s.readStored(s.path(exitsDir, id), "exit", e.code) // The history does without it.
	return e, ok
}

// failures returns the runs that failed and changed nothing, one for all that ended alike.
func (s *State) failures() (runs []Run) {
	entries, _ := s.disk.List(s.path(reportsDir))
	for _, entry := range entries {
		if r, ok := s.readReport(entry.Name); ok && r.times > 0 && plan.IsBookName(entry.Name) {
			runs = append(runs, Run{ID: r.Run, Job: r.Job, Inputs: r.Inputs, Time: time.Unix(0, r.last),
				Status: Failed, Exit: r.Exit, Times: r.times, Notes: r.Notes})
		}
	}
	return runs
}

// expire keeps the mostReports files in dir that were last written, and none that is older than journalLife.
func (s *State) expire(dir string) {
	entries, _ := s.disk.List(s.path(dir))
	paths, used := make([]string, len(entries)), map[string]int64{}
	for i, entry := range entries {
		paths[i] = s.path(dir, entry.Name)
		stamp, _ := s.disk.Lstat(paths[i]) // One that is gone sorts last.
		used[paths[i]] = stamp.Modified
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(used[b], used[a]) })
	for i, path := range paths {
		if i >= mostReports || s.options.Now().Sub(time.Unix(0, used[path])) > journalLife {
			_ = s.disk.Remove(path)
		}
	}
}
