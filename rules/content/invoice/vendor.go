package invoice

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/value"
)

// party is a name that may be the vendor's, with what speaks for that.
type party struct {
	name    string
	key     string // the name folded, with no spaces, no "and" and no legal form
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
	letterhead // its address is the first of two, and the second is the buyer's or has no imprint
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
	if !s.isBorneOut(parties[0]) {
		return absent("%s may be a heading: it has no label, legal form, address or web address", value.Quote(name))
	}
	if other := s.otherHalf(name, c); other != "" && !parties[0].signs[hasDomain] && !parties[0].signs[labelled] {
		return absent("%s and %s may be one name or two", value.Quote(name), value.Quote(other))
	}
	if s.scanned {
		var isName bool
		if name, isName = scannedName(name); !isName {
			return absent("OCR read %s, which is no name", value.Quote(name))
		}
	}
	return s.found(name, c)
}

// isBorneOut reports whether something besides its place on the page shows that p is a name.
func (s *sheet) isBorneOut(p *party) bool {
	is := p.signs
	if is[legalForm] || is[hasDomain] || is[senderLine] || is[labelled] && strings.Contains(p.name, " ") || hasHan(p.name) {
		return true
	}
	first, _ := utf8.DecodeRuneInString(p.name)
	if unicode.IsLower(first) && !is[large] {
		return false
	}
	isRepeated := slices.ContainsFunc(s.cells, func(c *cell) bool { return c != p.cell && strings.Contains(c.words, fold(p.name)) })
	headsPage := is[topmost] && (is[large] || is[centred]) && unicode.IsUpper(first) && strings.Contains(p.name, " ")
	return isRepeated || headsPage || is[hasImprint] || is[letterhead] || s.scanned || s.hasAddressBelow(p.cell)
}

// otherHalf returns the line next to a name of one word, if that may be the rest of it: "Bakery" over "Van Dam", or "Van Dam" over "Bakery Ltd".
func (s *sheet) otherHalf(name string, c *cell) string {
	stem, isCompany := stemOf(fold(name))
	next := s.inColumn(c, 1, 0.5)
	if isCompany {
		next = s.inColumn(c, -1, 0.5)
	}
	if len(strings.Fields(stem)) > 1 || hasHan(name) || c.Text != name || next == nil || s.isPartyLabel(next) {
		return ""
	}
	if !plainName().MatchString(next.Text) || !s.mayBeName(next.Text) || strings.Contains(squeeze(next.words), squeeze(stem)) {
		return ""
	}
	return next.Text
}

