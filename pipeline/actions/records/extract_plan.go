package records

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"

	"filemill/pipeline/bookmark"
	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/doc"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/extract"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

type extractor struct {
	rules    *extract.Rules
	reading  codec.Options
	warn     bool
	onlyNew  bool
	fields   []*scope.Field // one for each of rules.Named
	readings step.Memo[*reading]
	outlines step.Memo[*codec.Outline] // by file
	shapes   step.Memo[*codec.Outline] // by their shape
}

// reading is what has been learned of one file's records.
type reading struct {
	required facts.Lazy[struct{}]
	values   facts.Lazy[[]value.Value]
	count    facts.Lazy[int64]
	taken    atomic.Bool           // a later step has asked for the records
	end      atomic.Pointer[error] // nil until the file has been read to its end; then its extract.UntestedError
}

func (r *reading) untested() error {
	if end := r.end.Load(); end != nil {
		return *end
	}
	return nil
}

// Plan reads a file now only as far as `required` needs. Its records and its
// fields are read when a later step asks for them.
func (e *extractor) Plan(c *step.Context, b step.Batch) error {
	sources, readings := make([]*extract.Source, len(b.Files)), make([]*reading, len(b.Files))
	columns := &flow.Columns{Search: func(name string) bool {
		return slices.ContainsFunc(sources, func(s *extract.Source) bool { return s != nil && s.HasColumn(c.Ctx, name) })
	}}
	outlines, options := make([]*codec.Outline, len(b.Files)), e.options(c)
	invoices := step.Shared[readInvoices](c.Session)
	err := c.Each(b.Files, func(_ *lang.Machine, i int, f *tree.File) (err error) {
		sources[i], outlines[i], err = e.open(c, f, options, columns)
		switch {
		case err != nil:
		case e.reading.From == codec.Invoice:
			err = sources[i].OpenOnce(c.Ctx, func(open func() (*codec.File, error)) (*codec.File, error) {
				return invoices.Get(step.KeyOf([2]string{strconv.FormatUint(f.Body().ID, 10), f.Ext() + " " + e.reading.Encoding}), open)
			})
		case c.Docs.HasOCR() && e.reading.From != fromName && doc.HasPages(f.Ext()): // Scans are read now: side by side, and under a progress bar.
			_, err = sources[i].Open(c.Ctx)
		}
		return err
	})
	if err != nil {
		return err
	}
	e.compareShapes(c, b.Files, outlines)
	c.Last(func() error { return e.checkSound(c, b.Files, sources, readings) })
	var marks *bookmark.Job
	if e.onlyNew {
		if marks, err = bookmark.ForJob(c, tree.Remaining(b.Files), func(f *tree.File) *facts.Reading { return e.readingOf(c, f) }); err != nil {
			return err
		}
	}
	return c.Each(b.Files, func(_ *lang.Machine, i int, f *tree.File) error {
		if f.Dropped() {
			return nil
		}
		records, key := facts.Records{Asked: true, Reading: e.readingOf(c, f)}, c.Key(f)
		if records.Reading != nil && c.Node.Reads&scope.IsClock == 0 {
			records.Recipe = c.Recipe()
		}
		if marks != nil {
			which, newness, err := marks.Narrow(f, sources[i])
			if err != nil {
				return err
			}
			records.New, key = newness, key^which
		}
		readings[i], _ = e.readings.Get(key, func() (*reading, error) { return &reading{}, nil })
		if records.New == facts.Spent {
			readings[i].end.Store(new(error))
		}
		return e.give(c, f, sources[i], readings[i], records, key)
	})
}

// readInvoices has the invoices that any step or pass of the run has read.
type readInvoices struct{ step.Memo[*codec.File] }

// readingOf returns nil if it is the file's name that is read.
func (e *extractor) readingOf(c *step.Context, f *tree.File) *facts.Reading {
	if e.reading.From == fromName {
		return nil
	}
	return &facts.Reading{Content: f.Body(), Name: f.Name, Options: &e.reading, ByLine: e.rules.Regex != nil, Key: c.Node.Recipe}
}

// options adds what the job's other steps ask of the records: a log's kind, and names that reach into an XML element.
func (e *extractor) options(c *step.Context) codec.Options {
	o := e.reading
	o.Docs, o.Kind = c.Docs, c.Named[codec.KindColumn]
	o.Names = e.rules.Columns()
	o.Paths = append(flow.Paths(c), o.Names...)
	return o
}

