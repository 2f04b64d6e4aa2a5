// Package records holds the actions that read, check, reshape and write records.
package records

import (
	"slices"
	"strings"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/content/invoice"
	"filemill/rules/option"
	"filemill/rules/records/codec"
	"filemill/rules/records/extract"
	"filemill/rules/records/match"
	"filemill/rules/value"
)

// Extract returns the action extract.
func Extract() step.Action {
	return step.Action{
		Name:    "extract",
		Summary: "Read logs, tables, mail and documents as records, and pick fields from them",
		Example: `filemill extract app.log --fields date,level,message --where 'level == "ERROR"' --as csv`,
		Then:    "format",
		New:     func() step.Options { return &extractOptions{boundary: "strict", warn: true} },
	}
}

// fromName is the `from` that reads a file's name instead of its content.
const fromName = "name"

type extractOptions struct {
	fields, set, types               []option.Entry
	regex, where                     option.Text
	required, lists                  []option.Text
	encoding, delimiter, sheet, each option.Text
	from, pick, boundary             string
	header                           step.HeaderOption
	warn, onlyNew                    bool
}

func (o *extractOptions) Declare(s *option.Set) {
	s.Entries(&o.fields, "fields", "Names to keep, in order; a name may have regexes that find its value").Short().Bare().Several()
	s.Choice(&o.from, "from", "How to read the file, where its extension and content do not tell",
		codec.Log, codec.CSV, codec.TSV, codec.JSON, codec.JSONL, codec.YAML, codec.XML, codec.XLSX, codec.Email, codec.Text, codec.Invoice, fromName)
	s.Text(&o.each, "each", "What makes a record: an XML element, or the items of a list inside a JSON or YAML object")
	s.List(&o.lists, "lists", "The XML children that are lists even in a file where they do not repeat")
	s.Text(&o.regex, "regex", "Make a record of each line that matches, with a field for each named group")
	s.Entries(&o.types, "types", "A type for each named field: number, date, datetime, or a layout such as date:%d/%m/%Y")
	s.Entries(&o.set, "set", "Fields to compute, each from an expression").Whole()
	s.Text(&o.where, "where", "Keep only the records that meet this condition")
	s.List(&o.required, "required", "Skip a file that has no value for one of these fields")
	s.Bool(&o.onlyNew, "new", "Take only the records that no applied run of this job has taken")
	s.Choice(&o.pick, "pick", "Which of several finds a field takes", string(extract.First), string(extract.Last))
	s.Text(&o.encoding, "encoding", "Read every file in this encoding, even one that is valid UTF-8. As a flag, it sets the job's instead")
	s.Text(&o.delimiter, "delimiter", "The character between a table's cells, or tab")
	o.header.Declare(s)
	s.Text(&o.sheet, "sheet", "The workbook's sheet to read, by name or number; '*' for all, or a pattern such as '2026-*'")
	s.Choice(&o.boundary, "line_boundary_mode", "Whether a log's level counts only in the line's header, or anywhere in the line", "strict", "loose").Config()
	s.Bool(&o.warn, "enable_warning", "Warn of fields that match nothing, and of lines that fit no layout").Config()
}

func (o *extractOptions) Build(b *step.Builder) step.Step {
	e := &extractor{rules: o.rules(b), reading: o.reading(b), warn: o.warn, onlyNew: o.onlyNew}
	e.reading.Elements = o.each.Given || !e.rules.SearchesText()
	var filter *scope.Filter
	if o.where.Given {
		filter = &scope.Filter{Pos: o.where.Pos, Idle: "this `where` can have no effect, because no later step takes the records that it leaves: " +
			"add format or fail after it, or use `when: count > 0` to choose files by it"}
	}
	b.Scope.NewRecords(filter, b.When.Given)
	b.Node.Checks, b.Node.Rereads = true, true
	if o.from == fromName {
		b.Scope.Read |= scope.FromName
	}
	for _, name := range e.rules.Named() {
		b.Named[name] = b.Named[name] || !slices.ContainsFunc(e.rules.Set, func(c extract.Computed) bool { return c.Name == name })
		kind := value.Missing
		if i := slices.IndexFunc(e.rules.Given, func(g extract.Given) bool { return g.Name == name }); i >= 0 {
			kind = e.rules.Given[i].Kind
		}
		if i := slices.IndexFunc(e.rules.Types, func(t extract.Typed) bool { return t.Name == name }); i >= 0 {
			kind = e.rules.Types[i].Type.Kind()
		}
		if slices.Contains(e.rules.Variables(), name) {
			e.fields = append(e.fields, b.Define(name, kind, scope.IsField))
		} else {
			e.fields = append(e.fields, b.Scope.DefineColumn(name, kind, b.When.Given))
		}
	}
	return e
}

