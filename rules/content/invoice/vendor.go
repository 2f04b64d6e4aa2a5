package invoice

import (
	"math"
	"slices"
	"strings"

	"filemill/rules/value"
)

// party is a name that may be the vendor's, with what speaks for that.
type party struct {
	name    string
	key     string // the name folded, with no spaces and no legal form
	cell    *cell
	signs   [signCount]bool
	isBuyer bool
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
	centred    // it is topmost, and in the middle of its line, as on a till's receipt
	letterhead // its address is the first of two, and the second has no imprint
	facesBuyer // its block stands beside the one that is labelled as the buyer's
	signCount
)

// leastScore is what the signs of a vendor's name must come to.
const leastScore = 3

func (p *party) score() (sum int) {
	weights := [signCount]int{labelled: 8, hasDomain: 3, senderLine: 3, topmost: 2, inFooter: 2, facesBuyer: 2, legalForm: 1, large: 1, hasImprint: 1, letterhead: 1, centred: 1}
	for sign, weight := range weights {
		if p.signs[sign] {
			sum += weight
		}
	}
	return sum
}

// vendor weighs the names on the first and the last page. The buyer's is among them, often with no label.
func (s *sheet) vendor() Field {
	parties := slices.DeleteFunc(s.parties(), func(p *party) bool { return p.isBuyer && !p.signs[labelled] })
	// Beside a likely company, a name of one word is its logo, and no rival.
	if slices.ContainsFunc(parties, func(p *party) bool { return p.signs[legalForm] && p.score() >= leastScore }) {
		parties = slices.DeleteFunc(parties, func(p *party) bool {
			return !p.signs[legalForm] && !p.signs[labelled] && !strings.Contains(p.name, " ")
		})
	}
	slices.SortStableFunc(parties, func(a, b *party) int { return b.score() - a.score() })
	switch {
	case len(parties) == 0 || parties[0].score() < leastScore:
		return absent("no name stands out as the sender's")
	case len(parties) > 1 && (parties[0].score()-parties[1].score() < 2 || parties[1].signs[labelled]):
		return absent("it may be %s or %s", value.Quote(parties[0].name), value.Quote(parties[1].name))
	}
	name, c := parties[0].name, parties[0].cell
	if !parties[0].signs[legalForm] {
		name, c = s.fullName(name, c)
	}
	if s.scanned {
		var isName bool
		if name, isName = scannedName(name); !isName {
			return absent("OCR read %s, which is no name", value.Quote(name))
		}
	}
	return s.found(name, c)
}

