package flow

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"filemill/pipeline/facts"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/ledger"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Columns knows which names are columns in any record of some files. Such a
// name is never the fact, so that a record which lacks `name` or `date` does not
// get its file's. It reads the files only when a fact is about to stand in.
type Columns struct {
	Search  func(name string) bool
	answers sync.Map // by name, a func() bool
}

// ColumnsOf returns the Columns of the records that files have, or would be converted to.
func ColumnsOf(c *step.Context, files []*tree.File) *Columns {
	return &Columns{Search: func(name string) bool {
		return slices.ContainsFunc(files, func(f *tree.File) bool { return Has(c, f, name) })
	}}
}

// Has reports whether name is a column. Any goroutine may call it.
func (c *Columns) Has(name string) bool {
	answer, ok := c.answers.Load(name)
	if !ok {
		answer, _ = c.answers.LoadOrStore(name, sync.OnceValue(func() bool { return c.Search(name) }))
	}
	return answer.(func() bool)()
}

// Env returns the lang.Env of expressions about the records of f, one of the files.
func (c *Columns) Env(f *tree.File) lang.Env { return recordEnv{f, c, f.Records()} }

// Reading is Env for the step that reads f anew, and so sees every column.
func (c *Columns) Reading(f *tree.File) lang.Env { return recordEnv{f, c, nil} }

type recordEnv struct {
	file    *tree.File
	columns *Columns
	records *facts.Records
}

// Get is asked only for the names that the record in hand lacks.
func (e recordEnv) Get(v *lang.Var) (value.Value, error) {
	switch {
	case v.Traits&scope.OfFile == 0 || IsSetByStep(v) || strings.HasPrefix(v.Name, "file.") || !e.columns.Has(v.Name):
		return e.file.Get(v)
	case e.records != nil && e.records.Omits != nil && e.records.Omits(v.Name):
		return value.Value{}, step.Mistake(fmt.Errorf("extract leaves out the column %s: add it to fields, or write file.%[1]s for the file's own", v.Name))
	default:
		return value.Value{}, nil
	}
}

// IsSetByStep reports whether v is a field, a summary or a reason, as opposed to a fact or a var.
func IsSetByStep(v *lang.Var) bool {
	return v.Traits&(scope.IsField|scope.FromModel|scope.IsReason) != 0
}

// Named returns the record's column of that name, or else the fact.
func Named(b *step.Builder, name string) table.Column {
	column := table.Column{Name: name, From: name}
	if name == ledger.FileColumn {
		name = "file.path"
	}
	if !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
		if e, err := lang.Compile(name, b.Scope.Config(scope.OfRecords)); err == nil && (len(e.Vars()) > 0 || name == "line") {
			column.Expr = e
		}
	}
	if strings.Contains(column.Name, ".") {
		b.Named[column.Name] = true
	}
	if strings.HasPrefix(column.Name, "file.") && column.Expr != nil {
		column.From = "" // It is the fact, even beside a column named file.
	}
	return column
}

// Listed compiles a list of names and `name: expression` pairs.
func Listed(b *step.Builder, entries []option.Entry) (columns []table.Column) {
	for _, entry := range entries {
		name := entry.Key.Value
		if slices.ContainsFunc(columns, func(c table.Column) bool { return c.Name == name }) {
			b.Refuse(entry.Key.Pos, "there is a column %q already: give each its own name", name)
		}
		var column table.Column
		switch {
		case len(entry.Values) > 0:
			column = computed(b, entry.Values[0])
		case strings.HasPrefix(name, "{") && strings.Contains(name, ":%"): // A template, which is refused with the fix.
			column = computed(b, entry.Key)
		default:
			column = Named(b, name)
		}
		column.Name = name
		columns = append(columns, column)
	}
	return columns
}

func computed(b *step.Builder, text option.Text) table.Column {
	e := b.Expr(text, scope.OfRecords)
	if e != nil {
		if name, ok := e.Bare(); ok && name == strings.TrimSpace(text.Value) {
			return Named(b, name)
		}
	}
	return table.Column{Expr: e}
}

// Key returns the column for an expression with a call in it, or else for a name.
func Key(b *step.Builder, key option.Text) table.Column {
	name := strings.TrimSpace(key.Value)
	if open := strings.IndexAny(name, "(["); open > 0 && name[open-1] != ' ' {
		e, err := lang.Compile(name, b.Scope.Config(scope.OfRecords))
		if err == nil {
			return table.Column{Name: name, Expr: e}
		}
		if strings.Contains(err.Error(), "group") {
			b.Refuse(key.Pos, "%v", err)
		}
	}
	return Named(b, name)
}

// Expressions returns those that give a column.
func Expressions(c table.Column) (all []*lang.Expr) {
	if c.Expr != nil {
		return []*lang.Expr{c.Expr}
	}
	if c.Template == nil {
		return nil
	}
	for _, part := range c.Template.Parts {
		if part.Expr != nil {
			all = append(all, part.Expr)
		}
	}
	return all
}

// Reads returns the names that columns look for in a record. It is never nil.
func Reads(columns ...table.Column) []string {
	names := []string{}
	for _, c := range columns {
		if c.From != "" {
			names = append(names, c.From)
			continue
		}
		for _, e := range Expressions(c) {
			names = append(names, e.Columns()...)
		}
	}
	return names
}

// Needs returns those of Reads that no fact stands in for.
func Needs(columns ...table.Column) (names []string) {
	for _, c := range columns {
		if c.From != "" && c.Expr == nil {
			names = append(names, c.From)
		}
		for _, e := range Expressions(c) {
			names = append(names, e.Unknown()...)
		}
	}
	return names
}