func (o *extractOptions) rules(b *step.Builder) *extract.Rules {
	r := &extract.Rules{Where: b.Condition(o.where, scope.OfRecords), Pick: extract.Pick(o.pick), Zone: b.Zone, DateOrder: b.DateOrder}
	if o.from == codec.Invoice {
		for i, name := range invoice.Names() {
			r.Given = append(r.Given, extract.Given{Name: name, Kind: invoice.Kind(i), Optional: i >= invoice.Due})
		}
		if o.regex.Given || slices.ContainsFunc(o.fields, func(e option.Entry) bool { return len(e.Values) > 0 }) {
			b.Refuse(b.Node.Pos, "from: invoice finds its fields without a regex: search the text in an extract step of its own")
		}
	}
	if o.regex.Given {
		if r.Regex = compileRegex(b, o.regex, ""); r.Regex != nil && len(r.Groups()) == 0 {
			b.Refuse(o.regex.Pos, `regex has no named group, so its records would be empty: name one, as in (?P<user>\w+)`)
		}
	}
	for _, e := range o.fields {
		if slices.ContainsFunc(r.Fields, func(f extract.Field) bool { return f.Name == e.Key.Value }) {
			b.Refuse(e.Key.Pos, "the field %s is named twice: to try several regexes, give it a list of them", e.Key.Value)
		}
		field := extract.Field{Name: e.Key.Value}
		for _, regex := range e.Values {
			field.Patterns = append(field.Patterns, compileRegex(b, regex, "(?m)")) // ^ and $ are a line's ends
		}
		r.Fields = append(r.Fields, field)
	}
	for _, e := range o.types {
		t, err := value.ParseType(e.Values[0].Value)
		if err != nil {
			b.Refuse(e.Values[0].Pos, "%v", err)
		}
		r.Types = append(r.Types, extract.Typed{Name: e.Key.Value, Type: t})
	}
	for _, e := range o.set {
		expr := b.Expr(e.Values[0], scope.OfRecords)
		b.KeepModelOut(e.Values[0], expr)
		r.Set = append(r.Set, extract.Computed{Name: e.Key.Value, Expr: expr})
	}
	r.Required = step.Values(o.required)
	return r
}

func compileRegex(b *step.Builder, regex option.Text, flags string) *match.Pattern {
	p, err := match.Compile(flags + regex.Value)
	if err == nil {
		return p
	}
	message := strings.Replace(strings.TrimPrefix(err.Error(), "error parsing regexp: "), flags, "", 1)
	for _, look := range []string{"(?=", "(?!", "(?<=", "(?<!"} {
		if strings.Contains(regex.Value, look) {
			message = "it cannot look ahead or behind: match that text too, and put a group around the part you want"
		}
	}
	b.Refuse(regex.Pos, "this regex is not valid: %s", message)
	return nil
}

func (o *extractOptions) reading(b *step.Builder) codec.Options {
	if err := codec.CheckEncoding(o.encoding.Value); err != nil {
		b.Refuse(o.encoding.Pos, "%v", err)
	}
	if _, err := codec.ParseDelimiter(o.delimiter.Value); err != nil && o.delimiter.Given {
		b.Refuse(o.delimiter.Pos, "%v", err)
	}
	if o.each.Given && (o.regex.Given || !slices.Contains([]string{"", codec.XML, codec.JSON, codec.JSONL, codec.YAML}, o.from)) {
		b.Refuse(o.each.Pos, "each finds the records in XML, JSON or YAML: leave out each, or else regex and from")
	}
	return codec.Options{From: o.from, Encoding: o.encoding.Value, Delimiter: o.delimiter.Value, Sheet: o.sheet.Value, Loose: o.boundary == "loose",
		Header: o.header.Build(b), Each: strings.TrimSpace(o.each.Value), Lists: step.Values(o.lists)}
}
