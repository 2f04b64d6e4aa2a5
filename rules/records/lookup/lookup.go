// Package lookup holds a job's tables in memory, and finds their rows by key.
package lookup

import (
	"filemill/rules/value"
)

// Table is the rows of one file, keyed by its first column. It never changes
// once it is read, so it is safe for goroutines. The nil *Table is empty.
type Table struct {
	columns *value.Schema
	byText  map[string]*value.Record
	// These go by a number's value, and hold nil where two rows share one.
	byNumber      map[string]*value.Record // every key that reads as a number
	byTypedNumber map[string]*value.Record // those that the file types as one
}

// Columns returns all the names that any row has, the key's first, or nil for
// the nil Table. A row has a Schema of its own, which may differ from this one.
func (t *Table) Columns() *value.Schema {
	if t == nil {
		return nil
	}
	return t.columns
}

// Row returns the row of key, which must not be changed, or nil if there is none.
//
// Keys match by their text, apart from outer spaces and Unicode normal form.
// Failing that, where either is a typed number they match by value, if only one row does.
func (t *Table) Row(key value.Value) *value.Record {
	if t == nil {
		return nil
	}
	if row := t.rowByText(key); row != nil {
		return row
	}
	rows := t.byTypedNumber
	if key.Kind() == value.Number {
		rows = t.byNumber
	}
	if len(rows) == 0 {
		return nil
	}
	var room [keyRoom]byte
	return rows[string(appendNumber(room[:0], key))]
}

func (t *Table) rowByText(key value.Value) *value.Record {
	if text, ok := readyText(key); ok {
		return t.byText[text]
	}
	s := spellers.Get().(*speller)
	defer spellers.Put(s)
	return t.byText[string(s.spell(key))]
}

// enter files row under key. It keeps text, which must not lie in a reader's chunk.
func (t *Table) enter(text string, key value.Value, row *value.Record) {
	t.byText[text] = row
	var room [keyRoom]byte
	number := string(appendNumber(room[:0], key))
	if number == "" {
		return
	}
	enterOnce(t.byNumber, number, row)
	if key.Kind() == value.Number {
		enterOnce(t.byTypedNumber, number, row)
	}
}

func enterOnce(rows map[string]*value.Record, number string, row *value.Record) {
	if _, ambiguous := rows[number]; ambiguous {
		row = nil
	}
	rows[number] = row
}
