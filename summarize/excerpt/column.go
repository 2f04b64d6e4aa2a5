package excerpt

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/records/logs"
	"filemill/rules/value"
)

// column is the figures of one column.
type column struct {
	name        string
	timed       bool // its name says that it holds times
	filled      int64
	readings    [2]reading
	values      map[string]*int64
	many        bool // more values than were counted
	first, last []byte
	times       period
}

// period is the earliest and the latest cell of a column of dates.
type period struct {
	from, to    time.Time
	first, last string
	none        bool // some cell is no date
}

// add takes a count since 1970 for a time only where the column's name says so.
func (p *period) add(v value.Value, cell string, counts bool) {
	if p.none {
		return
	}
	if counts {
		cell = readable(cell)
	}
	if v.Kind() != value.Stamp {
		v = value.OfText(cell)
	}
	t, ok := v.Time(time.UTC)
	if p.none = !ok || ascii.AllDigits(cell) && !counts; p.first == "" || t.Before(p.from) {
		p.from, p.first = t, strings.Clone(cell)
	}
	if p.last == "" || t.After(p.to) {
		p.to, p.last = t, strings.Clone(cell)
	}
}

// reading is a column's numbers under one decimal mark. The file is read only
// once, so both marks are tried, and the one that fits more cells is taken.
type reading struct {
	number         value.Type
	count, misses  int64
	sum, low, high float64
	rounding       float64 // how far sum is off, which the next addition makes good (Kahan's method)
	decimals       int
}

func newReadings() (r [2]reading) {
	for i, spec := range [...]string{"number:.", "number:,"} {
		r[i].number, _ = value.ParseType(spec) // Both are valid.
	}
	return r
}

// strayShare is the share of cells, one in so many, that may be "n/a" in a column of numbers.
const strayShare = 10

func (r *reading) add(v value.Value, cell string) {
	if r.hopeless() {
		return
	}
	typed, err := r.number.Read(v, nil, nil)
	n, ok := typed.Float()
	isCode := len(cell) > 1 && (cell[0] == '+' || cell[0] == '0' && ascii.IsDigit(cell[1])) || math.Abs(n) >= 1<<53
	if err != nil || !ok || isCode {
		r.misses++
		return
	}
	if r.count++; r.count == 1 {
		r.low, r.high = n, n
	}
	_, fraction, _ := strings.Cut(typed.String(), ".")
	sum := r.sum + (n - r.rounding)
	r.sum, r.rounding = sum, (sum-r.sum)-(n-r.rounding)
	r.low, r.high, r.decimals = min(r.low, n), max(r.high, n), max(r.decimals, min(len(fraction), 6))
}

func (r *reading) hopeless() bool { return r.misses > 50+r.count/strayShare }

func (c *column) add(v value.Value, cell string) {
	c.readings[0].add(v, cell)
	c.readings[1].add(v, cell)
	c.times.add(v, cell, c.timed)
	if c.last = append(c.last[:0], prefix(cell, maxCell+1)...); c.filled == 0 {
		c.first = slices.Clone(c.last)
	}
	if c.filled++; c.many {
		return
	}
	if c.values[cell] == nil {
		if c.many = len(c.values) == maxDistinct || len(cell) > 4*maxCell; c.many {
			c.values = nil
			return
		}
		c.values[strings.Clone(cell)] = new(int64)
	}
	*c.values[cell]++
}

// amounts returns the reading of a column of amounts, unless its decimal mark is in doubt.
func (c *column) amounts() (reading, bool) {
	best, other := c.readings[0], c.readings[1]
	if other.count > best.count {
		best, other = other, best
	}
	sure := best.count > other.count || best.sum == other.sum
	return best, sure && !best.hopeless() && (c.filled-best.count)*strayShare <= c.filled && !namesCodes(c.name)
}

// describe returns the column's figures, and their place in the profile: 0 for totals and dates, 1 for categories, 2 for the rest.
func (c *column) describe() (string, int) {
	switch r, numeric := c.amounts(); {
	case c.filled == 0:
		return "", 0
	case !c.times.none:
		return "from " + toSeconds(c.times.first) + " to " + toSeconds(c.times.last), 0
	case numeric:
		text := fmt.Sprintf("total %.[1]*[2]f, lowest %.[1]*[3]f, highest %.[1]*[4]f, mean %.[5]*[6]f",
			r.decimals, r.sum, r.low, r.high, max(r.decimals, 1), r.sum/float64(r.count))
		if r.misses > 0 {
			text += ", without " + value.Counted(r.misses, "cell that is no number", "cells that are no numbers")
		}
		return text, 0
	case c.isCategory():
		return c.commonest(), 1
	case chars(string(c.first)) > maxCell || chars(string(c.last)) > maxCell:
		return "", 0
	}
	return fmt.Sprintf("first %s, last %s", squeeze(string(c.first)), squeeze(string(c.last))), 2
}

// isCategory reports whether the column's commonest values say much: there are few, or one stands out.
func (c *column) isCategory() bool {
	distinct, most := int64(len(c.values)), int64(0)
	for _, n := range c.values {
		most = max(most, *n)
	}
	return !c.many && distinct*3 <= c.filled*2 && (distinct <= 12 || most*distinct >= 2*c.filled)
}

func (c *column) commonest() string {
	values := slices.SortedFunc(maps.Keys(c.values), func(a, b string) int {
		return cmp.Or(cmp.Compare(*c.values[b], *c.values[a]), cmp.Compare(a, b))
	})
	shown := make([]string, min(len(values), 6))
	for i := range shown {
		shown[i] = fmt.Sprintf("%s (%s)", Clip(squeeze(values[i]), maxCell), value.Counted(*c.values[values[i]], "row", "rows"))
	}
	if rest := len(values) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(shown, ", ")
}

// namesTimes reports whether a column's name says that it holds times: ts, created_at, startTime.
func namesTimes(name string) bool {
	return logs.Role(name) == "date" || slices.ContainsFunc([]string{"_at", "At", "_ts", "_time", "Time", "_date", "Date", "stamp", "created", "updated", "modified"},
		func(end string) bool { return strings.HasSuffix(name, end) })
}

// namesCodes reports whether a column's name says that its numbers are not amounts.
func namesCodes(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(" _-.", r) })
	return len(words) == 0 || strings.HasSuffix(name, "Id") || slices.Contains(
		[]string{"id", "no", "nr", "#", "number", "code", "zip", "year", "phone", "status", "port", "date", "time", "timestamp"}, words[len(words)-1])
}
