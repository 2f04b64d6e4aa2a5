// Package output says where a step's results go and whose a file is: it holds
// path patterns, and the rules for what an output may replace.
package output

import (
	"slices"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Options are those of a step that writes files.
type Options struct {
	To         option.Text
	Mode       string // "", "append" or "replace"
	OnConflict string
	InPlace    bool
	Section    option.Text
}

// DeclareTo declares `to` and `on_conflict`. help describes `to`.
func (o *Options) DeclareTo(set *option.Set, help string) {
	o.OnConflict = "error"
	set.Text(&o.To, "to", help)
	set.Choice(&o.OnConflict, "on_conflict", "What to do when a `to` that differs from file to file leads to something that filemill did not write",
		"error", "replace", "number", "skip")
}

// DeclareMode declares `mode`.
func (o *Options) DeclareMode(set *option.Set) {
	set.Choice(&o.Mode, "mode", "Whether to add what the output lacks, or to replace it", "append", "replace")
}

// DeclareInPlace declares `in_place`.
func (o *Options) DeclareInPlace(set *option.Set) {
	set.Bool(&o.InPlace, "in_place", "Let the output replace its own source")
}

// Output decides where a step's results go, and whether they may replace what is there.
type Output struct {
	Options
	pattern  *Pattern // nil: beside the file, or printed
	ext      string
	prints   bool
	fixed    bool // all files get the same path
	shares   step.Memo[[]share]
	sections step.Memo[*facts.Content] // the text of each file's, by its bytes
}

// New compiles o. ext, without a dot, ends the outputs that are named after
// their file: those with no `to`, or one that ends in a slash. With no `to`, a
// one-step command prints. If the step takes records, `to` may split them.
func New(b *step.Builder, o Options, ext string) *Output {
	o.checkSection(b)
	out := &Output{Options: o, ext: ext, prints: o.To.Value == "-" || !o.To.Given && b.OneStep && !o.InPlace}
	if out.prints {
		b.Does.Print = true
		if o.Mode == "append" {
			b.Refuse(b.Node.Pos, "`mode: append` needs a file to add to: set `to`")
		}
		return out
	}
	level := scope.OfFiles
	if b.Node.Takes != step.Files {
		level = scope.FactsFirst
	}
	out.pattern = NewPattern(b, o.To, level)
	out.fixed = out.pattern != nil && out.pattern.isOnePath()
	if level != scope.OfFiles && b.Scope.Grouped && (out.pattern != nil || !o.To.Given) && out.isPerFile() {
		b.Refuse(o.To.Pos, "after group, a row belongs to no one file: set `to` to a name such as totals.csv, or to \"-\" to print")
	}
	b.Does.Write, b.Does.Move, b.Node.Rewrites = true, b.Does.Move || o.InPlace, o.InPlace
	b.Owns(out)
	return out
}

// Printed returns standard output, for a step that prints only now and then.
func Printed() *Output { return &Output{prints: true} }

// isOnePath reports whether p gives all files the same path.
func (p *Pattern) isOnePath() bool {
	head, rest := p.head()
	if len(rest) > 0 {
		head = rest[len(rest)-1].literal()
	}
	return !p.Has(scope.OfFile) && !strings.HasSuffix(head, "/")
}

// isNamedByUser reports whether the user has spelled out the one path, and so means whatever is there.
func (o *Output) isNamedByUser() bool { return o.fixed && !o.pattern.Has(scope.Preset) }

// isPerFile reports whether the path is made from the file's name.
func (o *Output) isPerFile() bool {
	return o.pattern == nil || slices.ContainsFunc(o.pattern.parts, func(q part) bool { return q.role == naming.Own }) ||
		!o.fixed && strings.HasSuffix(o.pattern.Text, "/")
}

// place is a name in a folder.
type place struct {
	dir  *tree.Folder
	name string
}

func (p place) folded() place { return place{p.dir, p.dir.Key(p.name)} }

// locate returns where f's results go. It is safe for many goroutines.
func (o *Output) locate(c *step.Context, m *lang.Machine, f *tree.File) (at place, err error) {
	at.dir = f.Dir
	if o.pattern != nil {
		base, home, err := o.bases(c, f)
		if err == nil {
			at.dir, at.name, err = o.pattern.locate(c, m, f, base, home)
		}
		if err != nil {
			return place{}, err
		}
	}
	if at.name == "" && f.IsGroup() {
		return place{}, tree.Failf("conflict", "after group, a row belongs to no one file: set `to` to a name such as totals.csv")
	}
	if at.name == "" {
		at.name = naming.Name{Head: f.Stem(), Ext: o.ext}.Numbered(1)
	}
	return at, nil
}

// bases returns where a relative `to` starts, and where one with no slash lies.
func (o *Output) bases(c *step.Context, f *tree.File) (base, home *tree.Folder, err error) {
	base, home = f.Root(), f.Dir
	if o.fixed || f.IsGroup() {
		base, home = c.First, nil
	}
	if c.OneStep {
		base, err = c.Folder(c.WorkDir)
	}
	if home == nil {
		home = base
	}
	return base, home, err
}

// Peek returns the file that is where f's results go, or nil. It may be used in
// Plan, to see what an earlier run wrote.
func (o *Output) Peek(c *step.Context, m *lang.Machine, f *tree.File) *tree.File {
	if o.prints {
		return nil
	}
	at, err := o.locate(c, m, f)
	if err != nil || c.Load(at.dir) != nil {
		return nil
	}
	if old := c.Occupant(at.dir, at.name); old != nil && !old.IsDir() {
		return old
	}
	return nil
}
