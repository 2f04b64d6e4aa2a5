package step

import (
	"strings"

	"filemill/rules/lang"
	"filemill/rules/naming"
	"filemill/rules/option"
)

// OutputOptions are the options of a step that writes files.
type OutputOptions struct {
	To         option.Text
	Mode       string // "", "append" or "replace"
	OnConflict string
	InPlace    bool
}

// DeclareTo declares `to` and `on_conflict`. help describes `to`.
func (o *OutputOptions) DeclareTo(set *option.Set, help string) {
	o.OnConflict = "error"
	set.Text(&o.To, "to", help)
	set.Choice(&o.OnConflict, "on_conflict", "What to do when a path made from the file holds something that filemill did not write",
		"error", "replace", "number", "skip")
}

// DeclareMode declares `mode`.
func (o *OutputOptions) DeclareMode(set *option.Set) {
	set.Choice(&o.Mode, "mode", "Whether to add what the output lacks, or to replace it", "append", "replace")
}

// DeclareInPlace declares `in_place`.
func (o *OutputOptions) DeclareInPlace(set *option.Set) {
	set.Bool(&o.InPlace, "in_place", "Let the output replace its own source")
}

const needsMode = "this job trashes or moves its files, so this output is the only copy of what earlier runs put there: " +
	"add `mode: append` to keep that, or `mode: replace`"

// Output decides where a step's results go, and whether they may replace what is there.
type Output struct {
	pattern    *Pattern // nil: beside the file, or printed
	ext        string
	prints     bool
	mode       string
	onConflict string
	inPlace    bool
	when       *lang.Expr
	pos        option.Pos
}

// Output compiles o. ext, without a dot, ends the outputs that are named after
// their file: those with no `to`, or one that ends in a slash. With no `to`, a
// one-step command prints.
func (b *Builder) Output(o OutputOptions, ext string) *Output {
	out := &Output{ext: ext, mode: o.Mode, onConflict: o.OnConflict, inPlace: o.InPlace, pos: o.To.Pos}
	out.prints = o.To.Value == "-" || !o.To.Given && b.OneStep && !o.InPlace
	if out.prints {
		b.effects.Prints = true
		if o.Mode == "append" {
			b.Refuse(b.Pos, "`mode: append` needs a file to add to: set `to`")
		}
		return out
	}
	out.pattern = b.Pattern(o.To)
	out.when, _ = b.TryCondition(b.When) // The job reports a mistake here.
	b.effects.Rewrites = b.effects.Rewrites || o.InPlace
	b.effects.Outputs = append(b.effects.Outputs, out)
	return out
}

// Filter returns standard output, for a step that rewrites files in place and
// so must print its result for standard input or literal text.
func (b *Builder) Filter() *Output {
	b.effects.Filters = true
	return &Output{prints: true}
}

// Prints reports whether the output is standard output.
func (o *Output) Prints() bool { return o.prints }

// isShared reports whether all files get the same path.
func (o *Output) isShared() bool {
	if o.pattern == nil || o.pattern.Has(OfFile) {
		return false
	}
	head, rest := o.pattern.head()
	if len(rest) > 0 {
		head = rest[len(rest)-1].literal()
	}
	return !strings.HasSuffix(head, "/")
}

// isPerFile reports whether the path is made from the file's name.
func (o *Output) isPerFile() bool {
	return o.pattern == nil || o.pattern.Has(FromName) || !o.isShared() && strings.HasSuffix(o.pattern.Text, "/")
}

// locate returns where f's results go. It is safe for many goroutines.
func (o *Output) locate(r *Run, m *lang.Machine, f *File) (*Folder, string, error) {
	d, name := f.Dir, ""
	if o.pattern != nil {
		base, home, err := o.bases(r, f)
		if err == nil {
			d, name, err = o.pattern.locate(r, m, f, base, home)
		}
		if err != nil {
			return nil, "", err
		}
	}
	if name == "" {
		name = naming.Name{Head: f.Stem(), Ext: o.ext}.Numbered(1)
	}
	return d, name, nil
}

// bases returns where a relative `to` starts, and where one with no slash lies.
func (o *Output) bases(r *Run, f *File) (base, home *Folder, err error) {
	switch {
	case r.OneStep:
		base, err = r.Tree.Folder(r.WorkDir)
		if o.isShared() {
			return base, base, err
		}
		return base, f.Dir, err
	case o.isShared():
		return r.First, r.First, nil
	default:
		return f.Root(), f.Dir, nil
	}
}

// Peek returns the file that is where f's results go, or nil. It may be used in
// Plan, to see what an earlier run wrote.
func (o *Output) Peek(r *Run, m *lang.Machine, f *File) *Source {
	if o.prints {
		return nil
	}
	d, name, err := o.locate(r, m, f)
	if err != nil || r.Load(d) != nil {
		return nil
	}
	if old := r.Occupant(d, name); old != nil && !old.IsDir() {
		return old.Body()
	}
	return nil
}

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

type place struct {
	dir  *Folder
	name string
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
