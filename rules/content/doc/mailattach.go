package doc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"
)

// maxLogo is the size up to which a picture in a mail's text is taken for decoration. A photo is larger.
const maxLogo = 64 << 10

// Attached is a file in a mail.
type Attached struct {
	Attachment
	Kind string    // the media type that its sender gave it
	Sent time.Time // of the message; zero if that does not say
	// Fault, if not nil, says why Data is not the whole file.
	Fault error
}

// Sealed says what a is if it holds further attachments that are out of reach, and is "" otherwise.
func (a Attached) Sealed() string {
	switch {
	case bytes.HasPrefix(a.Data, []byte("\x78\x9f\x3e\x22")): // TNEF's signature
		return "Outlook's own wrapping"
	case strings.HasSuffix(a.Kind, "pkcs7-mime"), a.Kind == "application/pgp-encrypted":
		return "an encrypted or signed wrapping"
	}
	return ""
}

// MailAttachments calls each with the files that are attached to the mail or the mailbox in r,
// and to the mail that those forward. Their Data holds only during the call.
func MailAttachments(r io.Reader, encoding string, each func(Attached) error) error {
	in := bufio.NewReader(r)
	visit := func(message []byte, _ int) error {
		return (&attachedWalk{encoding: encoding, budget: budget{maxParts}, each: each}).message(message, time.Time{}, 0)
	}
	head, _ := in.Peek(256) // A fault shows at the next read.
	if head = bytes.TrimLeft(head, "\ufeff \t\r\n"); len(head) == 0 || bytes.HasPrefix(head, []byte("From ")) && !isHeader(head) {
		return SplitMbox(in, visit)
	}
	data, err := readAtMost(in, "the message", maxMail)
	if err != nil {
		return err
	}
	if data = withoutAppleWrapping(data); !isHeader(fromFirstHeader(data)) {
		return errNoMail
	}
	return visit(data, 1)
}

type attachedWalk struct {
	encoding string
	budget   budget
	each     func(Attached) error
}

func (w *attachedWalk) message(data []byte, sent time.Time, depth int) error {
	root, err := w.budget.cut(fromFirstHeader(data), nil, depth)
	if err != nil { // In a mailbox, the other messages go on.
		return w.each(Attached{Fault: err})
	}
	if date := mailDate(root.header("date")); !date.IsZero() {
		sent = date
	}
	leaves := root.leaves(nil)
	r := &partReader{Mail: &Mail{}, fallback: w.encoding, declared: firstCharset(root)}
	shown := sync.OnceValue(func() map[string]bool { return picturesIn(leaves) })
	for _, p := range leaves {
		disposition := parseField(p.header("content-disposition"))
		file := Attached{Attachment: Attachment{Name: r.fileName(p, disposition)}, Kind: p.kind.value, Sent: sent}
		isMessage := p.isMessage() || strings.HasSuffix(strings.ToLower(file.Name), ".eml")
		isFile := p.kind.value != "text/x-moz-deleted" && (file.Name != "" || disposition.value == "attachment" || !p.isOfTheText())
		if !isFile && !isMessage {
			continue
		}
		file.Data, file.Fault = p.file()
		if isFile && (len(file.Data) > maxLogo || !p.isPictureOfTheText(shown)) {
			err = w.each(file)
		}
		if isMessage && err == nil {
			err = w.message(file.Data, sent, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *part) leaves(all []*part) []*part {
	if p.children == nil {
		return append(all, p)
	}
	for _, child := range p.children {
		all = child.leaves(all)
	}
	return all
}

// isOfTheText reports whether a part with no name is what the mail says, or its signature.
func (p *part) isOfTheText() bool {
	kind := p.kind.value
	return strings.HasPrefix(kind, "text/") && kind != "text/xml" && kind != "text/csv" || strings.HasPrefix(kind, "message/") || strings.HasSuffix(kind, "-signature")
}

var pictureSource = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:src\s*=|background\s*=|url\()\s*["']?cid:([^"'\s>)]+)`)
})

// picturesIn returns the ids of the parts that the HTML among parts shows.
func picturesIn(parts []*part) map[string]bool {
	ids := map[string]bool{}
	for _, p := range parts {
		if p.kind.value != "text/html" {
			continue
		}
		page, _ := p.content() // What can be read of it will do.
		for _, found := range pictureSource().FindAllSubmatch(page, maxParts) {
			ids[string(found[1])] = true
		}
	}
	return ids
}

// isPictureOfTheText reports whether the mail's HTML shows p. shown is slow, and is called only if p has an id.
func (p *part) isPictureOfTheText(shown func() map[string]bool) bool {
	if p.parent != nil && p.parent.kind.value == "multipart/related" && strings.HasPrefix(p.kind.value, "image/") {
		return true
	}
	id := strings.Trim(p.header("content-id"), "<> ")
	return id != "" && p.kind.value != "application/pdf" && shown()[id]
}

// file returns the bytes of the file that p is. Unlike a text, a file is of no use unless it is whole.
func (p *part) file() ([]byte, error) {
	if p.header("x-apple-content-length") != "" && len(bytes.TrimSpace(p.body)) == 0 || p.header("x-mozilla-external-attachment-url") != "" {
		return nil, errors.New("the mail program keeps it apart from the mail")
	}
	if p.cutShort {
		return p.body, errors.New("the mail is cut short")
	}
	if p.scheme() == "base64" {
		return fromBase64(p.body[:footerStart(p.body)])
	}
	return p.content()
}
