package preview

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"filemill/pipeline/plan"
)

// Notes writes one line for each note, for standard error.
func Notes(w io.Writer, notes []plan.Note, o Options) error {
	if len(notes) == 0 {
		return nil
	}
	t := newPrinter(w, o)
	for _, note := range notes {
		label, place := t.paint(yellow, "warning:"), t.place(note)
		if note.Level == plan.Failed {
			label = t.paint(removed, "error:")
		}
		if startsWithPlace(note) {
			place = ""
		} else if place != "" {
			place += ": "
		}
		t.line("filemill: ", label, " ", place, Escape(note.Message))
	}
	return t.out.Flush()
}

// startsWithPlace reports whether the message itself starts with PATH:LINE, as that of a mistake in a job does.
func startsWithPlace(note plan.Note) bool {
	return note.Line > 0 && strings.HasPrefix(note.Message, note.Path+":"+strconv.Itoa(note.Line)+":")
}

// place returns PATH:LINE, or as much of it as the note has.
func (o *Options) place(note plan.Note) string {
	if note.Path == "" {
		return ""
	}
	place := Escape(o.show(note.Path))
	if note.Line > 0 {
		place += ":" + strconv.Itoa(note.Line)
	}
	return place
}

// mostAnnotations is how many pending changes are annotated. GitHub shows no more.
const mostAnnotations = 50

// Annotations writes the notes of p, and with pending its changes too, as the
// workflow commands that GitHub Actions shows on a file's line. o.Base should be
// the repository's root.
func Annotations(w io.Writer, p *plan.Plan, pending bool, o Options) error {
	o.Terminal = false
	t := newPrinter(w, o)
	for _, note := range p.Notes {
		t.annotate(note)
	}
	if !pending {
		return t.out.Flush()
	}
	for i := range p.Ops[:min(len(p.Ops), mostAnnotations)] {
		t.annotate(t.pendingNote(&p.Ops[i]))
	}
	if rest := len(p.Ops) - mostAnnotations; rest > 0 {
		t.annotate(plan.Note{Code: "pending", Message: count(rest, "more change") + " would be made"})
	}
	return t.out.Flush()
}

func (t *printer) pendingNote(op *plan.Op) plan.Note {
	note := plan.Note{Code: "pending", Path: op.From.String()}
	switch op.Kind {
	case plan.Create, plan.Replace:
		note.Path, note.Message = op.To.String(), "would "+writeVerb(op)+" "+t.show(op.To.String())
		if c, err := t.compare(op, false); err == nil && !c.binary {
			note.Line = c.skipped + c.equal + 1
		}
	case plan.Trash:
		note.Message = "would " + op.Verb() + " " + t.show(op.From.String()) + aside(t.remark(op))
	default:
		note.Message = "would " + op.Kind.String() + " " + t.show(op.From.String()) + " -> " + t.show(op.To.String())
	}
	return note
}

func (t *printer) annotate(note plan.Note) {
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	command := "::warning "
	if note.Level == plan.Failed {
		command = "::error "
	}
	if note.Path != "" {
		command += "file=" + property.Replace(Escape(filepath.ToSlash(t.show(note.Path)))) + ","
		if note.Line > 0 {
			command += "line=" + strconv.Itoa(note.Line) + ","
		}
	}
	t.line(command, "title=", property.Replace(strings.TrimSpace("filemill "+note.Code)), "::", message.Replace(Escape(note.Message)))
}
