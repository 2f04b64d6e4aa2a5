package codec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"
)

// yamlToJSON writes YAML nodes as JSON, within a budget of bytes.
type yamlToJSON struct {
	out  []byte
	left int
	line int // that out has come to; unless it is 0, each value is written on the line that it had
}

func (w *yamlToJSON) spend(n *yaml.Node, depth int) error {
	if w.left -= len(n.Value) + 4; w.left < 0 {
		return fmt.Errorf("its aliases expand past the limit of %d MB", yamlGrowth>>20)
	}
	if depth > maxDepth {
		return fmt.Errorf("it is nested deeper than the limit of %d, or an alias refers to itself", maxDepth)
	}
	return nil
}

func (w *yamlToJSON) node(n *yaml.Node, depth int) error {
	if err := w.spend(n, depth); err != nil {
		return err
	}
	for ; w.line > 0 && w.line < n.Line; w.line++ {
		w.out = append(w.out, '\n')
	}
	switch n.Kind {
	case yaml.AliasNode:
		return w.node(n.Alias, depth+1)
	case yaml.SequenceNode:
		return w.members('[', n.Content, depth)
	case yaml.MappingNode:
		pairs, err := w.merged(n, depth)
		if err != nil {
			return err
		}
		return w.members('{', pairs, depth)
	default:
		w.scalar(n)
		return nil
	}
}

func (w *yamlToJSON) members(opener byte, nodes []*yaml.Node, depth int) error {
	w.out = append(w.out, opener)
	for i, n := range nodes {
		isKey := opener == '{' && i%2 == 0
		if i > 0 && (isKey || opener == '[') {
			w.out = append(w.out, ',')
		}
		if isKey {
			w.quote(n.Value)
			w.out = append(w.out, ':')
		} else if err := w.node(n, depth+1); err != nil {
			return err
		}
	}
	w.out = append(w.out, opener+2)
	return nil
}

// merged returns a mapping's keys and values in turn, with what "<<" brings in.
func (w *yamlToJSON) merged(n *yaml.Node, depth int) (pairs []*yaml.Node, err error) {
	taken := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		taken[unalias(pair[0]).Value] = true
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key := unalias(pair[0])
		if err := w.spend(key, depth); err != nil {
			return nil, err
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("the key at line %d is a list or a mapping; put text such as {{x}} in quotes", key.Line)
		case key.ShortTag() != "!!merge":
			pairs = append(pairs, key, pair[1])
		default:
			if pairs, err = w.bringIn(pairs, unalias(pair[1]), taken, depth+1); err != nil {
				return nil, err
			}
		}
	}
	return pairs, nil
}

func (w *yamlToJSON) bringIn(pairs []*yaml.Node, from *yaml.Node, taken map[string]bool, depth int) ([]*yaml.Node, error) {
	bases := []*yaml.Node{from}
	if from.Kind == yaml.SequenceNode {
		bases = from.Content
	}
	for _, base := range bases {
		if base = unalias(base); base.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("<< at line %d merges what is not a mapping", from.Line)
		}
		more, err := w.merged(base, depth)
		if err != nil {
			return nil, err
		}
		for pair := range slices.Chunk(more, 2) {
			if !taken[pair[0].Value] {
				taken[pair[0].Value], pairs = true, append(pairs, pair...)
			}
		}
	}
	return pairs, nil
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// scalar keeps as text any number that JSON would spell another way: 010, 0x1F.
func (w *yamlToJSON) scalar(n *yaml.Node) {
	number := jsonScanner{text: n.Value}
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		w.out = append(w.out, "null"...)
	case tag == "!!bool" && (strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false")):
		w.out = append(w.out, strings.ToLower(n.Value)...)
	case (tag == "!!int" || tag == "!!float") && number.number(0) == len(n.Value):
		w.out = append(w.out, n.Value...)
	default:
		w.quote(n.Value)
	}
}

func (w *yamlToJSON) quote(text string) {
	w.out, _ = jsontext.AppendQuote(w.out, text) // fails only for invalid UTF-8, which was refused
}
