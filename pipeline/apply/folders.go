package apply

import (
	"cmp"
	"errors"
	"io/fs"
	"syscall"

	"filemill/pipeline/plan"
)

// folderPlan finds the folders that a run must make, and the device of each that it uses.
type folderPlan struct {
	run   *run
	known map[string]folderFacts
	modes map[string]fs.FileMode // of those that the run being undone pruned
	// holdings has, for each folder that files are deleted from, the one that holds them.
	holdings map[string]string
}

type folderFacts struct {
	device uint64
	made   int // its index in the journal's list, or none
	err    error
}

func (p *folderPlan) plan() {
	r := p.run
	p.modes = map[string]fs.FileMode{}
	for _, f := range r.pruned {
		p.modes[f.path] = f.mode
	}
	for i := range r.ops {
		o := &r.ops[i]
		if o.failed() == nil && o.Kind != plan.Trash {
			o.setFailed(p.need(o.To.Folder()).err)
		}
		if o.failed() == nil && o.Kind == plan.Replace && !o.Append {
			o.setFailed(p.needHolding())
		}
	}
	for _, path := range r.plan.Folders {
		if facts := p.need(path); facts.err != nil {
			r.note(plan.Failed, codeFailed, path, "cannot make the folder: %v", cause(facts.err))
		} else if facts.made != none {
			r.made[facts.made].listed = true
		}
	}
	for _, path := range r.plan.Prune {
		if stamp, err := r.state.disk.Lstat(path); err == nil && stamp.Mode.IsDir() {
			r.prune = append(r.prune, folder{path: path, mode: stamp.Mode})
		}
	}
}

// need lists the folder, and those above it, to be made if they are missing.
func (p *folderPlan) need(path string) folderFacts {
	facts, ok := p.known[path]
	if ok {
		return facts
	}
	stamp, err := p.run.state.folderStamp(path)
	facts = folderFacts{device: stamp.Device, made: none, err: err}
	if err == nil && !stamp.Mode.IsDir() {
		facts.err = syscall.ENOTDIR
	}
	if errors.Is(err, fs.ErrNotExist) && folderOf(path) != path {
		if facts = p.need(folderOf(path)); facts.err == nil {
			mode, ok := p.modes[path]
			if !ok {
				mode = fs.ModePerm
			}
			facts.made = len(p.run.made)
			p.run.made = append(p.run.made, folder{path: path, mode: mode})
		}
	}
	p.known[path] = facts
	return facts
}

// needHolding lists the run's holding folder.
func (p *folderPlan) needHolding() error {
	s := p.run.state
	return s.unwritable(cmp.Or(p.needOwn(s.path(heldDir)), p.needOwn(s.path(heldDir, p.run.id))))
}

// needOwn lists a private folder of filemill's.
func (p *folderPlan) needOwn(path string) error {
	facts := p.need(path)
	if facts.err == nil && facts.made != none {
		p.run.made[facts.made] = folder{path: path, mode: 0o700, own: true}
	}
	return facts.err
}
