package invoice

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"filemill/rules/value"
)

// stemOf returns a folded name without its legal form, and whether it had one.
func stemOf(words string) (stem string, isCompany bool) {
	if leadingForms.starts(words) {
		if _, rest, _ := strings.Cut(strings.Replace(words[1:], " v ", "v ", 1), " "); rest != "" { // Past "sarl", or "n v".
			return " " + rest, true
		}
	}
	for {
		before, found := (legalForms + ", co, sdn, 有限公司, 有限责任公司").cutEnd(words)
		if !found || before == " " || !isCompany && !legalForms.ends(words) {
			return words, isCompany
		}
		words, isCompany = before, true
	}
}

var (
	// nameEnd matches what parts a name from an address or a remark after it.
	nameEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` [-|·•*/] |, |[|·•]| ?[({\[] ?\d|\. (?:Registered|All rights)| au capital`)
	})
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(?:\p{Lu}[\pL'.]*|&) ?)+$`) })
	namedFrom = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i:receipt from|invoice from|sold by|issued by|payable to) ((?:\p{Lu}[\pL']* ?|& )+)\.?$`)
	})
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ ,|·•*/-]+[^,|·•]*\d[^,|·•]*[ ,|·•*/-].*(?:\b\d{4,5}\b|\d[A-Z]{2}\b)`)
	})
	postcode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d{4,5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b`) })
	domain   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:@|(?i:www)\.|https?://(?:www\.)?|^)([a-zA-Z0-9-]{3,}(?:\.[a-z0-9-]+)*)\.[a-z]{2,}\b`)
	})
)

var (
	// misread matches what OCR puts for a letter, and a name does not have: a stray
	// sign, a digit among initials or inside a word, a small letter among capitals, an l for an I, or half of a bracket.
	misread = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[^\pL\pM\d .,&'()+/-]|\pL\.\d\.|\pL\pL\d\pL|\pL\d\pL\pL|\p{Lu}\p{Lu}\p{Ll}\p{Lu}\p{Lu}|^l[^aeiouy'’]|^[^(]*\)|\([^)]*$`)
	})
	// misreadForm matches the legal form "Sdn Bhd" with another letter for its D, unless that makes "& Son".
	misreadForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^&] S)[O0UBI](N\.? BHD\.?)$`) })
)

// scannedName returns a name as OCR read it with its legal form put right, or false if it cannot be the name.
func scannedName(name string) (string, bool) {
	if !strings.Contains(name, " AND SON") {
		name = misreadForm().ReplaceAllString(name, "${1}D$2")
	}
	return name, !misread().MatchString(name)
}

// nameLabels stand before a name.
const nameLabels = sellerWords + "," + buyerWords + "," + nameWords

// nameIn returns the name in a cell, with the words that lead up to it, folded, and the rest of the cell.
// The name is "" if there is none.
func (s *sheet) nameIn(c *cell) (lead, name, rest string) {
	if left := s.left(c); left != nil && bankWords.in(left.words) && wordCount(left.words) < 3 {
		return "", "", ""
	}
	text := c.Text
	if above := s.above(c); above != nil && s.continues(above, c) {
		text = above.Text + " " + text
	} else if below := s.below(c); below != nil && s.continues(c, below) {
		text += " " + below.Text
	}
	if label, after, found := strings.Cut(text, ":"); found && nameLabels.ends(s.fold(label)) && !bankWords.in(s.fold(label)) {
		text = after
	}
	text = strings.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if lead, name, rest = s.companyIn(text); name != "" {
		stem, _ := stemOf(s.fold(name))
		isBankAccount := bankWords.in(lead) || bankWords.in(s.fold(name)) && c.line > 6 // At the top, a bank may be the vendor.
		if isBankAccount || totalWords.is(stem) {                                       // "Total Inc." goes on with "GST".
			return "", "", ""
		}
		if first, found := strings.CutSuffix(text, " - "+name); found && !strings.Contains(strings.TrimSpace(stem), " ") && s.mayBeName(first) {
			return " ", text, "" // "Vale Escuro - Vinhos, Lda." is one name.
		}
		return lead, name, rest
	}
	lead, name = " ", text
	var at []int
	if terms("from, by, to").in(s.fold(text)) {
		at = namedFrom().FindStringSubmatchIndex(text)
	}
	if at != nil {
		lead, name = s.fold(text[:at[2]]), text[at[2]:at[3]]
	} else if at := nameEnd().FindStringIndex(text); at != nil {
		name, rest = text[:at[0]], text[at[0]:]
	}
	if name = strings.TrimRight(name, " ,;-"); !s.mayBeName(name) || s.isPartyLabel(c) {
		return "", "", ""
	}
	return lead, name, rest
}

