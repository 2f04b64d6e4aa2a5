package step

import (
	"filemill/rules/lang"
)

// DisownOutputs takes the files that earlier runs of the job wrote out of this
// one, before anything is read from them. It needs no saved state: a file is an
// output if it lies where another file's results go, or if only the pattern can
// have named it. when is the job's own condition.
func (r *Run) DisownOutputs(files []*File, when *lang.Expr) error {
	if len(r.effects.Outputs) == 0 && !r.effects.Creates {
		return nil
	}
	// An output in place would otherwise claim the sources of the other outputs' files.
	for _, inPlace := range []bool{false, true} {
		for _, o := range r.effects.Outputs {
			if o.inPlace == inPlace {
				if err := o.disownByPlace(r, Kept(files), when); err != nil {
					return err
				}
			}
		}
	}
	for _, o := range r.effects.Outputs {
		o.disownByShape(r, Kept(files))
	}
	if r.effects.Rewrites || r.OneStep {
		return nil
	}
	return r.Each(Kept(files), func(_ *lang.Machine, _ int, f *File) error {
		if r.wrote(f, r.Job) {
			r.Disown(f)
		}
		return nil
	})
}

// presume disowns a file that only looks like an output. The totals count it,
// unless filemill knows that it wrote there.
func (r *Run) presume(f *File) {
	if _, _, known := r.Wrote(f.Source.Path()); !known {
		r.presumed++
	}
	r.Disown(f)
}

// wrote reports whether f holds what filemill last wrote there: with the named job, unless that is "".
func (r *Run) wrote(f *File, job string) bool {
	want, by, ok := r.Wrote(f.Source.Path())
	if !ok || job != "" && by != job {
		return false
	}
	have, err := f.Source.Sum()
	return err == nil && have == want
}

func (o *Output) disownByShape(r *Run, files []*File) {
	if o.pattern == nil || o.inPlace || r.OneStep && o.isShared() {
		return
	}
	var root *Folder
	var owns func(*File) bool
	for _, f := range files {
		if base, _, err := o.bases(r, f); err == nil && base != root {
			root, owns = base, o.pattern.owns(base.Path, o.ext)
		}
		if owns != nil && owns(f) && (!o.isShared() || f.Dir == root || o.pattern.NamesFolders()) {
			r.presume(f)
		}
	}
}

func (o *Output) disownByPlace(r *Run, files []*File, jobWhen *lang.Expr) error {
	if o.pattern != nil && o.pattern.Has(FromStep) || len(files) == 0 {
		return nil
	}
	if o.isShared() {
		files = files[:1]
	}
	places := make([]place, len(files))
	r.Progress.Begin("outputs", len(files))
	err := r.Parallel(len(files), func(m *lang.Machine, i int) {
		places[i].dir, places[i].name, _ = o.locate(r, m, files[i]) // The step itself will meet the error.
	})
	var m lang.Machine
	var orphans []*File
	for i, f := range files {
		other := r.inputAt(places[i])
		switch {
		case other == nil:
		case other == f && !o.isShared():
			// It would be its own output, and the files that gave such outputs are gone.
			if r.effects.Removes && !o.inPlace && holds(&m, o.when, f) {
				orphans = append(orphans, f)
			}
		case o.isShared() && (o.inPlace || r.OneStep && len(r.files) == 1):
		case o.isShared() || holds(&m, jobWhen, f) && holds(&m, o.when, f):
			r.Disown(other)
		}
	}
	for _, f := range Kept(orphans) {
		r.presume(f)
	}
	return err
}

// holds is false only where the condition is known to be.
func holds(m *lang.Machine, when *lang.Expr, f *File) bool {
	if when == nil || Traits(when)&FromStep != 0 {
		return true
	}
	ok, err := m.Test(when, f, nil)
	return ok || err != nil
}

// inputAt returns the file of the job's that started at p and is still there, or nil.
func (r *Run) inputAt(p place) *File {
	if p.dir == nil || len(r.viewOf(p.dir).files) == 0 || r.Load(p.dir) != nil {
		return nil
	}
	f := r.Occupant(p.dir, p.name)
	if f == nil || f.Planned() || f.Moved() || f.state&foreign != 0 {
		return nil
	}
	return f
}

// DisownBelow takes the job's files in and below d out of the run, as its own output.
func (r *Run) DisownBelow(d *Folder) {
	for _, f := range r.viewOf(d).files {
		r.Disown(f)
	}
	entries, _ := d.Listing() // The scan has reported a folder that cannot be listed.
	for _, e := range entries {
		if e.Type.IsDir() {
			r.DisownBelow(d.Child(e.Name))
		}
	}
}
