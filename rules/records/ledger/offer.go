package ledger

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// offer is the rows that Append is given, kept in scratch space. As a source it
// gives those that have not been left out.
type offer struct {
	Options
	key       []string // folded and distinct
	space     scratch.Space
	header    stream.Header
	packer    table.Packer
	columns   table.Layout
	rows      scratch.Content
	count     int64
	entries   entries             // of the rows that may be left out
	files     map[uint64]bool     // of those that are compared whole
	spellings map[string]spelling // by folded name
	leftOut   fingerprint.Set
}

func readOffer(ctx context.Context, src stream.Source, space scratch.Space, options Options) (*offer, error) {
	o := &offer{Options: options, key: foldKey(options.Key), space: space, files: map[uint64]bool{}, spellings: map[string]spelling{}}
	draft := newEntryDraft(space)
	var err error
	o.rows, err = scratch.Fill(space, func(rows io.Writer) error {
		return src.Run(ctx, stream.Sink{
			Start: func(h stream.Header) error { o.header.Schema = withoutMark(h.Schema); return nil },
			Worker: func() stream.Worker {
				return &offerWorker{offer: o, rows: rows, draft: draft, hasher: o.newHasher(o.counts)}
			},
		})
	})
	if err != nil {
		return nil, err
	}
	if o.count = draft.count; o.count > 0 {
		if err := checkKey(o.Key, o.columns.Names()); err != nil {
			return nil, err
		}
	}
	o.entries, err = draft.done()
	return o, err
}

// counts reports whether a column helps to tell one row from another.
func (o *offer) counts(folded string) bool {
	return !slices.ContainsFunc(o.Ignore, func(name string) bool { return table.Fold(name) == folded })
}

// Run implements stream.Source.
func (o *offer) Run(ctx context.Context, sink stream.Sink) error {
	return stream.Serial(ctx, sink, o.header, func(emit stream.Emit) error {
		return o.each(func(row int64) bool { return !o.leftOut.Has(row) }, emit)
	})
}

// each emits the rows whose numbers are wanted.
func (o *offer) each(wanted func(row int64) bool, emit stream.Emit) error {
	var r value.Record
	rows := table.NewRowReader(bufio.NewReaderSize(o.rows.Open(), 256<<10))
	for i := int64(0); ; i++ {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && wanted(i) {
			o.packer.Unpack(&r, row)
			err = emit(&r)
		}
		if err != nil {
			return err
		}
	}
}

// offerWorker packs and identifies a chunk of offered rows.
type offerWorker struct {
	hasher
	unmarker
	former lastFamily // of the names that files had
	offer  *offer
	rows   io.Writer
	draft  *entryDraft
	chunk  entryChunk
	tags   value.Memo[string]
	line   value.Record
	buf    []byte
}

func (w *offerWorker) Record(r *value.Record) error {
	r, mark, err := w.unmark(r)
	if err != nil {
		return err
	}
	if w.format == encode.Text {
		r = w.asLine(r)
	}
	id, err := w.identify(r)
	if err != nil {
		return err
	}
	if id.keyed || mark != always {
		w.chunk.add(&id)
	}
	if name, moved := strings.CutPrefix(mark, formerly); moved && !id.keyed {
		id.file = w.former.of(name)
		w.chunk.add(&id)
	}
	w.chunk.count++
	values := r.Values
	if len(w.key) > 0 && !id.keyed {
		values = withNullKey(r, w.key)
	}
	w.buf = table.AppendRow(w.buf, w.tags.Get(r.Schema, w.offer.packer.Tag), values)
	return nil
}

// asLine returns r as a text ledger will hold it.
func (w *offerWorker) asLine(r *value.Record) *value.Record {
	if w.line.Schema == nil {
		w.line = lineRecord()
	}
	w.line.Values[0] = value.OfText(string(encode.AppendLine(nil, r.Values)))
	return &w.line
}

func (w *offerWorker) Flush() error {
	for i, name := range w.columns.Names() {
		w.offer.columns.Slot(name)
		w.offer.spellings[table.Fold(name)] |= w.spellings[i]
	}
	for i, e := range w.chunk.rows {
		if i == 0 || e.Note != w.chunk.rows[i-1].Note {
			w.offer.files[e.Note.file] = true
		}
	}
	if _, err := w.rows.Write(w.buf); err != nil {
		return err
	}
	w.buf = w.buf[:0]
	return w.draft.take(&w.chunk)
}
