// Package files holds the actions that move, copy, remove and make whole files.
package files

import (
	"slices"
	"strings"

	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

const defaultPattern = "{date}_{seq:03d}_{name}"

// Rename returns the action rename.
func Rename() step.Action {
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
	set.List(&o.sidecars, "sidecars", "As the job's key, for this step: more extensions that go along, or none")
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
	p := o.placer(b, step.Moves)
	p.renumber, p.asGiven = o.renumber, !o.sortFiles
	if o.renumber && (p.pattern == nil || !p.pattern.Has(scope.IsSeq)) {
		b.Refuse(b.Node.Pos, "renumber has nothing to do: put {seq} in the pattern")
	}
	return renamer{p}
}

// placer finds new places for files, for rename and for copy.
type placer struct {
	pattern    *output.Pattern // nil: the file's own name
	replace    []naming.Replacement
	ext        *lang.Template // nil: as it is
	sort       *lang.Expr     // nil: the run's order
	descending bool
	start      int
	renumber   bool
	asGiven    bool // the paths given keep their order
	copies     bool // the file stays where it is
	onConflict string
	lists      []*fileList
}

func (o *placeOptions) placer(b *step.Builder, how step.Handling) *placer {
	if !o.pattern.Given && !o.ext.Given && len(o.replace) == 0 {
		o.pattern = option.Text{Value: defaultPattern, Pos: b.Node.Pos, Given: true}
	}
	p := &placer{pattern: output.NewCountingPattern(b, o.pattern), ext: b.Template(o.ext, scope.OfFiles), start: o.start, onConflict: o.onConflict}
	p.lists = p.fileLists(b)
	b.Handle(how, o.sidecars...)
	p.copies = how == step.Copies
	if p.pattern != nil {
		b.Fillers = append(b.Fillers, output.Filling{Pattern: p.pattern, Always: b.Node.Rescues})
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
	p.sort = b.Expr(o.sort, scope.OfFiles)
	b.KeepModelOut(o.sort, p.sort)
	return p
}

type renamer struct{ *placer }

func (r renamer) Plan(c *step.Context, b step.Batch) error {
	for _, f := range withMembers(b) {
		c.Renamed(f)
	}
	destinations, err := r.destinations(c, b, func(*tree.File) {})
	if err != nil {
		return err
	}
	if destinations, err = r.prepare(c, destinations); err != nil {
		return err
	}
	destinations, repeats := withoutRepeats(c, withoutPresent(c, destinations))
	if r.givesUp() {
		destinations = r.withoutBlocked(c, destinations)
	}
	// All files give up their names before any takes one, so that chains and swaps work.
	err = r.eachFolder(c, destinations, func(to *destination) *tree.Folder { return to.file.Dir }, func(destinations []*destination) {
		for _, to := range destinations {
			c.Lift(to.file)
			if to.inSet() {
				for _, m := range to.members(to.name) {
					c.Lift(m.file)
				}
			}
		}
	})
	if err == nil && r.onConflict == "dedupe" {
		destinations, err = withoutFiled(c, destinations)
	}
	if err != nil {
		return err
	}
	r.count(c, destinations)
	if r.renumber || slices.ContainsFunc(destinations, func(to *destination) bool { return to.file.Moved() }) {
		destinations = returningFirst(destinations)
	}
	err = r.eachFolder(c, destinations, func(to *destination) *tree.Folder { return to.dir }, func(destinations []*destination) {
		r.placeAll(c, destinations, func(f *tree.File, d *tree.Folder, name string) error {
			c.Put(f, d, name)
			return nil
		}, c.TrashDuplicate)
	})
	for _, again := range repeats {
		c.Shadow(again.entry, again.first.Dir, again.first.Name)
	}
	return err
}

// eachFolder hands do the destinations of each folder, in their order. Folders go side
// by side unless the step can reach files beyond its own.
func (r renamer) eachFolder(c *step.Context, destinations []*destination, folderOf func(*destination) *tree.Folder, do func([]*destination)) error {
	if r.onConflict == "replace" || r.onConflict == "dedupe" || slices.ContainsFunc(destinations, (*destination).inSet) {
		do(destinations)
		return nil
	}
	var groups [][]*destination
	index := map[*tree.Folder]int{}
	for len(destinations) > 0 {
		dir, n := folderOf(destinations[0]), 1
		for n < len(destinations) && folderOf(destinations[n]) == dir {
			n++
		}
		if i, ok := index[dir]; ok {
			groups[i] = append(groups[i], destinations[:n]...)
		} else {
			index[dir], groups = len(groups), append(groups, destinations[:n:n])
		}
		destinations = destinations[n:]
	}
	return c.Parallel(len(groups), func(_ *lang.Machine, i int) { do(groups[i]) })
}

// returningFirst gives a file that ends where it began the first claim to its name.
func returningFirst(destinations []*destination) []*destination {
	var home, away []*destination
	for _, to := range destinations {
		if to.file.Source.Path() == to.dir.Join(to.name) {
			home = append(home, to)
		} else {
			away = append(away, to)
		}
	}
	return append(home, away...)
}

// withoutBlocked drops the files whose destination is taken by something that stays,
// and those that waited in a chain behind them.
func (r renamer) withoutBlocked(c *step.Context, destinations []*destination) []*destination {
	moving, behind := map[*tree.File]bool{}, map[*tree.File]*destination{}
	for _, to := range destinations {
		for _, m := range to.members(to.name) {
			moving[m.file] = true
		}
		if other := c.Occupant(to.dir, to.name); other != nil && !to.counts() {
			behind[other] = to
		}
	}
	for other, to := range behind {
		for blocked := !moving[other]; blocked && to != nil && !to.file.Dropped(); to = behind[to.file] {
			c.Drop(to.file, r.refusal(to.dir, to.name))
		}
	}
	return slices.DeleteFunc(destinations, func(to *destination) bool { return to.file.Dropped() })
}
