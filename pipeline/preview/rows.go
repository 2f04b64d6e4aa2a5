package preview

import (
	"slices"

	"filemill/pipeline/plan"
)

// row is a line of a terminal's table: "left -> right  remark". Its text is escaped.
type row struct{ left, right, remark string }

const (
	indent = "  "
	arrow  = " -> "
)

// after returns the columns that r needs after its left part.
func (r row) after() int {
	n := 0
	if r.right != "" {
		n += len(arrow) + width(r.right)
	}
	if r.remark != "" {
		n += len(indent) + width(r.remark)
	}
	return n
}

// align writes rows in columns. A name is never shortened: a row that does not
// fit takes more lines.
func (t *printer) align(rows []row) {
	room := t.Width - len(indent)
	column := leftColumn(rows, room)
	for _, r := range rows {
		left, right := r.left, ""
		if r.right != "" {
			left, right = t.markChange(r.left, r.right)
			right = t.paint(dim, arrow) + right
		}
		switch used := width(r.left); {
		case r.after() == 0:
			t.line(indent, left)
		case max(used, column)+r.after() <= room:
			t.line(indent, left, spaces(column-used), right, t.gapped(r.remark))
		case r.right != "":
			t.line(indent, left)
			t.line(indent, " ", right, t.gapped(r.remark))
		default:
			t.line(indent, left)
			for _, line := range wrap(r.remark, room-2*len(indent)) {
				t.line(indent, indent, t.gapped(line))
			}
		}
	}
}

func (t *printer) gapped(remark string) string {
	if remark == "" {
		return ""
	}
	return indent + t.paint(dim, remark)
}

// leftColumn returns the width at which the most rows line up and fit.
func leftColumn(rows []row, room int) int {
	fitting := make([]int, max(room, 0)+1)
	for _, r := range rows {
		for column, last := width(r.left), room-r.after(); column <= last; column++ {
			fitting[column]++
		}
	}
	return slices.Index(fitting, slices.Max(fitting))
}

func (t *printer) paths(verb, title string, paths []string, show func(string) string) {
	if len(paths) == 0 {
		return
	}
	verb = t.heading(verb, title, len(paths))
	n := t.shown(len(paths), mostOthers)
	for _, path := range paths[:n] {
		t.line(verb, Escape(show(path)))
	}
	t.more(len(paths)-n, "")
}

// heading starts a list, and returns what its lines begin with.
func (t *printer) heading(verb, title string, n int) string {
	if !t.Terminal {
		return verb + " "
	}
	t.section()
	t.line(t.paint(bold, title), t.paint(dim, " ("+number(n)+")"))
	return indent
}

// kept says why each file stays that a keep step holds on to.
func (t *printer) kept(files []plan.Kept) {
	if len(files) == 0 {
		return
	}
	verb := t.heading("keep", "Keep", len(files))
	rows := make([]row, t.shown(len(files), mostKept))
	for i := range rows {
		if rows[i] = (row{left: Escape(t.show(files[i].Path)), remark: Escape(files[i].Why)}); !t.Terminal {
			t.line(verb, rows[i].left, aside(rows[i].remark))
		}
	}
	if t.Terminal {
		t.align(rows)
		t.more(len(files)-len(rows), "")
	}
}

func (t *printer) skips(notes []plan.Note) {
	var rows []row
	for _, note := range notes {
		if note.Level == plan.Skipped {
			rows = append(rows, row{left: t.place(note), remark: Escape(note.Message)})
		}
	}
	if len(rows) == 0 {
		return
	}
	verb := t.heading("skip", "Skip", len(rows))
	if !t.Terminal {
		for _, r := range rows {
			t.line(verb, r.left, ": ", r.remark)
		}
		return
	}
	n := t.shown(len(rows), mostOthers)
	t.align(eachReasonFirst(rows, n))
	t.more(len(rows)-n, "")
}

// eachReasonFirst picks n rows, so that a rare reason is not lost among a common one.
func eachReasonFirst(rows []row, n int) []row {
	if n == len(rows) {
		return rows
	}
	var first, again []row
	seen := map[string]bool{}
	for _, r := range rows {
		if seen[r.remark] {
			again = append(again, r)
		} else {
			first, seen[r.remark] = append(first, r), true
		}
	}
	return append(first, again...)[:n]
}
