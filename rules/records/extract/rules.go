// Package extract turns a file's records into the ones that a job asks for:
// it finds fields, types them, computes more, filters, and keeps some.
package extract

import (
	"slices"
	"time"

	"filemill/rules/lang"
	"filemill/rules/records/match"
	"filemill/rules/value"
)

// Rules is what one extract step asks of every file, in the order it is done.
type Rules struct {
	Regex    *match.Pattern // makes a record of each line that matches
	Fields   []Field        // none keeps every column
	Types    []Typed
	Set      []Computed
	Where    *lang.Expr
	Required []string
	Pick     Pick
	Zone     *time.Location
	// DateOrder settles the dates that their file does not.
	DateOrder value.Order
	// Given are the columns that the format always has. They are variables, as fields are.
	Given []Given
	// Calculated names more columns that an expression may read as numbers.
	Calculated []string
}

// Field is a name to keep. With Patterns, its value is searched for in the record's text.
type Field struct {
	Name     string
	Patterns []*match.Pattern
}

// Given is a column that need not be asked for.
type Given struct {
	Name     string
	Kind     value.Kind
	Optional bool // no warning is given when it has no value
}

// Typed gives a field a type.
type Typed struct {
	Name string
	Type value.Type
}

// Computed is a field that an expression gives.
type Computed struct {
	Name string
	Expr *lang.Expr
}

// Pick says which of several finds a field takes.
type Pick string

// Without a Pick, a pattern takes its first match, and the finds of a label must agree.
const (
	First Pick = "first"
	Last  Pick = "last"
)

// Groups returns the names of Regex's groups, each once.
func (r *Rules) Groups() []string {
	if r.Regex == nil {
		return nil
	}
	return distinct(r.Regex.Names())
}

// Variables returns the fields that the step names and later steps may use.
func (r *Rules) Variables() []string {
	if len(r.Fields) == 0 {
		return distinct(r.Groups(), r.given(true), r.computed())
	}
	return distinct(r.kept(), r.Groups())
}

// Named returns Variables, and then the other names in Types and Required.
func (r *Rules) Named() []string {
	return distinct(r.Variables(), namesOf(r.Types), r.Required)
}

// Columns returns the names that the rules look for in a file's records.
func (r *Rules) Columns() []string {
	return distinct(r.expected(), r.inExpressions((*lang.Expr).Columns))
}

// SearchesText reports whether the rules are written for a file's text, not for its columns.
func (r *Rules) SearchesText() bool {
	return r.Regex != nil || slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Patterns != nil }) || slices.Equal(r.kept(), []string{"text"})
}

// kept returns the names of Fields, or nil if every column is kept.
func (r *Rules) kept() (names []string) {
	for _, f := range r.Fields {
		names = append(names, f.Name)
	}
	return names
}

func (r *Rules) given(optionalToo bool) (names []string) {
	for _, g := range r.Given {
		if len(r.Fields) == 0 && (optionalToo || !g.Optional) {
			names = append(names, g.Name)
		}
	}
	return names
}

func (r *Rules) computed() (names []string) {
	for _, c := range r.Set {
		names = append(names, c.Name)
	}
	return names
}

// compared returns the untyped columns that an expression may read as numbers.
func (r *Rules) compared() (columns []Typed) {
	for _, name := range distinct(r.inExpressions((*lang.Expr).Columns), r.Calculated) {
		if r.typeOf(name).Type.Kind() == value.Missing {
			columns = append(columns, Typed{name, value.TypeOf(value.Number)})
		}
	}
	return columns
}

func namesOf(types []Typed) (names []string) {
	for _, t := range types {
		names = append(names, t.Name)
	}
	return names
}

// inExpressions returns what list says of each of the step's expressions.
func (r *Rules) inExpressions(list func(*lang.Expr) []string) (names []string) {
	for _, c := range r.Set {
		names = append(names, list(c.Expr)...)
	}
	if r.Where != nil {
		names = append(names, list(r.Where)...)
	}
	return names
}

// expected returns the names that the file should supply.
func (r *Rules) expected() []string {
	computed := r.computed()
	return slices.DeleteFunc(distinct(r.kept(), r.given(false), namesOf(r.Types), r.Required, r.inExpressions((*lang.Expr).Unknown)),
		func(name string) bool { return slices.Contains(computed, name) })
}

// distinct returns the names of all the lists, each once, without the empty one.
func distinct(lists ...[]string) []string {
	names := []string{}
	for _, name := range slices.Concat(lists...) {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
