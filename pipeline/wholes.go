package pipeline

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
)

const codeInWhole = "in_whole"

// wholes has the package, project and saved page's folder that a folder below an input is, or lies in.
// Of each kind it has the outermost, or nil.
type wholes struct {
	belowInput    bool
	pack, project *tree.Folder
	assets        *tree.Folder // of a saved page
	page          string       // that page's path
}

// wholesOf returns the wholes around d. An input starts afresh, whatever it lies in.
func (r *run) wholesOf(d *tree.Folder) (w wholes) {
	if r.wholes == nil {
		r.wholes = map[*tree.Folder]wholes{}
		for _, in := range r.inputs {
			r.wholes[in.root] = wholes{belowInput: true}
		}
	}
	w, known := r.wholes[d]
	if known || d.Parent() == nil || d.IsApart() {
		return w
	}
	if w = r.wholesOf(d.Parent()); w.belowInput && d.Exists() {
		name := filepath.Base(d.Path)
		if w.pack == nil && sets.IsPackage(name) {
			w.pack = d
		}
		if w.project == nil && entryIn(d, func(e fsys.Entry) bool { return sets.MarksProject(e.Name) }) != "" {
			w.project = d
		}
		if stem, ok := r.job.Sets.PageOf(name); ok && w.assets == nil {
			if w.page = entryIn(d.Parent(), func(e fsys.Entry) bool { return e.Type.IsRegular() && r.job.Sets.IsPageOf(e.Name, stem) }); w.page != "" {
				w.assets = d
			}
		}
	}
	r.wholes[d] = w
	return w
}

// entryIn returns the path of an entry of d that matches, or "".
func entryIn(d *tree.Folder, matches func(fsys.Entry) bool) string {
	entries, _ := d.Listing() // The scan reports a folder that cannot be listed.
	if i := slices.IndexFunc(entries, matches); i >= 0 {
		return d.Join(entries[i].Name)
	}
	return ""
}

// barring returns the whole that keeps its files from n, or nil.
func (w wholes) barring(n *step.Node) *tree.Folder {
	switch {
	case w.pack != nil && (n.Handles == step.Moves || n.Rewrites):
		return w.pack
	case w.project != nil && n.Handles == step.Moves:
		return w.project
	case w.assets != nil && n.Handles != step.Reads:
		if _, paired := n.Sets.PageOf(filepath.Base(w.assets.Path)); paired {
			return w.assets
		}
	}
	return nil
}

// outsideWholes returns files without those that a whole keeps from n.
func (r *run) outsideWholes(n *step.Node, files []*tree.File) []*tree.File {
	if n.Handles == step.Reads && !n.Rewrites {
		return files
	}
	var dir, bar *tree.Folder
	barred := map[*tree.Folder]string{} // with the page of each that has one
	outside := tree.Without(files, func(f *tree.File) bool {
		if f.Source.OnDisk() && f.Source.Dir != dir {
			w := r.wholesOf(f.Source.Dir)
			if dir, bar = f.Source.Dir, w.barring(n); bar != nil {
				barred[bar] = ""
				if bar == w.assets {
					barred[bar] = w.page
				}
			}
		}
		return f.Source.OnDisk() && bar != nil
	})
	pages := map[string]bool{}
	for i := 0; len(barred) > 0 && i < len(outside); i++ {
		pages[outside[i].Source.Path()] = true
	}
	for whole, page := range barred {
		if !pages[page] { // Otherwise the folder goes with its page, and there is nothing to say.
			r.spared[whole.Path] = true
		}
	}
	return outside
}

// keepWholes leaves the files whose plan reaches into a whole from outside, as an output or a
// replaced file may, and says once which wholes have been left alone.
func (r *run) keepWholes(p step.Pass, changes []alike) {
	var last *tree.Folder
	var w wholes
	check := func(d *tree.Folder, removes bool, causes ...*tree.File) {
		if d != last {
			last, w = d, r.wholesOf(d)
		}
		whole := w.pack
		if whole == nil && removes {
			whole = w.project
		}
		if whole == nil && w.assets != nil && (removes || leavesItsPlace(p, w.assets)) {
			whole = w.assets
		}
		for i := 0; whole != nil && i < len(causes); i++ {
			r.leave(p, causes[i], plan.Note{Level: plan.Skipped, Code: codeInWhole, Path: whole.Path,
				Message: "is one whole, so the files that would change it are left alone: name it as an input to work inside it"})
		}
	}
	for _, files := range changes {
		if f := files[0]; !f.Trashed() {
			check(f.Dir, false, files...)
		} else if f.Displaced() {
			check(f.Source.Dir, true, takers(p, f)...)
		}
	}
	for _, written := range p.Written() {
		check(written.Dir, false, written.From()...)
	}
	if len(r.spared) == 0 {
		return
	}
	first, others := slices.Min(slices.Collect(maps.Keys(r.spared))), ""
	if len(r.spared) > 1 {
		others = fmt.Sprintf(", as are those in %d more", len(r.spared)-1)
	}
	p.Remark(first, 0, codeInWhole, "is a package, a project or a saved page's folder, so the files in it are left alone"+others+": name one as an input to work inside it")
}

// leavesItsPlace reports whether the pass moves or trashes the folder d.
func leavesItsPlace(p step.Pass, d *tree.Folder) bool {
	if p.Load(d.Parent()) != nil {
		return false
	}
	f := p.Occupant(d.Parent(), filepath.Base(d.Path))
	return f == nil || f.Changes()
}
