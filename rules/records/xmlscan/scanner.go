// Package xmlscan reads large XML token by token, and refuses what is not well formed.
//
// gosax cuts the text into tokens without allocating, but checks nothing. So the Scanner
// pairs the tags, and has encoding/xml judge each new name and read each escape.
package xmlscan

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/orisano/gosax"
)

// Kind is what a token is.
type Kind uint8

// An empty element is a Start and an End.
const (
	Other Kind = iota // a comment, an instruction, or space before the first element
	Start
	End
	Text
	Directive // such as a DOCTYPE
)

// Attr is an attribute. The Space of its name is its prefix.
type Attr struct {
	Name  *xml.Name
	Value []byte
}

// Scanner is at one token, whose bytes hold until the next.
type Scanner struct {
	Kind Kind
	Name *xml.Name // of a Start or an End; its Space is its prefix
	Attr []Attr
	Text []byte // of a Text or a Directive

	Line   int   // on which the token ends
	Offset int64 // of its end

	// Entity has the texts of entities other than XML's own five. None is ever fetched.
	Entity map[string]string
	// Charset, if set, turns the encoding that the text declares into UTF-8.
	Charset func(label string, r io.Reader) (io.Reader, error)

	in      *bufio.Reader
	feed    feed          // what tokens reads
	tokens  *gosax.Reader // nil before the first element
	open    []*name
	isEmpty bool // the last Start is its own End
	names   names
	judge   *xml.Decoder
	piece   bytes.Buffer // what judge reads
}

// New returns a Scanner that is before the first token of r.
func New(r io.Reader) *Scanner {
	s := &Scanner{Line: 1, in: bufio.NewReaderSize(r, 512)}
	s.judge = xml.NewDecoder(&s.piece)
	return s
}

// Depth is the number of open elements.
func (s *Scanner) Depth() int { return len(s.open) }

// Next moves to the next token. It returns io.EOF at the proper end of the text, and an
// *xml.SyntaxError where that is not well formed. Do not call it again after an error.
func (s *Scanner) Next() error {
	if s.isEmpty {
		s.Kind, s.isEmpty, s.open = End, false, s.open[:len(s.open)-1]
		return nil
	}
	if s.tokens == nil {
		return s.prolog()
	}
	event, err := s.tokens.Event()
	if err != nil {
		return s.cutFault(err)
	}
	token := event.Bytes
	if event.Type() == gosax.EventComment && len(token) < len("<!---->") && token[3] == '-' {
		return s.rereadComment(token)
	}
	s.Offset += int64(len(token))
	switch event.Type() {
	case gosax.EventStart:
		return s.start(token)
	case gosax.EventEnd:
		return s.end(token)
	case gosax.EventText:
		return s.text(token)
	case gosax.EventEOF:
		if len(s.open) > 0 {
			return s.cutFault(io.EOF)
		}
		return io.EOF
	}
	err = s.take(s.decode("", token, ""))
	s.Line += lines(token)
	return err
}

// prolog reads a token before the first element. gosax would end a DOCTYPE at a > in quotes.
func (s *Scanner) prolog() error {
	next, err := s.in.Peek(2)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case len(next) > 0 && isSpace(next[0]):
		s.Kind, s.Line, s.Offset = Other, s.Line+lines(next[:1]), s.Offset+1
		_, err = s.in.Discard(1)
		return err
	case string(next) != "<?" && string(next) != "<!":
		s.feed = feed{in: s.in, offset: s.Offset}
		s.tokens = gosax.NewReaderSize(&s.feed, 8<<10)
		return s.Next()
	}
	decoder := xml.NewDecoder(s.in)
	if s.Charset != nil {
		decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
			r, err := s.Charset(label, r)
			s.in = bufio.NewReader(r)
			return s.in, err
		}
	}
	err = s.take(s.read(decoder))
	line, _ := decoder.InputPos()
	s.Line, s.Offset = s.Line+line-1, s.Offset+decoder.InputOffset()
	return err
}

// rereadComment goes back to a comment that starts <!--> or <!--->, which gosax has taken for all of it.
// start lies in gosax's buffer, before the text that has been read ahead.
func (s *Scanner) rereadComment(start []byte) error {
	s.feed.again = slices.Concat(start[:s.feed.offset-s.Offset], s.feed.again)
	s.feed.again[len("<!--")], s.feed.offset = ' ', s.Offset
	s.tokens.Reset(&s.feed)
	return s.Next()
}

// feed is the text for gosax.
type feed struct {
	in     io.Reader
	again  []byte // comes before the rest of in
	offset int64  // of the next byte
}

