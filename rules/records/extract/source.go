package extract

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"filemill/rules/content/doc"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Source is the records that Rules make of one file. It reads nothing until it
// is run.
type Source struct {
	// AtEnd, if set, is called when a reading has come to the file's end without
	// a fault. It is given an *UntestedError where one applies, so that a slip of
	// the pen is not taken for "nothing found".
	AtEnd func(untested error)

	// Span, if not nil, has the only records of the file that are wanted.
	Span *stream.Span
	// Sieve, if not nil, leaves out more of them, before the rules see them.
	Sieve func(stream.Source) stream.Source

	rules  *Rules
	env    lang.Env
	open   func(context.Context) (*codec.File, error)
	format func() string
	warn   func(code, message string)
	// filename is set for the records of a name. A pattern that fails on the
	// name is tried on it, since it may spell out the extension.
	filename   string
	isMarkdown bool
	isSmall    bool
	// dated names the columns that an expression may read as dates.
	dated []string

	mu          sync.Mutex
	converted   *codec.File // kept, since converting it again would be slow
	prepared    *codec.File // kept for one reading
	preparedErr error
	warned      []string
	habits      fileHabits
	loose       bool
}

// OfFile returns the records of a file's content. o.Warn, if it is set, gets
// the Source's own warning too, and each code once.
func (r *Rules) OfFile(in codec.Input, o codec.Options, env lang.Env) *Source {
	s := &Source{rules: r, env: env, warn: o.Warn, loose: o.Loose, isMarkdown: codec.IsMarkdown(in.Name)}
	o.Warn, s.dated = s.warnOnce, r.inExpressions((*lang.Expr).Columns)
	o.Names = r.Columns()
	s.isSmall = r.Regex == nil && isSmall(in)
	s.format = func() string {
		format, _ := codec.FormatOf(in, o) // Run reports a file that cannot be read.
		return format
	}
	s.open = func(ctx context.Context) (*codec.File, error) {
		if r.Regex != nil {
			return codec.OpenLines(ctx, in, o)
		}
		return codec.Open(ctx, in, o)
	}
	return s
}

// OfName returns the one record of a file's name, read as a document.
func (r *Rules) OfName(stem, filename string, env lang.Env, warn func(code, message string)) *Source {
	return &Source{
		rules: r, env: env, warn: warn, filename: filename,
		open:   func(context.Context) (*codec.File, error) { return codec.Document(stem), nil },
		format: func() string { return codec.Text },
	}
}

// Calculable returns records as they are, but fails where an expression would
// misread one of the named columns: at a 1.234 among numbers with decimal commas.
// The dates in dated are read in their file's order, where that is not the calendar's.
func Calculable(records stream.Source, columns, dated []string, dates value.Calendar) stream.Source {
	return &Source{
		dated: dated,
		rules: &Rules{Calculated: columns, Zone: dates.Zone, DateOrder: dates.Order},
		open: func(context.Context) (*codec.File, error) {
			return &codec.File{Source: records, Format: codec.CSV}, nil
		},
		format: func() string { return codec.CSV },
	}
}

func (s *Source) warnOnce(code, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.warn != nil && !slices.Contains(s.warned, code) {
		s.warned = append(s.warned, code)
		s.warn(code, message)
	}
}

// file opens the file anew each time, unless it had to be converted: keeping every
// file's start would cost more than reading it again.
func (s *Source) file(ctx context.Context) (*codec.File, error) {
	s.mu.Lock()
	file, err := cmp.Or(s.converted, s.prepared), s.preparedErr
	s.prepared, s.preparedErr = nil, nil
	s.mu.Unlock()
	if file != nil || err != nil {
		return file, err
	}
	file, err = s.open(ctx)
	if err == nil && file.Converted {
		s.mu.Lock()
		s.converted = file
		s.mu.Unlock()
	}
	return file, err
}

// Prepare opens a small file for its next reading, which reports any fault.
func (s *Source) Prepare(ctx context.Context) {
	if !s.isSmall || s.Span.Empty() {
		return
	}
	if file, err := s.file(ctx); err != nil || file.Small {
		s.mu.Lock()
		s.prepared, s.preparedErr = file, err
		s.mu.Unlock()
	}
}

// isSmall reports whether many such files may be open at once. A document's text is kept in any case.
func isSmall(in codec.Input) bool {
	return in.Size > 0 && (in.Size <= 32<<10 || in.Size <= 1<<20 && doc.Is(strings.ToLower(in.Name)))
}

// Open reads a document now, which would else be read when its records are first asked for.
func (s *Source) Open(ctx context.Context) (codec.Reasons, error) {
	file, err := s.file(ctx)
	if err != nil {
		return codec.Reasons{}, err
	}
	return file.Reasons, nil
}

