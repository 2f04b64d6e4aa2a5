package extract

import (
	"slices"
	"strings"

	"filemill/rules/content/prose"
	"filemill/rules/records/codec"
	"filemill/rules/records/match"
	"filemill/rules/value"
)

// shape is the Rules worked out for the records of one schema, so that no name
// is looked up for each record.
type shape struct {
	work     *value.Schema // the record's columns, then those that are added
	out      *value.Schema
	searches []search
	typed    []typedColumn
	compared []typedColumn // untyped, but read by an expression: see checkPoint
	set      []int         // a column for each of Rules.Set
	keep     []value.Place // nil if out is work
	expected []value.Place
	required []value.Place // for each of Rules.Required, if every record should have them
	tested   int           // see testedColumn
}

// search fills a column from the record's text: by patterns, or else by name.
type search struct {
	name     string
	column   int
	patterns []*match.Pattern
	typed    Typed
}

type typedColumn struct {
	Typed
	from   value.Place
	column int
}

func (p *pass) newShape(in *value.Schema) *shape {
	s := &shape{work: &value.Schema{Names: slices.Clone(in.Names)}}
	p.addSearches(s)
	var nested []int
	for _, t := range p.Types {
		if from := s.work.Locate(t.Name); from.Found() {
			s.typed = append(s.typed, typedColumn{t, from, s.column(t.Name)})
			if from.Path != "" {
				nested = append(nested, s.column(t.Name))
			}
		}
	}
	for _, name := range p.expected {
		s.expected = append(s.expected, s.work.Locate(name))
	}
	for _, t := range p.compared() {
		if from := s.work.Locate(t.Name); from.Found() && from.Path == "" {
			s.compared = append(s.compared, typedColumn{t, from, from.Column})
		}
	}
	for _, c := range p.Set {
		s.set = append(s.set, s.column(c.Name))
	}
	if p.requiresOfEach() {
		for _, name := range p.Required {
			s.required = append(s.required, s.work.Locate(name))
		}
	}
	if len(s.work.Names) == len(in.Names) {
		s.work = in
	}
	s.tested = p.testedColumn(s.work)
	s.choose(p.out, nested)
	return s
}

// column returns the named column, adding it if need be.
func (s *shape) column(name string) int {
	if i := s.work.Find(name); i >= 0 {
		return i
	}
	s.work.Names = append(s.work.Names, name)
	return len(s.work.Names) - 1
}

func (p *pass) addSearches(s *shape) {
	for _, f := range p.Fields {
		if f.Patterns != nil {
			s.searches = append(s.searches, search{f.Name, s.column(f.Name), f.Patterns, p.typeOf(f.Name)})
		}
	}
	for _, name := range p.expected {
		if !s.work.Has(name) && p.findsByName(name) {
			s.searches = append(s.searches, search{name, s.column(name), nil, p.typeOf(name)})
		}
	}
}

// isProse reports whether a record's text was written for people, so that it has labels.
func (p *pass) isProse() bool {
	return p.Regex == nil && (p.file.Document || p.file.Format == codec.Email)
}

// findsByName reports whether a field that is no column is looked for in the text.
func (p *pass) findsByName(name string) bool {
	_, isKind := prose.OfKind("", name)
	return p.isProse() || isKind && p.file.Format == codec.Log && p.base.Schema != nil
}

func (r *Rules) typeOf(name string) Typed {
	for _, t := range r.Types {
		if strings.EqualFold(t.Name, name) {
			return t
		}
	}
	return Typed{Name: name}
}

// choose settles what is handed on. Where that is everything, it leaves out
// the typed copies of nested values, which their own columns still hold.
func (s *shape) choose(kept *value.Schema, nested []int) {
	switch {
	case kept != nil:
		s.out, s.keep = kept, []value.Place{}
		for _, name := range kept.Names {
			s.keep = append(s.keep, s.work.Locate(name))
		}
	case nested != nil:
		s.out = &value.Schema{}
		for column, name := range s.work.Names {
			if !slices.Contains(nested, column) {
				s.out.Names, s.keep = append(s.out.Names, name), append(s.keep, value.Place{Column: column})
			}
		}
	default:
		s.out = s.work
	}
}
