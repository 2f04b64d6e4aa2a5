package doc

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Mail is one message, decoded.
type Mail struct {
	From, To, Cc, Subject string
	Body                  string    // every inline text part, in order; of alternatives, the plain one
	Date                  time.Time // zero if it has none that can be read
	Attachments           []string  // their file names
	// Fault, if not nil, says why the rest is not all of the message.
	Fault error

	body *html.Node
}

// ReadMail reads a file of one message, and fails unless it can read it all.
// encoding is for text that is not UTF-8 and names no charset.
func ReadMail(r io.Reader, encoding string) (*Mail, error) {
	data, err := readAtMost(r, "the message", maxMail)
	if err != nil {
		return nil, err
	}
	m := ParseMail(withoutAppleWrapping(data), encoding)
	return m, m.Fault
}

// withoutAppleWrapping returns the message in an .emlx file, which lies between a line with its
// length and a property list. The length is not used, since a change of line ends spoils it.
func withoutAppleWrapping(data []byte) []byte {
	line, message, _ := bytes.Cut(data, []byte("\n"))
	if _, err := strconv.Atoi(strings.Trim(string(line[:min(len(line), 32)]), "\ufeff \r")); err != nil {
		return data
	}
	if end := bytes.LastIndex(message, []byte("<?xml")); end >= 0 && bytes.Contains(message[end:], []byte("<plist")) {
		return message[:end]
	}
	return message
}

// ParseMail reads as much of a message as it can.
func ParseMail(data []byte, encoding string) *Mail {
	m := parseMail(data, encoding, &budget{maxParts}, 0)
	if len(data) > maxMail {
		m.Fault = tooLarge("the message", maxMail)
	}
	m.Body = strings.TrimSuffix(plainText(m.body), "\n")
	return m
}

var errNoMail = errors.New("the file is not an email: it does not start with a header such as From or Subject")

// fromFirstHeader returns a message without what saving it has put before that.
func fromFirstHeader(data []byte) []byte {
	if bytes.IndexByte(data, '\n') < 0 { // saved by an old Mac
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	data = bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\ufeff")), "\r\n")
	if bytes.HasPrefix(data, []byte("From ")) && !isHeader(data) { // saved from a mailbox with its separator
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return data
}

func parseMail(data []byte, encoding string, b *budget, depth int) *Mail {
	data = fromFirstHeader(data)
	r := &partReader{Mail: &Mail{body: element(atom.Div)}, fallback: encoding, budget: b, depth: depth}
	if !isHeader(data) && depth == 0 {
		r.note(errNoMail)
	}
	root, err := b.cut(data, nil, depth)
	r.note(err)
	r.declared = firstCharset(root)
	r.From, r.To, r.Cc, r.Subject = r.header(root, "from"), r.header(root, "to"), r.header(root, "cc"), r.header(root, "subject")
	r.Date = mailDate(root.header("date"))
	for _, text := range r.shown(root) {
		add(r.body, atom.P) // An empty line parts them.
		r.body.AppendChild(text)
	}
	return r.Mail
}

// page returns the message as a document: its main headers, then its body.
func (m *Mail) page() *html.Node {
	date := ""
	if !m.Date.IsZero() {
		date = m.Date.Format(time.RFC1123Z)
	}
	root := element(atom.Div)
	headers := add(root, atom.P)
	for _, h := range [][2]string{
		{"Subject", m.Subject}, {"From", m.From}, {"To", m.To}, {"Cc", m.Cc}, {"Date", date},
		{"Attachments", strings.Join(m.Attachments, ", ")},
	} {
		if h[1] == "" {
			continue
		}
		if headers.FirstChild != nil {
			add(headers, atom.Br)
		}
		addText(add(headers, atom.Strong), h[0]+":")
		addText(headers, " "+h[1])
	}
	root.AppendChild(m.body)
	return root
}

// isHeader reports whether b starts with a header's name and its colon, which old programs set apart.
func isHeader(b []byte) bool {
	end := bytes.IndexFunc(b, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' })
	return end > 0 && bytes.HasPrefix(bytes.TrimLeft(b[end:], " \t"), []byte(":"))
}