// companyIn is nameIn for a name that ends in a legal form.
func (s *sheet) companyIn(text string) (lead, name, rest string) {
	if !legalForms.in(s.fold(text)) {
		return "", "", ""
	}
	words := strings.Fields(text)
	end := s.companyEnd(words)
	if end == 0 {
		return "", "", ""
	}
	start, last := companyStart(words[:end]), words[end-1]
	isFormAlone := !hasHan(last) && (start == end-1 || start == end-2 && terms("ug").is(fold(words[start])))
	hasOtherLabel := start > 0 && strings.HasSuffix(words[start-1], ":")                // nameIn has cut off a party's.
	isState := len(last) == 2 && end < len(words) && postcode().MatchString(words[end]) // "Reno NV 89502"
	if isFormAlone || hasOtherLabel || isState || end-start > 9 {
		return "", "", ""
	}
	name = strings.TrimRight(strings.Join(words[start:end], " "), ",;")
	if strings.Count(last, ".") == 1 && len(last) > 5 { // The full stop of a sentence.
		name = strings.TrimSuffix(name, ".")
	}
	if first, _, _ := strings.Cut(name, " "); strings.ContainsAny(name, "@=") || hasCents(name) || postcode().MatchString(first) {
		return "", "", ""
	}
	if end < len(words) && words[end] == "di" && terms("snc, s n c, sas, s a s").is(fold(last)) { // An Italian partnership goes on with its partners.
		after := " " + strings.Join(words[end:], " ")
		if at := nameEnd().FindStringIndex(after); at != nil {
			after, rest = after[:at[0]], after[at[0]:]
		}
		return fold(strings.Join(words[:start], " ")), name + after, rest
	}
	if strings.HasSuffix(last, ",") {
		rest = ","
	}
	return fold(strings.Join(words[:start], " ")), name, rest + " " + strings.Join(words[end:], " ")
}

// companyEnd returns the index after the first legal form in words, or 0. A form may have several parts, as "GmbH & Co. KG" has.
func (s *sheet) companyEnd(words []string) (end int) {
	for i, word := range words {
		_, isCompany := stemOf(s.fold(strings.Join(words[:i+1], " ")))
		// In small letters most forms are everyday words, as "se" and "sa" are.
		mayBeForm := word != strings.ToLower(word) || i == end && hasLetters(word) || terms("plc, inc, ltd, ltee, llc, bv, nv, b v, n v, v o f").is(fold(word))
		endsForm := isCompany && mayBeForm && legalForms.ends(s.fold(strings.Join(words[max(0, i-4):i+1], " ")))
		if endsForm || strings.HasSuffix(word, "公司") || i > 0 && i == end && terms("haftungsbeschrankt").is(fold(word)) {
			end = i + 1
		} else if end > 0 && i > end+1 {
			break
		}
	}
	return end
}

