package records

import (
	"path"
	"strings"

	"filemill/pipeline/flow"
	"filemill/pipeline/output"
	"filemill/pipeline/plan"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/scratch"
	"filemill/rules/records/table"
)

const asTidy = "tidy"

type formatOptions struct {
	output.Options
	as, defaultOutput, formulas string
	columns                     []option.Entry
	template                    option.Text
	sort, countBy, key          []option.Text
	limit                       int
}

// Format returns the action format.
func Format() step.Action {
	return step.Action{
		Name:    "format",
		Summary: "Write records, or convert files, as JSON, CSV, YAML, Markdown, XLSX or text",
		Example: "filemill format orders.csv --as jsonl",
		New:     func() step.Options { return &formatOptions{defaultOutput: "json", formulas: "guard", limit: -1} },
	}
}

func (o *formatOptions) Declare(set *option.Set) {
	formats := []string{"json", "jsonl", "csv", "tsv", "yaml", "markdown", "xlsx", "text"}
	set.Choice(&o.as, "as", "The format to write; by default, the one that `to` ends in", append(formats, string(encode.Aligned), asTidy)...).Short().Spelled(formatOfExt)
	o.DeclareTo(set, "Where to write, as a template. Files or records that get the same path share one output, and \"-\" prints")
	set.Entries(&o.columns, "columns", "The columns to write: names of fields or facts, or `name: expression` pairs").Bare()
	set.Text(&o.template, "template", "The line to write for each record, as text")
	set.List(&o.sort, "sort", "The columns to order by; `-total` descends")
	set.List(&o.countBy, "count_by", "Write one row, with a `count`, for each value of these columns")
	set.Int(&o.limit, "limit", "Write only the first so many rows", 0)
	o.DeclareMode(set)
	set.List(&o.key, "key", "With `mode: append`: the columns that tell rows apart. A row whose key the output has is not added").With("mode")
	o.DeclareSection(set)
	o.DeclareInPlace(set)
	set.Choice(&o.formulas, "formulas", "Whether a CSV or TSV cell that a spreadsheet would run gets a leading apostrophe", "guard", "keep")
	set.Choice(&o.defaultOutput, "default_output", "The format to write when neither `as` nor `to` says", formats...).Config().Spelled(formatOfExt)
}

func formatOfExt(ext string) (string, bool) {
	format, ok := encode.ByExt(strings.TrimPrefix(ext, "."))
	return string(format), ok
}

func (o *formatOptions) Build(b *step.Builder) step.Step {
	if o.as == asTidy {
		return o.buildTidy(b)
	}
	b.Take(step.Records)
	s := &formatStep{
		encoding: encode.Options{Format: o.format(b), KeepFormulas: o.formulas == "keep"},
		shape:    newShape(b, o),
		whole:    !o.reshapes() && o.Mode != "append",
	}
	if t := s.shape.template; t != nil {
		s.encoding.Multiline = table.SpansLines(t)
		if s.encoding.Multiline && o.Mode == "append" {
			b.Refuse(o.template.Pos, "`mode: append` goes by lines, and this template has several: put it on one line, or append to jsonl")
		}
	}
	if o.Section.Given && s.encoding.Format == encode.XLSX {
		b.Refuse(o.Section.Pos, "a section holds text, and a workbook is none: set `as` to markdown")
	}
	s.shape.names = o.Mode == "append" && s.encoding.Format != encode.Text
	s.key = o.checkedKey(b, s.encoding.Format)
	s.output = output.New(b, o.Options, s.encoding.Format.Ext())
	return s
}

// checkedKey checks what goes with `mode: append`.
func (o *formatOptions) checkedKey(b *step.Builder, format encode.Format) (key []string) {
	switch {
	case o.Mode == "append" && format == encode.Aligned:
		b.Refuse(b.Node.Pos, "rows cannot be added to aligned columns: append to csv or markdown")
	case len(o.key) == 0:
	case o.Mode != "append":
		b.Refuse(o.key[0].Pos, "key says which rows an append adds: set `mode: append`, or put a unique step before this one")
	case format == encode.Text:
		b.Refuse(o.key[0].Pos, "text has no columns to be a key: append to csv or jsonl")
	}
	for _, name := range o.key {
		key = append(key, strings.TrimSpace(name.Value))
	}
	return key
}

func (o *formatOptions) reshapes() bool {
	return len(o.columns)+len(o.sort)+len(o.countBy) > 0 || o.template.Given || o.limit >= 0
}

