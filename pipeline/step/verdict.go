package step

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"syscall"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/content/doc"
	"filemill/rules/content/invoice"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
)

// verdict is why a file is out of the run.
type verdict struct {
	notes     []plan.Note
	holdsBack bool         // the outputs that it feeds would lack its part
	postponed bool         // it is still being written, and nothing is said of that
	shifted   bool         // it is postponed because it was renamed, removed or emptied under the run
	rescue    *Rescue      // nil unless on_error steps are to take it
	with      *tree.Source // the member of its set on whose account it is out, or nil
}

// NoOCR is the code of a scan that is skipped because tesseract, or a language of it, is not installed.
const NoOCR = "no_ocr"

// NoteOf makes a note of trouble with the file at path. A *tree.Problem keeps its code, a
// missing value skips, and anything else fails.
func NoteOf(path string, err error) plan.Note {
	note := plan.Note{Level: plan.Failed, Code: "bad_content", Path: path, Message: err.Error()}
	if atLine, ok := errors.AsType[*stream.LineError](err); ok {
		note.Line, note.Message = atLine.Line, strings.Replace(err.Error(), atLine.Error(), atLine.Err.Error(), 1)
	}
	var (
		problem *tree.Problem
		missing *lang.MissingError
		system  *fs.PathError
		errno   syscall.Errno
	)
	switch {
	case errors.As(err, &problem):
		note.Code = problem.Code
		if problem.Skip {
			note.Level = plan.Skipped
		}
		if problem.Path != "" {
			note.Path = problem.Path
		}
	case errors.Is(err, doc.ErrNoOCR):
		note.Level, note.Code = plan.Skipped, NoOCR
	case invoice.IsUnreadable(err):
		note.Level, note.Code = plan.Skipped, "no_text"
	case errors.As(err, &missing):
		note.Level, note.Code = plan.Skipped, "missing_value"
	case errors.As(err, &system), errors.As(err, &errno):
		note.Code = "unreadable"
		if system != nil && system.Path == path {
			note.Message = "cannot be read: " + system.Err.Error()
		}
		if errors.Is(err, fsys.ErrInCloud) {
			note.Level = plan.Skipped
		}
	}
	return note
}

// isFileAtFault reports whether a code says that the file's content or values
// are the trouble, which waiting will not mend.
func isFileAtFault(code string) bool {
	return slices.Contains([]string{"bad_content", "missing_value", "failed_check", "field_not_found", "unknown_column",
		"no_text", "not_text", "not_an_archive", "too_large", "other_sheets", "unsaved_formula"}, code)
}

// Shifted returns the files that have been renamed, removed or emptied under the run. Any goroutine may call it.
func (c *Context) Shifted() (sources []*tree.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for source, v := range c.verdicts {
		if v.shifted {
			sources = append(sources, source)
		}
	}
	return sources
}

// IsAtFault reports whether f has been dropped for what it holds, and not by a check.
func (c *Context) IsAtFault(f *tree.File) bool {
	if f.Source.Standing() == tree.In {
		return false
	}
	return slices.ContainsFunc(c.verdicts[f.Source].said(), isOfContent)
}

func isOfContent(n plan.Note) bool { return isFileAtFault(n.Code) && n.Code != "failed_check" }

// Drop takes f out of the run, and out of what earlier steps planned, for the
// reason that NoteOf gives. Any goroutine may call it.
func (c *Context) Drop(f *tree.File, err error) { c.DropAll([]*tree.File{f}, err) }

// DropAll drops files for trouble that they have in common, unless err is nil.
// If they are several, it is no one file's fault.
func (c *Context) DropAll(files []*tree.File, err error) {
	if err == nil || len(files) == 0 {
		return
	}
	_, shared := errors.AsType[*OutputError](err)
	shared = shared || lang.IsMistake(err) || errors.As(err, new(mistake)) || slices.ContainsFunc(files, func(f *tree.File) bool { return f.IsGroup() || f.Source != files[0].Source })
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, part := range files {
		for _, f := range part.Members() {
			note := NoteOf(f.Source.Path(), err)
			v := &verdict{notes: []plan.Note{note}, holdsBack: note.Level == plan.Failed}
			if errors.Is(err, codec.ErrChanged) || f.Source.OnDisk() && f.Source.Content().HasVanished() {
				v = &verdict{holdsBack: true, postponed: true, shifted: true}
			} else if !shared && isFileAtFault(note.Code) {
				v.rescue = c.Node.Rescue
			}
			c.leave(f, v)
		}
	}
}

// OutputError says that a file is stopped by the output that it feeds, not by what it holds.
type OutputError struct{ Err error }

func (e *OutputError) Error() string { return e.Err.Error() }
func (e *OutputError) Unwrap() error { return e.Err }

