package codec

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"filemill/rules/content/charset"
	"filemill/rules/records/xmlscan"
)

const (
	// xmlLimit is the most text in one record, or in one stretch between two tags.
	xmlLimit = 64 << 20
	// entityLimit is the longest text that an entity may stand for.
	entityLimit = 1 << 10
	// schemaSpace holds the attributes that are meant for a validator.
	schemaSpace = "http://www.w3.org/2001/XMLSchema-instance"
)

var (
	encodingPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\sencoding\s*=\s*["']([^"']+)`) })
	entityPattern   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"&<%]*)"|'([^'&<%]*)'|(\S))`)
	})
)

// xmlDeclaration returns the start of text up to the end of its <?xml ...?>, or "".
func xmlDeclaration(text string) string {
	if !strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "<?xml ") {
		return ""
	}
	if end := strings.Index(text, "?>"); end >= 0 {
		return text[:end+len("?>")]
	}
	return ""
}

// xmlEncoding returns the encoding other than UTF-8 that the start of an XML file declares, or "".
func xmlEncoding(start string) string {
	switch {
	case strings.HasPrefix(start, "<\x00?\x00x\x00"):
		return "utf-16le"
	case strings.HasPrefix(start, "\x00<\x00?\x00x"):
		return "utf-16be"
	}
	declaration := xmlDeclaration(start)
	if declaration == "" {
		return ""
	}
	// A declaration that can be read byte by byte is not in UTF-16, whatever it says.
	m := encodingPattern().FindStringSubmatch(declaration)
	if m == nil || charset.IsUTF16(m[1]) || slices.Contains([]string{"utf-8", "utf8"}, strings.ToLower(m[1])) || CheckEncoding(m[1]) != nil {
		return ""
	}
	return m[1]
}

// xmlScanner hands out a file's tokens. It keeps the text since the last release, and holds that to xmlLimit.
type xmlScanner struct {
	*xmlscan.Scanner
	spaces  namespaces
	text    io.Reader
	line    int // on which the last token starts
	kept    []byte
	keptAt  int64
	longest int // of the file's own entities
	grown   int // the most that those can have added to kept
}

// scanXML visits the tokens of a file, and fails where it is not well formed.
func (f *file) scanXML(ctx context.Context, visit func(*xmlScanner) error) error {
	text, err := f.plainText()
	if err != nil {
		return err
	}
	defer text.Close()
	// The Scanner would refuse a declaration of version 1.1, or of an encoding. The text is UTF-8 by now.
	declaration := xmlDeclaration(f.head.text)
	if _, err := io.CopyN(io.Discard, text, int64(len(declaration))); err != nil {
		return changedAtEOF(err)
	}
	s := &xmlScanner{text: io.MultiReader(strings.NewReader(strings.Repeat("\n", strings.Count(declaration, "\n"))), text)}
	s.Scanner = xmlscan.New(s)
	s.Entity = xml.HTMLEntity // Feeds use &nbsp; and its like without declaring them.
	for count := 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		s.line = s.Line
		if err := s.Next(); err != nil {
			return xmlFault(err)
		}
		switch t := s.Text; s.Kind {
		case xmlscan.Start:
			if s.Depth() > maxDepth {
				return atLine(s.line, "it is nested deeper than the limit of %d", maxDepth)
			}
			s.spaces.enter(s.Depth(), s.Attr)
		case xmlscan.Directive:
			s.declare(t)
		case xmlscan.Text:
			if s.Depth() > 0 {
				break
			}
			if rest := bytes.TrimLeft(t, " \t\r\n"); len(rest) > 0 {
				return atLine(s.line+bytes.Count(t[:len(t)-len(rest)], []byte("\n")), "this is not valid XML: there is text outside the elements; from: text reads it as it is")
			}
		}
		if err := visit(s); err != nil {
			return err
		}
	}
}

// token returns a tag or a text as encoding/xml would, or else nil.
func (s *xmlScanner) token() xml.Token {
	switch s.Kind {
	case xmlscan.Start:
		start := xml.StartElement{Name: s.spaces.ofElement(s.Name)}
		for _, a := range s.Attr {
			start.Attr = append(start.Attr, xml.Attr{Name: s.spaces.ofAttribute(a.Name), Value: string(a.Value)})
		}
		return start
	case xmlscan.End:
		return xml.EndElement{Name: xml.Name{Local: s.Name.Local}}
	case xmlscan.Text:
		return xml.CharData(s.Text)
	}
	return nil
}

// xmlFault words a Scanner's error for the user. It returns nil at the proper end of a file.
func xmlFault(err error) error {
	fault, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case !ok:
		return err
	case strings.HasPrefix(fault.Msg, "unexpected EOF"):
		return atLine(fault.Line, "this is not valid XML: it ends before its elements do; is the file cut short?")
	case strings.HasSuffix(fault.Msg, "(no semicolon)"):
		return atLine(fault.Line, "this is not valid XML: write a lone & as &amp;")
	case strings.HasPrefix(fault.Msg, "invalid character entity"):
		return atLine(fault.Line, "%s; a declared entity is read only if it is plain text of up to %d KB, and none is fetched", fault.Msg, entityLimit>>10)
	}
	return atLine(fault.Line, "this is not valid XML: %s", fault.Msg)
}

// declare takes from a DOCTYPE the entities that are short, plain text. The use of any other is a fault.
func (s *xmlScanner) declare(doctype []byte) {
	if !bytes.Contains(doctype, []byte("<!ENTITY")) {
		return
	}
	if s.longest == 0 {
		s.Entity, s.longest = maps.Clone(s.Entity), 1
	}
	for _, m := range slices.Backward(entityPattern().FindAllStringSubmatch(string(doctype), -1)) { // The first of a name counts.
		if text := m[2] + m[3]; m[4] == "" && len(text) <= entityLimit {
			s.Entity[m[1]], s.longest = text, max(s.longest, len(text))
		} else {
			delete(s.Entity, m[1])
		}
	}
}

// Read feeds the Scanner.
func (s *xmlScanner) Read(b []byte) (int, error) {
	if len(s.kept)+s.grown > xmlLimit {
		return 0, atLine(s.line, "the record or text here is over the limit of %d MB; let each name a smaller element", xmlLimit>>20)
	}
	n, err := s.text.Read(b[:min(len(b), 4<<10)]) // Little at a time, or entities could pass the limit between two checks.
	s.kept = append(s.kept, b[:n]...)
	s.grown += s.longest * bytes.Count(b[:n], []byte("&"))
	return n, err
}

// release returns the text up to the end of the last token, and no longer keeps it. It is never written to again.
func (s *xmlScanner) release() []byte {
	n := s.Offset - s.keptAt
	text := s.kept[:n]
	s.kept, s.keptAt, s.grown = s.kept[n:], s.keptAt+n, 0
	return text
}

// holdsData reports whether an attribute is more than a namespace's declaration or a hint for a validator.
func holdsData(a xml.Name) bool {
	return a.Space != "xmlns" && a != xml.Name{Local: "xmlns"} && (a.Space != schemaSpace || a.Local == "type")
}
