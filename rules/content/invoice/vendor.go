package invoice

import (
	"slices"
	"strings"

	"filemill/rules/value"
)

// party is a name that may be the vendor's, with what speaks for that.
type party struct {
	name, key string
	cell      *cell
	signs     [signCount]bool
	isBuyer   bool
}

// The signs of a vendor's name.
const (
	labelled   = iota // as the seller
	legalForm         // it ends as a company's does
	topmost           // no name stands before it
	large             // in letters larger than the text's
	hasDomain         // a web or mail address on the page spells it
	senderLine        // it starts a line that holds its address, as above a letter's window
	hasImprint        // a phone, tax or bank number stands with it
	inFooter
	letterhead // its address is the first of two, and the second has no imprint
	facesBuyer // its block stands beside the one that is labelled as the buyer's
	signCount
)

func (p *party) score() (sum int) {
	for sign, weight := range [signCount]int{labelled: 8, legalForm: 1, topmost: 2, large: 1, hasDomain: 3, senderLine: 3, hasImprint: 1, inFooter: 2, letterhead: 1, facesBuyer: 2} {
		if p.signs[sign] {
			sum += weight
		}
	}
	return sum
}

// vendor weighs the names on the first and the last page. The buyer's is among them, often with no label.
func (s *sheet) vendor() Field {
	parties := slices.DeleteFunc(s.parties(), func(p *party) bool { return p.isBuyer && !p.signs[labelled] })
	if slices.ContainsFunc(parties, func(p *party) bool { return p.signs[legalForm] && p.score() >= 3 }) { // A logo is no rival to the company behind it.
		parties = slices.DeleteFunc(parties, func(p *party) bool {
			return !p.signs[legalForm] && !p.signs[labelled] && !strings.Contains(p.name, " ")
		})
	}
	slices.SortStableFunc(parties, func(a, b *party) int { return b.score() - a.score() })
	switch {
	case len(parties) == 0 || parties[0].score() < 3:
		return absent("no name stands out as the sender's")
	case len(parties) > 1 && (parties[0].score()-parties[1].score() < 2 || parties[1].signs[labelled]):
		return absent("it may be %s or %s", value.Quote(parties[0].name), value.Quote(parties[1].name))
	}
	return s.found(parties[0].name, parties[0].cell)
}

func (s *sheet) parties() (all []*party) {
	if len(s.cells) == 0 {
		return nil
	}
	sellers, buyers := s.namedBy(sellerWords), s.namedBy(buyerWords)
	domains, usual, hasTop := s.domains(), s.usualHeight(), false
	first := s.cells[0].page
	for _, c := range s.ends() {
		lead, name, rest := s.nameIn(c)
		if name == "" {
			continue
		}
		stem, isCompany := stemOf(s.fold(name))
		isSeller := slices.Contains(sellers, c) && (isCompany || strings.Contains(name, " ") || c.line <= 6 || strings.ContainsFunc(name, isHan)) || sellerWords.ends(lead) && !terms("from, van").is(lastWords(lead, 1)) || terms("receipt from, invoice from").ends(lead)
		p := &party{name: name, key: squeeze(stem), cell: c, isBuyer: slices.Contains(buyers, c) || buyerWords.is(lead) && !terms("to, for").is(lead)}
		inHead := c.page == first && c.line <= 12 && lead == " "
		atTop := !hasTop && inHead && c.line <= 8 && !p.isBuyer && (isCompany || !s.scanned || isPlainName(name) && s.isFirstText(c))
		if above := s.above(c); isCompany && !p.isBuyer && c.line <= 3 && len(all) == 1 && all[0].cell == above && !all[0].signs[legalForm] { // A shop's name over its owner's.
			atTop, all = true, nil
		}
		if !p.isBuyer && !isCompany && !isSeller && !inHead {
			continue
		}
		imprint := imprintWords.in(fold(rest)) || s.hasImprintBelow(c)
		p.signs = [signCount]bool{labelled: isSeller, legalForm: isCompany, topmost: atTop, large: c.Height() > 1.25*usual && inHead,
			hasDomain:  slices.ContainsFunc(domains, func(domain string) bool { return spells(domain, stem) }),
			senderLine: isAddress(rest) && lead == " " && (isCompany || inHead && !s.scanned && !hasDigit(name)),
			facesBuyer: isCompany && s.right(c) != nil && labels(buyerWords, s.right(c).words), hasImprint: imprint, inFooter: isCompany && s.isInFooter(c), letterhead: atTop && !imprint && s.isLetterhead(c)}
		if p.isBuyer || isCompany || isSeller || inHead && (atTop || p.signs[large] || p.signs[hasDomain] || p.signs[senderLine]) {
			all, hasTop = merge(all, p), hasTop || atTop
		}
	}
	if strings.Contains(s.text, "价税合计") { // A Chinese tax invoice names the buyer and then the seller, under labels that run downwards.
		if companies := slices.DeleteFunc(slices.Clone(all), func(p *party) bool { return !p.signs[legalForm] }); len(companies) == 2 && !companies[0].signs[labelled] {
			companies[1].signs[labelled] = true
		}
	}
	return all
}

