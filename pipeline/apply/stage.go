package apply

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"syscall"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// stage durably prepares what the ready ops need before their hops: new content
// under temporary names, held versions, and the trash's records.
func (r *run) stage(ctx context.Context, ready []int) error {
	todo := r.unstaged(ready)
	if len(todo) == 0 {
		return nil
	}
	if err := r.start(); err != nil {
		return err
	}
	writers := make([]writer, len(todo))
	r.eachStaged(ctx, todo, func(n, i int) error {
		writers[n] = writer{state: r.state, ctx: ctx}
		return r.stageOp(&writers[n], i)
	})
	var files []string
	for n, i := range todo {
		if w := &writers[n]; r.ops[i].failed() == nil {
			files, r.ops[i].extra.warning = append(files, w.files...), w.warning
			for _, folder := range w.folders {
				r.dirty[folder] = true
			}
		}
	}
	if ctx.Err() != nil {
		return nil //nolint:nilerr // A stopped run goes on to wind up.
	}
	return r.syncAndVerify(ctx, files, todo)
}

// syncAndVerify makes the staged files durable, and reads the copies back while it waits for the disk.
func (r *run) syncAndVerify(ctx context.Context, files []string, todo []int) (err error) {
	faults := make([]error, len(todo))
	r.state.each(2, 1, func(_ cursor, task int) {
		if task == 0 {
			err = r.sync(files)
			return
		}
		r.state.each(len(todo), 1+len(todo)/64, func(_ cursor, n int) {
			if r.ops[todo[n]].failed() == nil {
				faults[n] = r.verify(ctx, todo[n])
			}
		})
	})
	if err == nil {
		r.eachStaged(ctx, todo, func(n, _ int) error { return faults[n] })
	}
	return err
}

// unstaged returns the ops to stage now: the ready ones and, once the copies are done, all outputs.
// So no output can fail for lack of room after a file has made way for it.
func (r *run) unstaged(ready []int) (todo []int) {
	add := func(i int) {
		o := &r.ops[i]
		if o.pending() && !o.staged && !o.mustPark() && (o.writes() || o.Kind == plan.Trash) {
			o.staged = true
			o.needExtra()
			todo = append(todo, i)
		}
	}
	for _, i := range ready {
		add(i)
	}
	for i := 0; i < len(r.ops) && r.ops[ready[0]].rank() != copyRank; i++ {
		if !r.ops[i].leaves() {
			add(i)
		}
	}
	return todo
}

// eachStaged does some work for the ops side by side. One that fails gives its
// room back at once, and those that found the disk full then try again alone.
func (r *run) eachStaged(ctx context.Context, todo []int, work func(n, i int) error) {
	try := func(n int) error {
		i := todo[n]
		if err := ctx.Err(); err != nil || r.ops[i].failed() != nil {
			return err
		}
		err := work(n, i)
		if err != nil && !errors.Is(err, fs.ErrExist) { // What is there is not this op's.
			_ = r.state.removeAll(r.freshPath(i).String()) // Winding up tries again.
		}
		return err
	}
	errs := make([]error, len(todo))
	r.state.each(len(todo), 1+len(todo)/64, func(_ cursor, n int) { errs[n] = try(n) })
	for n, err := range errs {
		if len(todo) > 1 && errors.Is(err, syscall.ENOSPC) && try(n) == nil {
			errs[n] = nil
		}
	}
	for n, err := range errs {
		if err != nil && ctx.Err() == nil {
			r.fail(todo[n], err)
		}
	}
}

func (r *run) stageOp(w *writer, i int) (err error) {
	o := &r.ops[i]
	if o.Kind == plan.Trash {
		if err := r.stageTrash(w, i); err != nil || !o.copying {
			return err
		}
	}
	switch o.Kind {
	case plan.Create, plan.Replace:
		err = r.stageContent(w, i)
	case plan.Copy:
		o.extra.source, err = w.copy(o.from(), r.freshPath(i).String(), copying{})
	default:
		err = r.stageMove(w, i)
	}
	if err == nil {
		o.extra.fresh, err = r.state.disk.Lstat(r.freshPath(i).String())
	}
	return err
}