// Mistake marks err as likely to lie with the job, as a misspelt column does. The files that it stops do not go to on_error.
func Mistake(err error) error { return mistake{err} }

type mistake struct{ error }

func (m mistake) Unwrap() error { return m.error }

// leave takes f out of the run, adding to v what the checks have found so far. c.mu must be held.
func (c *Context) leave(f *tree.File, v *verdict) {
	if c.Ctx.Err() != nil || !f.Taken() || f.Dropped() {
		return
	}
	if found := c.findings[f.Source]; found != nil {
		v.notes = slices.Concat(found.notes, v.notes)
		delete(c.findings, f.Source)
		if f.Reported() {
			v.holdsBack, v.rescue = true, found.rescue
		}
	}
	if f.Touched() || v.rescue != nil {
		c.Abandon()
	}
	if first := c.verdicts[f.Source]; f.Rescued() {
		first.notes = append(first.notes, v.notes...)
		f.Source.SetStanding(tree.LeftAgain)
	} else {
		c.verdicts[f.Source] = v
		f.Source.SetStanding(tree.Left)
	}
}

// Report fails the run with an error about f, at a line unless that is 0.
// Unless goOn, f is left as any failed file is, once the other checks have seen
// it. Goroutines may call it for different files at once.
func (c *Context) Report(f *tree.File, line int, code, message string, goOn bool) {
	note := plan.Note{Level: plan.Failed, Code: code, Line: line, Message: message}
	if !f.IsGroup() {
		note.Path = f.Source.Path()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, member := range f.Members() {
		if c.findings[member.Source] == nil {
			c.findings[member.Source] = &verdict{}
		}
		found := c.findings[member.Source]
		found.notes = append(found.notes, note)
		if !goOn && !member.Reported() {
			member.Report()
			found.rescue = c.Node.Rescue
		}
	}
}

// Remark gives a warning that holds only if this pass is the last. Any goroutine may call it.
func (c *Context) Remark(path string, line int, code, message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remarks = append(c.remarks, plan.Note{Level: plan.Warning, Code: code, Path: path, Line: line, Message: message})
}

// Own takes f out of the run with no note, because it is the job's own output.
// Any goroutine may call it.
func (c *Context) Own(f *tree.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f = f.Final(); !f.Taken() || f.IsEntry() || f.Source.Standing() == tree.Own {
		return
	}
	if v := c.verdicts[f.Source]; f.Touched() && !f.Dropped() || v != nil && v.holdsBack {
		c.Abandon()
	}
	delete(c.verdicts, f.Source)
	f.Source.SetStanding(tree.Own)
}

// Presume is Own for a file that only looks like an output. The totals count
// it, unless filemill knows that it wrote there.
func (c *Context) Presume(f *tree.File) {
	if f.Source.Standing() != tree.Own && !c.Rehearsing() {
		if _, known, _ := c.Wrote(f); !known {
			c.presumed++
		}
	}
	c.Own(f)
}

// WillRescue reports whether f has been dropped, and on_error steps are to take it.
func (c *Context) WillRescue(f *tree.File) bool {
	v := c.verdicts[f.Source]
	return v != nil && v.rescue != nil && f.Source.Standing() == tree.Left
}

// HeldBackBy returns the files whose failure may leave an output of the step at
// work incomplete. unknown says that others could not even be found.
func (c *Context) HeldBackBy() (files []*tree.File, unknown bool) {
	if c.Node.Rescues {
		return nil, false
	}
	var m lang.Machine
	for f := range c.All {
		if !f.Rescued() && !f.Dropped() {
			continue
		}
		// A file that on_error takes out of the job's reach will never bring its part.
		sentAway := f.Rescued() && !f.Dropped() && (f.IsEntry() || c.Fate(f).Leaves)
		if v := c.verdicts[f.Source]; v != nil && v.holdsBack && !sentAway && c.Node.MayTake(&m, f) {
			files = append(files, f)
		}
	}
	return files, c.unread
}

// reason returns a verdict as the text of the variable `error`. What was left unread of the file comes first, as the likely cause.
func (v *verdict) reason(unread []plan.Note) string {
	const most = 3
	var parts []string
	for _, gap := range unread {
		if !v.has(gap.Code) {
			parts = append(parts, gap.Message)
		}
	}
	for _, n := range v.notes[:min(len(v.notes), most)] {
		if n.Line > 0 {
			n.Message = fmt.Sprintf("line %d: %s", n.Line, n.Message)
		}
		parts = append(parts, n.Message)
	}
	if more := len(v.notes) - most; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, "; ")
}

// has reports whether v, which may be nil, has a note with that code.
func (v *verdict) has(code string) bool {
	return slices.ContainsFunc(v.said(), func(n plan.Note) bool { return n.Code == code })
}
