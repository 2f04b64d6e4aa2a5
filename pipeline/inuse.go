package pipeline

import (
	"fmt"
	"slices"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
)

// risk is a file that the pass could harm, or take half of, if another program is writing it.
type risk struct {
	file *tree.File
	// closed says that it must not even be open for writing. Otherwise it need only be quiet.
	closed bool
	// hushed says that it gets no note if it is left for being open.
	hushed bool
	// causes are the files of the run that are left if it is in use.
	causes []*tree.File
}

// handsOff takes out of the run the files that are in use, and those whose plan would touch one that is.
func (r *run) handsOff(p step.Pass, changes []alike) error {
	risks := r.risks(p, changes)
	// All are stamped first, so that one wait serves them all.
	err := p.Quietly(len(risks), func(_ *lang.Machine, i int) { _, _ = risks[i].file.Source.Content().Stat() })
	uses := make([]step.Use, len(risks))
	if err == nil {
		err = p.Quietly(len(risks), func(_ *lang.Machine, i int) {
			if risks[i].closed {
				uses[i] = p.UseOf(risks[i].file)
			} else {
				uses[i].Writing = p.IsWriting(risks[i].file)
			}
		})
	}
	for i, risk := range risks {
		if !uses[i].Busy() {
			continue
		}
		for _, cause := range risk.causes {
			var note plan.Note // None, if it is still being written.
			if !uses[i].Writing && !risk.hushed {
				note = inUseNote(cause, risk.file)
			}
			r.leave(p, cause, note)
		}
	}
	return err
}

func inUseNote(cause, open *tree.File) plan.Note {
	what := "it"
	if cause.Answerable().Source != open.Source {
		what = open.Source.Path()
	}
	return plan.Note{Level: plan.Skipped, Code: "in_use", Path: cause.Answerable().Source.Path(),
		Message: fmt.Sprintf("left alone, because a program has %s open for writing", what)}
}

// leave takes the file that answers for f out of the run, and makes the pass void.
func (r *run) leave(p step.Pass, f *tree.File, note plan.Note) {
	if f = f.Answerable(); r.keepOutOnce(f, note) && f.Touched() {
		p.Abandon()
	}
}

// risks returns the files of the pass that must not be in use.
func (r *run) risks(p step.Pass, changes []alike) (risks []risk) {
	devices := devices{}
	for _, files := range changes {
		if isOnlyMoved(files[0]) && !devices.differ(files[0].Source.Dir, files[0].Dir) {
			continue // A program that has one open goes on writing under the new name.
		}
		for i, f := range files {
			causes := files[i : i+1]
			if !f.Taken() && f.Displaced() {
				causes = takers(p, f)
			}
			risks = append(risks, risk{file: f, closed: true, causes: causes})
		}
	}
	sources := map[*tree.File]bool{}
	for _, written := range p.Written() {
		if old := p.Replaced(written); old != nil {
			risks = append(risks, risk{file: old, closed: true, causes: written.From()})
		}
		if !written.IsCopy() && !written.IsEntry() {
			continue
		}
		for _, from := range written.From() {
			if source := from.Outermost(); !sources[source] {
				// A later volume holds back the first, which is the archive.
				sources[source], risks = true, append(risks, risk{file: source, causes: []*tree.File{source, written.From()[0]}})
			}
		}
	}
	// A file may have failed only because it is half written. If the job would move or unpack it,
	// or rotation is still writing it, it waits for the next run instead.
	for f := range p.All {
		if !f.Source.OnDisk() || !p.IsAtFault(f) {
			continue
		}
		if _, rotated := naming.Kin(f.Source.Name()); rotated || r.job.Does.Move || r.job.Does.Unpack {
			risks = append(risks, risk{file: f, closed: rotated, hushed: true, causes: []*tree.File{f}})
		}
	}
	return risks
}

// takers returns the files for which a displaced one makes way.
func takers(p step.Pass, displaced *tree.File) []*tree.File {
	if taker := p.Occupant(displaced.Dir, displaced.Name); taker != nil {
		return append(slices.Clone(taker.From()), taker)
	}
	return []*tree.File{displaced}
}

// devices remembers which disk each folder is on, or will be.
type devices map[*tree.Folder]uint64

func (d devices) differ(a, b *tree.Folder) bool { return a != b && d.of(a) != d.of(b) }

func (d devices) of(folder *tree.Folder) uint64 {
	device, known := d[folder]
	if !known {
		stamp, _ := fsys.Lstat(existing(folder).Path) // Apply reports a folder that it cannot reach.
		device, d[folder] = stamp.Device, stamp.Device
	}
	return device
}
