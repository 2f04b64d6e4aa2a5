package step

import (
	"cmp"
	"io"
	"runtime/debug"
	"slices"

	"filemill/pipeline/plan"
)

// Plan ends the session with what the pass has planned, with no folder pruned.
func (r *Run) Plan() *plan.Plan {
	p := &plan.Plan{Job: r.Job, Folders: r.folders, Notes: r.notes()}
	p.Stats = plan.Stats{Records: r.Written.Load(), Blocked: r.blocked, Presumed: r.presumed, Model: r.Model}
	all := [][]*File{r.files, r.out, r.others}
	changed := 0
	for _, files := range all {
		for _, f := range files {
			if f.changes() {
				changed++
			}
		}
	}
	r.Tree.forget()
	// The ops of a large run take as much memory as the views did, and can have theirs.
	const large = 50_000
	if changed > large {
		debug.FreeOSMemory()
	}
	p.Ops = append(make([]plan.Op, 0, len(r.ops)+changed), r.ops...)
	for _, files := range all {
		for _, f := range files {
			if f.changes() {
				p.Ops = f.appendOps(p.Ops)
			}
		}
	}
	return p
}

// changes reports whether the plan moves, rewrites or trashes f.
func (f *File) changes() bool {
	return f.Source.OnDisk() && (f.Moved() || f.state&trashed != 0 || f.Body() != f.Source)
}

func (f *File) appendOps(ops []plan.Op) []plan.Op {
	var m more
	if f.more != nil {
		m = *f.more
	}
	op := plan.Op{From: f.Source.dir.at(f.Source.name), Was: f.Source.stamped(), Needs: m.needs}
	if f.state&trashed != 0 {
		op.Kind, op.Hold, op.Keeper = plan.Trash, f.state&held != 0, cmp.Or(m.keeper.keptAt(), m.backup.keptAt())
		if inside, _ := f.Source.survey(); f.IsDir() { // Trash has made it.
			op.Was = new(*op.Was)
			op.Was.Changed = max(op.Was.Changed, inside.Changed)
		}
		return append(ops, op)
	}
	if m.content != nil {
		write := plan.Op{Kind: plan.Replace, To: op.From, Was: op.Was, Content: m.content, Needs: m.needs}
		op.Needs = append(slices.Clip(m.needs), len(ops))
		if m.pack != plan.Plain { // The original is held, so that one undo brings it back.
			write.Kind, write.To, write.Was = plan.Create, f.Dir.at(f.Name), nil
			op.Kind, op.Hold = plan.Trash, true
			return append(ops, write, op)
		}
		ops = append(ops, write)
	}
	if f.Moved() {
		op.Kind, op.To, op.Pack = plan.Move, f.Dir.at(f.Name), m.pack
		ops = append(ops, op)
	}
	return ops
}

// keptAt returns where a duplicate's keeper ends, or "" if the job itself goes
// on to trash or change it.
func (f *File) keptAt() string {
	switch {
	case f == nil:
		return ""
	case f.state&trashed != 0 && f.more != nil:
		return f.more.keeper.keptAt()
	case f.state&trashed != 0, f.Body() != f.Source:
		return ""
	default:
		return f.Path()
	}
}

// Emptied returns the folders below the inputs that the pass leaves empty, each
// before the one above it.
func (r *Run) Emptied() []string {
	gone, goneIn := map[*Folder]bool{}, map[*Folder]int{}
	var emptied []string
	for _, f := range r.files {
		if !f.Source.OnDisk() || f.state&trashed == 0 && f.Dir == f.Source.dir {
			continue
		}
		for d := f.Source.dir; d != f.Root() && !gone[d] && r.Load(d) == nil && d.view.entries.count == goneIn[d]; d = d.parent {
			gone[d] = true
			goneIn[d.parent]++
			emptied = append(emptied, d.Path)
		}
	}
	return emptied
}

// Printer returns what sends on the data that outputs held back until the plan was final.
func (r *Run) Printer() func() error {
	printed, stdout := r.printed, r.Stdout
	return func() error {
		for _, content := range printed {
			if _, err := io.Copy(stdout, content.Open()); err != nil {
				return err
			}
		}
		return nil
	}
}
