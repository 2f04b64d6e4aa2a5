package value

import "strings"

// Schema names the columns of records. It never changes once it is made, so
// its address can key whatever was worked out for it.
type Schema struct {
	Names []string
}

// Find returns the index of the named column, or -1. An exact match wins over
// one that ignores case and outer spaces.
func (s *Schema) Find(name string) int {
	loose := -1
	want := strings.TrimSpace(name)
	for i, have := range s.Names {
		if have == name {
			return i
		}
		if loose < 0 && strings.EqualFold(strings.TrimSpace(have), want) {
			loose = i
		}
	}
	return loose
}

// Record is one row, log entry, mail or document. A reader reuses the record
// and the memory behind it for the next one.
type Record struct {
	Schema *Schema
	Values []Value // one for each of Schema.Names
	Line   int     // where the record starts in its file, from 1
	Text   string  // the text that the record was read from
	// Mute, if the reader sets it, may be told that no more records are wanted
	// whose column has this one's value. The reader is free to hand them on all the same.
	Mute func(column int)
}

// Clone returns r with memory of its own.
func (r *Record) Clone() *Record {
	values := make([]Value, len(r.Values))
	for i, v := range r.Values {
		values[i] = v.Clone()
	}
	return &Record{Schema: r.Schema, Values: values, Line: r.Line, Text: strings.Clone(r.Text)}
}
