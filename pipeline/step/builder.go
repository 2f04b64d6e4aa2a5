package step

import (
	"errors"

	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Builder compiles a job's steps in order. It knows the variables that the
// steps so far have defined, and collects the job's mistakes.
type Builder struct {
	*Settings
	// Pos is the place of the step being built.
	Pos option.Pos
	// When and Stop are that step's. A step that applies them to each record
	// itself clears them.
	When option.Text
	Stop bool
	// Ends says that no file that the step gets goes on.
	Ends bool

	scope   *scope
	effects Effects
	errs    []error
}

// Effects is what the steps of a job say of themselves to the planner.
type Effects struct {
	Outputs []*Output
	// Shelves are the patterns whose folders the job fills. See Pattern.Fills.
	Shelves []*Pattern
	// Removes says that the job trashes files or moves them to other folders.
	Removes bool
	// Trashes says that it has a step that trashes whatever it gets.
	Trashes bool
	// Rewrites says that the job changes files in place.
	Rewrites bool
	// Prints says that the job writes data to standard output.
	Prints bool
	// Filters says that it does so only for an input that is text, not a file.
	Filters bool
	// Renames counts the steps that give files other names or places.
	Renames int
	// KeepsOrder says that the paths given are taken in their order, not by name.
	KeepsOrder bool
	// Creates says that the job makes files by other means than Outputs.
	Creates bool
}

// NewBuilder returns the builder of one job.
func NewBuilder(settings *Settings) *Builder {
	return &Builder{Settings: settings, scope: newScope(settings)}
}

// Refuse records a mistake in the job. The message should hold the fix.
func (b *Builder) Refuse(at option.Pos, format string, args ...any) {
	if at.Source == nil {
		at = b.Pos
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

// Removes tells the planner that the step trashes files or moves them to other folders.
func (b *Builder) Removes() { b.effects.Removes = true }

// Trashes tells the planner that the step trashes every file that it gets.
func (b *Builder) Trashes() { b.effects.Trashes, b.Ends = true, true }

// Rewrites tells the planner that the step changes files in place.
func (b *Builder) Rewrites() { b.effects.Rewrites = true }

// Renames tells the planner that the step gives files other names. Unless sorted,
// the paths given are taken in their order.
func (b *Builder) Renames(sorted bool) {
	b.effects.Renames++
	b.effects.KeepsOrder = b.effects.KeepsOrder || !sorted
}

// Creates tells the planner that the step makes files itself, with Run.Create.
func (b *Builder) Creates() { b.effects.Creates = true }

// Done ends the job and returns its effects, or its mistakes.
func (b *Builder) Done() (Effects, error) {
	for _, o := range b.effects.Outputs {
		if b.effects.Removes && o.isShared() && o.mode == "" {
			b.Refuse(o.pos, "%s", needsMode)
		}
	}
	return b.effects, errors.Join(b.errs...)
}

// Constant defines a var. Its value is the job's own text, so it may name folders.
func (b *Builder) Constant(name string, v value.Value) { b.scope.constant(name, v) }

// Uses reports whether anything compiled so far reads the named var.
func (b *Builder) Uses(name string) bool { return b.scope.used[name] }

// Define makes name a variable of the later steps, hiding a fact of that name.
// The step gives it a value with File.Set. traits is 0, or FromModel.
func (b *Builder) Define(name string, kind value.Kind, traits uint16) *Field {
	return b.scope.field(name, kind, traits)
}

// Field returns the variable that an earlier step defined under name, or nil.
func (b *Builder) Field(name string) *Field { return b.scope.fields[name] }

// Extracts tells later steps that this one gives each file its Records, and defines `count`.
func (b *Builder) Extracts() { b.scope.records = true }

// HasRecords reports whether an earlier step extracts. A file that its `when`
// passed over has no Records all the same.
func (b *Builder) HasRecords() bool { return b.scope.records }

// Config returns the configuration that compiles an expression here.
func (b *Builder) Config(records bool) lang.Config {
	return lang.Config{Scope: b.scope, Records: records, Zone: b.Zone, Now: b.Now}
}

// Condition compiles a condition on a file. Like the methods below, it returns
// nil if t was not given or is mistaken.
func (b *Builder) Condition(t option.Text) *lang.Expr { return b.condition(t, false) }

// TryCondition is Condition, but returns the mistakes instead of recording them.
func (b *Builder) TryCondition(t option.Text) (*lang.Expr, error) {
	before := len(b.errs)
	e := b.Condition(t)
	err := errors.Join(b.errs[before:]...)
	b.errs = b.errs[:before]
	return e, err
}

// RecordCondition compiles a condition on a record.
func (b *Builder) RecordCondition(t option.Text) *lang.Expr { return b.condition(t, true) }

// Expr compiles an expression about a file.
func (b *Builder) Expr(t option.Text) *lang.Expr { return compile(b, t, false, lang.Compile) }

// RecordExpr compiles an expression about a record.
func (b *Builder) RecordExpr(t option.Text) *lang.Expr { return compile(b, t, true, lang.Compile) }

// Template compiles a text about a file.
func (b *Builder) Template(t option.Text) *lang.Template {
	return compile(b, t, false, lang.ParseTemplate)
}

// RecordTemplate compiles a text about a record.
func (b *Builder) RecordTemplate(t option.Text) *lang.Template {
	return compile(b, t, true, lang.ParseTemplate)
}

func (b *Builder) condition(t option.Text, records bool) *lang.Expr {
	e := compile(b, t, records, lang.Condition)
	b.KeepModelOut(t, e)
	return e
}

// KeepModelOut refuses e, which decides a path or a condition, if it reads a model's words.
func (b *Builder) KeepModelOut(t option.Text, e *lang.Expr) {
	if e == nil {
		return
	}
	for _, v := range e.Vars() {
		if v.Traits&FromModel != 0 {
			b.Refuse(t.Pos, "%s is written by a model, and a model's words never decide a path or a condition: use it as a column of format", v.Name)
			return
		}
	}
}

func compile[T any](b *Builder, t option.Text, records bool, parse func(string, lang.Config) (*T, error)) *T {
	if !t.Given {
		return nil
	}
	b.scope.refusal = ""
	compiled, err := parse(t.Value, b.Config(records))
	var mistake *lang.Error
	switch {
	case err == nil:
		return compiled
	case !errors.As(err, &mistake):
		b.Refuse(t.Pos, "%v", err)
	case b.scope.refusal != "":
		b.Refuse(t.At(mistake.Offset), "%s", b.scope.refusal)
	default:
		b.Refuse(t.At(mistake.Offset), "%s", mistake.Message)
	}
	return nil
}
