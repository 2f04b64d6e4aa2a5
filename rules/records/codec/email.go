package codec

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"filemill/rules/content/doc"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func isMbox(text string) bool {
	_, header, _ := strings.Cut(text, "\n")
	name, _, isField := strings.Cut(firstLine(header), ":")
	return strings.HasPrefix(text, "From ") && isField && !strings.Contains(name, " ")
}

func (f *file) openEmail() stream.Source {
	schema := &value.Schema{Names: []string{"from", "to", "cc", "subject", "date", "body", "attachments"}}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{Schema: schema, Flat: true}, func(emit stream.Emit) error {
			return f.eachMail(func(m *doc.Mail, line int) error { return emit(mailRecord(schema, m, line)) })
		})
	})
}

// eachMail reads bytes, not text: each message names its own encoding.
func (f *file) eachMail(visit func(m *doc.Mail, line int) error) error {
	r, err := f.unpacked()
	if err != nil {
		return err
	}
	defer r.Close()
	one := func(message io.Reader, line int) error {
		m, err := doc.ReadMail(message)
		if err != nil {
			return &LineError{Line: line, Err: err}
		}
		return visit(m, line)
	}
	if f.ext != "mbox" && !isMbox(f.head.text) {
		return one(r, 1)
	}
	return doc.SplitMbox(r, func(message []byte, line int) error { return one(bytes.NewReader(message), line) })
}

func mailRecord(schema *value.Schema, m *doc.Mail, line int) *value.Record {
	var date value.Value
	if !m.Date.IsZero() {
		date = value.OfDateTime(m.Date)
	}
	names := []byte{'['}
	for i, name := range m.Attachments {
		if i > 0 {
			names = append(names, ',')
		}
		names, _ = jsontext.AppendQuote(names, name) // an invalid byte becomes U+FFFD
	}
	return &value.Record{Schema: schema, Line: line, Text: mailText(m), Values: []value.Value{
		value.OfText(m.From), value.OfText(m.To), value.OfText(m.Cc), value.OfText(m.Subject),
		date, value.OfText(m.Body), value.OfJSON(string(append(names, ']'))),
	}}
}

// mailText is the text in which a mail's labels and patterns are looked for.
func mailText(m *doc.Mail) string {
	var text strings.Builder
	for _, field := range [][2]string{{"From", m.From}, {"To", m.To}, {"Cc", m.Cc}, {"Subject", m.Subject}} {
		if field[1] != "" {
			text.WriteString(field[0] + ": " + field[1] + "\n")
		}
	}
	text.WriteString("\n" + m.Body)
	return text.String()
}
