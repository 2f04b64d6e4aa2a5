package codec

import (
	"slices"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// maxKeyNodes bounds the memory spent on records whose keys never repeat.
const maxKeyNodes = 1 << 14

// keyNode stands for one sequence of keys. Records with the same keys walk the
// same nodes, and so share a schema without a lookup or an allocation.
type keyNode struct {
	name   string
	quoted string // as the file spells it
	parent *keyNode
	likely *keyNode // the one that came next last time
	next   map[string]*keyNode
	schema *value.Schema
}

// jsonReader makes records of JSON values. It belongs to one goroutine.
type jsonReader struct {
	jsonScanner
	file    *file
	keys    *keyNode
	nodes   int
	scalar  *value.Schema
	record  value.Record
	line    int // of the text at offset counted
	counted int
}

func newJSONReader(f *file) *jsonReader {
	return &jsonReader{file: f, keys: &keyNode{}, scalar: &value.Schema{Names: []string{"value"}}}
}

func (r *jsonReader) reset(text string, line int) {
	r.text, r.line, r.counted, r.spare = text, line, 0, r.spare[:0]
}

func (r *jsonReader) lineAt(i int) int {
	if i > r.counted {
		r.line += strings.Count(r.text[r.counted:i], "\n")
		r.counted = i
	}
	return r.line
}

func (r *jsonReader) err() error {
	return atLine(r.lineAt(r.faultAt), "this is not valid JSON: %s", r.fault)
}

// emit hands on the value at i as a record, and returns the offset after it.
func (r *jsonReader) emit(i int, emit stream.Emit) (int, error) {
	end := r.read(i)
	if end < 0 {
		return end, r.err()
	}
	return end, emit(&r.record)
}

// read fills the record. What is not an object goes in a column named "value".
func (r *jsonReader) read(i int) (end int) {
	rec := &r.record
	rec.Line, rec.Values = r.lineAt(i), rec.Values[:0]
	if r.at(i) == '{' {
		end = r.object(i)
	} else {
		var v value.Value
		v, end = r.value(i)
		rec.Schema, rec.Values = r.scalar, append(rec.Values, v)
	}
	if end >= 0 {
		rec.Text = r.text[i:end]
	}
	return end
}

func (r *jsonReader) object(i int) int {
	if r.nodes > maxKeyNodes {
		r.keys, r.nodes = &keyNode{}, 0
	}
	node := r.keys
	i = r.space(i + 1)
	for more := r.at(i) != '}'; more; {
		if next := node.likely; next != nil && strings.HasPrefix(r.text[i:], next.quoted) {
			node, i = next, i+len(next.quoted)
		} else {
			node, i = r.otherKey(node, i)
		}
		if i = r.colon(i); i < 0 {
			return i
		}
		var v value.Value
		if v, i = r.value(i); i < 0 {
			return i
		}
		r.record.Values = append(r.record.Values, v)
		i = r.space(i)
		if more = r.at(i) == ','; more {
			i = r.space(i + 1)
		}
	}
	if node.schema == nil {
		node.schema = r.schemaOf(node)
	}
	r.record.Schema = node.schema
	return r.close(i, '}')
}

func (r *jsonReader) otherKey(node *keyNode, i int) (*keyNode, int) {
	end := r.key(i)
	if end < 0 {
		return node, end
	}
	next := node.next[r.text[i:end]]
	if next == nil {
		quoted := strings.Clone(r.text[i:end])
		next = &keyNode{name: strings.Clone(r.unquote(quoted)), quoted: quoted, parent: node}
		r.nodes++
	}
	if old := node.likely; old != nil { // most nodes have one follower, and need no map
		if node.next == nil {
			node.next = map[string]*keyNode{old.quoted: old}
		}
		node.next[next.quoted] = next
	}
	node.likely = next
	return next, end
}

func (r *jsonReader) schemaOf(node *keyNode) *value.Schema {
	var names []string
	for ; node.parent != nil; node = node.parent {
		names = append(names, node.name)
	}
	slices.Reverse(names)
	r.nodes += len(names) / 8
	if key := value.NumberRepeats(names); key != "" {
		r.file.warn("duplicate_key", "the object at line %d has the key %q twice; the second is kept as %s_2", r.record.Line, key, key)
	}
	return &value.Schema{Names: names}
}