func (o *formatOptions) format(b *step.Builder) encode.Format {
	ext := strings.TrimPrefix(strings.ToLower(path.Ext(o.To.Value)), ".")
	if ext == "gz" || ext == "zst" {
		b.Refuse(o.To.Pos, "format does not compress: leave .%s off, and compress the output with a job of its own", ext)
		return encode.Format(o.defaultOutput)
	}
	if ext == "" || strings.Contains(ext, "}") {
		ext = constantExt(b, o.To)
	}
	named, ok := encode.ByExt(ext)
	switch {
	case o.template.Given:
		if o.as != "" && o.as != string(encode.Text) {
			b.Refuse(o.template.Pos, "template writes text: set `as: text`, or use columns to shape %s", o.as)
		}
		return encode.Text
	case o.as != "":
		return encode.Format(o.as)
	case ok:
		return named
	default:
		o.refuseMisleading(b, strings.ToLower(ext))
		return encode.Format(o.defaultOutput)
	}
}

// refuseMisleading refuses a `to` whose name would promise something other than the default format.
func (o *formatOptions) refuseMisleading(b *step.Builder, ext string) {
	to := o.To.Value
	last := to[strings.LastIndexByte(to, '{')+1:]
	switch format, ok := encode.ByExt(to); {
	case ok:
		b.Refuse(o.To.Pos, "`to` is a path, and %s is a format: set `as` to %s, or `to` to a name such as out.%s", to, format, format.Ext())
	case last == "filename}" || last == "ext}" || last == "path}":
		b.Refuse(o.To.Pos, "this keeps each file's extension, whatever is written: set `as`, or end `to` in one such as {name}.csv")
	case ext != "" && ext != "out" && ext != "dat" && strings.Trim(ext, "abcdefghijklmnopqrstuvwxyz") == "":
		b.Refuse(o.To.Pos, "format cannot write .%s: end `to` in .json, .jsonl, .csv, .tsv, .yaml, .md, .xlsx or .txt, or set `as` to keep this name", ext)
	}
}

// constantExt returns the extension of a `to` that ends in a var, such as "{report}".
func constantExt(b *step.Builder, to option.Text) string {
	t, err := lang.ParseTemplate(to.Value, b.Scope.Config(scope.FactsFirst))
	if err != nil {
		return "" // Output reports it.
	}
	end := ""
	for i := len(t.Parts) - 1; i >= 0 && !strings.Contains(end, "."); i-- {
		if e := t.Parts[i].Expr; scope.Traits(e)&(scope.OfFile|scope.FromTable) != 0 || e != nil && len(e.Columns()) > 0 {
			break
		}
		text, _ := new(lang.Machine).Part(&t.Parts[i], b.Scope, nil) // With no value, it names no format.
		end = text + end
	}
	return strings.TrimPrefix(path.Ext(end), ".")
}

type formatStep struct {
	output   *output.Output
	encoding encode.Options
	shape    *shape
	key      []string
	whole    bool // a document may be converted as it is, not as a record
}

func (s *formatStep) Plan(c *step.Context, b step.Batch) error {
	s.output.Write(c, flow.Parts(c, b), func(_ *lang.Machine, t *output.Target) error {
		if s.writesProse(c, t) {
			return s.writeProse(c, t)
		}
		return s.writeRecords(c, t)
	})
	return nil
}

func (s *formatStep) writeRecords(c *step.Context, t *output.Target) error {
	r, err := s.shape.rowsFor(c, t)
	if err != nil {
		return err
	}
	o := s.encoding
	// What a job extracts into a shared output is a list, also on a day with one file.
	o.List = r.asked && t.Shared && !c.OneStep
	if records := t.Files[0].Records(); records != nil && len(s.shape.groups) == 0 {
		o.Bar = records.Count
	}
	var written int64
	if t.Append {
		written, err = r.append(ledger.Options{Options: o, Key: s.key, Amend: r.amendments(o.Format)})
	} else {
		r.readEarlier(o)
		written, err = encode.Write(c.Ctx, &targetWriter{target: t}, r.all(), flow.Scratch(c), o)
	}
	c.Records.Add(written)
	if err == nil {
		r.unknown.Warn(c, t.Files)
	}
	return err
}

// targetWriter writes to a target, which takes a table that is staged already as it is.
type targetWriter struct {
	target  *output.Target
	written bool
}

func (w *targetWriter) Write(p []byte) (int, error) {
	w.written = w.written || len(p) > 0
	return w.target.W.Write(p)
}

// Keep implements scratch.Keeper.
func (w *targetWriter) Keep(c scratch.Content) bool {
	staged, ok := c.(*plan.Content)
	if !ok || w.written || w.target.Path == "" {
		return false
	}
	w.target.Content = staged
	return true
}
