package preview

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/plan"
)

// What a terminal shows of each kind of change, unless all is asked for.
const (
	mostRows    = 24
	mostFolders = 8
	mostKept    = 40
	mostOthers  = 10 // skips, and folders made or removed
)

// folder is the ops whose files lie in one folder.
type folder struct {
	path string
	ops  []*plan.Op
}

// byFolder groups ops by the folder of a path, in the order in which the folders first come.
func byFolder(ops []*plan.Op, dirOf func(*plan.Op) plan.Dir) []folder {
	var folders []folder
	index := map[plan.Dir]int{}
	for len(ops) > 0 {
		dir, n := dirOf(ops[0]), 1
		for n < len(ops) && dirOf(ops[n]) == dir {
			n++
		}
		if i, ok := index[dir]; ok {
			folders[i].ops = append(folders[i].ops, ops[:n]...)
		} else {
			index[dir] = len(folders)
			folders = append(folders, folder{filepath.Dir(dir.String()), ops[:n:n]})
		}
		ops = ops[n:]
	}
	return folders
}

func source(op *plan.Op) plan.Dir { return op.From.Dir }
func target(op *plan.Op) plan.Dir { return op.To.Dir }

func ofKind(ops []plan.Op, kinds ...plan.Kind) []*plan.Op {
	return matching(ops, func(op *plan.Op) bool { return slices.Contains(kinds, op.Kind) })
}

func withVerb(ops []plan.Op, verb string) []*plan.Op {
	return matching(ops, func(op *plan.Op) bool { return op.Verb() == verb })
}

func matching(ops []plan.Op, matches func(*plan.Op) bool) []*plan.Op {
	var some []*plan.Op
	for i := range ops {
		if matches(&ops[i]) {
			if some == nil {
				some = make([]*plan.Op, 0, len(ops)-i)
			}
			some = append(some, &ops[i])
		}
	}
	return some
}

// list writes a whole line for each of ops, which have one verb, for grep and for logs.
func (t *printer) list(ops []*plan.Op) {
	verb, shown := ops[0].Verb()+" ", map[plan.Dir]string{}
	prefix := func(dir plan.Dir) string {
		text, ok := shown[dir]
		if !ok {
			// The NUL stands for a name, so that the folder is shown as it is before one: empty, or with a last separator.
			text = Escape(strings.TrimSuffix(t.show(dir.String()+"\x00"), "\x00"))
			shown[dir] = text
		}
		return text
	}
	for _, f := range byFolder(ops, source) {
		fromDir := prefix(f.ops[0].From.Dir)
		for _, op := range f.ops {
			from, to, remark := Escape(op.From.Name), Escape(op.To.Name), aside(t.remark(op))
			switch {
			case op.Kind == plan.Trash:
				t.line(verb, fromDir, from, remark)
			case t.Color:
				from, to = t.markChange(fromDir+from, prefix(op.To.Dir)+to)
				t.line(verb, from, " -> ", to, remark)
			default:
				t.line(verb, fromDir, from, " -> ", prefix(op.To.Dir), to, remark)
			}
		}
	}
}

// remark says what an op's paths do not.
func (o *Options) remark(op *plan.Op) string {
	switch {
	case op.ForGood():
		return "for good: this cannot be undone"
	case op.Delete && op.Grace%(24*time.Hour) == 0:
		return "held for " + count(int(op.Grace/(24*time.Hour)), "day")
	case op.Delete:
		return "held for " + count(int(op.Grace/time.Hour), "hour")
	case op.Keeper != "":
		return "same as " + Escape(o.show(op.Keeper))
	case op.Hold:
		return "held for undo"
	case op.Unpack:
		return "decompressed"
	case op.Pack != plan.Plain:
		return "compressed"
	}
	return ""
}

func aside(remark string) string {
	if remark == "" {
		return ""
	}
	return " (" + remark + ")"
}

// table writes ops of one verb under their folders, in columns.
func (t *printer) table(all []*plan.Op) {
	folders := byFolder(all, source)
	shown, each := len(folders), len(all)
	if (all[0].Kind != plan.Trash || !t.allLosses) && t.shown(len(all), mostRows) < len(all) {
		shown = min(shown, mostFolders)
		each = rowsEach(folders[:shown])
	}
	for _, f := range folders[:shown] {
		t.section()
		t.line(t.paint(bold, heading(f)+t.title(f.path)), t.paint(dim, " ("+number(len(f.ops))+")"))
		n := t.shown(len(f.ops), each)
		t.rows(f.ops[:n])
		t.unlisted(f.ops[n:], f.path)
	}
	if rest := folders[shown:]; len(rest) > 0 {
		n := 0
		for _, f := range rest {
			n += len(f.ops)
		}
		t.section()
		t.line(t.paint(dim, "... "+number(n)+" more to "+all[0].Verb()+" in "+count(len(rest), "other folder")))
	}
}

// rowsEach shares the rows out, so that small folders leave theirs to large ones.
func rowsEach(folders []folder) int {
	for each := mostRows; ; each-- {
		rows := 0
		for _, f := range folders {
			rows += min(each, len(f.ops))
		}
		if rows <= mostRows {
			return each
		}
	}
}

func heading(f folder) string {
	switch kind := f.ops[0].Kind; {
	case f.ops[0].Delete:
		return "Delete from "
	case kind == plan.Trash:
		return "Trash from "
	case kind == plan.Copy:
		return "Copy from "
	case slices.ContainsFunc(f.ops, func(op *plan.Op) bool { return op.To.Dir != op.From.Dir }):
		return "Move from "
	}
	return "Rename in "
}

// unlisted counts the ops of dir that are not listed, by where they go.
func (t *printer) unlisted(ops []*plan.Op, dir string) {
	if len(ops) == 0 || ops[0].Kind == plan.Trash {
		t.more(len(ops), "")
		return
	}
	folders := byFolder(ops, target)
	switch {
	case len(folders) > 1:
		t.more(len(ops), " to "+count(len(folders), "folder"))
	case folders[0].path == dir:
		t.more(len(ops), "")
	default:
		t.more(len(ops), " to "+Escape(t.showFolder(folders[0].path)))
	}
}

// title names a folder in a heading, where "./" would not say which.
func (t *printer) title(dir string) string {
	o := t.Options
	if dir == o.Base {
		o.Base = ""
	}
	return Escape(o.showFolder(dir))
}

func (t *printer) rows(ops []*plan.Op) {
	rows := make([]row, len(ops))
	for i, op := range ops {
		r := row{left: Escape(op.From.Name), remark: t.remark(op)}
		if op.Kind != plan.Trash {
			r.right = Escape(t.newName(op))
		}
		rows[i] = r
	}
	t.align(rows)
}

// newName shows where op's file goes. A bare name always means that it stays in its folder.
func (t *printer) newName(op *plan.Op) string {
	if op.To.Dir == op.From.Dir {
		return op.To.Name
	}
	shown := t.show(op.To.String())
	if !strings.Contains(shown, separator) {
		return "." + separator + shown
	}
	return shown
}
