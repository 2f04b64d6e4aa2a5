package step

import (
	"errors"

	"filemill/pipeline/scope"
	"filemill/rules/files/glob"
	"filemill/rules/files/sets"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Builder compiles a job's steps in order, and collects the job's mistakes.
type Builder struct {
	*Settings
	// Node is the step being built, and Scope the names that it can use.
	Node  *Node
	Scope *scope.Scope
	// When is that step's condition, as it was written.
	When option.Text
	// Entries compiles steps for the files that the step makes.
	Entries func(steps *option.Node) []*Node
	// Does gathers what the steps may do. A step adds to it, and does not read it.
	Does Does
	// Fillers gathers the steps that put files in folders of their own.
	Fillers []Filler

	errs []error
}

// Does says what a job may do, so that the planner and the front ends can get ready for it.
type Does struct {
	Print  bool // data, to standard output
	Filter bool // print, but only for an input that is text, not a file
	Write  bool // the content of files
	Move   bool // move, copy, rewrite or remove the files that it takes
	Unpack bool // archives
	// Sets has the table of each step that takes sets as items.
	Sets []sets.Table
}

// Refuse records a mistake in the job. The message should hold the fix.
func (b *Builder) Refuse(at option.Pos, format string, args ...any) {
	if at.Source == nil {
		at = b.Node.Pos
	}
	b.errs = append(b.errs, at.Errorf(format, args...))
}

// Add records mistakes that were found elsewhere. It reports whether there were any.
func (b *Builder) Add(err error) bool {
	if err != nil {
		b.errs = append(b.errs, err)
	}
	return err != nil
}

// Done ends the job and returns its mistakes.
func (b *Builder) Done() error {
	if len(b.errs) == 0 { // A step that could not be built might have given a filter its effect.
		for _, filter := range b.Scope.Idle() {
			b.Refuse(filter.Pos, "%s", filter.Idle)
		}
	}
	return b.Mistakes()
}

// Mistakes returns those that have been recorded.
func (b *Builder) Mistakes() error { return errors.Join(b.errs...) }

// Take says that the step takes the files' records.
func (b *Builder) Take(how Takes) {
	b.Node.Takes, b.Node.Names = how, b.Scope.Names()
	b.Scope.TakeRecords()
}

// Sift says that the step leaves some of the files' records out. That matters only if a later step takes the rest.
func (b *Builder) Sift(filter *scope.Filter) {
	b.Node.Takes, b.Node.Names = Records, b.Scope.Names()
	b.Scope.Narrow(filter)
}

// Owns says that the step makes files, which owner knows.
func (b *Builder) Owns(owner Owner) { b.Node.Owners = append(b.Node.Owners, owner) }

// Define makes name a variable of the later steps, hiding a fact of that name.
func (b *Builder) Define(name string, kind value.Kind, traits uint16) *scope.Field {
	return b.Scope.Define(name, kind, traits, b.When.Given)
}

// Condition compiles a condition. Like the methods below, it returns nil if t
// was not given or is mistaken.
func (b *Builder) Condition(t option.Text, level scope.Level) *lang.Expr {
	e := b.expr(t, level, lang.Condition)
	b.KeepModelOut(t, e)
	return e
}

// Expr compiles an expression.
func (b *Builder) Expr(t option.Text, level scope.Level) *lang.Expr {
	return b.expr(t, level, lang.Compile)
}

func (b *Builder) expr(t option.Text, level scope.Level, parse func(string, lang.Config) (*lang.Expr, error)) *lang.Expr {
	e := Compile(b, t, level, parse)
	b.noteUse(t, e, level)
	return e
}

// Template compiles a text with placeholders.
func (b *Builder) Template(t option.Text, level scope.Level) *lang.Template {
	template := Compile(b, t, level, lang.ParseTemplate)
	if template != nil {
		for _, part := range template.Parts {
			b.noteUse(t, part.Expr, level)
		}
	}
	return template
}

func (b *Builder) noteUse(t option.Text, e *lang.Expr, level scope.Level) {
	if e == nil {
		return
	}
	for _, name := range e.Unknown() {
		b.Named[name] = true
	}
	if level == scope.OfRecords {
		return
	}
	if len(e.Columns()) == 0 {
		b.Scope.UseValues(e)
	}
	for _, name := range e.Unknown() {
		if why := b.Scope.NeverColumn(name); why != "" {
			b.Refuse(t.Pos, "%s", why)
		}
	}
}

// Globs compiles globs.
func (b *Builder) Globs(texts []option.Text) (list glob.List) {
	for _, t := range texts {
		g, err := glob.New(t.Value)
		list = append(list, g)
		if err != nil {
			b.Refuse(t.Pos, "%v", err)
		}
	}
	return list
}

// Values returns the text of each of an option's items.
func Values(texts []option.Text) (values []string) {
	for _, t := range texts {
		values = append(values, t.Value)
	}
	return values
}

// KeepModelOut refuses e, which decides a path or a condition, if it reads a model's words.
func (b *Builder) KeepModelOut(t option.Text, e *lang.Expr) {
	if e == nil {
		return
	}
	for _, v := range e.Vars() {
		if v.Traits&scope.FromModel != 0 {
			b.Refuse(t.Pos, "%s is written by a model, and a model's words never decide a path or a condition: use it as a column of format", v.Name)
			return
		}
	}
}

// Compile hands t to parse, and records a mistake at its place in the job.
func Compile[T any](b *Builder, t option.Text, level scope.Level, parse func(string, lang.Config) (*T, error)) *T {
	if !t.Given {
		return nil
	}
	b.Scope.Refusal = ""
	compiled, err := parse(t.Value, b.Scope.Config(level))
	var mistake *lang.Error
	switch {
	case err == nil:
		return compiled
	case !errors.As(err, &mistake):
		b.Refuse(t.Pos, "%v", err)
	case b.Scope.Refusal != "" && level == scope.OfFiles:
		b.Refuse(t.At(mistake.Offset), "%s", b.Scope.Refusal)
	default:
		b.Refuse(t.At(mistake.Offset), "%s", mistake.Message)
	}
	return nil
}
