package doc

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// partReader gathers what the parts of one message hold. The first fault stays in Mail.Fault.
type partReader struct {
	*Mail
	fallback  string  // the user's encoding
	declared  string  // the first charset that a part names, which raw headers are taken to share
	budget    *budget // shared with the messages inside it
	depth     int     // of forwarding
	namesOnly bool    // the text being read is another version of one that was read
}

func (r *partReader) note(err error) { r.Fault = cmp.Or(r.Fault, err) }

// shown returns the texts that a mail program shows of p, in order, and notes its attachments.
func (r *partReader) shown(p *part) []*html.Node {
	kind, disposition := p.kind, parseField(p.header("content-disposition"))
	if kind.value == "multipart/alternative" {
		return r.alternative(p.children)
	}
	if strings.HasPrefix(kind.value, "multipart/") {
		var texts []*html.Node
		for _, child := range p.children {
			texts = append(texts, r.shown(child)...)
		}
		return texts
	}
	name := r.fileName(p, disposition)
	if name != "" {
		r.Attachments = append(r.Attachments, name)
	}
	switch {
	case r.namesOnly, disposition.value == "attachment" && (name != "" || !p.isMessage() && p.parent != nil):
		return nil
	case p.isMessage():
		return r.forwarded(r.content(p))
	case name != "" && disposition.value != "inline" && p.parent != nil:
		return nil
	case kind.value == "text/plain" || kind.value == "text/html" || isOtherText(p) || isReport(p):
		return r.text(p)
	}
	return nil
}

// fileName returns the name that p gives its file, or "".
func (r *partReader) fileName(p *part, disposition field) string {
	return cmp.Or(r.param(disposition, "filename"), r.param(p.kind, "name"))
}

// isReport reports whether p is the lines in which a bounce, a receipt or a complaint gives its facts.
func isReport(p *part) bool {
	subtype, isMessage := strings.CutPrefix(p.kind.value, "message/")
	return isMessage && slices.Contains([]string{"delivery-status", "disposition-notification", "feedback-report"}, strings.TrimPrefix(subtype, "global-"))
}

// isOtherText reports whether p is text for people, to be read as plain, of which there is no other version.
func isOtherText(p *part) bool {
	subtype, isText := strings.CutPrefix(p.kind.value, "text/")
	return isText && !slices.Contains([]string{"calendar", "vcard", "x-vcard", "css", "rfc822-headers"}, subtype) &&
		(p.parent == nil || p.parent.kind.value != "multipart/alternative")
}

// alternative returns one of several versions of a text: the plain one, unless it is blank.
func (r *partReader) alternative(versions []*part) (texts []*html.Node) {
	fault, namesOnly := r.Fault, r.namesOnly
	for _, p := range versions {
		kept := r.Fault
		r.Fault = fault // What is wrong with a version that is replaced does no harm.
		found := r.shown(p)
		if len(found) == 0 {
			r.Fault = cmp.Or(kept, r.Fault)
			continue
		}
		hasHTML := slices.ContainsFunc(found, func(n *html.Node) bool { return !has(n, laidOut) })
		texts, r.namesOnly = found, !hasHTML // After a plain version, the others give only their attachments.
	}
	r.namesOnly = namesOnly
	return texts
}

func (r *partReader) forwarded(message []byte) []*html.Node {
	inner := parseMail(message, r.fallback, r.budget, r.depth+1)
	r.note(inner.Fault)
	r.Attachments = append(r.Attachments, inner.Attachments...)
	return []*html.Node{inner.page()}
}

func (r *partReader) content(p *part) []byte {
	data, err := p.content()
	r.note(err)
	return data
}

// text returns the tree of a plain or HTML part, or none if it is blank.
func (r *partReader) text(p *part) []*html.Node {
	data, kind := r.content(p), p.kind
	label := kind.params["charset"]
	if kind.value == "text/html" && !isCharset(label) {
		label = cmp.Or(metaCharset(data), label)
	}
	text := strings.ReplaceAll(r.decode(data, label), "\r\n", "\n")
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
