package codec

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"filemill/rules/content/doc"
	"filemill/rules/content/invoice"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// openInvoice gives one record, or none for a file that is no invoice.
func (f *file) openInvoice(ctx context.Context) (*File, error) {
	schema := &value.Schema{Names: invoice.Names()}
	list := stream.List{Header: stream.Header{Schema: schema, Flat: true}}
	in, err := f.readInvoice(ctx)
	notOne, isNotOne := errors.AsType[*invoice.NotOne](err)
	if stated, ok := invoice.Stated(f.Name, f.DateOrder); ok {
		if isNotOne || invoice.IsUnreadable(err) || errors.Is(err, doc.ErrNoOCR) {
			in, err, isNotOne = invoice.Unread(err), nil, false
		}
		in = stated.Over(in)
	}
	if isNotOne {
		return &File{Source: list, Format: Invoice, Converted: true, Reasons: Reasons{NoRecords: notOne.Error()}}, nil
	} else if err != nil {
		return nil, err
	}
	record, sources := &value.Record{Schema: schema, Line: 1}, map[string]string{}
	for i, field := range in {
		v := value.OfText(field.Text)
		switch kind := invoice.Kind(i); {
		case field.Text == "":
			v = value.Value{}
		case kind == value.Number:
			v = value.OfNumber(field.Text)
		case kind == value.Date:
			v, _ = v.AsTime(f.zone())
		}
		record.Values, sources[schema.Names[i]] = append(record.Values, v), field.Source
	}
	list.Records = []*value.Record{record}
	return &File{Source: list, Format: Invoice, Converted: true, Reasons: Reasons{Sources: sources}}, nil
}

func (f *file) zone() *time.Location { return f.Modified.Location() }

func (f *file) readInvoice(ctx context.Context) (invoice.Invoice, error) {
	kind := f.documentKind()
	if doc.HasPages(f.ext) && kind == "" {
		return invoice.Invoice{}, invoice.ErrScan
	}
	if kind == "" && slices.Contains([]string{"doc", "odt", "rtf", "pages"}, f.ext) {
		return invoice.Invoice{}, invoice.ErrKind
	}
	if kind == "" && f.isXML() {
		return f.readElectronic(ctx)
	}
	if !doc.HasPages(kind) {
		text, err := f.wholeText(ctx)
		if errors.Is(err, ErrBinary) {
			return invoice.Invoice{}, &invoice.NotOne{Why: "it is neither a document nor a picture"}
		} else if err != nil {
			return invoice.Invoice{}, err
		}
		return invoice.FromText(text, f.DateOrder)
	}
	data, closer, err := f.section("a document")
	if err != nil {
		return invoice.Invoice{}, err
	}
	defer closer.Close()
	docs, done := f.docs()
	defer done()
	if kind == "pdf" {
		if in, found, err := f.readEmbedded(ctx, docs, data); found || err != nil {
			return in, err
		}
	}
	return invoice.FromPaper(ctx, docs, kind, data, f.DateOrder)
}

func (f *file) readElectronic(ctx context.Context) (invoice.Invoice, error) {
	var x invoice.Electronic
	if err := f.scanXML(ctx, func(s *xmlScanner) error { return x.Take(s.token()) }); err != nil {
		return invoice.Invoice{}, err
	}
	return x.Invoice()
}

// readEmbedded reads the e-invoice in a PDF. If its XML is broken, the page is still there.
func (f *file) readEmbedded(ctx context.Context, docs *doc.Reader, pdf *io.SectionReader) (_ invoice.Invoice, found bool, err error) {
	attached, err := docs.PDFAttachments(ctx, pdf)
	for _, a := range attached {
		if !strings.HasSuffix(strings.ToLower(a.Name), ".xml") {
			continue
		}
		open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(a.Data)), nil }
		if inner, err := newFile(Input{Name: "invoice.xml", Open: open, Size: int64(len(a.Data))}, Options{}); err == nil {
			if in, err := inner.readElectronic(ctx); err == nil {
				return in, true, nil
			}
		}
	}
	return invoice.Invoice{}, false, err
}
