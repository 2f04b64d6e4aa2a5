package invoice

import (
	"slices"
	"strings"
)

// This file finds the names that a label or a greeting gives to the seller or the buyer.

// isPartyLabel reports whether c is a heading such as "Käufer/Leistungsempfänger" or "Tomador de serviços".
func (s *sheet) isPartyLabel(c *cell) bool {
	return labels(sellerWords, c.words) || labels(buyerWords, c.words)
}

// labels reports whether folded text is one of the terms, or a heading that is built around one.
func labels(party terms, words string) bool {
	if !party.in(words) {
		return false
	}
	if party == sellerWords && behalfWords.ends(words) {
		return true
	}
	words, _ = nameWords.cutEnd(words)
	if terms("dados do, datos del, dati del").starts(words) { // "Details of the", and then the party.
		return party.in(" " + strings.Fields(words + "-")[2] + " ")
	}
	if _, isCompany := stemOf(words); isCompany || hasDigit(words) || wordCount(words) > 3 {
		return false
	}
	const (
		common     terms = "to, for, from, an, van, para, aan, firma, frau, herr, herrn, receipt"                   // Many a phrase starts or ends with these.
		otherThing terms = "service, support, copy, vat, tax, iva, tva, code, codice, codigo, since, care, contact" // "Customer service"
	)
	if party.is(words) {
		return true
	}
	starts := party.starts(words) && !common.starts(words)
	ends := party.ends(words) && (!common.ends(words) || party.is(lastWords(words, 2)))
	return (starts || ends) && !(otherThing + "," + numberWords + "," + dateWords).in(words)
}

// namedBy returns the cells that hold the name after one of the labels: in its own cell, beside it, or in the block below it.
func (s *sheet) namedBy(party terms) (named []*cell) {
	for _, c := range s.ends() {
		label, after, _ := strings.Cut(c.Text, ":")
		words := c.words
		if label != c.Text {
			words = s.fold(label)
		}
		if !labels(party, words) || terms("to, from, for, van").is(words) && c.line > 18 { // Further down, those are of a payment or a period.
			continue
		}
		if strings.TrimSpace(after) != "" {
			named = append(named, c)
		} else if name := s.nameAfter(c); name != nil {
			named = append(named, name)
		}
		if party == buyerWords { // A person's name may come first, and the company's next.
			for next, n := s.below(c), 0; next != nil && n < 3 && !hasDigit(next.Text); next, n = s.inColumn(next, 1, 0.8), n+1 {
				named = append(named, next)
			}
		}
	}
	return named
}

// nameAfter returns the cell with the name that a label stands for: one in the
// block below it that is labelled "Name", else the one on its right or below it.
func (s *sheet) nameAfter(label *cell) *cell {
	isName := func(c *cell) bool {
		_, name, _ := s.nameIn(c)
		return name != ""
	}
	var first *cell
	for c, n := s.inColumn(label, 1, 3), 0; c != nil && n < 4; c, n = s.inColumn(c, 1, 3), n+1 {
		word, after, _ := strings.Cut(c.Text, ":")
		switch right := s.right(c); {
		case nameWords.ends(s.fold(word)) && strings.TrimSpace(after) != "":
			return c
		case nameWords.ends(s.fold(word)) && right != nil && isName(right):
			return right
		case first == nil && n < 2 && isName(c):
			first = c
		}
	}
	row := s.rows[label.row]
	if terms("from, to").is(label.words) && (len(row) > 3 || slices.ContainsFunc(row, func(c *cell) bool { return dateWords.is(c.words) })) { // A table of journeys.
		return nil
	}
	for _, line := range s.rows[label.row+1 : min(len(s.rows), label.row+4)] { // A form whose headings are centred.
		if len(row) == 1 && len(line) == 2 && nameWords.ends(line[0].words) && isName(line[1]) {
			return line[1]
		}
	}
	if right := s.right(label); right != nil && isName(right) {
		gap := right.Left - label.Right
		isNextCell := gap > 900 // page.Typed puts the cells that tabs part 1,000 apart.
		under := s.inColumn(label, 1, 3)
		isForm := under != nil && s.isPartyLabel(under) // The labels stand in one column, and the names in the next.
		if first == nil || gap < 6*label.Height() || isNextCell || isForm {
			return right
		}
	}
	return first
}

// leadsToSeller reports whether the words before a name say that it is the seller's. "From" alone is too common.
func leadsToSeller(lead string) bool {
	return sellerWords.ends(lead) && !terms("from, van").is(lastWords(lead, 1)) || terms("receipt from, invoice from").ends(lead)
}

// isAddressed reports whether a name is written to: it has a greeting before it, or on the line above.
func (s *sheet) isAddressed(c *cell, name string) bool {
	above := s.inColumn(c, -1, 0.8)
	return greetingWords.starts(fold(name)) || above != nil && greetingWords.ends(above.words) || above != nil && above.line > 2 && (greetingWords+", mr, mrs, ms, frau, herr, mevrouw, dhr").starts(above.words)
}
