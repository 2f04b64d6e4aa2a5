package xmlscan

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func scanned(r io.Reader) (tokens []string, err error) {
	s := New(r)
	s.Entity = xml.HTMLEntity
	for err = s.Next(); err == nil; err = s.Next() {
		at := fmt.Sprint(s.Line, s.Offset)
		switch {
		case s.Kind == Start:
			tokens = append(tokens, fmt.Sprint(at, "<", *s.Name))
			for _, a := range s.Attr {
				tokens = append(tokens, fmt.Sprint(*a.Name, string(a.Value)))
			}
		case s.Kind == End:
			tokens = append(tokens, fmt.Sprint(at, "/", *s.Name))
		case s.Kind == Text && s.Depth() > 0, s.Kind == Directive:
			tokens = append(tokens, at+string(s.Text))
		}
	}
	return tokens, err
}

func decoded(text string) (tokens []string, err error) {
	raw, paired := xml.NewDecoder(strings.NewReader(text)), xml.NewDecoder(strings.NewReader(text))
	raw.Entity, paired.Entity = xml.HTMLEntity, xml.HTMLEntity
	for depth := 0; ; {
		if _, err := paired.Token(); err != nil {
			return tokens, err
		}
		token, _ := raw.RawToken()
		line, _ := raw.InputPos()
		switch at := fmt.Sprint(line, raw.InputOffset()); t := token.(type) {
		case xml.StartElement:
			depth, tokens = depth+1, append(tokens, fmt.Sprint(at, "<", t.Name))
			for _, a := range t.Attr {
				tokens = append(tokens, fmt.Sprint(a.Name, a.Value))
			}
		case xml.EndElement:
			depth, tokens = depth-1, append(tokens, fmt.Sprint(at, "/", t.Name))
		case xml.CharData:
			if depth > 0 {
				tokens = append(tokens, at+string(t))
			}
		case xml.Directive:
			tokens = append(tokens, at+string(t))
		}
	}
}

// halting gives nothing on every other read.
type halting struct {
	io.Reader
	rests bool
}

func (h *halting) Read(b []byte) (int, error) {
	if h.rests = !h.rests; h.rests {
		return 0, nil
	}
	return h.Reader.Read(b)
}

// FuzzScanner holds the Scanner to encoding/xml, on a text and on each start of it.
func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		"<?xml version='1.0'?>\r\n<!DOCTYPE a [<!-- > --><!ENTITY k '->'>]>\n<a\nx:b = '1>\n' c=\"&lt;é\"><x:b/>t&nbsp;\r\n<![CDATA[<&]]><!-- c --><?p i?></a\n>\n<b />",
		"<a><b></a></b>", "</a>", "<a b></a>", "<a b=c/>", "<a b='<'/>", "<a ='1'/>", "<a/ >", "< a/>", "<1/>", "<a></a b>", "<a></a/>", "<>", "<a:b:c/>",
		"<a>&x;</a>", "<a>x & y</a>", "<a>&#0;</a>", "<a>\x01</a>", "<a>\xff</a>", "<a>\uffff</a>", "<a>]]></a>", "<a><!-- -- --></a>", "<a><![x[]]></a>", "<a><!></a>",
		"<a><!---> <b c=' -->t<!-->\n--><!----><![CDATA[<!--->]]></a>", "<a><!---></a>", "<a><!--->--->--></a>", "<a><!-x--></a>",
	} {
		f.Add(seed)
	}
	// gosax may cut a declaration wrongly after the first element, and it is then refused.
	odd := regexp.MustCompile(`(?s)(^|>)\s*([^<\s]|<[^!?]).*<![^-\[]`)
	f.Fuzz(func(t *testing.T, whole string) {
		for end := len(whole); end >= max(0, len(whole)-200); end-- {
			text := whole[:end]
			want, wantErr := decoded(text)
			for _, r := range []io.Reader{strings.NewReader(text), &halting{Reader: iotest.OneByteReader(strings.NewReader(text))}} {
				got, err := scanned(r)
				sound, wantSound := errors.Is(err, io.EOF), errors.Is(wantErr, io.EOF)
				if sound && (!wantSound || !slices.Equal(got, want)) || !sound && wantSound && !odd.MatchString(text) {
					t.Fatalf("%q: got %q, %v; want %q, %v", text, got, err, want, wantErr)
				}
			}
		}
	})
}

func TestReadError(t *testing.T) {
	broken := errors.New("broken")
	const text = "<?p?> <a b='1'>t<!-- c --></a>"
	for end := range len(text) + 1 {
		if _, err := scanned(io.MultiReader(strings.NewReader(text[:end]), iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("after %q: got %v", text[:end], err)
		}
	}
}
