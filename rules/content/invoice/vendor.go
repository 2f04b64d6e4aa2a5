package invoice

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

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
	signCount
)

func (p *party) score() (sum int) {
	for sign, weight := range [signCount]int{labelled: 8, legalForm: 1, topmost: 2, large: 1, hasDomain: 3, senderLine: 3, hasImprint: 1, inFooter: 2} {
		if p.signs[sign] {
			sum += weight
		}
	}
	return sum
}

// vendor weighs the names on the first and the last page. The buyer's is among them, often with no label.
func (s *sheet) vendor() Field {
	parties := slices.DeleteFunc(s.parties(), func(p *party) bool { return p.isBuyer && !p.signs[labelled] })
	slices.SortStableFunc(parties, func(a, b *party) int { return b.score() - a.score() })
	switch {
	case len(parties) == 0 || parties[0].score() < 3:
		return absent("no name stands out as the sender's")
	case len(parties) > 1 && parties[0].score()-parties[1].score() < 2:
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
	first, last := s.cells[0].page, s.cells[len(s.cells)-1].page
	for _, c := range s.cells {
		if c.page != first && c.page != last || len(all) > 200 {
			continue
		}
		name, rest := s.nameIn(c)
		if name == "" {
			continue
		}
		words := s.fold(name)
		stem, isCompany := stemOf(words)
		p := &party{name: name, key: squeeze(stem), cell: c, isBuyer: slices.Contains(buyers, c)}
		atTop := !hasTop && c.page == first && c.line <= 8 && !p.isBuyer && (isCompany || !s.scanned || isPlainName(name) && s.isFirstText(c))
		p.signs = [signCount]bool{labelled: slices.Contains(sellers, c), legalForm: isCompany, topmost: atTop,
			large:      c.Height() > 1.25*usual && c.line <= 12 && c.page == first,
			hasDomain:  slices.ContainsFunc(domains, func(domain string) bool { return spells(domain, stem) }),
			senderLine: hasDigit(rest) && strings.ContainsAny(rest, ",|·•-") && (postcode().MatchString(rest) || imprintWords.in(fold(rest))) && (isCompany || c.line <= 12 && !s.scanned && !hasDigit(name)),
			inFooter:   isCompany && s.isInFooter(c), hasImprint: imprintWords.in(fold(rest)) || s.hasImprintBelow(c)}
		if !p.isBuyer && !isCompany && !p.signs[labelled] && (c.page != first || c.line > 12 || !atTop && !p.signs[large] && !p.signs[hasDomain] && !p.signs[senderLine]) {
			continue
		}
		hasTop = hasTop || atTop
		all = merge(all, p)
	}
	return all
}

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
		if short != long && (len(short) < 4 || !strings.HasPrefix(long, short) || known.signs[legalForm] && p.signs[legalForm] || known.isBuyer != p.isBuyer) {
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

// stemOf returns a folded name without its legal form, and whether it had one.
func stemOf(words string) (stem string, isCompany bool) {
	for {
		before, found := (legalForms + ", co, sdn, 有限公司, 有限责任公司").cutEnd(words)
		if !found || before == " " || !isCompany && !legalForms.ends(words) {
			return words, isCompany
		}
		words, isCompany = before, true
	}
}

var (
	nameEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` [-|·•*/] |, |[|·•]| ?[({\[] ?\d|\. (?:Registered|All rights)`)
	})
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:\p{Lu}[\pL'.]*|&) ?)+$`) })
	postcode  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{4,5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b`) })
	domain    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:@|www\.|https?://(?:www\.)?)([a-z0-9-]+(?:\.[a-z0-9-]+)*)\.[a-z]{2,}`)
	})
)