// compareShapes warns of each XML file whose records are shaped unlike those of the first files.
func (e *extractor) compareShapes(c *step.Context, files []*tree.File, outlines []*codec.Outline) {
	const most = 20
	var models []int // of the first files, one for each shape
	met := 0
	for i, outline := range outlines {
		if outline == nil || !e.warn {
			continue
		}
		for _, model := range models {
			if outlines[model] == outline {
				continue
			}
			if how := outline.Unlike(outlines[model], files[model].Name); how != "" {
				c.Warn(files[i], "shapes_differ", how)
				break
			}
		}
		if met++; met <= most && !slices.ContainsFunc(models, func(model int) bool { return outlines[model] == outline }) {
			models = append(models, i)
		}
	}
}

// open also returns the outline of a file that is XML.
func (e *extractor) open(c *step.Context, f *tree.File, o codec.Options, columns *flow.Columns) (*extract.Source, *codec.Outline, error) {
	o.Warn = func(code, message string) {
		if e.warn || extract.IsGrave(code) {
			c.Warn(f, code, message)
		}
	}
	o.Unread = c.Unread(f)
	env := columns.Reading(f.Frozen()) // The records are read after later steps have moved the file.
	if o.From == fromName {
		return e.rules.OfName(f.Stem(), f.Name, env, o.Warn), nil, nil
	}
	if f.IsDir() {
		return nil, nil, tree.Failf("not_a_file", "extract reads files, and this is a folder: use `from: name` for its name")
	}
	in, err := c.Input(f.Body(), f.Name)
	if err != nil {
		return nil, nil, err
	}
	if o.IsXML(f.Name) {
		o.Outline, _ = e.outlines.Get(f.Body().ID, func() (*codec.Outline, error) { return e.shared(codec.Survey(c.Ctx, in, o)), nil })
	}
	return e.rules.OfFile(in, o, env), o.Outline, nil
}

// shared returns one outline for all the files of a shape.
func (e *extractor) shared(outline *codec.Outline) *codec.Outline {
	if shape := outline.Shape(); shape != "" {
		outline, _ = e.shapes.Get(step.KeyOf(shape), func() (*codec.Outline, error) { return outline, nil })
	}
	return outline
}

// give lets f carry its records, its fields and its count.
func (e *extractor) give(c *step.Context, f *tree.File, src *extract.Source, r *reading, records facts.Records, trail uint64) error {
	ctx := c.Ctx
	src.AtEnd = func(untested error) { r.end.Store(&untested) }
	_, err := r.required.Get(func() (struct{}, error) { return struct{}{}, src.CheckRequired(ctx) })
	if lack, ok := errors.AsType[*extract.LackError](err); ok {
		return tree.Skipf("missing_value", "%v", lack)
	} else if err != nil {
		return err
	}
	records.Format, records.Omits, records.Untested, records.Prepare = src.Format, src.Drops, r.untested, src.Prepare
	records.Reasons = func() codec.Reasons {
		reasons, _ := src.Open(ctx) // The step that needs the records reports a fault.
		return reasons
	}
	records.Has = func(column string) bool { return src.HasColumn(ctx, column) }
	records.Source = stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		r.taken.Store(true)
		return src.Run(ctx, sink)
	})
	carried := tree.Carried{Records: &records, Fields: f.Carried().Fields, Trail: trail}
	carried.Fields = scope.SetAll(carried.Fields, e.fields, func(i int) (value.Value, error) {
		values, err := r.values.Get(func() ([]value.Value, error) { return src.Values(ctx, e.rules.Named()) })
		if err != nil {
			return value.Value{}, err
		}
		return values[i], nil
	})
	scope.Count.Set(&carried, func() (value.Value, error) {
		n, err := r.count.Get(func() (int64, error) { return stream.Count(ctx, src) })
		return value.OfInt(n), err
	})
	f.Carry(carried)
	return nil
}

// checkSound reads each file to its end, unless a step has done so, or has read
// as much as it needed of a file that stays as it is. So no file is moved or
// copied as if it were sound while a fault lies further down.
func (e *extractor) checkSound(c *step.Context, files []*tree.File, sources []*extract.Source, readings []*reading) error {
	return c.Each(files, func(_ *lang.Machine, i int, f *tree.File) error {
		r := readings[i]
		if r == nil || f.Dropped() {
			return nil
		}
		if r.end.Load() == nil && (!r.taken.Load() || f.Changes() || f.Copied() || f.IsEntry()) {
			if _, err := stream.Count(c.Ctx, sources[i]); err != nil {
				return err
			}
		}
		if untested := r.untested(); untested != nil && f.Feeds() && c.Fate(f).Leaves {
			return step.Mistake(tree.Skipf("missing_value", "%v", untested))
		}
		return nil
	})
}
