package value

import "strings"

// Place is where a name lies in the records of one schema.
type Place struct {
	Column int    // -1 if there is none
	Path   string // into the column's JSON, for Value.At
}

// Nowhere is the Place of a name that is no column.
func Nowhere() Place { return Place{Column: -1} }

// Found reports whether there is such a column.
func (p Place) Found() bool { return p.Column >= 0 }

// In returns what a record's values hold at p. Nowhere holds a missing value.
func (p Place) In(values []Value) Value {
	switch {
	case !p.Found():
		return Value{}
	case p.Path == "":
		return values[p.Column]
	default:
		return values[p.Column].At(p.Path)
	}
}

// Locate returns the column with the longest name that starts a dotted name,
// and the path that is left.
func (s *Schema) Locate(name string) Place {
	if column := s.Find(name); column >= 0 {
		return Place{Column: column}
	}
	for end := strings.LastIndexByte(name, '.'); end > 0; end = strings.LastIndexByte(name[:end], '.') {
		if column := s.Find(name[:end]); column >= 0 {
			return Place{column, name[end+1:]}
		}
	}
	return Nowhere()
}

// Has reports whether name is a column, or a path into one.
func (s *Schema) Has(name string) bool { return s.Locate(name).Found() }

// Get returns a column, or what a dotted path such as user.id reaches in a JSON column.
func (r *Record) Get(name string) Value { return r.Schema.Locate(name).In(r.Values) }
