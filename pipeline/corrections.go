package pipeline

import (
	"fmt"
	"iter"
	"path/filepath"
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// Verb is what a person has decided for a file.
type Verb uint8

// The verbs.
const (
	Leave  Verb = iota + 1 // no step gets it
	Move                   // it ends at To
	Trash                  // it ends in the trash
	CopyTo                 // the copy that the job makes of it goes to To
)

// Correction overrides what the job does with one file, for one run.
type Correction struct {
	Verb Verb
	To   string // absolute and clean
}

// Corrections go by the paths that the files have before the run.
type Corrections map[string]Correction

// redirect reports whether any does more than leave a file out.
func (all Corrections) redirect() bool {
	for _, c := range all {
		if c.Verb != Leave {
			return true
		}
	}
	return false
}

// CorrectionError says why the correction of the file at Path cannot be planned.
type CorrectionError struct {
	Path string
	Err  error
}

func (e *CorrectionError) Error() string { return e.Path + ": " + e.Err.Error() }

// planCorrected plans the run once more, with the corrections that move or trash files. That comes after
// the rehearsals: the next run may well move such a file again, and they would fail it as unstable.
func (r *run) planCorrected() error {
	// A pass that changes nothing may have printed its data already.
	if len(r.Corrections) == 0 || r.last.Empty() && !r.Corrections.redirect() {
		return nil
	}
	r.redirects = true
	return r.plan()
}

// redirection is a file of the run, or its copy, that ends elsewhere than the steps have left it.
type redirection struct {
	Correction
	file *tree.File
	path string // that its correction goes by
}

// redirect overrides where the steps have left the corrected files. All give up
// their names before any takes one, so a person can swap two.
func (r *run) redirect(p step.Pass) error {
	if !r.redirects || p.Again() {
		return nil
	}
	all := r.redirections(p)
	for _, to := range all {
		if err := to.lift(p); err != nil {
			return &CorrectionError{Path: to.path, Err: err}
		}
	}
	folders := map[string]bool{} // that are moved or trashed whole
	var displaced []*tree.File
	for f := range p.Changed {
		if f.IsDir() {
			folders[f.Source.Path()] = true
		} else if f.Displaced() {
			displaced = append(displaced, f)
		}
	}
	for _, f := range displaced { // It need not make way for a file that now goes elsewhere.
		takerLeaves := func(to redirection) bool { return to.file.Path() == f.Path() && to.To != f.Path() }
		if _, corrected := r.Corrections[f.Source.Path()]; !corrected && !p.Taken(f.Dir, f.Name) && slices.ContainsFunc(all, takerLeaves) {
			p.Reprieve(f)
			p.Put(f, f.Dir, f.Name)
		}
	}
	for _, to := range all {
		if err := to.put(p, folders); err != nil && !p.Again() {
			return &CorrectionError{Path: to.path, Err: err}
		}
	}
	return nil
}

func (r *run) redirections(p step.Pass) (all []redirection) {
	seen := map[string]bool{}
	add := func(f *tree.File, path string, c Correction) {
		if !seen[path] {
			seen[path], all = true, append(all, redirection{Correction: c, file: f, path: path})
		}
	}
	for _, files := range []iter.Seq[*tree.File]{p.Changed, slices.Values(p.Files())} {
		for f := range files {
			switch c := r.Corrections[f.Source.Path()]; {
			case c.Verb == Leave && f.Changes(): // It has gone along with another file, or made way for one.
				add(f, f.Source.Path(), Correction{Verb: Move, To: f.Source.Path()})
			case (c.Verb == Move || c.Verb == Trash) && (f.Changes() || !f.Dropped()):
				add(f, f.Source.Path(), c)
			}
		}
	}
	for _, made := range p.Written() {
		if made.IsCopy() {
			if path := made.From()[0].Source.Path(); r.Corrections[path].Verb == CopyTo {
				add(made, path, r.Corrections[path])
			}
		}
	}
	return all
}

func (to redirection) lift(p step.Pass) error {
	if to.Verb == CopyTo {
		p.LiftCopy(to.file)
		return nil
	}
	if err := p.Movable(to.file); err != nil {
		return err
	}
	p.Lift(to.file)
	p.Reprieve(to.file)
	return nil
}

func (to redirection) put(p step.Pass, leaving map[string]bool) error {
	if to.Verb == Trash {
		return p.Trash(to.file)
	}
	dir, name, err := p.Locate(to.To)
	if err == nil {
		err = p.Reserve(dir)
	}
	if err != nil {
		return err
	}
	for d := dir; d != nil; d = d.Parent() {
		if leaving[d.Path] || d.Path == to.path {
			return fmt.Errorf("nothing can go into %s, which this run moves or trashes", d.Path)
		}
		if len(filepath.Base(d.Path)) > naming.MaxBytes || len(name) > naming.MaxBytes {
			return fmt.Errorf("a name can have %d bytes at most", naming.MaxBytes)
		}
	}
	switch other := p.Occupant(dir, name); {
	case other == nil && to.Verb == CopyTo:
		p.PutCopy(to.file, dir, name)
	case other == nil:
		p.Put(to.file, dir, name)
	case other.IsDir() && !to.file.IsDir():
		return fmt.Errorf("%s is a folder: end it with / to put the file in it", to.To)
	case other.Moved() && to.To == to.path:
		return fmt.Errorf("it cannot stay, because %s takes its name: leave that alone too, or send it elsewhere", other.Source.Path())
	case other.Moved():
		return fmt.Errorf("%s is where %s goes", to.To, other.Source.Path())
	default:
		return fmt.Errorf("%s is taken", to.To)
	}
	return nil
}

// tellFeeders tells Request.Feeder of the files that the last pass makes something from.
func (r *run) tellFeeders() {
	if r.Feeder == nil {
		return
	}
	for f := range r.last.All {
		if f.Source.OnDisk() && len(r.last.OpsOf(nil, f)) > 0 {
			r.Feeder(f.Source.Path())
		}
	}
}
