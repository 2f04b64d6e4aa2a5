package option

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

const (
	maxYAMLBytes = 1 << 20
	maxTreeDepth = 64
	maxTreeNodes = 200_000  // with aliases written out
	maxTreeText  = 16 << 20 // likewise, in bytes
)

// ReadYAML returns the tree of a job or a config. Its errors are of type *Error.
func ReadYAML(name string, data []byte) (*Node, error) {
	source, err := readSource(name, data, maxYAMLBytes)
	if err != nil {
		return nil, err
	}
	documents, err := parseYAML(source.Text)
	switch {
	case err != nil:
		return nil, explainYAML(source)
	case len(documents) == 0:
		return &Node{Pos: Pos{source, 1, 1}}, nil
	case len(documents) > 1:
		return nil, Pos{source, documents[1].Line, documents[1].Column}.Errorf("a second YAML document starts here: remove the --- above it, or give it a file of its own")
	}
	r := yamlReader{source: source}
	for line := range strings.SplitSeq(source.Text, "\n") {
		r.lines = append(r.lines, []rune(line))
	}
	return r.node(documents[0], 0)
}

// readSource returns data as UTF-8 text with plain line ends.
func readSource(name string, data []byte, limit int) (*Source, error) {
	source := &Source{Name: name}
	if len(data) > limit {
		return nil, Pos{Source: source}.Errorf("is over %d MB, too large for a job: is it the right file?", limit>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, Pos{Source: source}.Errorf("%v: save the file as UTF-8", err)
	}
	source.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		at := strings.IndexFunc(source.Text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return nil, source.at(at).Errorf("this is not UTF-8 text: save the file as UTF-8")
	}
	return source, nil
}

// at returns the place of a byte of s.
func (s *Source) at(offset int) Pos { return Pos{s, 1, 1}.after(s.Text[:min(offset, len(s.Text))]) }

// after returns the place that follows text, which starts at p.
func (p Pos) after(text string) Pos {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.Line, p.Column, text = p.Line+strings.Count(text, "\n"), 1, text[last+1:]
	}
	p.Column += utf8.RuneCountInString(text)
	return p
}

// parseYAML returns the roots of the documents that hold anything.
func parseYAML(text string) ([]*yaml.Node, error) {
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !isEmptyYAML(document.Content[0]) {
			roots = append(roots, document.Content[0])
		}
	}
}

func isEmptyYAML(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == ""
}

type yamlReader struct {
	source      *Source
	lines       [][]rune
	nodes, text int // read so far
}

func (r *yamlReader) pos(n *yaml.Node) Pos { return Pos{r.source, n.Line, n.Column} }

func (r *yamlReader) node(n *yaml.Node, depth int) (*Node, error) {
	r.nodes, r.text = r.nodes+1, r.text+len(n.Value)
	switch {
	case depth > maxTreeDepth:
		return nil, r.pos(n).Errorf("this is nested over %d deep: does an alias refer to itself?", maxTreeDepth)
	case r.nodes > maxTreeNodes || r.text > maxTreeText:
		return nil, r.pos(n).Errorf("with its aliases written out, this file is over %d values or %d MB: make it smaller", maxTreeNodes, maxTreeText>>20)
	}
	if err := r.misread(n); err != nil {
		return nil, err
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.node(n.Alias, depth+1)
	case yaml.MappingNode:
		return r.mapping(n, depth)
	case yaml.SequenceNode:
		return r.sequence(n, depth)
	}
	// To a job, ~ is the home folder.
	if n.ShortTag() == "!!null" && n.Value != "~" {
		return &Node{Pos: r.pos(n)}, nil
	}
	return &Node{Shape: Scalar, Text: n.Value, Pos: r.pos(n)}, nil
}

func (r *yamlReader) sequence(n *yaml.Node, depth int) (*Node, error) {
	list := &Node{Shape: List, Pos: r.pos(n)}
	for _, child := range n.Content {
		item, err := r.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) (*Node, error) {
	m := &Node{Shape: Map, Pos: r.pos(n)}
	keys := keySet{}
	var merged []*Node
	for i := 0; i+1 < len(n.Content); i += 2 {
		pair, err := r.pair(n.Content[i], n.Content[i+1], depth)
		if err != nil {
			return nil, err
		}
		if n.Content[i].ShortTag() == "!!merge" {
			merged = append(merged, pair.Value.Many()...)
			continue
		}
		if err := keys.add(pair.Key); err != nil {
			return nil, err
		}
		m.Pairs = append(m.Pairs, pair)
	}
	return mergeInto(m, merged, keys)
}

func (r *yamlReader) pair(key, value *yaml.Node, depth int) (p Pair, err error) {
	if p.Key, err = r.node(key, depth+1); err != nil {
		return p, err
	}
	if p.Key.Shape == List || p.Key.Shape == Map {
		return p, p.Key.Pos.Errorf("a key must be text: put it in quotes")
	}
	if p.Key.Shape == Null {
		p.Key.Shape, p.Key.Text = Scalar, key.Value
	}
	p.Value, err = r.node(value, depth+1)
	return p, err
}

// mergeInto adds what << brings in. The map's own keys win, then the earlier merge.
func mergeInto(m *Node, merged []*Node, keys keySet) (*Node, error) {
	for _, other := range merged {
		if other.Shape != Map {
			return nil, other.Pos.Errorf("<< merges only maps, as in <<: *defaults")
		}
		for _, pair := range other.Pairs {
			if keys[pair.Key.Text] == nil {
				keys[pair.Key.Text], m.Pairs = pair.Key, append(m.Pairs, pair)
			}
		}
	}
	return m, nil
}

// keySet holds the keys that one map has so far.
type keySet map[string]*Node

func (s keySet) add(key *Node) error {
	if first := s[key.Text]; first != nil {
		return key.Pos.Errorf("%q is given twice, first on line %d: keep one or, if this begins another step, put \"- \" before it", key.Text, first.Pos.Line)
	}
	s[key.Text] = key
	return nil
}