// companyStart returns the index at which a name starts, in words that end with its legal form.
// It goes back over the words with a capital, and the small words that join two of them.
func companyStart(words []string) int {
	const joining terms = "and, of, und, am, de, du, des, la, le, et, y, del, e, di, da, do, van, en"
	isCapital := func(word string) bool { return !unicode.IsLower([]rune(word)[0]) || word[1:min(2, len(word))] == "'" } // As in "d'Alva".
	followsLabel := func(i int) bool { return i > 1 && sellerWords.is(fold(words[i-2]+" "+words[i-1])) }                 // "Sold By"
	start := len(words) - 1
	for ; start > 0 && !followsLabel(start); start-- {
		word := words[start-1]
		isBreak := word == "-" || strings.ContainsAny(word, ":|·•©") || postcode().MatchString(word)
		startsShortName := start == 1 && len(words) <= 3 // "eBay GmbH"
		joins := start > 1 && isCapital(words[start-2]) && joining.is(fold(word))
		endsSentence := len(word) > 4 && strings.Index(word, ".") == len(word)-1 && start > 4
		if belongs := isCapital(word) || startsShortName || joins; isBreak || endsSentence || !belongs {
			break
		}
	}
	// A few words that start with a capital are all one name, as in "Au bon pain SARL", unless the first of them lead up to it.
	if len(words) > 5 || !isCapital(words[0]) || followsLabel(start) {
		return start
	}
	const leading = sellerWords + "," + buyerWords + ", by, is, at, von, bei, par, por, door"
	if before := strings.Join(words[:start], " "); strings.ContainsAny(before, ":,|·•©-") || leading.in(fold(before)) {
		return start
	}
	return 0
}

// mayBeName tells a name that has no legal form from a label, an address or a sentence.
func (s *sheet) mayBeName(name string) bool {
	words := s.fold(name)
	_, isCompany := stemOf(words)
	switch first, _ := utf8.DecodeRuneInString(name); {
	case utf8.RuneCountInString(squeeze(words)) < 2 || wordCount(words) == 0 || wordCount(words) > 6 && !isHan(first) || len(name) > 90:
		return false
	case strings.ContainsAny(name, "@=:!?") || strings.Contains(name, ".") && domain().MatchString(name):
		return false
	case hasDigit(name) && (hasCents(name) || postcode().MatchString(name) || value.FindDates(name) != nil):
		return false
	case isCompany: // companyIn has found those whose legal form comes last.
		return leadingForms.starts(words) && wordCount(words) < 5 && !imprintWords.in(words)
	case wordCount(words) > 1 && terms("street, road, lane, avenue").ends(words):
		return false
	case hasDigit(name) && (streetWords.in(words) || value.IsMonth(strings.TrimSpace(firstWord(words))) || unicode.IsDigit(first)):
		return false
	}
	if kindOf(words, true) != untitled || roleOf(words) >= maybeTotal {
		return false
	}
	isLabel := subWords.is(words) || taxWords.is(words) || nameLabels.is(words)
	return !isLabel && !(invoiceWords + "," + stockWords + "," + dateWords + "," + numberWords + "," + imprintWords).in(words)
}

// continues reports whether a name that was too long for one line starts in above and ends in c.
func (s *sheet) continues(above, c *cell) bool {
	isClose := c.row-above.row <= 2 && above.Bottom-c.Top < c.Height()/2
	if !isClose || hasDigit(above.Text) || strings.Contains(above.Text, ":") {
		return false
	}
	if (legalForms + ", sdn bhd, pty ltd, pte ltd, pvt ltd, gmbh co kg, co kg, co ltd").is(c.words) {
		return true
	}
	if _, isCompany := stemOf(above.words); isCompany {
		return false
	}
	breaksOff := strings.HasSuffix(above.Text, "&") || strings.HasPrefix(c.Text, "&") || strings.HasSuffix(above.Text, "-") || terms("and, und").ends(above.words)
	if legalForms.in(c.words) && (breaksOff || s.sharesLabel(above, c)) {
		return true
	}
	// Two lines in the same large type are one heading. A slogan or a trade is set smaller than the name.
	isOneHeading := !s.scanned && c.line <= 4 && math.Abs(above.Height()-c.Height()) < c.Height()/50 && c.Height() > 1.15*s.usualHeight()
	return isOneHeading && s.mayBeName(above.Text) && !hasDigit(c.Text) && (s.mayBeName(c.Text) || legalForms.ends(c.words))
}

// sharesLabel reports whether c and the line above it are one box of a form: one label
// such as "Name" stands beside the two, and they are nearer to each other than to the box above.
func (s *sheet) sharesLabel(above, c *cell) bool {
	label := cmp.Or(s.left(c), s.left(above))
	if label == nil || !nameWords.ends(label.words) || s.left(c) != nil && s.left(above) != nil {
		return false
	}
	before := s.above(above)
	return before == nil || before.Bottom-above.Top > above.Bottom-c.Top+c.Height()/4
}