// fullName returns the longer name that a logo's is part of, if that stands with an address or an imprint. Else it returns the logo's.
func (s *sheet) fullName(logo string, in *cell) (string, *cell) {
	for _, c := range s.ends() {
		if !strings.Contains(c.words, fold(logo)) && c != s.below(in) {
			continue
		}
		_, name, rest := s.nameIn(c)
		if len(name) <= len(logo) || !strings.Contains(fold(name), fold(logo)) || hasDigit(name) && !hasDigit(logo) {
			continue
		}
		if right := s.right(c); c == s.below(in) || isAddress(rest) || imprintWords.in(fold(rest)) || s.hasAddressBelow(c) && (right == nil || hasLetters(right.Text)) {
			return name, c
		}
	}
	return logo, in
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
		isHigh := c.page == s.cells[0].page && c.line <= 12
		inHead := isHigh && startsCell
		if !isBuyer && !isCompany && !isSeller && !inHead {
			continue
		}
		isBelowBuyer := slices.ContainsFunc(all, func(p *party) bool { return p.isBuyer && p.cell.row < c.row-3 })
		atTop := !hasTop && inHead && c.line <= 8 && !isBuyer && !s.isBelowAddress(c) && (isCompany || !isBelowBuyer && (!s.scanned || isPlainName(name) && s.isFirstText(c)))
		imprint := imprintWords.in(fold(rest)) || s.hasImprintBelow(c)
		// Of two blocks side by side, neither is the first if both have an imprint, or if the other is only an address.
		atTop = atTop || inHead && !isBuyer && !streetWords.in(c.words) && slices.ContainsFunc(all, func(p *party) bool {
			bothImprints := imprint && p.signs[hasImprint] && s.above(c) == nil && c.row <= p.cell.row+1
			isPlain := isCompany && p.score() <= leastScore && !p.signs[legalForm] && !p.signs[large] && c.row <= p.cell.row+2 && c.Left > p.cell.Right
			return p.signs[topmost] && (bothImprints || isPlain)
		})
		followsLogo := c.line <= 3 && len(all) == 1 && !all[0].signs[legalForm] && (all[0].cell == s.above(c) || imprint && !strings.Contains(all[0].name, " "))
		if followsLogo && isCompany && !isBuyer { // The company that owns the shop or the brand takes its place.
			atTop, all = true, nil
		}
		p := &party{name: name, key: squeeze(strings.ReplaceAll(stem, " and ", " ")), cell: c, isBuyer: isBuyer, signs: [signCount]bool{
			labelled:   isSeller,
			legalForm:  isCompany,
			topmost:    atTop,
			large:      isHigh && c.Height() > 1.25*usualHeight,
			hasDomain:  slices.ContainsFunc(domains, func(domain string) bool { return spells(domain, stem) }),
			senderLine: startsCell && isAddress(rest) && (isCompany || inHead && !s.scanned && !hasDigit(name) && !s.isBelowCompany(c)),
			hasImprint: imprint,
			inFooter:   isCompany && s.isInFooter(c),
			letterhead: atTop && !imprint && (s.isLetterhead(c) || len(buyers) > 0 && c.line == 1 && s.hasAddressBelow(c)),
			centred:    atTop && s.isCentred(c),
			facesBuyer: isCompany && s.right(c) != nil && labels(buyerWords, s.right(c).words),
		}}
		standsOut := atTop || p.signs[large] || p.signs[hasDomain] || p.signs[senderLine]
		if isBuyer || isCompany || isSeller || standsOut {
			all, hasTop = merge(all, p), hasTop || atTop || isCompany && p.signs[large]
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

// isPlainName tells a name from the scraps that OCR makes of a logo or of handwriting.
func isPlainName(name string) bool { return plainName().MatchString(name) && wordCount(fold(name)) > 1 }

// isSameAs reports whether two names are one party's: they are equal, or one is part of the other, as a logo's is.
func (p *party) isSameAs(other *party) bool {
	short, long := p.key, other.key
	if short == long {
		return true
	}
	if p.signs[legalForm] && other.signs[legalForm] || p.isBuyer != other.isBuyer {
		return false
	}
	if short == other.initials() || long == p.initials() || p.owns(other) || other.owns(p) {
		return true
	}
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) >= 4 && strings.HasPrefix(long, short) || len(short) >= 8 && strings.Contains(long, strings.TrimPrefix(short, "the"))
}

// owns reports whether p is the company in the footer that has the brand at the top: the two share their first word, or two others.
func (p *party) owns(brand *party) bool {
	if !p.signs[inFooter] || !brand.signs[topmost] {
		return false
	}
	own, other := fold(p.name), fold(brand.name)
	shared := slices.DeleteFunc(strings.Fields(other), func(word string) bool { return len(word) < 4 || !strings.Contains(own, " "+word+" ") })
	return len(shared) > 1 || len(shared) == 1 && firstWord(own) == firstWord(other) && firstWord(own) == " "+shared[0]+" "
}

// initials returns the first letters of a name's words, without its legal form.
func (p *party) initials() (letters string) {
	stem, _ := stemOf(fold(p.name))
	for word := range strings.FieldsSeq(stem) {
		letters += word[:1]
	}
	return letters
}

// merge adds p to all, or its signs to the same party there. The name with a legal form is kept, else the labelled one.
func merge(all []*party, p *party) []*party {
	at := slices.IndexFunc(all, func(known *party) bool { return known.key == p.key })
	if at < 0 {
		at = slices.IndexFunc(all, p.isSameAs)
	}
	if at < 0 {
		return append(all, p)
	}
	known := all[at]
	if !known.signs[legalForm] && (p.signs[legalForm] || p.signs[labelled] && !known.signs[labelled]) {
		known.name, known.key, known.cell = p.name, p.key, p.cell
	}
	for sign := range p.signs {
		known.signs[sign] = known.signs[sign] || p.signs[sign]
	}
	known.isBuyer = known.isBuyer || p.isBuyer
	return all
}
