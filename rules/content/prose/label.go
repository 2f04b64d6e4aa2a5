package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Labelled returns each value that follows label in text, in order. The label
// must be whole, but case, spaces, underscores and hyphens do not matter.
//
// A value follows a colon, a gap or a cell's border, or is on the next line. Only
// if there is none of those do the cells under a column's heading count: an
// invoice's Total is not that of each item.
func Labelled(text, label string) []string {
	s := search{label: fold(label), lines: splitLines(text)}
	if s.label == "" {
		return nil
	}
	for i, line := range s.lines {
		if strings.Contains(fold(line), s.label) {
			s.line(i)
		}
	}
	if s.beside != nil || s.qualified {
		return s.beside
	}
	return s.below
}

// fold leaves of a label what tells it from others.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.*#•", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

type search struct {
	label         string
	lines         []string
	beside, below []string // the values that follow the label, and those in a column under it
	qualified     bool     // a longer label, such as "Total due", has a figure beside it
}

// is reports whether text is the label, perhaps with a currency in brackets.
func (s *search) is(text string) bool {
	if open := strings.LastIndexByte(text, '('); open > 0 && isCurrency(strings.Trim(text[open:], "() ")) && fold(text[:open]) == s.label {
		return true
	}
	return fold(text) == s.label
}

// starts reports whether the label is the first word of text.
func (s *search) starts(text string) bool {
	first, _, more := strings.Cut(text, " ")
	return more && s.is(first)
}

func (s *search) line(n int) {
	cells := fields(s.lines[n])
	for i, text := range cells {
		label, value, colon := cutLabel(text)
		switch {
		case !s.is(label):
			if value := s.afterSpace(text); value != "" {
				s.beside = append(s.beside, value)
			}
			s.qualified = s.qualified || i == 0 && s.starts(label) && hasDigit(s.lines[n])
		case value != "":
			s.beside = append(s.beside, value)
		case !colon && s.isHeading(n, cells):
			s.below = append(s.below, s.column(n, i, len(cells))...)
		default:
			s.apart(n, cells, i, colon)
		}
	}
}

// apart takes the value of a label that is alone in its cell.
func (s *search) apart(n int, cells []string, i int, colon bool) {
	rest := slices.DeleteFunc(slices.Clone(cells[i+1:]), func(c string) bool { return c == "" || c == ":" })
	if len(rest) > 1 && isCurrency(rest[0]) {
		rest[0] += " " + rest[1]
	}
	if len(rest) > 0 && !isLabelled(rest[0]) {
		s.beside = append(s.beside, strings.TrimPrefix(rest[0], ": "))
		// A row of totals has a figure for each column, and none is the label's alone.
		for i := 1; i < len(rest) && isFigure(rest[0]) && isFigure(rest[i]); i++ {
			s.beside = append(s.beside, rest[i])
		}
		return
	}
	next := s.next(n)
	if next < 0 {
		return
	}
	under := fields(s.lines[next])
	if len(under) != len(cells) && len(cells) > 1 || i >= len(under) || under[i] == "" || isLabelled(under[i]) {
		return
	}
	if len(cells) == 1 && len(under) > 1 && !hasDigit(under[0]) {
		return // The next line is another label and its value.
	}
	if colon {
		s.beside = append(s.beside, under[i])
	} else {
		s.below = append(s.below, under[i])
	}
}

func isFigure(text string) bool {
	return hasDigit(text) && !strings.ContainsFunc(text, unicode.IsLetter)
}

// isLabelled reports whether text is, or starts with, some label and its colon.
func isLabelled(text string) bool {
	label, _, ok := cutLabel(text)
	return ok && len(strings.Fields(label)) <= maxLabelWords
}

// next returns the line with text that follows line n closely, or -1.
func (s *search) next(n int) int {
	for i := n + 1; i < min(len(s.lines), n+4); i++ {
		if s.lines[i] != "" && !isRule(s.lines[i]) {
			return i
		}
	}
	return -1
}

// isHeading tells the heading of a table from a label and its value.
func (s *search) isHeading(n int, cells []string) bool {
	if len(cells) < 2 || slices.ContainsFunc(cells, func(c string) bool { return hasDigit(c) || c == "" || strings.ContainsAny(c, ":：@") }) {
		return false
	}
	next := s.next(n)
	if next < 0 {
		return false
	}
	under := fields(s.lines[next])
	return len(cells) > 2 || isRule(s.lines[n+1]) || len(under) == 2 && hasDigit(under[0])
}

func (s *search) column(n, i, columns int) []string {
	var values []string
	figures := false
	for n = s.next(n); n < len(s.lines); n++ {
		cells := fields(s.lines[n])
		if len(cells) != columns || s.is(cells[i]) {
			break
		}
		if figures && !hasDigit(s.lines[n]) && s.isHeading(n, cells) && len(values) == 1 && !isRule(s.lines[n]) {
			break // Another table follows a row of labels and their values.
		}
		figures = hasDigit(s.lines[n])
		if cells[i] != "" && !isRule(s.lines[n]) {
			values = append(values, cells[i])
		}
	}
	return values
}

// afterSpace returns the value in "Total 12.50" and "Total = 12.50". With only a
// space before it, a value must be a figure, and no sentence.
func (s *search) afterSpace(text string) string {
	words := strings.Fields(text)
	for n := 1; n < min(len(words), maxLabelWords+2); n++ {
		if !s.is(strings.Join(words[:n], " ")) {
			continue
		}
		rest := words[n:]
		if len(rest) > 1 && (rest[0] == "=" || fold(rest[0]) == "") {
			return strings.Join(rest[1:], " ")
		}
		sentence := slices.ContainsFunc(rest, func(word string) bool {
			first, _ := utf8.DecodeRuneInString(word)
			return unicode.IsLower(first) || strings.HasSuffix(word, ":") || strings.HasSuffix(word, "%")
		})
		if len(rest) <= 4 && !sentence && (hasDigit(rest[0]) || isCurrency(rest[0]) && len(rest) > 1) {
			return strings.TrimPrefix(strings.Join(rest, " "), "#")
		}
	}
	return ""
}
