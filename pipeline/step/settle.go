package step

import (
	"slices"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

// NotOurs is the code of a file whose output differs from what is there and may not replace it.
const NotOurs = "not_ours"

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
	return r.effects.Removes || slices.ContainsFunc(t.Files, r.Leaves)
}

// Leaves reports whether the job takes f to where its next run will not find it.
func (r *Run) Leaves(f *File) bool {
	end := f.Final()
	return end.Trashed() || end.Moved() && !r.IsInput(end)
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
	r.depend(plan.Op{Kind: plan.Replace, To: old.Dir.at(old.Name), Was: old.Source.stamped(), Content: t.content, Append: t.Extends}, t.Files)
	return nil
}

// number writes t under the first free number, unless one of those before it has the same bytes.
func (r *Run) number(t *Target) error {
	name, fresh := naming.Of(t.name), r.Staged(t.dir, t.name, t.content)
	for nth := 2; ; nth++ {
		other := r.Occupant(t.dir, name.Numbered(nth))
		if other == nil {
			return r.Create(t.dir, name.Numbered(nth), t.content, t.Files...)
		}
		if same, err := other.Body().Same(fresh); same || err != nil {
			return err
		}
	}
}
