package logs

import (
	"slices"
	"strings"
)

// draft is a form being learned: the parts so far, and how far they reach in
// each line that has them all. Its methods return new drafts, so a guess that
// leads nowhere is simply dropped.
type draft struct {
	parts  []part
	rows   []row
	spare  int  // how many more lines may turn out to lack a part
	closer byte // of the bracket that is open, if one is
}

// row is one line of the sample, as far as a draft has read it.
type row struct {
	line  string
	at    int    // where the next part starts
	value string // of the last part
}

func (r row) rest() string  { return r.line[r.at:] }
func (r row) isAtEnd() bool { return r.at == len(r.line) }

// One line in oddShare may lack a header's parts.
const oddShare = 20

func newDraft(lines []string) *draft {
	d := &draft{spare: (len(lines) + oddShare/2) / oddShare, rows: make([]row, 0, len(lines))}
	for _, line := range lines {
		d.rows = append(d.rows, row{line: line, at: blanksEnd(line, 0)})
	}
	return d
}

// with returns d and then p, or nil unless nearly all lines have p there. It
// passes nil on, so that calls can be chained.
func (d *draft) with(p part) *draft {
	if d == nil {
		return nil
	}
	rows, spare := make([]row, 0, manyLines), d.spare // Most guesses fail early, and so allocate nothing.
	for _, r := range d.rows {
		if found, end := p.scan(r.line, r.at); end >= 0 {
			rows = append(rows, row{r.line, blanksEnd(r.line, end), found.of(r.line)})
		} else if p.kind == aSession {
			rows = append(rows, row{line: r.line, at: r.at})
		} else if spare--; spare < 0 {
			return nil
		}
	}
	next := &draft{parts: slices.Concat(d.parts, []part{p}), rows: append([]row(nil), rows...), spare: spare, closer: d.closer}
	if p.kind == aMark || p.kind == aCell {
		if closer := closerOf(p.text[0]); closer != 0 {
			next.closer = closer
		} else if p.text[0] == d.closer {
			next.closer = 0
		}
	}
	return next
}

// nearlyAll reports whether the lines that are not ok are few enough to be odd ones.
func (d *draft) nearlyAll(ok func(row) bool) bool {
	return d != nil && len(d.rows)-d.count(ok) <= d.spare
}

func (d *draft) mostly(ok func(row) bool) bool { return d != nil && d.count(ok)*2 > len(d.rows) }

func (d *draft) count(ok func(row) bool) int {
	n := 0
	for _, r := range d.rows {
		if ok(r) {
			n++
		}
	}
	return n
}

// valueIs makes a test of a row from a test of its last value.
func valueIs(ok func(string) bool) func(row) bool {
	return func(r row) bool { return ok(r.value) }
}

// distinct counts the different values of the last part.
func (d *draft) distinct() int {
	seen := map[string]bool{}
	for _, r := range d.rows {
		seen[r.value] = true
	}
	return len(seen)
}

// commonest returns what most rows give for key.
func commonest[K comparable](rows []row, key func(row) K) K {
	var best K
	counts := map[K]int{}
	for _, r := range rows {
		k := key(r)
		if counts[k]++; counts[k] > counts[best] {
			best = k
		}
	}
	return best
}

func (d *draft) last() *part {
	if len(d.parts) == 0 {
		return &part{kind: aLead}
	}
	return &d.parts[len(d.parts)-1]
}

func (d *draft) has(is func(*part) bool) bool {
	return slices.ContainsFunc(d.parts, func(p part) bool { return is(&p) })
}

// separator returns the mark that the last part ended with, if any.
func (d *draft) separator() string { return strings.TrimSpace(d.last().text) }

// isDash recognises the separators that stand between spaces, as " - " does.
func isDash(token string) bool {
	return slices.Contains([]string{"-", "–", "—", "::", "=>", "->", ">>", "»", "│", "·"}, token)
}

// withMark adds the punctuation that comes next in nearly all lines.
func (d *draft) withMark(marks string) *draft {
	text := commonest(d.rows, func(r row) string {
		rest := r.rest()
		if token, _, _ := strings.Cut(rest, " "); isDash(token) && strings.Contains(marks, "-") {
			return token
		}
		if !oneOf(peek(rest, 0), marks) {
			return ""
		}
		if strings.HasPrefix(rest, "::") && isPartedByColons(r.line) {
			return "::"
		}
		if rest[0] != '-' {
			return rest[:1]
		}
		return rest[:len(rest)-len(strings.TrimLeft(rest, "->"))]
	})
	if text == "" {
		return nil
	}
	return d.with(mark(text))
}

// withGroup adds the brackets that come next in nearly all lines.
func (d *draft) withGroup() *draft {
	opener := commonest(d.rows, func(r row) byte { return peek(r.line, r.at) })
	if closerOf(opener) == 0 {
		return nil
	}
	return d.with(part{kind: aGroup, mark: opener}).named("thread")
}

// withWord adds the next word, or in a log with tabs between fields, the next field.
func (d *draft) withWord() *draft {
	p := part{kind: aWord, mark: ' ', unproven: true}
	if d.mostly(func(r row) bool {
		rest := r.rest()
		tab := strings.IndexByte(rest, '\t')
		return tab >= 0 && (peek(r.line, r.at-1) == '\t' || !strings.Contains(rest[:tab], " "))
	}) {
		p.mark = '\t'
	}
	return d.with(p).named("field")
}

// withCell adds everything up to and with separator.
func (d *draft) withCell(separator string) *draft {
	return d.with(part{kind: aCell, text: separator}).named("field")
}

// proven makes the last part count whatever follows it.
func (d *draft) proven() *draft {
	d.last().unproven = false
	return d
}

// isPartedByColons reports whether "::" stands between the fields of line, and
// not only within a name such as shop::cart.
func isPartedByColons(line string) bool {
	if strings.Count(line, "::") < 2 {
		return false
	}
	at := findStamp(line, 0, stampEnd)
	return at >= 0 && (strings.HasSuffix(line[:at], "::") || strings.HasPrefix(line[max(at, stampEnd(line, at)):], "::") && !strings.Contains(line, ":@"))
}

// withColonCell adds a word and the "::" that ends it, in a log that parts its fields so.
func (d *draft) withColonCell() *draft {
	if !d.mostly(func(r row) bool { return isPartedByColons(r.line) }) {
		return nil
	}
	if next := d.withCell("::"); next.nearlyAll(func(r row) bool { return !strings.Contains(r.value, " ") }) {
		return next
	}
	return nil
}
