// Package sheet is a plan as text for an editor, a line a file. It reads the
// edited text back as corrections, and changes no plan itself.
package sheet

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/value"
)

// Sheet is the files of a run, and what a person has decided for each. The zero Sheet has none.
type Sheet struct {
	base, home string
	rows       map[string]row // by the file's path
}

// row is a line with absolute paths.
type row struct {
	line
	corrected bool // a person wrote the line, and not the job
	left      bool // the line has been deleted
	number    int  // in the text that was last read; 0 if it was not there
}

// Of returns the sheet of p, which was planned with the corrections of s. feeders are
// the files that p writes something from. Relative paths start at base.
func (s Sheet) Of(p *plan.Plan, feeders []string, base, home string) Sheet {
	next := Sheet{base: base, home: home, rows: map[string]row{}}
	for _, path := range slices.Concat(feeders, p.Taken()) {
		next.rows[path] = row{line: line{verb: use, file: path}}
	}
	copied := map[string]int{}
	for i := range p.Ops {
		l := lineOf(&p.Ops[i])
		if l.verb == copies {
			if copied[l.file]++; copied[l.file] > 1 { // One target cannot stand for several.
				l = line{verb: use, file: l.file}
			}
		}
		// A file has one line. One that moves or removes it wins over one that copies or uses it.
		if was := next.rows[l.file].verb; l.file != "" && !was.takesAway() {
			next.rows[l.file] = row{line: l}
		}
	}
	for path, r := range s.rows {
		if r.corrected || r.left {
			next.rows[path] = r
		}
	}
	return next
}

// lineOf returns the zero line for an op that writes an output.
func lineOf(op *plan.Op) line {
	switch {
	case op.Kind == plan.Move:
		return line{move, op.From.String(), op.To.String()}
	case op.Kind == plan.Copy:
		return line{copies, op.From.String(), op.To.String()}
	case op.Delete:
		return line{verb: remove, file: op.From.String()}
	case op.Kind == plan.Trash:
		return line{verb: trash, file: op.From.String()}
	case op.InPlace:
		return line{verb: use, file: op.To.String()}
	default:
		return line{}
	}
}

const help = `# Delete a line to leave that file alone, or put # before it.
# Change what follows -> to send the file elsewhere. End with / to keep the name.
# move and trash can be swapped. Save and quit to see the new plan.
# Paths start at `

// Text returns what the editor is given. The files to trash come first, and those left alone last.
func (s Sheet) Text() string {
	rank := func(r row) int {
		switch {
		case r.left:
			return 2
		case r.verb == trash || r.verb == remove:
			return 0
		default:
			return 1
		}
	}
	rows := slices.SortedFunc(maps.Values(s.rows), func(a, b row) int {
		if rank(a) != rank(b) {
			return rank(a) - rank(b)
		}
		if order := value.CompareText(a.file, b.file); order != 0 {
			return order
		}
		return strings.Compare(a.file, b.file)
	})
	var text strings.Builder
	text.WriteString(help + spell(s.base) + "\n")
	for i, r := range rows {
		if i == 0 || rank(r) != rank(rows[i-1]) {
			text.WriteString("\n")
		}
		if r.left {
			text.WriteString("# ")
		}
		text.WriteString(line{r.verb, s.show(r.file), s.show(r.to)}.String() + "\n")
	}
	return text.String()
}

func (s Sheet) show(path string) string {
	rel, below := naming.Below(path, s.base)
	switch {
	case !below || path == "":
		return path
	case strings.HasPrefix(rel, "~"): // It is not the home folder.
		return "." + string(filepath.Separator) + rel
	default:
		return rel
	}
}

// Corrections returns what the person has decided.
func (s Sheet) Corrections() pipeline.Corrections {
	all := pipeline.Corrections{}
	verbs := map[verb]pipeline.Verb{move: pipeline.Move, trash: pipeline.Trash, copies: pipeline.CopyTo}
	for path, r := range s.rows {
		if r.left {
			all[path] = pipeline.Correction{Verb: pipeline.Leave}
		} else if r.corrected {
			all[path] = pipeline.Correction{Verb: verbs[r.verb], To: r.to}
		}
	}
	return all
}
