package step

import (
	"errors"
	"io"
	"slices"
	"sync"

	"filemill/pipeline/plan"
	"filemill/rules/lang"
	"filemill/rules/naming"
)

// NotOurs is the code of a file whose output differs from what is there and may not replace it.
const NotOurs = "not_ours"

// Target is one output, for a step to fill.
type Target struct {
	Path string // "" for standard output
	// Files feed the output, in the run's order, each as it was at this step.
	// Their Final and Trashed tell what the rest of the job does with them.
	Files []*File
	// Shared says that the path is not made from one file's name.
	Shared bool
	// Append says that the step was asked to add what Old lacks.
	Append bool
	// Old is what the path holds, or nil.
	Old *Source
	// W takes the output's bytes. It is not buffered.
	W io.Writer

	// Extends, set by the step, says that what it wrote goes after Old's bytes.
	Extends bool
	// Vouched, set by the step, says that Old is recognisably filemill's own
	// work and unedited, so it may be replaced although no saved state says so.
	Vouched bool
	// Content may be set by the step, instead of writing to W, unless the output is printed.
	Content *plan.Content

	place
	content *plan.Content
}

// Fill writes a target. Trouble with one of its files goes to Run.Drop, and an
// error drops them all. Different targets are filled at once.
type Fill func(m *lang.Machine, t *Target) error

// Write has files' results written by fill, once every step has run and each
// file's fate is known. Only a file that is its own output is written at once,
// since later steps must see that.
func (o *Output) Write(r *Run, files []*File, fill Fill) {
	if o.prints {
		r.Later(files, func(files []*File) error { return o.print(r, files, fill) })
		return
	}
	r.writes = true
	if o.inPlace && !o.isShared() {
		var own []*File
		files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool {
			d, name, _ := o.locate(r, new(lang.Machine), f) // write will meet the error.
			if d == f.Dir && name == f.Name {
				own = append(own, f)
			}
			return d == f.Dir && name == f.Name
		})
		_ = o.write(r, freeze(own), fill) // Its error is that of an interrupted run, which the planner asks about.
	}
	r.Later(files, func(files []*File) error { return o.write(r, files, fill) })
}

// print streams where the run changes nothing. Otherwise it holds the data back,
// since the plan may have to be made again.
func (o *Output) print(r *Run, files []*File, fill Fill) error {
	if len(files) == 0 {
		return nil
	}
	r.streaming = r.streaming || !r.changes()
	t, out := &Target{Files: files, Shared: true}, &watched{w: r.Stdout}
	if r.streaming {
		t.W = out
		err := guarded(func() error { return fill(new(lang.Machine), t) })
		if out.err == nil {
			r.dropAll(files, err)
		}
		return errors.Join(out.err, r.Ctx.Err())
	}
	if r.stage(new(lang.Machine), t, fill); t.content != nil {
		r.printed = append(r.printed, t.content)
	}
	return r.Ctx.Err()
}

func (r *Run) changes() bool {
	return len(r.ops)+len(r.folders) > 0 || r.writes || r.effects.Creates ||
		slices.ContainsFunc(r.files, (*File).changes)
}

// watched remembers a failed write, which is the run's trouble and no file's.
type watched struct {
	w   io.Writer
	err error
}

func (w *watched) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}

func (r *Run) dropAll(files []*File, err error) {
	for _, f := range files {
		if err != nil {
			r.Drop(f, err)
		}
	}
}

func (r *Run) stage(m *lang.Machine, t *Target, fill Fill) {
	draft := r.Stage.Draft()
	t.W = draft
	err := guarded(func() error { return fill(m, t) })
	if err == nil && t.Content != nil {
		t.content = t.Content
	} else if err == nil {
		t.content, err = draft.Done()
	}
	t.W = nil
	r.dropAll(t.Files, err)
}

