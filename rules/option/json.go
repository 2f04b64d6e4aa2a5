package option

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ReadJSON returns the tree of one JSON value. Its errors are of type *Error.
func ReadJSON(name string, data []byte) (*Node, error) {
	source, err := readSource(name, data, maxTreeText)
	if err != nil {
		return nil, err
	}
	// Duplicates are found here instead, where both keys have a place.
	decoder := jsontext.NewDecoder(strings.NewReader(source.Text), jsontext.AllowDuplicateNames(true))
	r := jsonReader{decoder: decoder, pos: Pos{source, 1, 1}}
	root, err := r.node(0)
	if err != nil {
		return nil, err
	}
	if end := int(decoder.InputOffset()); strings.TrimSpace(source.Text[end:]) != "" {
		return nil, r.next().Errorf("there is more after the end of the JSON value: give only one")
	}
	return root, nil
}

type jsonReader struct {
	decoder *jsontext.Decoder
	pos     Pos // of the byte at offset
	offset  int
	nodes   int
}

// next returns the place of the token that comes next.
func (r *jsonReader) next() Pos {
	text := r.pos.Source.Text
	start := len(text) - len(strings.TrimLeft(text[r.decoder.InputOffset():], " \t\n,:"))
	r.pos, r.offset = r.pos.after(text[r.offset:start]), start
	return r.pos
}

func (r *jsonReader) token() (jsontext.Token, error) {
	token, err := r.decoder.ReadToken()
	if err == nil {
		return token, nil
	}
	source := r.pos.Source
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		return token, source.at(int(syntax.ByteOffset)).Errorf("this is not valid JSON: %v", syntax.Err)
	}
	return token, source.at(len(source.Text)).Errorf("the JSON ends too soon: a value, a quote or a closing bracket is missing")
}

func (r *jsonReader) node(depth int) (*Node, error) {
	n := &Node{Pos: r.next()}
	if r.nodes++; depth > maxTreeDepth || r.nodes > maxTreeNodes {
		return nil, n.Pos.Errorf("this is nested over %d deep or has over %d values: make it smaller", maxTreeDepth, maxTreeNodes)
	}
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '[':
		n.Shape, err = List, r.items(n, depth)
	case '{':
		n.Shape, err = Map, r.pairs(n, depth)
	case 'n':
	default:
		n.Shape, n.Text = Scalar, token.String()
	}
	if err != nil {
		return nil, err
	}
	return n, nil
}

func (r *jsonReader) items(list *Node, depth int) error {
	for r.decoder.PeekKind() != ']' {
		item, err := r.node(depth + 1)
		if err != nil {
			return err
		}
		list.Items = append(list.Items, item)
	}
	_, err := r.token()
	return err
}

func (r *jsonReader) pairs(m *Node, depth int) error {
	seen := map[string]bool{}
	for r.decoder.PeekKind() != '}' {
		key, err := r.node(depth + 1)
		if err != nil {
			return err
		}
		if seen[key.Text] {
			return key.Pos.Errorf("%q is given twice: keep one", key.Text)
		}
		value, err := r.node(depth + 1)
		if err != nil {
			return err
		}
		seen[key.Text], m.Pairs = true, append(m.Pairs, Pair{key, value})
	}
	_, err := r.token()
	return err
}
