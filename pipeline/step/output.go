package step

import (
	"strings"

	"filemill/rules/files/naming"
	"filemill/rules/lang"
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
	set.Choice(&o.OnConflict, "on_conflict", "What to do when a `to` that differs from file to file leads to something that filemill did not write",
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

type place struct {
	dir  *Folder
	name string
}
