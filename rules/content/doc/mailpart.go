package doc

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const (
	maxParts   = 10_000 // of one message
	maxNesting = 50     // of parts and messages inside one another
)

// part is a message or a part of one, with its bytes as they were sent. Cutting
// refuses nothing and drops no text: what is not in parts is one plain part.
type part struct {
	headers  map[string][]string // by their names in lower case
	kind     field               // its Content-Type, or the one that it has by default
	body     []byte
	parent   *part
	children []*part
	cutShort bool // no boundary follows it
}

func (p *part) header(name string) string { return append(p.headers[name], "")[0] }

func (p *part) isMessage() bool {
	return p.kind.value == "message/rfc822" || p.kind.value == "message/global"
}

// budget is how many more parts a message may have.
type budget struct{ parts int }

// cut cuts a message, or a part of one, into its headers, its body and the parts in that.
func (b *budget) cut(data []byte, parent *part, depth int) (*part, error) {
	p := &part{parent: parent}
	p.headers, p.body = cutHeaders(data)
	p.kind = parseField(p.header("content-type"))
	if b.parts--; b.parts < 0 || depth > maxNesting {
		p.kind.value = ""
		return p, fmt.Errorf("the email is over the limit of %d parts, %d deep", maxParts, maxNesting)
	}
	isMultipart := strings.HasPrefix(p.kind.value, "multipart/")
	if isMultipart {
		pieces, closed := atBoundary(p.body, p.kind.params["boundary"])
		for i, piece := range pieces {
			child, err := b.cut(piece, p, depth+1)
			child.cutShort = !closed && i == len(pieces)-1
			if p.children = append(p.children, child); err != nil {
				return p, err
			}
		}
	}
	switch {
	case p.kind.value == "" && parent != nil && parent.kind.value == "multipart/digest":
		p.kind.value = "message/rfc822"
	case !strings.Contains(p.kind.value, "/"), isMultipart && p.children == nil:
		p.kind.value = "text/plain"
	}
	return p, nil
}

// headersGoOn matches lines that lead, with no empty one between, to a header that no text would hold.
var headersGoOn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:[^\r\n]+\r?\n)+(?i:content-[\w-]+|mime-version|message-id|subject|from|to|date):`)
})

// cutHeaders ends the headers at an empty line, or at the first line of text where that is missing.
func cutHeaders(data []byte) (map[string][]string, []byte) {
	headers := map[string][]string{}
	name, text := "", []byte{}
	end := func() {
		if name != "" {
			headers[name] = append(headers[name], strings.TrimSpace(string(text)))
		}
	}
	defer end()
	for len(data) > 0 {
		line, rest, _ := bytes.Cut(data, []byte("\n"))
		switch line = bytes.TrimRight(line, "\r"); {
		case len(line) == 0:
			return headers, rest
		case isHeader(line):
			end()
			key, value, _ := bytes.Cut(line, []byte(":"))
			name, text = strings.ToLower(strings.TrimSpace(string(key))), append(text[:0], value...)
		case name == "":
			return headers, data
		case line[0] == ' ' || line[0] == '\t':
			text = append(text, line...)
		case bytes.HasSuffix(text, []byte(";")) || len(text) < 4<<10 && headersGoOn().Match(data[:min(len(data), 4<<10)]): // folded with no indent
			text = append(append(text, ' '), line...)
		default:
			return headers, data
		}
		data = rest
	}
	return headers, nil
}

// atBoundary returns the pieces between a boundary's lines, and stops one past the limit. The last may lack its end.
func atBoundary(body []byte, boundary string) (pieces [][]byte, closed bool) {
	if boundary == "" {
		return nil, true
	}
	mark, start, at := []byte("--"+strings.TrimSpace(boundary)), -1, 0
	for line := range bytes.Lines(body) {
		at += len(line)
		rest, isMarked := bytes.CutPrefix(line, mark)
		if rest = bytes.TrimSpace(rest); !isMarked || len(rest) > 0 && string(rest) != "--" {
			continue
		}
		if start >= 0 {
			piece := bytes.TrimSuffix(body[start:at-len(line)], []byte("\n"))
			pieces = append(pieces, bytes.TrimSuffix(piece, []byte("\r")))
		}
		if start = at; len(rest) > 0 || len(pieces) > maxParts {
			return pieces, true
		}
	}
	if start >= 0 {
		pieces = append(pieces, body[start:])
	}
	return pieces, false
}

var softBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`=[ \t]*(?:\r?\n|\z)`) })

func (p *part) scheme() string {
	return strings.Trim(parseField(p.header("content-transfer-encoding")).value, `"`)
}

// content returns the body without its transfer encoding, or as much of it as can be read.
func (p *part) content() ([]byte, error) {
	switch scheme := p.scheme(); {
	case scheme == "base64":
		return fromBase64(p.body)
	case scheme == "quoted-printable":
		return unescape(string(softBreak().ReplaceAll(p.body, nil)), '='), nil
	case strings.Contains(scheme, "uue"):
		return nil, fmt.Errorf("a part of the email is sent as %s, which filemill does not read", scheme)
	}
	return p.body, nil
}
