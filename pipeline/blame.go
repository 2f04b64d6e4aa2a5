package pipeline

import (
	"fmt"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// blaming finds the files of a run that are the cause of what the next would change.
type blaming struct {
	run, next *run
	found     bool
}

// blame takes out of the run the files that keep it from coming to rest, as the
// rehearsal next shows. It tries the likeliest causes first, and reports whether it found any.
func (r *run) blame(next *run) bool {
	b := &blaming{run: r, next: next}
	for _, try := range []func(){b.copiedAgain, b.changedAgain, b.leftAnOutput, b.fedOtherwise, b.freedASet, b.fedFromAFolder, b.freedAName, b.changedAtAll, b.fedAtAll} {
		try()
		if b.found {
			break
		}
	}
	return b.found
}

// fail takes the file that answers for f out of the run.
func (b *blaming) fail(f *tree.File, format string, args ...any) {
	f = f.Answerable()
	if b.run.keepOutOnce(f, plan.Note{Level: plan.Failed, Code: unstable, Path: f.Source.Path(), Message: fmt.Sprintf(format, args...)}) {
		b.found = true
	}
}

// feeders yields each file that the next run would write, with each of its sources as this run leaves them.
func (b *blaming) feeders(yield func(written, source *tree.File) bool) {
	for _, written := range b.next.last.Written() {
		for _, from := range written.From() {
			if source := from.Outermost().Source.Earlier(); source != nil && !yield(written, source) {
				return
			}
		}
	}
}

// shown returns a file's path as the first input sees it.
func (b *blaming) shown(f *tree.File) string {
	if path, ok := naming.Below(f.Path(), b.run.tree.First.Path); ok {
		return filepath.ToSlash(path)
	}
	return f.Path()
}

// copiedAgain finds the files that the next run would copy again. It fails none: this run will make those copies itself.
func (b *blaming) copiedAgain() {
	for written, source := range b.feeders {
		if written.IsCopy() && source.Changes() && source.Source.CopyAgain() {
			b.found = true
		}
	}
}

// changedAgain finds the files that this run changes or makes, and the next would change or read as new.
func (b *blaming) changedAgain() {
	const once = "or use the one-step command to do it once"
	for again := range b.next.last.Changed {
		switch f := again.Source.Earlier(); {
		case f == nil:
		case f.Planned():
			b.madeAnInput(f)
		case !f.Changes():
		case again.Trashed():
			b.fail(f, "this run would leave it as %s, and the next would trash it there: change the order of the steps, or their conditions", b.shown(f))
		case again.Moved() && b.renamesByTable():
			b.fail(f, "this run would move it to %s, and the next to %s. If the table swaps names or passes them on, do that once, without a job: "+
				"`filemill rename` takes the job's table, condition and pattern as --tables NAME=FILE, --when and --pattern", b.shown(f), b.shown(again))
		case again.Moved():
			b.fail(f, "this run would move it to %s, and the next to %s: add a `when` that leaves the new name alone, join renames in one pattern, %s", b.shown(f), b.shown(again), once)
		default:
			b.fail(f, "each run would rewrite it again: make a change that does not match its own result, write to another file or column, %s", once)
		}
	}
	for _, source := range b.feeders {
		if source.Planned() {
			b.madeAnInput(source)
		}
	}
	for _, archive := range b.next.last.FoldersFor() {
		if f := archive.Outermost().Source.Earlier(); f != nil && f.Planned() {
			b.madeAnInput(f)
		}
	}
}

func (b *blaming) renamesByTable() bool {
	return slices.ContainsFunc(b.run.job.Nodes, func(n *step.Node) bool { return n.Name == "rename" && n.Reads&scope.FromTable != 0 })
}

func (b *blaming) madeAnInput(made *tree.File) {
	fix := "put it outside the input, or exclude it"
	if made.IsEntry() {
		fix = "give unpack a `then` for its files, unpack to a folder outside the input, or exclude that folder"
	}
	for _, f := range made.From() {
		b.fail(f, "this run would make %s of it, and the next would take that for a file of yours: %s", b.shown(made), fix)
	}
}

// leftAnOutput finds the files that feed a replaced output and then go away, while others that feed it stay.
func (b *blaming) leftAnOutput() {
	last := b.run.last
	for _, written := range b.next.last.Written() {
		var old *tree.File
		if source := b.next.tree.Entry(written.Dir, written.Name); source != nil {
			old = source.Earlier()
		}
		if old == nil || written.IsCopy() {
			continue
		}
		feeders := old.From()
		if !old.Planned() {
			feeders = last.Files()
		}
		for _, f := range feeders {
			if f.Feeds() && last.Fate(f).Leaves {
				b.fail(f, "this run would write %s with its part, and the next would write that again without: "+
					"use `mode: append`, or take the file away in an earlier step", b.shown(written))
			}
		}
	}
}

// fedOtherwise finds the files that this run changes, and from which the next would then write something.
func (b *blaming) fedOtherwise() {
	for written, source := range b.feeders {
		if source.Changes() {
			b.fail(source, "this run would leave it as %s, and the next would then write %s from it: put the steps that change a file before those that read it", b.shown(source), b.shown(written))
		}
	}
}

// freedASet finds the files that hold their set back, and then leave it to the next run.
func (b *blaming) freedASet() {
	holders := map[*tree.Source]bool{}
	for f := range b.run.last.All {
		holders[b.run.last.LeftWith(f)] = true
	}
	for f := range b.run.last.Changed {
		if holders[f.Source] {
			b.fail(f, "on_error would take it from the files that belong with it, and the next run would change those: have on_error move it")
		}
	}
}

// fedFromAFolder finds the saved pages whose folder moves after files in it have fed an output.
func (b *blaming) fedFromAFolder() {
	fed := map[*tree.Folder]bool{}
	for _, f := range b.run.last.Files() {
		if f.Source.OnDisk() && f.Touched() {
			fed[b.run.wholesOf(f.Source.Dir).assets] = true
		}
	}
	for f := range b.run.last.Changed {
		if f.IsDir() && fed[f.Opened()] {
			b.fail(f, "the job reads the files in %s, and the next run would not find them there: exclude that folder", f.Source.Name())
		}
	}
}

// freedAName finds the files that leave a place which the next run would give to another.
func (b *blaming) freedAName() {
	files, folders := map[string]bool{}, map[string]bool{}
	want := func(f *tree.File) {
		files[f.Path()] = true
		for dir := f.Dir; dir != nil && !folders[dir.Path]; dir = dir.Parent() {
			folders[dir.Path] = true
		}
	}
	for f := range b.next.last.Changed {
		want(f)
	}
	for _, f := range b.next.last.Written() {
		want(f)
	}
	for f := range b.run.last.Changed {
		if files[f.Source.Path()] {
			b.fail(f, "another file is waiting for its name, and would get it only in the next run: put the step that frees the name first")
		} else if folders[f.Source.Path()] {
			b.fail(f, "the job needs its name for a folder, and would make that only in the next run: rename this file")
		}
	}
}

// changedAtAll and fedAtAll are the last resort: they blame every file that this run changes, or writes from.
func (b *blaming) changedAtAll() {
	for f := range b.run.last.Changed {
		b.fail(f, "once this run had changed it, the next would change %s: change the order of the steps, or their conditions", b.firstChange())
	}
}

func (b *blaming) fedAtAll() {
	for _, written := range b.run.last.Written() {
		for _, f := range written.From() {
			b.fail(f, "once this run had written %s from it, the next would change %s: no step may read what the job writes in a way that changes it again",
				b.shown(written), b.firstChange())
		}
	}
}

func (b *blaming) firstChange() string {
	for f := range b.next.last.Changed {
		return f.Source.Path()
	}
	for _, f := range b.next.last.Written() {
		return b.shown(f)
	}
	return "a folder"
}