func (r *run) stageMove(w *writer, i int) (err error) {
	o, source := &r.ops[i], r.current(i)
	if err := r.state.expect(source, r.original(i)); err != nil {
		return err
	}
	if o.was.Mode.IsDir() {
		if o.extra.outline, err = r.state.outline(source); err != nil {
			return err
		}
	}
	how := copying{owner: true, pack: o.Pack, unpack: o.Unpack}
	if r.origin != nil && o.Kind == plan.Move {
		// Coming back unedited, it regains what the other disk could not keep.
		if first := &r.origin.ops[o.Reverts]; first.movedByCopy() && first.rewrite == none && alike(first.extra.fresh, *o.was) {
			how.as = first.was
		}
	}
	o.extra.source, err = w.copy(source, r.freshPath(i).String(), how)
	return err
}

var errContent = errors.New("its content is not what was planned")

// stageContent writes an append as a whole new file too, so that no crash can leave half a row.
func (r *run) stageContent(w *writer, i int) error {
	o, content, path := &r.ops[i], r.ops[i].Content, r.freshPath(i).String()
	if content.Link {
		var err error
		o.extra.sum, err = w.link(path, content)
		return err
	}
	mode, attrs := fs.FileMode(0o666), fsys.Attrs{Modified: content.Modified, Origin: content.Origin}
	if content.Mode != 0 {
		mode = content.Mode
	}
	if o.Kind == plan.Replace {
		mode, attrs = 0o600, fsys.Attrs{Like: o.to(), Owner: true, SetMode: true, Mode: o.was.Mode, Modified: content.Modified}
		if content.Mode != 0 {
			attrs.Mode = content.Mode
		}
	}
	err := w.file(path, mode, func(out io.Writer) (err error) {
		o.extra.sum, err = plan.SumWritten(func(hash io.Writer) error { return r.writeContent(w.ctx, o, io.MultiWriter(out, hash)) })
		return err
	})
	if err == nil && attrs != (fsys.Attrs{}) {
		w.dress(path, attrs)
	}
	if err != nil || o.Kind == plan.Create || o.Append {
		return err
	}
	return r.hold(w, i)
}

// writeContent writes all that the file of o is to hold.
func (r *run) writeContent(ctx context.Context, o *op, out io.Writer) error {
	if o.Append {
		if err := r.state.read(ctx, o.to(), out); err != nil {
			return err
		}
	}
	added, err := plan.SumWritten(func(hash io.Writer) error { return copyUntilDone(ctx, io.MultiWriter(out, hash), o.Content.Open()) })
	if err == nil && added != o.Content.Sum {
		return errContent
	}
	return err
}

// hold keeps the file that op i replaces: by a second name if it has no other
// by which it could be edited, else by a copy.
func (r *run) hold(w *writer, i int) error {
	o, held := &r.ops[i], r.state.heldPath(r.journal, i)
	if o.was.Links == 1 && r.state.disk.Link(o.to(), held) == nil {
		w.folders = append(w.folders, folderOf(held))
		return nil
	}
	warning := w.warning
	_, err := w.copy(o.to(), held, copying{owner: true})
	w.warning = warning
	return r.state.unwritable(cause(err))
}

var errVerify = errors.New("the copy differs from the original")

// verify reads a copy back.
func (r *run) verify(ctx context.Context, i int) (err error) {
	o, path := &r.ops[i], r.freshPath(i).String()
	if o.Kind != plan.Copy && !o.copying {
		return nil
	}
	if o.Pack != plan.Plain && !o.Unpack {
		o.extra.sum, err = r.state.unpackedSum(ctx, path, o.Pack)
	} else {
		o.extra.sum, err = r.state.digestOf(ctx, path, o.extra.fresh.Mode)
	}
	if err == nil && o.extra.sum != o.extra.source {
		return errVerify
	}
	return err
}
