package codec

import (
	"cmp"
	"context"
	"slices"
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

// looksLikeMail reports whether the file has a sender and a header that only mail programs write. A memo
// may have a date and a subject too, so those count only in a file that is not named .txt.
func (f *file) looksLikeMail() bool {
	text := strings.TrimSpace(f.head.text)
	header, _, _ := strings.Cut(strings.ReplaceAll("\n"+strings.ToLower(text[:min(len(text), 32<<10)]), "\r", ""), "\n\n")
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(header, "\n"+name+":") })
	}
	firstField, _, _ := strings.Cut(text, ":")
	inMaildir := strings.Contains(f.Name, ":2,")
	switch {
	case !has("from"):
		return false
	case has("message-id", "mime-version"):
		return true
	case strings.ContainsAny(firstField, " \n"):
		return false
	case inMaildir || has("delivered-to", "return-path", "content-type", "content-transfer-encoding"):
		return true
	}
	return f.ext != "txt" && strings.Contains(header, "@") && has("date", "received") && has("subject", "to")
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
// A fault in one fails a file of its own, but not a mailbox.
func (f *file) eachMail(visit func(m *doc.Mail, line int) error) error {
	r, err := f.unpacked()
	if err != nil {
		return err
	}
	defer r.Close()
	if f.ext != "mbox" && !isMbox(f.head.text) {
		m, err := doc.ReadMail(r, f.undeclared())
		if err != nil {
			return &LineError{Line: 1, Err: err}
		}
		return visit(m, 1)
	}
	var first error
	faults := 0
	err = doc.SplitMbox(r, func(message []byte, line int) error {
		m := doc.ParseMail(message, f.undeclared())
		if m.Fault != nil {
			first, faults = cmp.Or(first, atLine(line, "%w", m.Fault)), faults+1
		}
		return visit(m, line)
	})
	if faults > 0 {
		f.warn("bad_content", "%d of the mailbox's messages could be read only in part, first at %v", faults, first)
	}
	return err
}

// undeclared returns the encoding of the text in a page or a mail that is not UTF-8 and names none.
func (f *file) undeclared() string { return cmp.Or(f.Encoding, f.Fallback) }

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