// OpenOnce is Open through memo, which may have the file from another Source.
func (s *Source) OpenOnce(ctx context.Context, memo func(open func() (*codec.File, error)) (*codec.File, error)) (err error) {
	s.converted, err = memo(func() (*codec.File, error) { return s.open(ctx) })
	return err
}

// Format returns the codec format that the records are like. Those of a regex
// are a table, unless the file is a log.
func (s *Source) Format() string {
	format := s.format()
	if s.rules.Regex != nil && s.filename == "" && format != codec.Log || format == codec.Invoice {
		return codec.CSV
	}
	return format
}

// Raw returns the file's records in Span, as they are before the rules.
func (s *Source) Raw() stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		file, err := s.file(ctx)
		if err != nil {
			return err
		}
		return stream.Within(file, s.Span).Run(ctx, sink)
	})
}

// Run implements stream.Source.
func (s *Source) Run(ctx context.Context, sink stream.Sink) error {
	p := s.newPass(s.rules, s.rules.kept())
	p.narrow(sink.Span)
	err := p.Run(ctx, sink)
	if err == nil {
		s.report(p)
	}
	return err
}

// narrow keeps the reading to the records that are wanted.
func (p *pass) narrow(bySink *stream.Span) {
	p.span, p.sieve = cmp.Or(p.Span, bySink), p.Sieve
	p.partial = p.span.Empty() || p.span != nil && p.span.From.Offset > 0 || p.sieve != nil
}

// report gives the warnings of a reading that had no fault, and calls AtEnd.
func (s *Source) report(p *pass) {
	var untested error
	if !p.partial { // What some records lack, others may have.
		untested = p.untested()
		expected := p.expected
		if p.missedLevels() {
			s.warnOnce(codeNoLevels, noLevels(s.loose))
			expected = slices.DeleteFunc(slices.Clone(expected), func(name string) bool { return name == "level" })
		}
		if message := p.trouble(expected); message != "" {
			s.warnOnce("field_not_found", message)
		}
	}
	if s.AtEnd != nil && (!p.cut || p.file.Document) {
		s.AtEnd(untested)
	}
}

// pass is one reading of the file.
type pass struct {
	*Source
	*Rules          // perhaps only some of the Source's
	keep   []string // nil for every column
	ctx    context.Context
	file   *codec.File
	base   stream.Header // of the records before any field is added
	out    *value.Schema // of keep

	span    *stream.Span
	sieve   func(stream.Source) stream.Source
	dated   []string // the Source's, or the fields that later steps are given
	partial bool     // earlier records are left out
	seeking bool     // it only looks for a first value of each required field

	expected []string
	findings // written only in Flush
}

func (s *Source) newPass(rules *Rules, keep []string) *pass {
	p := &pass{Source: s, Rules: rules, keep: keep, expected: rules.expected(), dated: s.dated}
	if keep != nil {
		p.out = &value.Schema{Names: keep}
	}
	p.findings = newFindings(len(p.expected))
	return p
}

func (p *pass) Run(ctx context.Context, sink stream.Sink) (err error) {
	if p.span.Empty() {
		return sink.Begin(stream.Header{Schema: p.out})
	}
	if p.file, err = p.Source.file(ctx); err != nil {
		return err
	}
	p.ctx = ctx
	var usual *shape // of the header's schema, if there is one
	inner := sink
	inner.Wants = p.wants(sink.Wants)
	inner.Start = func(h stream.Header) error {
		if p.Regex != nil {
			h = stream.Header{Schema: &value.Schema{Names: p.Groups()}, Flat: true}
		}
		if p.base = h; h.Schema != nil {
			usual = p.newShape(h.Schema)
			p.columns = h.Schema.Names
		}
		return sink.Begin(p.header(usual))
	}
	inner.Worker = func() stream.Worker { return p.newWorker(sink.Worker(), usual) }
	records := stream.Within(p.file, p.span)
	if p.sieve != nil {
		records = p.sieve(records)
	}
	return records.Run(ctx, inner)
}

func (p *pass) header(usual *shape) stream.Header {
	h := stream.Header{Schema: p.out, Single: p.base.Single}
	if usual != nil {
		h.Schema = usual.out
		// Only JSON and YAML hold objects, and their records have no one schema.
		h.Flat = (p.base.Flat || p.keep != nil) && len(p.Set) == 0
	}
	return h
}

// wants returns the columns that must be read for the sink to get those it wants.
func (p *pass) wants(bySink []string) []string {
	if p.keep == nil && bySink == nil {
		return nil
	}
	if p.keep != nil {
		bySink = p.keep
	}
	return distinct(bySink, p.expected, p.inExpressions((*lang.Expr).Columns), p.Calculated)
}
