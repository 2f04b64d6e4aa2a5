package doc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/textproto"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/html"
)

const (
	maxParts    = 10_000 // of one message
	maxForwards = 20     // messages inside one another
)

// structureOnly has enmime cut a message into parts and undo their transfer
// encoding. It is shown no text, or it would guess at charsets.
func structureOnly(header string) (string, map[string]string, []string, error) {
	if f := parseField(header); strings.HasPrefix(f.value, "multipart/") && f.params["boundary"] != "" {
		return f.value, map[string]string{"boundary": f.params["boundary"]}, nil, nil
	}
	return undivided(header)
}

func undivided(string) (string, map[string]string, []string, error) {
	return "application/octet-stream", nil, nil, nil
}

// readParts returns a message as a tree of parts. One whose boundary is nowhere is a single part.
func readParts(data []byte) (*enmime.Part, error) {
	read := func(types enmime.CustomParseMediaType) (*enmime.Part, error) {
		return enmime.NewParser(enmime.SetCustomParseMediaType(types), enmime.MaxMIMEParts(maxParts)).ReadParts(bytes.NewReader(data))
	}
	root, err := read(structureOnly)
	if err == nil && (root.Boundary == "" || root.FirstChild != nil) {
		return root, nil
	}
	root, again := read(undivided)
	if root != nil && !bytes.Contains(root.Content, []byte("--"+typeOf(root).params["boundary"])) {
		return root, nil
	}
	return root, cmp.Or(err, again)
}

func typeOf(p *enmime.Part) field {
	f := parseField(p.Header.Get("Content-Type"))
	switch {
	case f.value == "" && p.Parent != nil && typeOf(p.Parent).value == "multipart/digest":
		f.value = "message/rfc822"
	case !strings.Contains(f.value, "/"), strings.HasPrefix(f.value, "multipart/") && p.Boundary == "":
		f.value = "text/plain"
	}
	return f
}

// trimNames files each header under its name without the spaces that old programs put before the colon.
func trimNames(p *enmime.Part) {
	for name, values := range p.Header {
		if bare := strings.TrimSpace(name); bare != name {
			p.Header[textproto.CanonicalMIMEHeaderKey(bare)] = values
		}
	}
}

func children(p *enmime.Part) (all []*enmime.Part) {
	for child := p.FirstChild; child != nil; child = child.NextSibling {
		all = append(all, child)
	}
	return all
}

// partReader gathers what the parts of one message hold. The first fault stays in Mail.Fault.
type partReader struct {
	*Mail
	fallback string // the user's encoding
	declared string // the first charset that a part names, which raw headers are taken to share
	depth    int    // of forwarding
}

func (r *partReader) note(err error) { r.Fault = cmp.Or(r.Fault, err) }

// shown returns the texts that a mail program shows of p, in order, and notes its attachments.
func (r *partReader) shown(p *enmime.Part) []*html.Node {
	kind, disposition := typeOf(p), parseField(p.Header.Get("Content-Disposition"))
	if kind.value == "multipart/alternative" {
		return r.alternative(children(p))
	}
	if strings.HasPrefix(kind.value, "multipart/") {
		var texts []*html.Node
		for _, child := range children(p) {
			texts = append(texts, r.shown(child)...)
		}
		return texts
	}
	name := cmp.Or(r.param(disposition, "filename"), r.param(kind, "name"))
	if name != "" {
		r.Attachments = append(r.Attachments, name)
	}
	isMessage := kind.value == "message/rfc822" || kind.value == "message/global"
	switch {
	case disposition.value == "attachment" && (name != "" || !isMessage && p.Parent != nil):
		return nil
	case isMessage:
		return r.forwarded(p.Content)
	case name != "" && disposition.value != "inline" && p.Parent != nil:
		return nil
	case kind.value == "text/plain" || kind.value == "text/html" || isOtherText(p, kind.value):
		return r.text(p, kind)
	}
	return nil
}

// isOtherText reports whether p is text for people, to be read as plain, of which there is no other version.
func isOtherText(p *enmime.Part, kind string) bool {
	subtype, isText := strings.CutPrefix(kind, "text/")
	return isText && !slices.Contains([]string{"calendar", "vcard", "x-vcard", "css", "rfc822-headers"}, subtype) &&
		(p.Parent == nil || typeOf(p.Parent).value != "multipart/alternative")
}

// alternative returns one of several versions of a text: the plain one, unless it is blank.
func (r *partReader) alternative(versions []*enmime.Part) (texts []*html.Node) {
	isPlain := false
	fault := r.Fault
	for _, p := range versions {
		kept := r.Fault
		r.Fault = fault
		found := r.shown(p)
		if len(found) == 0 || isPlain {
			r.Fault = kept // What is wrong with a version that is not read does no harm.
			continue
		}
		texts, isPlain = found, !slices.ContainsFunc(found, func(n *html.Node) bool { return !has(n, laidOut) })
	}
	return texts
}

func (r *partReader) forwarded(message []byte) []*html.Node {
	if r.depth == maxForwards {
		r.note(fmt.Errorf("messages are forwarded inside one another more than %d deep", maxForwards))
		return nil
	}
	inner := parseMail(message, r.fallback, r.depth+1)
	r.note(inner.Fault)
	r.Attachments = append(r.Attachments, inner.Attachments...)
	return []*html.Node{inner.page()}
}

// text returns the tree of a plain or HTML part, or none if it is blank.
func (r *partReader) text(p *enmime.Part, kind field) []*html.Node {
	if i := slices.IndexFunc(p.Errors, func(e *enmime.Error) bool { return e.Severe || e.Name == enmime.ErrorContentEncoding }); i >= 0 {
		r.note(errors.New("a part of the email is damaged: " + p.Errors[i].Detail))
	}
	label := kind.params["charset"]
	if kind.value == "text/html" && !isCharset(label) {
		label = cmp.Or(metaCharset(p.Content), label)
	}
	text := strings.ReplaceAll(r.decode(p.Content, label), "\r\n", "\n")
	if strings.EqualFold(kind.params["format"], "flowed") && kind.value == "text/plain" {
		text = unflow(text, strings.EqualFold(kind.params["delsp"], "yes"))
	}
	tree := lines(strings.TrimLeft(strings.TrimRight(text, " \t\n"), "\n"))
	if kind.value == "text/html" {
		var err error
		if tree, err = parseHTML(text); err != nil {
			r.note(err)
			return nil
		}
	}
	if !hasText(tree) {
		return nil
	}
	return []*html.Node{tree}
}

// unflow joins the lines that a sender wrapped, as RFC 3676 says.
func unflow(text string, deleteSpace bool) string {
	var out strings.Builder
	open := -1 // how deep the paragraph that goes on is quoted
	for line := range strings.SplitSeq(text, "\n") {
		words := strings.TrimLeft(line, ">")
		depth := len(line) - len(words)
		words = strings.TrimPrefix(words, " ")
		isSignature := words == "-- "
		if depth != open || isSignature {
			out.WriteString("\n" + line[:depth])
			if depth > 0 && words != "" {
				out.WriteByte(' ')
			}
		}
		if open = -1; strings.HasSuffix(words, " ") && !isSignature {
			if open = depth; deleteSpace {
				words = words[:len(words)-1]
			}
		}
		out.WriteString(words)
	}
	return out.String()
}
