package logs

import (
	"iter"
	"slices"
	"strings"

	"filemill/rules/value"
)

// extraPairs yields the key=value pairs that follow an access log's own fields, such as rt=0.120.
// A value without quotes ends at a space, unless it is a list of upstreams' values: 0.1, 0.2 : 0.3.
func extraPairs(extra string) iter.Seq2[string, string] {
	return func(yield func(key, text string) bool) {
		for at := 0; at < len(extra); {
			equals := keyEnd(extra, at)
			start := max(at, equals+1)
			inner, end := quote(extra, start)
			if end <= 0 {
				for end = start; end < len(extra) && !endsValue(extra, end); {
					end++
				}
				inner = span{start, end}
			}
			if equals > 0 && !yield(extra[at:equals], inner.of(extra)) {
				return
			}
			at = max(at+1, blanksEnd(extra, end))
		}
	}
}

func endsValue(extra string, at int) bool {
	goesOn := at > 0 && oneOf(extra[at-1], ",:") || peek(extra, at+1) == ':'
	return extra[at] == '\n' || isBlank(extra[at]) && (!goesOn || keyEnd(extra, at+1) > 0)
}

// addKeys gives a column to each key that is asked for, and that one of the lines has in its extra.
func (l *Layout) addKeys(lines []string) {
	if len(l.options.Keys) == 0 || l.request == 0 {
		return
	}
	var keys []string
	extra := l.request + 3
	_, _ = l.Parser(nil).Parse(strings.Join(lines, "\n"), 1, func(r *value.Record) error { // Only this function could fail it.
		for key := range extraPairs(r.Values[extra].String()) {
			isKey := func(name string) bool { return strings.EqualFold(name, key) }
			if slices.ContainsFunc(l.options.Keys, isKey) && !l.schema.Has(key) && !slices.ContainsFunc(keys, isKey) {
				keys = append(keys, strings.Clone(key))
			}
		}
		return nil
	})
	l.keys, l.schema = keys, &value.Schema{Names: slices.Concat(l.schema.Names, keys)}
}

// fillKeys fills the last columns, which addKeys made.
func (p *Parser) fillKeys(extra string) {
	keys := p.layout.keys
	values := p.record.Values[len(p.record.Values)-len(keys):]
	clear(values)
	for key, text := range extraPairs(extra) {
		if i := slices.Index(keys, key); i >= 0 && values[i].IsMissing() {
			values[i] = textOrMissing(strings.TrimSuffix(text, ","))
		}
	}
}