// fullName returns the longer name that a logo's is the start of, if one heads an address. Else it returns the logo's.
func (s *sheet) fullName(logo string, in *cell) (string, *cell) {
	for _, c := range s.ends() {
		_, name, rest := s.nameIn(c)
		if len(name) <= len(logo) || !strings.HasPrefix(fold(name), fold(logo)) || hasDigit(name[len(logo):]) {
			continue
		}
		if isAddress(rest) || s.hasAddressBelow(c) {
			return name, c
		}
	}
	return logo, in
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

// parties returns the names that may be the vendor's or the buyer's, each with its signs.
func (s *sheet) parties() (all []*party) {
	if len(s.cells) == 0 {
		return nil
	}
	sellers, buyers := s.namedBy(sellerWords), s.namedBy(buyerWords)
	domains, usualHeight, hasTop := s.domains(), s.usualHeight(), false
	for _, c := range s.ends() {
		lead, name, rest := s.nameIn(c)
		if name == "" {
			continue
		}
		stem, isCompany := stemOf(s.fold(name))
		isLoneWord := !isCompany && !strings.Contains(name, " ") && !hasHan(name) // After a label, it counts only at the top.
		isSeller := slices.Contains(sellers, c) && (!isLoneWord || c.line <= 6) || leadsToSeller(lead)
		isBuyer := slices.Contains(buyers, c) || buyerWords.is(lead) && !terms("to, for").is(lead) || s.isAddressed(c, name)
		startsCell := lead == " "
		inHead := c.page == s.cells[0].page && c.line <= 12 && startsCell
		if !isBuyer && !isCompany && !isSeller && !inHead {
			continue
		}
		isBelowBuyer := slices.ContainsFunc(all, func(p *party) bool { return p.isBuyer && p.cell.row < c.row-3 })
		atTop := !hasTop && inHead && c.line <= 8 && !isBuyer && (isCompany || !isBelowBuyer && (!s.scanned || isPlainName(name) && s.isFirstText(c)))
		isBelowShopName := c.line <= 3 && len(all) == 1 && all[0].cell == s.above(c) && !all[0].signs[legalForm]
		if isBelowShopName && isCompany && !isBuyer { // The company that owns the shop takes its place.
			atTop, all = true, nil
		}
		imprint := imprintWords.in(fold(rest)) || s.hasImprintBelow(c)
		p := &party{name: name, key: squeeze(stem), cell: c, isBuyer: isBuyer, signs: [signCount]bool{
			labelled:   isSeller,
			legalForm:  isCompany,
			topmost:    atTop,
			large:      inHead && c.Height() > 1.25*usualHeight,
			hasDomain:  slices.ContainsFunc(domains, func(domain string) bool { return spells(domain, stem) }),
			senderLine: startsCell && isAddress(rest) && (isCompany || inHead && !s.scanned && !hasDigit(name) && !s.isBelowCompany(c)),
			hasImprint: imprint,
			inFooter:   isCompany && s.isInFooter(c),
			letterhead: atTop && !imprint && s.isLetterhead(c),
			centred:    atTop && s.isCentred(c),
			facesBuyer: isCompany && s.right(c) != nil && labels(buyerWords, s.right(c).words),
		}}
		standsOut := atTop || p.signs[large] || p.signs[hasDomain] || p.signs[senderLine]
		if isBuyer || isCompany || isSeller || standsOut {
			all, hasTop = merge(all, p), hasTop || atTop
		}
	}
	if strings.Contains(s.text, "价税合计") { // A Chinese tax invoice names the buyer and then the seller, under labels that run downwards.
		companies := slices.DeleteFunc(slices.Clone(all), func(p *party) bool { return !p.signs[legalForm] })
		if len(companies) == 2 && !companies[0].signs[labelled] {
			companies[1].signs[labelled] = true
		}
	}
	return all
}

// isAddressed reports whether a name is written to: it has a greeting before it, or on the line above.
func (s *sheet) isAddressed(c *cell, name string) bool {
	above := s.inColumn(c, -1, 0.8)
	return greetingWords.starts(fold(name)) || above != nil && above.line > 2 && (greetingWords+", mr, mrs, ms, frau, herr, mevrouw, dhr").starts(above.words)
}

func (s *sheet) isBelowCompany(c *cell) bool {
	above := s.inColumn(c, -1, 1)
	return above != nil && legalForms.ends(above.words)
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

// leadsToSeller reports whether the words before a name say that it is the seller's. "From" alone is too common.
func leadsToSeller(lead string) bool {
	return sellerWords.ends(lead) && !terms("from, van").is(lastWords(lead, 1)) || terms("receipt from, invoice from").ends(lead)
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

// isFirstText reports whether no cell before c could be a name that OCR got wrong: a few words, with a capital among them.
func (s *sheet) isFirstText(c *cell) bool {
	return s.cells[slices.IndexFunc(s.cells, func(first *cell) bool {
		words := wordCount(first.words)
		return first == c || words > 1 && words <= 6 && first.Text != strings.ToLower(first.Text)
	})] == c
}

// isSameAs reports whether two names are one party's: they are equal, or one is part of the other, as a logo's is.
func (p *party) isSameAs(other *party) bool {
	short, long := p.key, other.key
	if short == long {
		return true
	}
	if p.signs[legalForm] && other.signs[legalForm] || p.isBuyer != other.isBuyer {
		return false
	}
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) >= 4 && strings.HasPrefix(long, short) || len(short) >= 8 && strings.Contains(long, strings.TrimPrefix(short, "the"))
}

// merge adds p to all, or its signs to the same party there. The name with a legal form is kept, else the labelled one.
func merge(all []*party, p *party) []*party {
	for _, known := range all {
		if !known.isSameAs(p) {
			continue
		}
		if !known.signs[legalForm] && (p.signs[legalForm] || p.signs[labelled] && !known.signs[labelled]) {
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

// isPartyLabel reports whether c is a heading such as "Käufer/Leistungsempfänger" or "Tomador de serviços".
func (s *sheet) isPartyLabel(c *cell) bool {
	return labels(sellerWords, c.words) || labels(buyerWords, c.words)
}

// labels reports whether folded text is one of the terms, or a heading that is built around one.
func labels(party terms, words string) bool {
	if !party.in(words) {
		return false
	}
	words, _ = nameWords.cutEnd(words)
	if terms("dados do, datos del, dati del").starts(words) { // "Details of the", and then the party.
		return party.in(" " + strings.Fields(words + "-")[2] + " ")
	}
	if _, isCompany := stemOf(words); isCompany || hasDigit(words) || wordCount(words) > 3 {
		return false
	}
	const (
		common     terms = "to, for, from, an, van, para, aan, firma, frau, herr, herrn"                            // Many a phrase starts or ends with these.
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
	if slices.ContainsFunc(s.rows[label.row], func(c *cell) bool { return dateWords.is(c.words) }) && terms("from, to").is(label.words) { // A table of journeys.
		return nil
	}
	if right := s.right(label); right != nil && isName(right) {
		gap := right.Left - label.Right
		isNextCell := gap > 900 // page.Typed puts the cells that tabs part 1,000 apart.
		if first == nil || gap < 6*label.Height() || isNextCell {
			return right
		}
	}
	return first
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

// isTownLine reports whether c has a postcode and a word, and its figure is no date, number or amount.
func (s *sheet) isTownLine(c *cell) bool {
	return postcode().MatchString(c.Text) && wordCount(c.words) > 0 &&
		value.FindDates(c.Text) == nil && !strings.Contains(c.Text, ":") && !numberWords.in(c.words) && !s.hasAmount(c.row)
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
