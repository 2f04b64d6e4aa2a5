package doc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/mail"
	"slices"
	"strings"
	"time"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Mail is one message, decoded.
type Mail struct {
	From, To, Cc, Subject string
	Body                  string    // the plain part, or else the text of the HTML one
	Date                  time.Time // zero if it has none that can be read
	Attachments           []string  // their file names
}

// ReadMail reads one message.
func ReadMail(r io.Reader) (*Mail, error) {
	m, _, err := readMail(r)
	return m, err
}

// readMail also returns the body as a tree.
func readMail(r io.Reader) (*Mail, *html.Node, error) {
	data, err := readAtMost(r, "the message", maxMail)
	if err != nil {
		return nil, nil, err
	}
	if bytes.IndexByte(data, '\n') < 0 { // saved by an old Mac
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	data = bytes.TrimLeft(data, "\ufeff\r\n")
	if bytes.HasPrefix(data, []byte("From ")) { // saved from a mailbox with its separator
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	if !isHeader(data) {
		return nil, nil, errors.New("the file is not an email: it does not start with a header such as From or Subject")
	}
	// A part that names its charset is believed: guessing takes most of a mail's time.
	env, err := enmime.NewParser(enmime.DisableTextConversion(true), enmime.DisableCharacterDetection(true)).ReadEnvelope(bytes.NewReader(data))
	if err != nil {
		return nil, nil, fmt.Errorf("the email cannot be read: %w", err)
	}
	body := lines(strings.Trim(strings.ReplaceAll(env.Text, "\r\n", "\n"), "\n"))
	if strings.TrimSpace(env.Text) == "" {
		if body, err = parseHTML(strings.NewReader(env.HTML)); err != nil {
			return nil, nil, err
		}
	}
	header := func(name string) string {
		return strings.Join(strings.Fields(strings.Join(env.GetHeaderValues(name), ", ")), " ")
	}
	m := &Mail{From: header("From"), To: header("To"), Cc: header("Cc"), Subject: header("Subject")}
	m.Body = strings.TrimSuffix(plainText(body), "\n")
	m.Date, _ = mail.ParseDate(withOffset(header("Date")))
	for _, part := range slices.Concat(env.Attachments, env.Inlines, env.OtherParts) {
		if part.FileName != "" {
			m.Attachments = append(m.Attachments, part.FileName)
		}
	}
	return m, body, nil
}

// withOffset spells out the zones that RFC 5322 names, which net/mail would take for UTC.
func withOffset(date string) string {
	if strings.Contains(date, " -") || strings.Contains(date, " +") {
		return date
	}
	return strings.NewReplacer(" EDT", " -0400", " EST", " -0500", " CDT", " -0500", " CST", " -0600",
		" MDT", " -0600", " MST", " -0700", " PDT", " -0700", " PST", " -0800").Replace(date)
}

// mailTree returns a message as a document: its main headers, then its body.
func mailTree(r io.Reader) (*html.Node, error) {
	m, body, err := readMail(r)
	if err != nil {
		return nil, err
	}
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
	root.AppendChild(body)
	return root, nil
}

// isHeader reports whether b starts with a header's name and its colon.
func isHeader(b []byte) bool {
	end := bytes.IndexFunc(b, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' })
	return end > 0 && b[end] == ':'
}