// ends returns the cells of the first page and the last, as far as they are near the document's ends.
func (s *sheet) ends() []*cell {
	const mostRows = 120
	first, last := s.cells[0], s.cells[len(s.cells)-1]
	return slices.DeleteFunc(slices.Clone(s.cells), func(c *cell) bool {
		return (c.page != first.page || c.row >= mostRows) && (c.page != last.page || c.row <= last.row-mostRows)
	})
}

// isAddress reports whether text has a house number, then a postcode.
func isAddress(text string) bool { return address().MatchString(text) && value.FindDates(text) == nil }

// isPlainName tells a name from the scraps that OCR makes of a logo or of handwriting.
func isPlainName(name string) bool { return plainName().MatchString(name) && wordCount(fold(name)) > 1 }

func (s *sheet) isFirstText(c *cell) bool {
	return s.cells[slices.IndexFunc(s.cells, func(first *cell) bool { return first == c || wordCount(first.words) > 1 })] == c
}

// merge adds p to the party of its name, or of which its name is the start, as a logo's is.
func merge(all []*party, p *party) []*party {
	for _, known := range all {
		short, long := known.key, p.key
		if len(short) > len(long) {
			short, long = long, short
		}
		if short != long && (len(short) < 4 || !strings.HasPrefix(long, short) && (len(short) < 8 || !strings.Contains(long, strings.TrimPrefix(short, "the"))) || known.signs[legalForm] && p.signs[legalForm] || known.isBuyer != p.isBuyer) {
			continue
		}
		if p.signs[legalForm] && !known.signs[legalForm] || p.signs[labelled] && !known.signs[labelled] && !known.signs[legalForm] {
			known.name, known.key, known.cell = p.name, p.key, p.cell
		}
		for sign := range p.signs {
			known.signs[sign] = known.signs[sign] || p.signs[sign]
		}
		known.isBuyer = known.isBuyer || p.isBuyer
		return all
	}
	return append(all, p)
}

// isPartyLabel knows a heading such as "Käufer/Leistungsempfänger" or "Tomador de serviços".
func (s *sheet) isPartyLabel(c *cell) bool {
	return labels(sellerWords, c.words) || labels(buyerWords, c.words)
}

// labels reports whether folded text is one of the terms, or a heading that is built around one.
func labels(party terms, words string) bool {
	if !party.in(words) {
		return false
	}
	words, _ = nameWords.cutEnd(words)
	if terms("dados do, datos del, dati del").starts(words) {
		return party.in(" " + strings.Fields(words + "-")[2] + " ")
	}
	if _, isCompany := stemOf(words); isCompany || hasDigit(words) || wordCount(words) > 3 {
		return false
	}
	const small, other terms = "to, for, from, an, van, para, aan, firma, frau, herr, herrn", "service, support, copy, vat, tax, iva, tva, code, codice, codigo, since, care, contact"
	return party.is(words) || (party.starts(words) && !small.starts(words) || party.ends(words) && (!small.ends(words) || party.is(lastWords(words, 2)))) &&
		!(other+","+numberWords+","+dateWords).in(words)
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
	if slices.ContainsFunc(s.rows[label.row], func(c *cell) bool { return dateWords.is(c.words) }) && terms("from, to").is(label.words) { // A table of journeys.
		return nil
	}
	if right := s.right(label); right != nil && isName(right) && (first == nil || right.Left-label.Right < 6*label.Height() || right.Left-label.Right > 900) {
		return right
	}
	return first
}

// hasImprintBelow reports whether the block of lines that c starts has a phone, tax or bank number.
func (s *sheet) hasImprintBelow(c *cell) bool {
	for n := 0; n < 7; n++ {
		if c = s.inColumn(c, 1, 1.6); c == nil || labels(buyerWords, c.words) || legalForms.ends(c.words) && !hasDigit(c.Text) {
			return false
		}
		if imprintWords.in(c.words) && (hasDigit(c.Text) || domain().MatchString(c.Text)) && !cents().MatchString(withoutDates(c.Text)+" ") || strings.Contains(c.Text, "@") {
			return true
		}
	}
	return false
}

func (s *sheet) isLetterhead(c *cell) bool {
	var places []*cell
	for _, other := range s.cells {
		if other.page == c.page && other.row >= c.row && other.line <= 16 && postcode().MatchString(other.Text) && wordCount(other.words) > 0 && value.FindDates(other.Text) == nil &&
			!strings.Contains(other.Text, ":") && !numberWords.in(other.words) && !s.hasAmount(other.row) {
			places = append(places, other)
		}
	}
	return len(places) > 1 && places[0].row <= c.row+3 && places[1].row > places[0].row && !s.hasImprintBelow(places[1])
}

// isInFooter reports whether c is among the last lines of a page that has many more.
func (s *sheet) isInFooter(c *cell) bool {
	end := c.row
	for end+1 < len(s.rows) && s.rows[end+1][0].page == c.page {
		end++
	}
	return end-c.row < 6 && c.line > 10
}

// domains returns the parts of the web and mail addresses on the page.
func (s *sheet) domains() (parts []string) {
	for _, m := range domain().FindAllStringSubmatch(s.text, 20) {
		parts = append(parts, strings.Split(strings.ToLower(strings.ReplaceAll(m[1], "-", "")), ".")...)
	}
	return parts
}

// spells reports whether a domain is a folded name, or its start, or starts with it.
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
