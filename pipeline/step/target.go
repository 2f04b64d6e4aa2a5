package step

import (
	"io"
	"slices"
	"sync"

	"filemill/pipeline/plan"
	"filemill/rules/lang"
)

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
		if stamp, _ := t.Files[0].Source.Stat(); len(t.Files) > 1 || stamp.Size > large { // fill will meet the error.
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
			if r.Leaves(f) {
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
