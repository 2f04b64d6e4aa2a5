package actions

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

func copyAction() step.Action {
	return step.Action{
		Name:    "copy",
		Summary: "Copy files to the place that a pattern gives",
		Example: "filemill copy card -r --pattern '~/Pictures/{date:%Y}/'",
		New:     func() step.Options { return &copyOptions{newPlaceOptions()} },
	}
}

type copyOptions struct{ placeOptions }

func (o *copyOptions) Build(b *step.Builder) step.Step {
	if !o.pattern.Given && !o.ext.Given && len(o.replace) == 0 {
		b.Refuse(b.Pos, "copy needs to know where to: write `copy: backup/` in a job, or --pattern backup/ in a command")
	}
	return copier{o.placer(b)}
}

type copier struct{ *placer }

func (c copier) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		if f.IsDir() {
			run.Drop(f, step.Failf("not_a_file", "copy takes files: use `recursive: true` and a pattern such as backup/{dir}/"))
		}
	}
	// A file that is where its copy would go is a copy.
	wishes, err := c.wishes(run, step.Kept(files), func(f *step.File, sidecars []*step.File) {
		for _, own := range append(sidecars, f) {
			run.Disown(own)
		}
	})
	if err != nil {
		return err
	}
	if wishes, err = c.prepare(run, wishes); err != nil {
		return err
	}
	if wishes, err = c.withoutCopied(run, wishes); err != nil {
		return err
	}
	c.count(run, wishes)
	c.placeAll(run, wishes, run.Copy, func(f, copied *step.File) error {
		run.BackedUp(f, copied)
		return nil
	})
	return nil
}

// withoutCopied leaves out the files whose bytes are in their folder already,
// and copies the sidecars that those copies lack.
func (c copier) withoutCopied(run *step.Run, wishes []*wish) ([]*wish, error) {
	files, shelves := make([]*step.File, len(wishes)), map[*step.Folder]*shelf{}
	for i, w := range wishes {
		if files[i] = w.file; shelves[w.dir] == nil {
			shelves[w.dir] = newShelf(run, w.dir)
		}
	}
	copies := make([][]*step.File, len(wishes))
	err := run.Each(files, func(_ *lang.Machine, i int, _ *step.File) (err error) {
		// A job that also renames will meet this file again under another name.
		w, anyName := wishes[i], run.Effects().Renames > 0
		if copies[i], err = shelves[w.dir].copiesOf(w, anyName); c.onConflict == "replace" && !w.counts() && !anyName {
			copies[i] = slices.DeleteFunc(copies[i], func(copied *step.File) bool { return copied.Name != w.name })
		}
		return err
	})
	for _, copied := range slices.Concat(copies...) {
		run.Disown(copied)
	}
	var fresh []*wish
	for i, w := range wishes {
		if w.file.Active() && !completes(run, w, copies[i]) {
			fresh = append(fresh, w)
		}
	}
	return fresh, err
}

// completes reports whether one of copies does for w's file, once the sidecars
// that it lacks are copied. One with a sidecar that has been edited since does not.
func completes(run *step.Run, w *wish, copies []*step.File) bool {
	beside := func(copied, sidecar *step.File) string { return naming.Follow(sidecar.Name, w.file.Name, copied.Name) }
	for _, exact := range []bool{true, false} {
		for _, copied := range copies {
			if slices.ContainsFunc(w.sidecars(), func(sidecar *step.File) bool {
				other := run.Occupant(w.dir, beside(copied, sidecar))
				return !isTwin(sidecar, other) && (exact || other != nil || len(beside(copied, sidecar)) > naming.MaxBytes)
			}) {
				continue
			}
			run.BackedUp(w.file, copied)
			for _, sidecar := range w.sidecars() {
				if other := run.Occupant(w.dir, beside(copied, sidecar)); other != nil {
					run.BackedUp(sidecar, other)
					run.Disown(other)
				} else if err := run.Copy(sidecar, w.dir, beside(copied, sidecar)); err != nil {
					run.Drop(w.file, err)
				}
			}
			return true
		}
	}
	return false
}
