package table

import (
	"encoding/binary"
	"strings"
	"sync"
	"time"

	"filemill/rules/value"
)

// Packer turns records into bytes for scratch space, and back. It keeps what an
// output shows of a value: a log's time comes back as its text. The zero Packer
// is ready, and is safe for goroutines.
type Packer struct {
	mu      sync.Mutex
	ids     map[string]int
	schemas []*value.Schema
}

// sharedSchemas is how many schemas a Packer keeps. Records of any other carry
// their own names.
const sharedSchemas = 4096

// Tag returns the bytes that stand for s at the start of a packed record.
func (p *Packer) Tag(s *value.Schema) string {
	spelled := binary.AppendUvarint([]byte{0}, uint64(len(s.Names)))
	for _, name := range s.Names {
		spelled = appendText(spelled, name)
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
	at := len(dst)
	dst = append(append(dst, 0, 0, 0, 0), tag...)
	for _, v := range values {
		dst = appendValue(dst, v)
	}
	binary.LittleEndian.PutUint32(dst[at:], uint32(len(dst)-at))
	return dst
}

// cutRow splits packed records after the first.
func cutRow(rows string) (row, rest string) {
	n := uint32(rows[0]) | uint32(rows[1])<<8 | uint32(rows[2])<<16 | uint32(rows[3])<<24
	return rows[:n], rows[n:]
}

// Unpack fills r from a packed record, once all packing is over. r.Text is the
// packed form, which tells the record's size.
func (p *Packer) Unpack(r *value.Record, row string) {
	r.Text = row
	id, row := cutUvarint(row[4:])
	if id > 0 {
		r.Schema = p.schemas[id-1]
	} else {
		r.Schema, row = cutSchema(row)
	}
	r.Values = r.Values[:0]
	for range r.Schema.Names {
		var v value.Value
		v, row = cutValue(row)
		r.Values = append(r.Values, v)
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

func appendValue(dst []byte, v value.Value) []byte {
	dst = append(dst, byte(v.Kind()))
	if v.Kind() != value.Date && v.Kind() != value.DateTime {
		return appendText(dst, v.String())
	}
	t, _ := v.Time(time.UTC)
	_, offset := t.Zone()
	return binary.AppendUvarint(binary.AppendUvarint(dst, uint64(t.UnixMicro())), uint64(uint32(offset)))
}

func cutValue(s string) (value.Value, string) {
	kind := value.Kind(s[0])
	if kind == value.Date || kind == value.DateTime {
		micros, s := cutUvarint(s[1:])
		offset, s := cutUvarint(s)
		t := time.UnixMicro(int64(micros)).In(time.FixedZone("", int(int32(offset))))
		if kind == value.Date {
			return value.OfDate(t), s
		}
		return value.OfDateTime(t), s
	}
	text, s := cutText(s[1:])
	switch kind {
	case value.Missing:
		return value.Value{}, s
	case value.Null:
		return value.OfNull(), s
	case value.Number:
		return value.OfNumber(text), s
	case value.Bool:
		return value.OfBool(text == "true"), s
	case value.JSON:
		return value.OfJSON(text), s
	case value.Duration:
		d, _ := time.ParseDuration(text) // It is what a Duration printed.
		return value.OfDuration(d), s
	default:
		return value.OfText(text), s
	}
}

func appendText(dst []byte, s string) []byte {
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
