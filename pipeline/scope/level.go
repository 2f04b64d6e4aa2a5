package scope

import (
	"slices"
	"strings"

	"filemill/rules/lang"
)

// Level says what an expression is about, and so whether a name is a column or a fact.
type Level uint8

// The levels.
const (
	// OfFiles has no columns.
	OfFiles Level = iota
	// OfRecords looks for every name among the record's columns first.
	OfRecords
	// FactsFirst does so only for the fields that the job names, and for the names
	// that are no fact. It serves the `when` and `to` of a step that takes records.
	FactsFirst
)

// Config returns the configuration that compiles an expression here.
func (s *Scope) Config(level Level) lang.Config {
	c := lang.Config{Scope: s, Records: level != OfFiles, Zone: s.Zone, DateOrder: s.DateOrder, Now: s.Now, AfterRecords: s.Records}
	for name, v := range s.vars {
		if v.Table != nil {
			c.Tables = append(c.Tables, name)
		}
	}
	slices.Sort(c.Tables)
	switch level {
	case OfFiles:
		c.Scope = wholeFile{s}
	case FactsFirst:
		c.Scope, c.Hides = namedFirst{s}, func(v *lang.Var) bool { return v.Traits&IsField != 0 }
	}
	return c
}

// wholeFile adds the first values of the columns that the job names.
type wholeFile struct{ *Scope }

func (s wholeFile) Lookup(name string) (*lang.Var, bool) {
	if field := s.firsts[name]; field != nil {
		s.Read |= field.v.Traits
		return field.v, true
	}
	return s.Scope.Lookup(name)
}

// namedFirst hides the facts that the job has named columns after.
type namedFirst struct{ *Scope }

func (s namedFirst) Lookup(name string) (*lang.Var, bool) {
	if s.columns[name] && s.defined[name] == nil {
		return nil, false
	}
	v, ok := s.Scope.Lookup(name)
	if ok && v.Traits&(OfFile|IsField|FromModel|IsReason) == OfFile && !strings.HasPrefix(name, "file.") {
		return s.Scope.Lookup("file." + name) // Under that name, no column hides it.
	}
	return v, ok
}

// NeverColumn returns why name, which is no variable here, must not be taken for a column either, or "".
func (s *Scope) NeverColumn(name string) string {
	if s.columns[name] || name != "seq" && !strings.HasPrefix(name, "env.") {
		return ""
	}
	return s.refuses(name)
}
