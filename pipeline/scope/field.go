package scope

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Field is a variable that a step sets for each file.
type Field struct {
	Name    string
	index   int // in a file's Fields
	v       *lang.Var
	filters []*Filter // that its value depends on
}

// Count is the field behind the fact `count`.
var Count = &Field{Name: "count"}

// Of returns the value that f has for the field, which may be missing.
func (field *Field) Of(f *tree.File) (value.Value, error) {
	if fields := f.Carried().Fields; field.index < len(fields) && fields[field.index] != nil {
		return fields[field.index]()
	}
	return value.Value{}, nil
}

// Set makes get the source of the field's value in c. It is not called until a step asks for the value.
func (field *Field) Set(c *tree.Carried, get func() (value.Value, error)) {
	c.Fields = SetAll(c.Fields, []*Field{field}, func(int) (value.Value, error) { return get() })
}

// SetAll is Set for several fields: it returns a copy of have in which fields[i] has the value get(i).
func SetAll(have []func() (value.Value, error), fields []*Field, get func(i int) (value.Value, error)) []func() (value.Value, error) {
	have = slices.Clone(have)
	for i, field := range fields {
		for len(have) <= field.index {
			have = append(have, nil)
		}
		have[field.index] = func() (value.Value, error) { return get(i) }
	}
	return have
}

// Define makes name a variable from here on, hiding a fact of that name. If the
// step is one that some files pass by, they keep what an earlier step gave them.
func (s *Scope) Define(name string, kind value.Kind, traits uint16, passedBy bool) *Field {
	field := s.newField(name, kind, traits, passedBy)
	s.defined[name] = field
	delete(s.firsts, name)
	return field
}

// DefineColumn is Define for a column that some records may lack. Only the
// expressions about a whole file get the variable, so no record takes another's value.
func (s *Scope) DefineColumn(name string, kind value.Kind, passedBy bool) *Field {
	s.columns[name] = true
	if s.defined[name] != nil {
		return s.Define(name, kind, IsField, passedBy)
	}
	s.firsts[name] = s.newField(name, kind, IsField, passedBy)
	return s.firsts[name]
}

func (s *Scope) newField(name string, kind value.Kind, traits uint16, passedBy bool) *Field {
	field := &Field{Name: name, filters: slices.Clip(s.counted)}
	earlier := cmp.Or(s.defined[name], s.firsts[name])
	if earlier == nil {
		s.fields++
		field.index = s.fields
	} else {
		field.index = earlier.index
	}
	if earlier != nil && passedBy { // A file's value may come from either step.
		kind, traits, field.filters = value.Missing, traits|earlier.v.Traits, slices.Concat(field.filters, earlier.filters)
	}
	field.v = s.ofFile(lang.Var{Name: name, Kind: kind, Traits: traits | FromStep}, field.Of)
	return field
}

// Enclose notes fields that stay inside a step which holds others, for the message if a later step names one.
func (s *Scope) Enclose(holder string, fields []*Field) {
	for _, field := range fields {
		s.enclosed[field.Name] = holder
	}
}

// Field returns the variable that an earlier step defined under name, or nil.
func (s *Scope) Field(name string) *Field { return s.defined[name] }

// Fields returns all the variables that earlier steps defined, in the order of their names.
func (s *Scope) Fields() []*Field {
	return slices.SortedFunc(maps.Values(s.defined), func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
}

// Filter is something in a job that leaves records out or combines them. It has
// an effect only if a later step takes those records, or uses a value made from them.
type Filter struct {
	Pos     option.Pos
	Idle    string // the message if it has none
	matters bool
}

// NewRecords notes that a step reads the files anew, through filter unless that
// is nil. The files that pass it by keep the records that they had.
func (s *Scope) NewRecords(filter *Filter, passedBy bool) {
	s.Records, s.extracted = true, true
	if !passedBy {
		s.flowing, s.counted, s.Grouped, s.Pooled, s.Review = nil, nil, false, false, nil
		clear(s.columns)
	}
	if filter != nil {
		s.Narrow(filter)
		s.counted = append(s.counted, filter)
	}
}

// Regroup notes that a step combines the records of all files into rows with the given columns.
func (s *Scope) Regroup(columns []string, filter *Filter, passedBy bool) {
	s.Grouped = s.Grouped || !passedBy
	s.Narrow(filter)
	for _, name := range columns {
		s.columns[name] = true
	}
}

// Narrow notes that the records go through a filter.
func (s *Scope) Narrow(filter *Filter) {
	s.Records, s.flowing, s.filters = true, append(s.flowing, filter), append(s.filters, filter)
}

// TakeRecords notes that a step takes the records at this place.
func (s *Scope) TakeRecords() { giveEffect(s.flowing) }

// UseValues notes that a step reads the variables of e for a whole file.
func (s *Scope) UseValues(e *lang.Expr) {
	for _, v := range e.Vars() {
		if field := cmp.Or(s.defined[v.Name], s.firsts[v.Name]); field != nil {
			giveEffect(field.filters)
		} else if v.Traits&FromStep != 0 {
			giveEffect(s.counted)
		}
	}
}

func giveEffect(filters []*Filter) {
	for _, f := range filters {
		f.matters = true
	}
}

// Idle returns the filters that can have no effect.
func (v *Variables) Idle() []*Filter {
	return slices.DeleteFunc(slices.Clone(v.filters), func(f *Filter) bool { return f.matters })
}
