package table

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"

	"filemill/rules/value"
)

// Packer turns records into bytes for scratch space, and back. Every value comes
// back as it went in. The zero Packer is ready, and is safe for goroutines.
type Packer struct {
	mu      sync.Mutex
	ids     map[string]int
	schemas []*value.Schema
}

// sharedSchemas is how many schemas a Packer keeps. Records of any other carry
// their own names.
const sharedSchemas = 4096

// Tag returns the bytes that stand for s at the start of a packed record: its
// number from 1, or else 0 and its names.
func (p *Packer) Tag(s *value.Schema) string {
	spelled := binary.AppendUvarint([]byte{0}, uint64(len(s.Names)))
	for _, name := range s.Names {
		spelled = AppendText(spelled, name)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	id, ok := p.ids[string(spelled)]
	if !ok {
		if len(p.schemas) == sharedSchemas {
			return string(spelled)
		}
		if p.ids == nil {
			p.ids = map[string]int{}
		}
		kept := string(spelled)
		own, _ := cutSchema(kept[1:])
		p.schemas = append(p.schemas, own)
		id = len(p.schemas)
		p.ids[kept] = id
	}
	return string(binary.AppendUvarint(nil, uint64(id)))
}

// AppendRow adds to dst a record, given as its schema's Tag and its values,
// framed so that cutRow finds its end.
func AppendRow(dst []byte, tag string, values []value.Value) []byte {
	return appendNumbered(dst, tag, values, 0)
}

// appendNumbered is AppendRow for a record that has a line.
func appendNumbered(dst []byte, tag string, values []value.Value, line int) []byte {
	at := len(dst)
	dst = append(append(dst, 0, 0, 0, 0), tag...)
	for i := range values {
		dst = appendValue(dst, &values[i])
	}
	if line > 0 {
		dst = binary.AppendUvarint(dst, uint64(line))
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(len(dst)-at))
	return dst
}

// frameSize is how many bytes at the start of a packed record hold its size.
const frameSize = 4

func rowSize(rows string) int {
	return int(uint32(rows[0]) | uint32(rows[1])<<8 | uint32(rows[2])<<16 | uint32(rows[3])<<24)
}

// cutRow splits packed records after the first.
func cutRow(rows string) (row, rest string) {
	n := rowSize(rows)
	return rows[:n], rows[n:]
}

// Unpack fills r from a packed record, once all packing is over. r.Text is the
// packed form, which tells the record's size.
func (p *Packer) Unpack(r *value.Record, row string) {
	r.Text = row
	id, row := cutUvarint(row[frameSize:])
	if id > 0 {
		r.Schema = p.schemas[id-1]
	} else {
		r.Schema, row = cutSchema(row)
	}
	r.Values = slices.Grow(r.Values[:0], len(r.Schema.Names))[:len(r.Schema.Names)]
	for i := range r.Values {
		row = cutValue(&r.Values[i], row)
	}
	if r.Line = 0; row != "" {
		line, _ := cutUvarint(row)
		r.Line = int(line)
	}
}

func cutSchema(s string) (*value.Schema, string) {
	n, s := cutUvarint(s)
	names := make([]string, n)
	for i := range names {
		names[i], s = cutText(s)
		names[i] = strings.Clone(names[i])
	}
	return &value.Schema{Names: names}, s
}

// hasNumbers is set in a packed value's kind if more than its text follows.
const hasNumbers = 0x80

func appendValue(dst []byte, v *value.Value) []byte {
	kind, text, n, aux := v.Parts()
	if n == 0 && aux == 0 {
		return AppendText(append(dst, byte(kind)), text)
	}
	dst = AppendText(append(dst, byte(kind)|hasNumbers), text)
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(n)), uint64(uint32(aux)))
}

func cutValue(into *value.Value, s string) (rest string) {
	text, rest := cutText(s[1:])
	var n, aux uint64
	if s[0]&hasNumbers != 0 {
		n, rest = cutUvarint(rest)
		aux, rest = cutUvarint(rest)
	}
	into.SetParts(value.Kind(s[0]&^hasNumbers), text, int64(n), int32(aux))
	return rest
}

// AppendText adds s with its length in front, so that two lists of texts never give the same bytes.
func AppendText(dst []byte, s string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(s))), s...)
}

func cutText(s string) (text, rest string) {
	n, s := cutUvarint(s)
	return s[:n], s[n:]
}

func cutUvarint(s string) (n uint64, rest string) {
	for i := 0; ; i++ {
		n |= uint64(s[i]&0x7f) << (7 * i)
		if s[i] < 0x80 {
			return n, s[i+1:]
		}
	}
}