// Read tries again after a read that gives nothing, which gosax would take for the end.
func (f *feed) Read(b []byte) (n int, err error) {
	n = copy(b, f.again)
	for f.again = f.again[n:]; n == 0 && err == nil; {
		n, err = f.in.Read(b)
	}
	f.offset += int64(n)
	return n, err
}

// take moves to a token that encoding/xml has read.
func (s *Scanner) take(token xml.Token, err error) error {
	switch t := token.(type) {
	case xml.CharData:
		s.Kind, s.Text = Text, t
	case xml.Directive:
		s.Kind, s.Text = Directive, t
	default:
		s.Kind = Other
	}
	return err
}

func (s *Scanner) start(tag []byte) error {
	spelled, rest := gosax.Name(tag)
	element, err := s.name(spelled)
	if err != nil {
		return err
	}
	s.Kind, s.Name, s.Attr = Start, &element.Name, s.Attr[:0]
	s.open, s.isEmpty = append(s.open, element), tag[len(tag)-2] == '/'
	if rest == nil {
		return nil
	}
	holds := classesOf(tag[1:])
	for len(rest) > 0 {
		var a gosax.Attribute
		if a, rest, err = gosax.NextAttribute(rest); a.Key == nil && err == nil {
			break
		} else if len(a.Value) < len(`""`) {
			return s.fault("an attribute of <" + element.spelled + "> has no value in quotes")
		}
		key, err := s.name(a.Key)
		if err != nil {
			return err
		}
		value := a.Value[1 : len(a.Value)-1]
		if holds != 0 && !isLiteral(value, classesOf(value)) {
			token, err := s.decode("<a b=", a.Value, ">")
			if err != nil {
				return err
			}
			value = []byte(token.(xml.StartElement).Attr[0].Value)
		}
		s.Attr = append(s.Attr, Attr{&key.Name, value})
	}
	if holds&newline != 0 {
		s.Line += lines(tag)
	}
	return nil
}

func (s *Scanner) end(tag []byte) error {
	spelled := tag[len("</") : len(tag)-1]
	for len(spelled) > 0 && isSpace(spelled[len(spelled)-1]) {
		s.Line, spelled = s.Line+lines(spelled[len(spelled)-1:]), spelled[:len(spelled)-1]
	}
	last := len(s.open) - 1
	if last >= 0 && s.open[last].spelled == string(spelled) {
		s.Kind, s.Name, s.open = End, &s.open[last].Name, s.open[:last]
		return nil
	}
	other, err := s.name(spelled)
	switch {
	case err != nil:
		return err
	case last < 0:
		return s.fault("unexpected end element </" + other.spelled + ">")
	}
	return s.fault("element <" + s.open[last].spelled + "> closed by </" + other.spelled + ">")
}

func (s *Scanner) text(text []byte) error {
	s.Kind, s.Text = Text, text
	holds := classesOf(text)
	if !isLiteral(text, holds) {
		// A decoder sees the end of a text only at the next token.
		if err := s.take(s.decode("", text, "<!---->")); err != nil {
			if next, _ := s.tokens.Event(); next.Type() == gosax.EventEOF && len(s.open) > 0 {
				s.Line += lines(text)
				return s.cutFault(io.EOF)
			}
			return err
		}
		s.Text = bytes.Clone(s.Text)
		_, _ = s.judge.RawToken() // The comment.
	}
	if holds&newline != 0 {
		s.Line += lines(text)
	}
	return nil
}

// decode has encoding/xml read one token, made of a piece of the text and what it needs around it.
func (s *Scanner) decode(before string, piece []byte, after string) (xml.Token, error) {
	s.piece.Reset()
	s.piece.WriteString(before)
	s.piece.Write(piece)
	s.piece.WriteString(after)
	s.judge.Entity = s.Entity
	token, err := s.read(s.judge)
	if err == nil && after == "" && s.piece.Len() > 0 {
		err = s.fault("a declaration must stand before the first element")
	}
	return token, err
}

// read returns a decoder's next token, or its fault with the line counted from the start of the whole text.
func (s *Scanner) read(decoder *xml.Decoder) (xml.Token, error) {
	first, _ := decoder.InputPos()
	token, err := decoder.RawToken()
	if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
		fault.Line += s.Line - first
	}
	return token, err
}

// cutFault words an error of gosax.
func (s *Scanner) cutFault(err error) error {
	switch {
	case errors.Is(err, io.EOF):
		return s.fault("unexpected EOF")
	case strings.HasPrefix(err.Error(), "unknown bang"):
		return s.fault("<! starts no comment, CDATA or DOCTYPE")
	}
	return err
}

func (s *Scanner) fault(message string) error { return &xml.SyntaxError{Msg: message, Line: s.Line} }
