package actions

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

const defaultPattern = "{date}_{seq:03d}_{name}"

func renameAction() step.Action {
	return step.Action{
		Name:    "rename",
		Summary: "Rename or move files by a pattern",
		Example: "filemill rename photos --pattern '{date:%Y}/{date}_{seq:03d}'",
		New:     func() step.Options { return &renameOptions{placeOptions: newPlaceOptions(), sortFiles: true} },
	}
}

// placeOptions are the options that rename and copy share.
type placeOptions struct {
	pattern, ext, sort option.Text
	replace            []option.Entry
	start              int
	onConflict         string
	sidecars           []option.Text
}

func newPlaceOptions() placeOptions {
	return placeOptions{start: 1, onConflict: "number", sort: option.Text{Value: "name"}}
}

func (o *placeOptions) Declare(set *option.Set) {
	set.Text(&o.pattern, "pattern", "The new name, without its extension. It may hold folders; ending in / keeps the name").Short()
	set.Entries(&o.replace, "replace", "Text to replace in the name, in order. A key written /like this/ is a regex").Whole()
	set.Text(&o.ext, "ext", "The new extension")
	set.Text(&o.sort, "sort", "The expression in whose order seq counts; a leading - descends")
	set.Int(&o.start, "start", "The first seq", 0)
	set.Choice(&o.onConflict, "on_conflict", "What to do when the name is taken", "number", "skip", "error", "replace", "dedupe")
	set.List(&o.sidecars, "sidecars", "Extensions of files that go along with the file of the same name")
}

type renameOptions struct {
	placeOptions
	renumber, sortFiles bool
}

func (o *renameOptions) Declare(set *option.Set) {
	o.placeOptions.Declare(set)
	set.Bool(&o.renumber, "renumber", "Number afresh the files that have a number")
	set.Bool(&o.sortFiles, "sort_files", "Take the paths given in name order; false keeps their order").Config()
}

func (o *renameOptions) Build(b *step.Builder) step.Step {
	p := o.placer(b)
	p.renumber = o.renumber
	b.Renames(o.sortFiles)
	if p.pattern != nil && p.pattern.NamesFolders() {
		b.Removes()
	}
	if o.renumber && (p.pattern == nil || !p.pattern.Has(step.IsSeq)) {
		b.Refuse(b.Pos, "renumber has nothing to do: put {seq} in the pattern")
	}
	return renamer{p}
}

// placer finds new places for files, for rename and for copy.
type placer struct {
	pattern    *step.Pattern // nil: the file's own name
	replace    []naming.Replacement
	ext        *lang.Template // nil: as it is
	sort       *lang.Expr     // nil: the run's order
	descending bool
	start      int
	renumber   bool
	onConflict string
	sidecars   []string
}

func (o *placeOptions) placer(b *step.Builder) *placer {
	if !o.pattern.Given && !o.ext.Given && len(o.replace) == 0 {
		o.pattern = option.Text{Value: defaultPattern, Pos: b.Pos, Given: true}
	}
	p := &placer{pattern: b.CountingPattern(o.pattern), ext: b.Template(o.ext), start: o.start, onConflict: o.onConflict}
	if p.pattern != nil {
		b.Shelf(p.pattern)
		if ext := p.pattern.CutExt(); ext != nil && p.ext == nil {
			p.ext = &lang.Template{Parts: []lang.Part{*ext}}
		}
	}
	if p.ext != nil {
		for _, part := range p.ext.Parts {
			b.KeepModelOut(o.ext, part.Expr)
		}
	}
	for _, e := range o.replace {
		replacement, err := naming.NewReplacement(e.Key.Value, e.Values[0].Value)
		if err != nil {
			b.Refuse(e.Key.Pos, "%v", err)
		}
		p.replace = append(p.replace, replacement)
	}
	o.sort.Value, p.descending = strings.CutPrefix(strings.TrimSpace(o.sort.Value), "-")
	p.sort = b.Expr(o.sort)
	b.KeepModelOut(o.sort, p.sort)
	for _, ext := range o.sidecars {
		p.sidecars = append(p.sidecars, strings.ToLower(strings.TrimLeft(ext.Value, "*.")))
	}
	return p
}