// nameIn returns the name that a cell starts with, after any label, and the rest of the cell.
func (s *sheet) nameIn(c *cell) (name, rest string) {
	text := c.Text
	if label, after, found := strings.Cut(text, ":"); found {
		if words := s.fold(label); !(sellerWords + "," + buyerWords + "," + nameWords).ends(words) || bankWords.in(words) {
			return "", ""
		}
		text = after
	} else if left := s.left(c); left != nil && bankWords.in(left.words) && wordCount(left.words) < 3 {
		return "", ""
	}
	text = strings.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	name = text
	for _, at := range nameEnd().FindAllStringIndex(text, -1) {
		if after := fold(text[at[1]:]); text[at[0]] != ',' || !legalForms.in(lastWords(firstWord(after), 1)) && !legalForms.is(after) { // "Acme, Inc." goes on.
			name, rest = text[:at[0]], text[at[0]:]
			break
		}
	}
	name = strings.TrimRight(name, " ,;-")
	words := s.fold(name)
	stem, isCompany := stemOf(words)
	if above := s.above(c); isCompany && above != nil && s.continues(above, c) {
		name = above.Text + " " + name
	}
	switch first := []rune(name + " ")[0]; {
	case len(squeeze(stem)) < 2 || !hasLetters(stem) || wordCount(words) > 8 && !isHan(first) || len(name) > 90 || strings.ContainsAny(name, "@=") || cents().MatchString(name):
		return "", ""
	case isCompany:
		if (sellerWords + ", to, by, payable, for, an, bei, von, thank").in(stem) && wordCount(stem) > 3 {
			return "", ""
		}
	case wordCount(words) == 0 || wordCount(words) > 6 || postcode().MatchString(name) || hasDigit(name) && (streetWords.in(words) || unicode.IsDigit(first)) || value.FindDates(name) != nil,
		kindOf(words) != untitled || invoiceWords.in(words) || (stockWords + "," + dateWords + "," + numberWords + "," + imprintWords).in(words) || roleOf(words) >= maybeTotal,
		(sellerWords + "," + buyerWords + "," + nameWords).is(words) || s.isPartyLabel(c), strings.HasSuffix(c.Text, ":"):
		return "", ""
	}
	return name, rest
}

// continues reports whether a name that was too long for one line starts in above and ends in c.
func (s *sheet) continues(above, c *cell) bool {
	_, isCompany := stemOf(above.words)
	stem, _ := stemOf(c.words)
	return !isCompany && c.row-above.row <= 2 && above.Bottom-c.Top < c.Height()/2 && !hasDigit(above.Text) && !strings.Contains(above.Text, ":") &&
		(strings.HasSuffix(above.Text, "&") || strings.HasSuffix(above.Text, "-") || legalForms.is(c.words) || len(squeeze(stem)) < 2)
}

func (s *sheet) isPartyLabel(c *cell) bool {
	return wordCount(c.words) <= 3 && strings.Contains(c.Text, "/") && (sellerWords + "," + buyerWords).ends(c.words)
}

// namedBy returns the cells that hold the name after one of the labels: in its own cell, beside it, or in the block below it.
func (s *sheet) namedBy(labels terms) (named []*cell) {
	for _, c := range s.cells {
		label, after, _ := strings.Cut(c.Text, ":")
		words, _ := nameWords.cutEnd(s.fold(label))
		if !labels.is(words) && !(s.isPartyLabel(c) && labels.ends(words)) || hasDigit(after) && !legalForms.in(fold(after)) {
			continue
		}
		if strings.TrimSpace(after) != "" {
			named = append(named, c)
		} else if name := s.nameAfter(c); name != nil {
			named = append(named, name)
		}
		if labels == buyerWords { // A person's name may come first, and the company's next.
			for next, n := s.below(c), 0; next != nil && n < 3 && !hasDigit(next.Text); next, n = s.inColumn(next, 1, 0.8), n+1 {
				named = append(named, next)
			}
		}
	}
	return named
}

func (s *sheet) nameAfter(label *cell) *cell {
	isName := func(c *cell) bool {
		name, _ := s.nameIn(c)
		return name != ""
	}
	var first *cell
	for c, n := s.inColumn(label, 1, 3), 0; c != nil && n < 4; c, n = s.inColumn(c, 1, 3), n+1 {
		word, after, _ := strings.Cut(c.Text, ":")
		switch right := s.right(c); {
		case nameWords.is(s.fold(word)) && strings.TrimSpace(after) != "":
			return c
		case nameWords.is(s.fold(word)) && right != nil && isName(right):
			return right
		case first == nil && n < 2 && isName(c):
			first = c
		}
	}
	if right := s.right(label); right != nil && isName(right) && (first == nil || right.Left-label.Right < 6*label.Height() || right.Left-label.Right > 900) {
		return right
	}
	return first
}

// hasImprintBelow reports whether the block of lines that c starts has a phone, tax or bank number.
func (s *sheet) hasImprintBelow(c *cell) bool {
	for n := 0; n < 7; n++ {
		if c = s.inColumn(c, 1, 1); c == nil || buyerWords.is(c.words) {
			return false
		}
		if imprintWords.in(c.words) && (hasDigit(c.Text) || domain().MatchString(c.Text)) && !cents().MatchString(withoutDates(c.Text)+" ") || strings.Contains(c.Text, "@") {
			return true
		}
	}
	return false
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
