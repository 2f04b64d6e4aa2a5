package extract

import (
	"fmt"
	"slices"
	"strings"

	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/slip"
	"filemill/rules/value"
)

// maxColumns bounds the names that are kept for suggesting one.
const maxColumns = 200

// findings is what a reading has shown of the fields that the job expects.
type findings struct {
	lines, records int
	passed         int    // the records that met the condition
	cut            bool   // the reading ended early
	seen           []bool // for each expected field
	columns        []string
	clashes        map[string]string // by field: two finds that differ
}

func newFindings(expected int) findings { return findings{seen: make([]bool, expected)} }

func (f *findings) addColumns(names []string) {
	f.columns = slices.Clip(f.columns) // It may be a schema's.
	for _, name := range names {
		if len(f.columns) < maxColumns && !slices.Contains(f.columns, name) {
			f.columns = append(f.columns, name)
		}
	}
}

func (f *findings) addClash(name string, a, b value.Value) {
	if f.clashes[name] == "" {
		f.keepClash(name, value.Quote(a.String())+" and "+value.Quote(b.String()))
	}
}

func (f *findings) keepClash(name, finds string) {
	if f.clashes == nil {
		f.clashes = map[string]string{}
	}
	if f.clashes[name] == "" {
		f.clashes[name] = finds
	}
}

// merge takes over a worker's findings.
func (f *findings) merge(w *findings) {
	f.lines, f.records, f.cut = f.lines+w.lines, f.records+w.records, f.cut || w.cut
	f.passed += w.passed
	for i, seen := range w.seen {
		f.seen[i] = f.seen[i] || seen
	}
	f.addColumns(w.columns)
	for name, finds := range w.clashes {
		f.keepClash(name, finds)
	}
	*w = findings{seen: w.seen}
}

// trouble says in one message why any of the named fields had no value.
func (p *pass) trouble(names []string) string {
	if p.file != nil && p.file.NoRecords != "" {
		return p.file.NoRecords
	}
	if p.lines > 0 && p.records == 0 && !p.cut {
		if p.filename != "" {
			return "regex does not match the name"
		}
		return "regex matches no line"
	}
	var causes []string
	for i, name := range p.expected {
		if cause := p.cause(name, p.seen[i]); cause != "" && slices.Contains(names, name) {
			causes = append(causes, cause)
		}
	}
	for _, name := range names { // `set` may have given a field of an invoice another source, which has failed too.
		if p.file != nil && p.file.Sources[name] != "" && !slices.Contains(p.expected, name) {
			causes = append(causes, p.cause(name, false))
		}
	}
	return strings.Join(causes, "; ")
}

// cause says why one field had no value, or returns "" if that needs no warning.
func (p *pass) cause(name string, seen bool) string {
	searched := p.findsByName(name) || slices.ContainsFunc(p.Fields, func(f Field) bool { return f.Name == name && f.Patterns != nil })
	isColumn := (&value.Schema{Names: p.columns}).Has(name)
	unknown := !searched && !isColumn && len(p.columns) > 0
	unsure := p.file.Sources[name]
	switch {
	case p.clashes[name] != "":
		return fmt.Sprintf("%s has no value because its finds differ (%s): set pick to first or last, or give it a regex", name, p.clashes[name])
	case seen, p.records == 0 && p.file.Format == codec.Log: // An empty log shows no layout.
		return ""
	case unsure != "" && p.isOptional(name):
		return ""
	case unsure != "":
		return fmt.Sprintf("%s is unsure: %s", name, unsure)
	case unknown && slices.Contains(p.inExpressions((*lang.Expr).Keyed), name):
		return lang.NoTable(name)
	case unknown && p.base.Schema != nil:
		return fmt.Sprintf("there is no column %q%s", name, p.suggest(name))
	case p.records == 0 || p.cut && !p.file.Document:
		return ""
	case searched && !isColumn:
		return fmt.Sprintf("%s matches nothing", name)
	case isColumn:
		return fmt.Sprintf("no record has %s", name)
	}
	return fmt.Sprintf("no record has %s%s", name, p.suggest(name))
}

func (r *Rules) isOptional(name string) bool {
	return !slices.Contains(r.Required, name) && slices.ContainsFunc(r.Given, func(g Given) bool { return g.Name == name && g.Optional })
}

func (p *pass) suggest(name string) string {
	if near := slip.Nearest(name, p.columns); near != "" {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	const shown = 12
	if len(p.columns) == 0 {
		return ""
	}
	if len(p.columns) > shown {
		return " (the columns are " + strings.Join(p.columns[:shown], ", ") + " and more)"
	}
	return " (the columns are " + strings.Join(p.columns, ", ") + ")"
}
