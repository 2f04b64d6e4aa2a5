package invoice

import (
	"math"
	"slices"
	"strings"

	"filemill/rules/value"
)

// This file says where on the page a name stands, and what stands with it.

// ends returns the cells of the first page and the last, as far as they are near the document's ends.
func (s *sheet) ends() []*cell {
	const mostRows = 120
	first, last := s.cells[0], s.cells[len(s.cells)-1]
	return slices.DeleteFunc(slices.Clone(s.cells), func(c *cell) bool {
		return (c.page != first.page || c.row >= mostRows) && (c.page != last.page || c.row <= last.row-mostRows)
	})
}

// isFirstText reports whether no cell before c could be a name that OCR got wrong: a few words, with a capital among them.
func (s *sheet) isFirstText(c *cell) bool {
	return s.cells[slices.IndexFunc(s.cells, func(first *cell) bool {
		words := wordCount(first.words)
		return first == c || words > 1 && words <= 6 && first.Text != strings.ToLower(first.Text)
	})] == c
}

func (s *sheet) isBelowCompany(c *cell) bool {
	above := s.inColumn(c, -1, 1)
	return above != nil && legalForms.ends(above.words)
}

// isBelowAddress reports whether an address stands higher on the page than c. That is the sender's, whose name is only in a logo.
func (s *sheet) isBelowAddress(c *cell) bool {
	return slices.ContainsFunc(s.cells[:slices.Index(s.cells, c)], func(other *cell) bool {
		return other.row < c.row && streetWords.in(other.words) && s.isTownLine(other)
	})
}

// isCentred reports whether c is alone on its line, with as much room on its left as on its right.
func (s *sheet) isCentred(c *cell) bool {
	left, right := c.Left, c.Right
	for _, other := range s.cells {
		if other.page == c.page && other.hasAmount() {
			left, right = min(left, s.rows[other.row][0].Left), max(right, other.Right)
		}
	}
	return len(s.rows[c.row]) == 1 && c.Left-left > c.Height() && math.Abs((c.Left-left)-(right-c.Right)) < (right-left)/10
}

// isInFooter reports whether c is among the last lines of a page that has many more.
func (s *sheet) isInFooter(c *cell) bool {
	end := c.row
	for end+1 < len(s.rows) && s.rows[end+1][0].page == c.page {
		end++
	}
	return end-c.row < 6 && c.line > 10
}

// isLetterhead reports whether c starts the first of two addresses at the top of its page, and the second has no imprint.
func (s *sheet) isLetterhead(c *cell) bool {
	var towns []*cell
	for _, other := range s.cells {
		if other.page == c.page && other.row >= c.row && other.line <= 16 && s.isTownLine(other) {
			towns = append(towns, other)
		}
	}
	return len(towns) > 1 && towns[0].row <= c.row+3 && towns[1].row > towns[0].row && !s.hasImprintBelow(towns[1])
}

// hasImprintBelow reports whether the block of lines that c starts has a phone, tax or bank number.
func (s *sheet) hasImprintBelow(c *cell) bool {
	for range 7 {
		if c = s.inColumn(c, 1, 1.6); c == nil || labels(buyerWords, c.words) || legalForms.ends(c.words) && !hasDigit(c.Text) {
			return false
		}
		isImprint := imprintWords.in(c.words) && (hasDigit(c.Text) || domain().MatchString(c.Text)) && !hasCents(withoutDates(c.Text))
		if isImprint || strings.Contains(c.Text, "@") {
			return true
		}
	}
	return false
}

// hasAddressBelow reports whether one of the two lines that follow c in its block names a town.
func (s *sheet) hasAddressBelow(c *cell) bool {
	for range 2 {
		if c = s.inColumn(c, 1, 1); c == nil {
			return false
		}
		if postcode().MatchString(c.Text) && wordCount(c.words) > 0 && value.FindDates(c.Text) == nil && !c.hasAmount() {
			return true
		}
	}
	return false
}

// isTownLine reports whether c has a postcode and a word, and its figure is no date, number or amount.
func (s *sheet) isTownLine(c *cell) bool {
	return postcode().MatchString(c.Text) && wordCount(c.words) > 0 &&
		value.FindDates(c.Text) == nil && !strings.Contains(c.Text, ":") && !numberWords.in(c.words) && !s.hasAmount(c.row)
}

// isAddress reports whether text has a house number, then a postcode.
func isAddress(text string) bool { return address().MatchString(text) && value.FindDates(text) == nil }

// domains returns the parts of the web and mail addresses on the page.
func (s *sheet) domains() (parts []string) {
	for _, m := range domain().FindAllStringSubmatch(s.text, 20) {
		parts = append(parts, strings.Split(strings.ToLower(strings.ReplaceAll(m[1], "-", "")), ".")...)
	}
	return parts
}

// spells reports whether a domain is a folded name, or its start or end, or starts with it.
func spells(domain, name string) bool {
	plain := strings.NewReplacer("ae", "a", "oe", "o", "ue", "u", "and", "", "und", "").Replace
	domain, name = plain(domain), plain(squeeze(name))
	return min(len(domain), len(name)) >= 4 && (strings.HasPrefix(name, domain) || strings.HasPrefix(domain, name) || len(domain) >= 6 && strings.HasSuffix(name, domain))
}

func (s *sheet) usualHeight() float64 {
	heights := make([]float64, len(s.cells))
	for i, c := range s.cells {
		heights[i] = c.Height()
	}
	slices.Sort(heights)
	return heights[len(heights)/2]
}
