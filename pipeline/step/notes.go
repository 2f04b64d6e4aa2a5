package step

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"filemill/pipeline/plan"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
)

// Problem is trouble with one file that has a code of its own.
type Problem struct {
	Code    string // for scripts: list a new one in docs/cron-and-ci.md
	Message string
	Skip    bool // the file lacks what the step needs: a warning, not an error
}

func (p *Problem) Error() string { return p.Message }

// Skipf returns the error that skips a file.
func Skipf(code, format string, args ...any) error {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...), Skip: true}
}

// Failf returns an error that fails a file.
func Failf(code, format string, args ...any) error {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}

// verdict is why a file is out of the run.
type verdict struct {
	note    plan.Note
	own     bool // it is the job's own output, which needs no note
	starves bool // outputs that it feeds would be short of its part
}

// NoteOf words trouble with the file at path. A *Problem keeps its code, a
// missing value skips, and anything else fails.
func NoteOf(path string, err error) plan.Note {
	note := plan.Note{Level: plan.Failed, Code: "bad_content", Path: path}
	var (
		problem *Problem
		missing *lang.MissingError
		atLine  *codec.LineError
		system  *fs.PathError
	)
	if errors.As(err, &atLine) {
		note.Line = atLine.Line
		note.Message = strings.Replace(err.Error(), atLine.Error(), atLine.Err.Error(), 1)
	} else {
		note.Message = err.Error()
	}
	switch {
	case errors.As(err, &problem):
		if note.Code = problem.Code; problem.Skip {
			note.Level = plan.Skipped
		}
	case errors.As(err, &missing):
		note.Level, note.Code = plan.Skipped, "missing_value"
	case errors.As(err, &system):
		if note.Code = "unreadable"; system.Path == path {
			note.Message = "cannot be read: " + system.Err.Error()
		}
	}
	return note
}

// Drop takes f out of the run, and out of what earlier steps planned, for the
// reason that NoteOf gives. Any goroutine may call it.
func (r *Run) Drop(f *File, err error) {
	note := NoteOf(f.Source.Path(), err)
	r.rule(f, &verdict{note: note, starves: note.Level == plan.Failed})
}

// Disown takes f out of the run with no note, because it is the job's own output.
// Any goroutine may call it.
func (r *Run) Disown(f *File) { r.rule(f, &verdict{own: true}) }

func (r *Run) rule(f *File, v *verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f = f.Final()
	switch was := f.Source.verdict; {
	case r.rehearsal:
		f.Stop()
	case r.Ctx.Err() != nil, f.Planned():
	case was == nil:
		f.Source.verdict = v
		r.again = r.again || f.state&touched != 0
	case v.own && !was.own:
		f.Source.verdict = v
		r.again = r.again || was.starves
	}
}

// Leave keeps a source that changed under an earlier plan out of this one.
func (s *Session) Leave(src *Source) {
	src.verdict = &verdict{starves: true, note: plan.Note{Level: plan.Skipped, Code: "changed", Path: src.Path(),
		Message: "changed while the run was being planned: it is left for the next run"}}
}

// Warn says something about f, or with a nil f about the run, once. Any goroutine may call it.
func (r *Run) Warn(f *File, code, message string) {
	note := plan.Note{Level: plan.Warning, Code: code, Message: message}
	if f != nil {
		note.Path = f.Source.Path()
	}
	if !r.rehearsal {
		r.Note(note)
	}
}

// Report fails the run with an error about f, at a line unless that is 0, and
// leaves f in the plan. Any goroutine may call it.
func (r *Run) Report(f *File, line int, code, message string) {
	r.report(plan.Note{Level: plan.Failed, Code: code, Path: f.Source.Path(), Line: line, Message: message})
}

func (r *Run) report(n plan.Note) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reports = append(r.reports, n)
}

// notes returns all that the session has to say, in the order of the paths.
func (r *Run) notes() []plan.Note {
	notes, own := slices.Concat(r.warnings, r.reports), map[string]bool{}
	for _, files := range [][]*File{r.out, r.files} {
		for _, f := range files {
			switch v := f.Source.verdict; {
			case v == nil:
			case !v.own:
				notes = append(notes, v.note)
			case len(r.warnings) > 0:
				own[f.Source.Path()] = true
			}
		}
	}
	notes = slices.DeleteFunc(notes, func(n plan.Note) bool { return n.Level == plan.Warning && own[n.Path] })
	slices.SortStableFunc(notes, func(a, b plan.Note) int { return strings.Compare(a.Path, b.Path) })
	return notes
}
