package pipeline

import (
	"fmt"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
)

// existing returns the folder, or the nearest above it that is there before the run.
func existing(d *tree.Folder) *tree.Folder {
	for !d.Exists() && d.Parent() != nil {
		d = d.Parent()
	}
	return d
}

// checkWritable fails the files whose plan changes a folder that the user cannot write to.
func (r *run) checkWritable(p step.Pass, changes []alike) {
	faults := map[*tree.Folder]error{}
	check := func(d *tree.Folder, causes ...*tree.File) {
		fault, known := faults[d]
		if !known {
			fault = fsys.Writable(existing(d).Path)
			faults[d] = fault
		}
		for i := 0; fault != nil && i < len(causes); i++ {
			r.leave(p, causes[i], plan.Note{Level: plan.Failed, Code: "unwritable", Path: causes[i].Answerable().Source.Path(),
				Message: fmt.Sprintf("the folder %s cannot be written to: %v", existing(d).Path, fault)})
		}
	}
	for _, files := range changes {
		check(files[0].Source.Dir, files...)
		check(files[0].Dir, files...)
	}
	for _, written := range p.Written() {
		check(written.Dir, written.From()...)
	}
}
