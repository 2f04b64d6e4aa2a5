package actions

import (
	"slices"
	"strings"
	"unicode"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/ledger"
	"filemill/rules/records/table"
)

const (
	countColumn   = "count"
	summaryColumn = "summary"
)

// shape is what format makes of records before it writes them.
type shape struct {
	columns    []table.Column // empty: all of the record's
	template   *lang.Template
	groups     []table.Column // of count_by
	keys       []table.Column // of sort
	descending []bool
	sorts      int         // how many of keys the job states
	limit      int         // -1: none
	summary    *step.Field // of an earlier summarize step
	names      bool        // each row names its file

	extracted bool     // an earlier step extracts
	reads     []string // the columns that are looked for in records
	needs     []string // those of reads that no fact stands in for
	facts     []string // the names that one of needs may be a slip for
	either    []string // those of reads that are facts too
	namesFact bool     // something is read as file.NAME
	locates   bool     // something says which file a row is of
	factsOnly bool     // nothing needs a record
}

func newShape(b *step.Builder, o *formatOptions) *shape {
	s := &shape{limit: o.limit, sorts: len(o.sort), summary: b.Field(summaryColumn), extracted: b.HasRecords()}
	s.template = b.RecordTemplate(o.template)
	if o.template.Given && len(o.columns) > 0 {
		b.Refuse(o.template.Pos, "template already says what to write: leave columns out")
	}
	for _, entry := range o.columns {
		s.addColumn(b, entry)
	}
	if s.template != nil {
		s.columns = []table.Column{{Name: "text", Template: s.template}}
	}
	for _, key := range o.countBy {
		if s.groups = append(s.groups, s.key(b, key)); table.Fold(key.Value) == countColumn {
			b.Refuse(key.Pos, "count_by makes a column named count: give this one another name with extract's set")
		}
	}
	if len(s.groups) > 0 {
		s.overCounts()
	}
	for _, key := range o.sort {
		name, down := strings.CutPrefix(strings.TrimSpace(key.Value), "-")
		key.Value = name
		s.keys, s.descending = append(s.keys, s.key(b, key)), append(s.descending, down)
	}
	if len(s.columns) == 0 {
		b.Config(false).Scope.Lookup(summaryColumn) // This tells summarize that its text is written, and need not be printed.
	}
	if len(s.groups) > 0 {
		s.checkCounted(b)
		s.survey(b, s.groups, nil)
		s.orderCounts()
	} else {
		s.survey(b, s.columns, s.keys)
	}
	return s
}

func (s *shape) addColumn(b *step.Builder, entry option.Entry) {
	name := entry.Key.Value
	if slices.ContainsFunc(s.columns, func(c table.Column) bool { return c.Name == name }) {
		b.Refuse(entry.Key.Pos, "there is a column %q already: give each its own name", name)
	}
	column := namedColumn(b, name)
	if len(entry.Values) > 0 {
		column = computedColumn(b, entry.Values[0])
	}
	column.Name = name
	s.columns = append(s.columns, column)
}

// namedColumn is the record's column of that name, or else the fact.
func namedColumn(b *step.Builder, name string) table.Column {
	column := table.Column{Name: name, From: name}
	if name == ledger.FileColumn {
		name = "file.path"
	}
	if !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.' }) {
		if e, err := lang.Compile(name, b.Config(true)); err == nil && (len(e.Vars()) > 0 || name == "line") {
			column.Expr = e
		}
	}
	if strings.HasPrefix(column.Name, "file.") && column.Expr != nil {
		column.From = "" // It is the fact, even beside a column named file.
	}
	return column
}

func computedColumn(b *step.Builder, text option.Text) table.Column {
	e := b.RecordExpr(text)
	if e != nil {
		if name, ok := e.Bare(); ok && name == strings.TrimSpace(text.Value) {
			return namedColumn(b, name)
		}
	}
	return table.Column{Expr: e}
}

// key is one of columns, an expression with a call in it, or a name.
func (s *shape) key(b *step.Builder, key option.Text) table.Column {
	name := strings.TrimSpace(key.Value)
	if at := indexOfColumn(s.columns, name); at >= 0 && s.template == nil {
		return s.columns[at]
	}
	if open := strings.IndexAny(name, "(["); open > 0 && name[open-1] != ' ' {
		if e, err := lang.Compile(name, b.Config(true)); err == nil {
			return table.Column{Name: name, Expr: e}
		}
	}
	return namedColumn(b, name)
}

func indexOfColumn(columns []table.Column, name string) int {
	return slices.IndexFunc(columns, func(c table.Column) bool { return table.Fold(c.Name) == table.Fold(name) })
}

func expressionsOf(c table.Column) (all []*lang.Expr) {
	if c.Expr != nil {
		return []*lang.Expr{c.Expr}
	}
	for i := 0; c.Template != nil && i < len(c.Template.Parts); i++ {
		if e := c.Template.Parts[i].Expr; e != nil {
			all = append(all, e)
		}
	}
	return all
}

func columnsRead(c table.Column) (names []string) {
	if c.From != "" {
		return []string{c.From}
	}
	for _, e := range expressionsOf(c) {
		names = append(names, e.Columns()...)
	}
	return names
}

// survey notes what the columns and keys need of a file's records.
func (s *shape) survey(b *step.Builder, columns, keys []table.Column) {
	s.factsOnly = len(columns) > 0
	for _, c := range slices.Concat(columns, keys) {
		s.reads = append(s.reads, columnsRead(c)...)
		if c.From != "" && c.Expr == nil {
			s.needs, s.factsOnly = append(s.needs, c.From), false
		}
		for _, e := range expressionsOf(c) {
			s.needs = append(s.needs, e.Unknown()...)
			for _, v := range e.Vars() {
				s.noteFact(v)
			}
			if _, err := lang.Compile(e.String(), b.Config(false)); err != nil {
				s.factsOnly = false
			}
		}
	}
	if len(s.needs) > 0 {
		s.facts = b.Config(false).Scope.Names()
	}
}

func (s *shape) noteFact(v *lang.Var) {
	if v.Traits&step.OfFile == 0 {
		return
	}
	s.locates = s.locates || locatesFile(v.Name)
	if strings.HasPrefix(v.Name, "file.") {
		s.namesFact = true
	} else {
		s.either = append(s.either, v.Name)
	}
}
