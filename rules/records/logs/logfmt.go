package logs

import (
	"slices"
	"strconv"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
	"filemill/rules/value"
)

// keyEnd scans key= and returns where the = is, or -1.
func keyEnd(line string, at int) int {
	i := at
	for i < len(line) && (isWord(line[i]) || i > at && oneOf(line[i], ".-/") || line[i] == '@') {
		i++
	}
	if i == at || peek(line, i) != '=' {
		return -1
	}
	return i
}

// pairValue scans the value at line[at:]. Words that are no pairs belong to the
// value before them, so that nothing of the line is lost.
func pairValue(line string, at int) (text string, next int) {
	end := at
	if inner, closed := quote(line, at); closed > 0 {
		next = blanksEnd(line, closed)
		if next == len(line) || keyEnd(line, next) > 0 {
			return unescape(line[at:closed], inner.of(line)), next
		}
		end = closed
	}
	for {
		end = max(end, tokenEnd(line, end, ' '))
		if next = blanksEnd(line, end); next == len(line) || keyEnd(line, next) > 0 {
			return line[at:end], next
		}
		end = next
	}
}

func unescape(quoted, inner string) string {
	if strings.IndexByte(inner, '\\') >= 0 {
		if text, err := strconv.Unquote(quoted); err == nil {
			return text
		}
	}
	return inner
}

// pairsStart passes the time that some programs put before the pairs.
func pairsStart(line string) (stamp string, at int) {
	if !ascii.IsDigit(peek(line, 0)) {
		return "", 0
	}
	end := max(0, stampEnd(line, 0))
	return line[:end], blanksEnd(line, end)
}

// startsPairs reports whether line is logfmt: two pairs or more.
func startsPairs(line string) bool {
	_, at := pairsStart(line)
	equals := keyEnd(line, at)
	if equals < 0 {
		return false
	}
	_, next := pairValue(line, equals+1)
	return next < len(line)
}

func detectPairs(lines []string, o Options) (value.Order, bool) {
	var reader pairReader
	var stamps []string
	entries, known, unindented := 0, 0, 0
	for _, line := range lines {
		if !isBlank(line[0]) {
			unindented++
		}
		if !startsPairs(line) {
			continue
		}
		r := value.Record{Text: line}
		reader.read(&r, len(line), &Layout{})
		if !r.Values[dateColumn].IsMissing() {
			stamps = append(stamps, r.Values[dateColumn].String())
		}
		if !r.Values[levelColumn].IsMissing() || !r.Values[messageColumn].IsMissing() {
			known++
		} else if stamp, _ := pairsStart(line); stamp != "" {
			continue // an ordinary header, and a message that starts with pairs
		}
		entries++
	}
	return settleOrder(stamps, o), entries*2 > unindented || known > 0 && (known*4 > unindented || startsPairs(lines[0]))
}

// maxSchemas bounds the memory of a log whose keys never repeat.
const maxSchemas = 1024

// pairReader makes records of logfmt lines. Lines with the same keys share a schema.
type pairReader struct {
	keys    []byte // of the line in hand, each followed by =
	values  []value.Value
	schemas map[string]*pairSchema
}

type pairSchema struct {
	value.Schema
	columns []int // for each key
}

// read fills r from its Text, whose first line ends at first.
func (p *pairReader) read(r *value.Record, first int, l *Layout) {
	line := r.Text[:first]
	p.keys, p.values = p.keys[:0], p.values[:0]
	stamp, at := pairsStart(line)
	if stamp != "" {
		p.add("date", stamp)
	}
	for at < len(line) {
		equals := keyEnd(line, at)
		text, next := pairValue(line, equals+1)
		p.add(line[at:equals], text)
		at = next
	}
	schema := p.schema()
	r.Schema, r.Values = &schema.Schema, slices.Grow(r.Values[:0], len(schema.Names))[:len(schema.Names)]
	clear(r.Values)
	for i, column := range schema.columns {
		r.Values[column] = p.values[i]
	}
	finishPairs(r.Values, r.Text[first:], l)
}

// readStray fills r from a line that is no logfmt, and has the header h.
func (p *pairReader) readStray(r *value.Record, h *header, l *Layout) {
	p.keys = p.keys[:0]
	r.Schema = &p.schema().Schema
	if h.level == "" {
		h.level = labelLevel(r.Text[h.message:])
	}
	r.Values = append(r.Values[:0], textOrMissing(h.fields[dateColumn].of(r.Text)), value.OfText(h.level), value.OfText(r.Text[h.message:]))
	finishPairs(r.Values, "", l)
}

func (p *pairReader) add(key, text string) {
	p.keys = append(append(p.keys, key...), '=')
	p.values = append(p.values, value.OfText(text))
}

func finishPairs(values []value.Value, trace string, l *Layout) {
	if date := values[dateColumn].String(); date != "" {
		values[dateColumn] = value.OfStamp(date, l.order, l.options.NotAfter)
	}
	if trace != "" {
		values[messageColumn] = value.OfText(strings.TrimLeft(values[messageColumn].String()+trace, "\n"))
	}
	name := level.Spelled(values[levelColumn].String())
	if l.options.Loose {
		name = looseLevel(name, values[messageColumn].String())
	}
	values[levelColumn] = levelOrMissing(name)
}

func (p *pairReader) schema() *pairSchema {
	if s, ok := p.schemas[string(p.keys)]; ok {
		return s
	}
	if p.schemas == nil || len(p.schemas) == maxSchemas {
		p.schemas = map[string]*pairSchema{}
	}
	keys := string(p.keys)
	s := &pairSchema{Schema: *NewSchema()}
	for key := range strings.FieldsFuncSeq(keys, func(r rune) bool { return r == '=' }) {
		column := roleColumn(key)
		if column < 0 || slices.Contains(s.columns, column) {
			column = len(s.Names)
			s.Names = append(s.Names, FreeName(key, s.Names))
		}
		s.columns = append(s.columns, column)
	}
	p.schemas[keys] = s
	return s
}

// FreeName numbers name if it is taken.
func FreeName(name string, taken []string) string {
	if !slices.Contains(taken, name) {
		return name
	}
	n := 2
	for _, other := range taken {
		if number, ok := strings.CutPrefix(other, name+"_"); ok {
			used, _ := strconv.Atoi(number) // 0 for a name that only looks numbered
			n = max(n, used+1)
		}
	}
	return name + "_" + strconv.Itoa(n)
}