func (o *Output) write(r *Run, files []*File, fill Fill) error {
	targets, err := o.targets(r, files)
	if err != nil || r.Again() {
		return err
	}
	// A large file keeps every core busy by itself, and memory flat.
	const large = 4 << 20
	var alone sync.Mutex
	r.Progress.Begin(r.Step, len(targets))
	err = r.Parallel(len(targets), func(m *lang.Machine, i int) {
		t := targets[i]
		if stamp := t.Files[0].Source.stamped(); len(t.Files) > 1 || stamp != nil && stamp.Size > large {
			alone.Lock()
			defer alone.Unlock()
		}
		if r.stage(m, t, fill); t.content != nil && t.Old != nil && !t.Extends {
			_, _ = t.Old.Same(r.Staged(t.dir, t.name, t.content)) // Read here, in parallel, what settle compares.
		}
	})
	for _, t := range targets {
		if err == nil && t.content != nil && !slices.ContainsFunc(t.Files, (*File).Dropped) {
			r.dropAll(t.Files, o.settle(r, t, fill))
		}
	}
	return err
}

// targets groups files by the path that they get.
func (o *Output) targets(r *Run, files []*File) ([]*Target, error) {
	places := make([]place, len(files))
	err := r.Each(files, func(m *lang.Machine, i int, f *File) (err error) {
		places[i].dir, places[i].name, err = o.locate(r, m, f)
		return err
	})
	if err != nil {
		return nil, err
	}
	starved, all := o.starved(r)
	byPlace := map[place]*Target{}
	var targets []*Target
	for i, f := range files {
		if f.Dropped() {
			continue
		}
		key := places[i].folded()
		if byPlace[key] == nil {
			byPlace[key] = &Target{Path: key.dir.Join(places[i].name), place: places[i], Shared: !o.isPerFile(), Append: o.mode == "append"}
			targets = append(targets, byPlace[key])
		}
		byPlace[key].Files = append(byPlace[key].Files, f)
	}
	return slices.DeleteFunc(targets, func(t *Target) bool { return !o.admit(r, t, all || starved[t.folded()]) }), nil
}

func (p place) folded() place { return place{p.dir, p.dir.key(p.name)} }

// starved returns the places that a failed file would have fed. all says that they cannot be told.
func (o *Output) starved(r *Run) (places map[place]bool, all bool) {
	places, all = map[place]bool{}, r.unread && !o.isPerFile()
	var m lang.Machine
	for _, f := range slices.Concat(r.out, r.files) {
		if v := f.Source.verdict; v == nil || !v.starves || !holds(&m, o.when, f) {
			continue
		}
		if d, name, err := o.locate(r, &m, f); err == nil {
			places[place{d, name}.folded()] = true
		} else {
			all = all || !o.isPerFile()
		}
	}
	return places, all
}

// admit looks at what t's path holds, and reports whether t should be filled.
func (o *Output) admit(r *Run, t *Target, starved bool) bool {
	if err := r.Load(t.dir); err != nil {
		r.dropAll(t.Files, err)
		return false
	}
	old := r.Occupant(t.dir, t.name)
	if old == nil {
		return true
	}
	if input := r.inputAt(t.place); input != nil && !t.feeds(input) {
		r.Disown(input)
	}
	switch stamp, err := old.Body().Stat(); {
	case old.Planned():
		r.dropAll(t.Files, Failf("conflict", "%s is written by another step of this run: give each step a path of its own", t.Path))
	case err != nil:
		r.dropAll(t.Files, err)
	case !stamp.Mode.IsRegular():
		r.dropAll(t.Files, Failf("conflict", "%s is a folder or a link, not a file: end `to` with / to write into a folder", t.Path))
	case starved && !t.Append:
		r.report(plan.Note{Level: plan.Warning, Code: "output_kept", Path: t.Path, Message: "not replaced, because a file that feeds it failed"})
		for _, f := range t.Files {
			if f.Final().Trashed() || f.Final().Moved() && !r.IsInput(f.Final()) {
				r.Drop(f, Skipf("output_kept", "left alone, because %s, which it feeds, is not replaced in this run", t.Path))
			}
		}
	default:
		t.Old = old.Body()
		return true
	}
	return false
}

func (t *Target) feeds(f *File) bool {
	return slices.ContainsFunc(t.Files, func(feeder *File) bool { return feeder.Final() == f })
}

