package codec

import (
	"context"
	"io"
	"strings"

	"filemill/rules/content/doc"
	"filemill/rules/content/invoice"
	"filemill/rules/content/prose"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// documentLimit is the most text that is read as one record.
const documentLimit = 64 << 20

// text returns the file as a person reads it.
func (f *file) text(ctx context.Context) (io.ReadCloser, error) {
	kind := f.documentKind()
	switch {
	case kind != "":
	case f.ext == "eml" || f.ext == "emlx":
		kind = f.ext
	case f.From == Email || f.ext == "mbox" || f.From == "" && f.ext != "txt" && formatOfExtension(f.ext) == "" && f.looksLikeMail():
		return f.mailboxText()
	default:
		return f.plainText()
	}
	data, closer, err := f.section("a document")
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	docs, done := f.docs()
	defer done()
	text, err := docs.Text(ctx, kind, data)
	return io.NopCloser(strings.NewReader(text)), err
}

// docs returns the reader of documents, and what to call when it has been used.
func (f *file) docs() (_ *doc.Reader, done func()) {
	if f.Docs != nil {
		return f.Docs.WithEncoding(f.undeclared()), func() {}
	}
	own := doc.NewReader(doc.Cache{})
	return own.WithEncoding(f.undeclared()), own.Close
}

func (f *file) mailboxText() (io.ReadCloser, error) {
	var text strings.Builder
	err := f.eachMail(func(m *doc.Mail, _ int) error {
		if text.WriteString(mailText(m) + "\n\n"); text.Len() > documentLimit {
			return tooLarge(documentLimit, "a mailbox's text")
		}
		return nil
	})
	return io.NopCloser(strings.NewReader(text.String())), err
}

// wholeText returns the file's text with LF line ends.
func (f *file) wholeText(ctx context.Context) (string, error) {
	r, err := f.text(ctx)
	if err != nil {
		return "", err
	}
	defer r.Close()
	data, err := readAll(r, documentLimit, "a document")
	return strings.ReplaceAll(stream.View(data), "\r\n", "\n"), err
}

func (f *file) openDocument(ctx context.Context) (*File, error) {
	text, err := f.wholeText(ctx)
	if err != nil {
		return nil, err
	}
	if IsMarkdown(f.Name) && f.From == "" {
		if file := f.withFrontMatter(text); file != nil {
			return file, nil
		}
	}
	if f.Convert && f.documentKind() == "" && strings.TrimSpace(text) == "" {
		return &File{Source: stream.List{}, Format: Text}, nil
	}
	if f.Convert {
		if records, ok := prose.Records(text); ok && len(records) > 0 {
			return &File{Source: stream.List{Records: records}, Format: Text}, nil
		}
	}
	if f.documentKind() == "pdf" && strings.TrimSpace(text) == "" && !f.Docs.HasOCR() {
		f.warn("no_text", "%v", invoice.ErrScan)
	}
	file := Document(text)
	file.Converted = f.documentKind() != ""
	return file, nil
}

// Document returns text as a file of one record.
func Document(text string) *File {
	record := &value.Record{Schema: &value.Schema{Names: []string{"text"}}, Values: []value.Value{value.OfText(text)}, Line: 1, Text: text}
	list := stream.List{Header: stream.Header{Schema: record.Schema, Flat: true}, Records: []*value.Record{record}}
	return &File{Source: list, Format: Text, Document: true}
}