type renamer struct{ *placer }

func (r renamer) Plan(run *step.Run, files []*step.File) error {
	wishes, err := r.wishes(run, files, func(*step.File, []*step.File) {})
	if err != nil {
		return err
	}
	if wishes, err = r.prepare(run, wishes); err != nil {
		return err
	}
	if r.onConflict == "skip" || r.onConflict == "error" {
		wishes = r.withoutBlocked(run, wishes)
	}
	err = r.eachFolder(run, wishes, func(w *wish) *step.Folder { return w.file.Dir }, func(wishes []*wish) {
		for _, w := range wishes {
			run.Lift(w.file)
			for _, sidecar := range w.sidecars() {
				run.Lift(sidecar)
			}
		}
	})
	if err != nil {
		return err
	}
	r.count(run, wishes)
	if run.Effects().Renames > 1 || r.renumber {
		wishes = homecomersFirst(wishes)
	}
	return r.eachFolder(run, wishes, func(w *wish) *step.Folder { return w.dir }, func(wishes []*wish) {
		r.placeAll(run, wishes, func(f *step.File, d *step.Folder, name string) error {
			run.Put(f, d, name)
			return nil
		}, run.Trash)
	})
}

// eachFolder hands do the wishes of each folder, in their order. Folders go side
// by side unless the step can reach files beyond its own.
func (r renamer) eachFolder(run *step.Run, wishes []*wish, folderOf func(*wish) *step.Folder, do func([]*wish)) error {
	if len(r.sidecars) > 0 || r.onConflict == "replace" || r.onConflict == "dedupe" {
		do(wishes)
		return nil
	}
	var groups [][]*wish
	index := map[*step.Folder]int{}
	for len(wishes) > 0 {
		dir, n := folderOf(wishes[0]), 1
		for n < len(wishes) && folderOf(wishes[n]) == dir {
			n++
		}
		if i, ok := index[dir]; ok {
			groups[i] = append(groups[i], wishes[:n]...)
		} else {
			index[dir], groups = len(groups), append(groups, wishes[:n:n])
		}
		wishes = wishes[n:]
	}
	return run.Parallel(len(groups), func(_ *lang.Machine, i int) { do(groups[i]) })
}

// homecomersFirst gives a file that ends where it began the first claim to its name.
func homecomersFirst(wishes []*wish) []*wish {
	var home, away []*wish
	for _, w := range wishes {
		if w.file.Source.Path() == w.dir.Join(w.name) {
			home = append(home, w)
		} else {
			away = append(away, w)
		}
	}
	return append(home, away...)
}

// Rehearse leaves numbers as they are: it sees only the files that moved.
func (r renamer) Rehearse(run *step.Run, files []*step.File) error {
	once := *r.placer
	once.renumber = false
	return renamer{&once}.Plan(run, files)
}

// withoutBlocked drops the files whose wish is taken by something that stays,
// and those that waited in a chain behind them.
func (r renamer) withoutBlocked(run *step.Run, wishes []*wish) []*wish {
	moving, behind := map[*step.File]bool{}, map[*step.File]*wish{}
	for _, w := range wishes {
		moving[w.file] = true
		for _, sidecar := range w.sidecars() {
			moving[sidecar] = true
		}
		if other := run.Occupant(w.dir, w.name); other != nil && !w.counts() {
			behind[other] = w
		}
	}
	for other, w := range behind {
		for blocked := !moving[other]; blocked && w != nil && w.file.Active(); w = behind[w.file] {
			run.Drop(w.file, r.refusal(w))
		}
	}
	return slices.DeleteFunc(wishes, func(w *wish) bool { return !w.file.Active() })
}