// settle plans what a filled target comes to.
func (o *Output) settle(r *Run, t *Target, fill Fill) error {
	old := r.Occupant(t.dir, t.name)
	if old == nil {
		return r.Create(t.dir, t.name, t.content, t.Files...)
	}
	fresh := r.Staged(t.dir, t.name, t.content)
	same, err := old.Body().Same(fresh)
	switch {
	case err != nil || same && !t.Extends || t.Extends && t.content.Size == 0:
		return err
	case t.feeds(old):
		return o.overSource(r, t, old, fill)
	case old.Planned() || old.Moved():
		return o.conflict(r, t, old, "is taken by another file of this run")
	case t.Append || o.mode == "replace" && t.Shared && (o.isShared() || r.wrote(old, "")):
		return r.replace(t, old)
	case o.mode == "" && r.sourcesLeave(t) && t.Shared && (o.isShared() || len(t.Files) > 1):
		return Failf("needs_mode", "%s: %s", t.Path, needsMode)
	case o.mode == "" && r.sourcesLeave(t) && o.onConflict != "replace":
		return r.number(t)
	case o.isShared() || t.Vouched || r.wrote(old, ""):
		return r.replace(t, old)
	default:
		return o.conflict(r, t, old, "exists, and filemill did not write it or it was edited since")
	}
}

func (r *Run) sourcesLeave(t *Target) bool {
	return r.effects.Removes || slices.ContainsFunc(t.Files, func(f *File) bool {
		end := f.Final()
		return end.Trashed() || end.Moved() && !r.IsInput(end)
	})
}

func (o *Output) overSource(r *Run, t *Target, source *File, fill Fill) error {
	if !o.inPlace || t.Extends {
		return Failf("own_source", "the output would replace this file itself: set `to`, or `in_place: true` if that is meant")
	}
	if !r.OneStep && r.wouldRewriteAgain(t, source, fill) {
		return Failf("unstable", "each run would rewrite it again: write the result to another file or column, or use the one-step command to do it once")
	}
	return r.Rewrite(source, t.content)
}

// wouldRewriteAgain fills t once more, as the job's next run would: from what this one writes.
func (r *Run) wouldRewriteAgain(t *Target, source *File, fill Fill) bool {
	next := &Target{Path: t.Path, Shared: t.Shared, Files: slices.Clone(t.Files), place: t.place}
	i := slices.IndexFunc(t.Files, func(f *File) bool { return f.Final() == source })
	again := t.Files[i].Frozen()
	again.live = nil // What the rehearsal does to it stays with it.
	again.grow().body = r.Staged(t.dir, t.name, t.content)
	if reread := again.more.reread; reread != nil {
		records, err := reread(again)
		if err != nil {
			return false
		}
		again.SetRecords(records, reread)
	}
	next.Files[i] = again
	written := r.Written.Load()
	r.rehearsal = true
	r.stage(new(lang.Machine), next, fill)
	r.rehearsal = false
	r.Written.Store(written)
	return again.Active() && next.content != nil && next.content.Sum != t.content.Sum
}

func (o *Output) conflict(r *Run, t *Target, old *File, why string) error {
	switch {
	case o.onConflict == "number":
		return r.number(t)
	case o.onConflict == "skip":
		return Skipf("conflict", "%s %s", t.Path, why)
	case old.Planned() || old.Moved():
		return Failf("conflict", "%s %s: change `to`, or set `on_conflict: number`", t.Path, why)
	case o.onConflict == "replace":
		return r.replace(t, old)
	}
	r.blocked++
	return Failf(NotOurs, "%s %s: set `on_conflict: replace` to replace it (undo brings it back)", t.Path, why)
}

func (r *Run) replace(t *Target, old *File) error {
	old.state |= planned
	r.depend(plan.Op{Kind: plan.Replace, To: old.Path(), Was: old.Source.stamped(), Content: t.content, Append: t.Extends}, t.Files)
	return nil
}

func (r *Run) number(t *Target) error {
	return r.Numbered(t.dir, naming.Of(t.name), r.Staged(t.dir, t.name, t.content), func(free string) error {
		return r.Create(t.dir, free, t.content, t.Files...)
	})
}

// Numbered calls put with the first free number of name in d, which must be
// loaded, unless one of those before it has the same bytes.
func (r *Run) Numbered(d *Folder, name naming.Name, bytes *Source, put func(free string) error) error {
	for nth := 1; ; nth++ {
		other := r.Occupant(d, name.Numbered(nth))
		if other == nil {
			return put(name.Numbered(nth))
		}
		if same, err := other.Body().Same(bytes); same || err != nil {
			return err
		}
	}
}
