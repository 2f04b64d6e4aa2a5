package sheet

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"filemill/pipeline"
	"filemill/pipeline/preview"
	"filemill/pipeline/step"
)

// Fault is why a line cannot be used. Line counts from 1, and is 0 if the text has none to blame.
type Fault struct {
	Line   int
	Reason string
}

// FaultOf returns the fault of a sheet that was read, and whose corrections could not be planned.
func (s Sheet) FaultOf(err error) Fault {
	if refused, ok := errors.AsType[*pipeline.CorrectionError](err); ok && s.rows[refused.Path].number > 0 {
		return Fault{Line: s.rows[refused.Path].number, Reason: refused.Err.Error()}
	}
	return Fault{Reason: err.Error()}
}

// lines returns those of a saved text, without the mark that some editors put before it.
func lines(text string) []string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Read returns the sheet that an edit of s.Text stands for, which holds only if there is no fault.
func (s Sheet) Read(text string) (edited Sheet, faults []Fault) {
	edited = Sheet{base: s.base, home: s.home, rows: make(map[string]row, len(s.rows))}
	for path, r := range s.rows {
		r.left, r.number = true, 0
		edited.rows[path] = r
	}
	for i, text := range lines(text) {
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		if err := edited.take(text, i+1); err != nil {
			faults = append(faults, Fault{Line: i + 1, Reason: err.Error()})
		}
	}
	return edited, faults
}

func (s Sheet) take(text string, number int) error {
	l, err := parseLine(text)
	if err != nil {
		return err
	}
	l.file = s.abs(l.file)
	r, known := s.rows[l.file]
	if l.to != "" {
		l.to = s.target(l.to, r)
	}
	switch {
	case !known:
		return errors.New("the plan has no such file: change only what follows ->")
	case r.number != 0:
		return errors.New("this file has a line already: delete one of them")
	case l == r.line:
	case r.verb == use:
		return errors.New("this line can only be kept as it was, or deleted")
	case l.verb == remove:
		return errors.New("only the job can delete a file: write trash, or move with -> and where it goes")
	case l.verb != r.verb && (!l.verb.takesAway() || !r.verb.takesAway()):
		return errors.New("only move and trash can be swapped: start this line with " + string(r.verb))
	case l.to != l.file:
		r.line, r.corrected = l, true
	}
	r.left, r.number = l.to == l.file, number
	s.rows[l.file] = r
	return nil
}

func (s Sheet) abs(path string) string { return (&step.Settings{Home: s.home}).Abs(path, s.base) }

// target returns the path that was typed for r. In a folder, the file keeps the name that its line had.
func (s Sheet) target(typed string, r row) string {
	if last := filepath.Base(typed); !os.IsPathSeparator(typed[len(typed)-1]) && last != "." && last != ".." {
		return s.abs(typed)
	}
	if r.to == "" {
		r.to = r.file
	}
	return filepath.Join(s.abs(typed), filepath.Base(r.to))
}

const mark = "#! "

// Marked returns text with the reason above each faulty line, in place of any earlier reasons.
func Marked(text string, faults []Fault) string {
	reasons := map[int]string{}
	for _, f := range faults {
		reasons[f.Line] = mark + preview.Escape(f.Reason) + "\n"
	}
	var marked strings.Builder
	marked.WriteString(mark + "Mend what is marked with #! below, or quit without saving to drop these changes.\n" + reasons[0])
	for i, line := range lines(text) {
		if !strings.HasPrefix(line, mark) {
			marked.WriteString(reasons[i+1] + line + "\n")
		}
	}
	return marked.String()
}
