package scope

import (
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/lookup"
	"filemill/rules/value"
)

// Table is one of a job's `tables`. It implements lang.Table.
type Table struct {
	Name string
	Path string // absolute
	Pos  option.Pos
	// Written is its path as the job has it. Homeless says that the job has no folder for that to start at.
	Written  string
	Homeless bool
	// Rows is set by the planner before each run. It is nil while the file does not exist.
	Rows *lookup.Table
}

// Row returns the row that has key, or nil.
func (t *Table) Row(key value.Value) *value.Record { return t.Rows.Row(key) }

// Columns returns the table's columns, or nil.
func (t *Table) Columns() *value.Schema { return t.Rows.Columns() }

// AddTable makes t a variable from here on.
func (s *Scope) AddTable(t *Table) {
	s.Tables = append(s.Tables, t)
	s.vars[t.Name] = s.add(lang.Var{Name: t.Name, Traits: FromTable, Table: t}, func(*tree.File) (value.Value, error) { return value.Value{}, nil })
}
