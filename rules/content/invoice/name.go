package invoice

import (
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
	nameEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` [-|·•*/] |, |[|·•]| ?[({\[] ?\d|\. (?:Registered|All rights)`)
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

// nameIn returns the name in a cell, with the words that lead up to it, folded, and the rest of the cell.
func (s *sheet) nameIn(c *cell) (lead, name, rest string) {
	if left := s.left(c); left != nil && bankWords.in(left.words) && wordCount(left.words) < 3 {
		return "", "", ""
	}
	text := c.Text
	if label, after, found := strings.Cut(text, ":"); found && (sellerWords + "," + buyerWords + "," + nameWords).ends(s.fold(label)) && !bankWords.in(s.fold(label)) {
		text = after
	}
	text = strings.TrimLeftFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
	if lead, name, rest = s.companyIn(text); name != "" {
		if above := s.above(c); above != nil && s.continues(above, c) {
			name = above.Text + " " + name
		}
		if stem, _ := stemOf(s.fold(name)); totalWords.is(stem) || bankWords.in(lead) || bankWords.in(s.fold(name)) && c.line > 6 {
			return "", "", ""
		}
		return lead, name, rest
	}
	lead, name = " ", text
	if at := namedFrom().FindStringSubmatchIndex(text); at != nil {
		lead, name = s.fold(text[:at[2]]), text[at[2]:at[3]]
	} else if at := nameEnd().FindStringIndex(text); at != nil {
		name, rest = text[:at[0]], text[at[0]:]
	}
	if name = strings.TrimRight(name, " ,;-"); !s.mayBeName(name) || s.isPartyLabel(c) {
		return "", "", ""
	}
	return lead, name, rest
}

// companyIn finds the words in capitals, or all of a few, that end in a legal form.
func (s *sheet) companyIn(text string) (lead, name, rest string) {
	if !legalForms.in(s.fold(text)) {
		return "", "", ""
	}
	words, end := strings.Fields(text), 0
	isCapital := func(word string) bool { return !unicode.IsLower([]rune(word)[0]) }
	for i, word := range words {
		if _, isCompany := stemOf(s.fold(strings.Join(words[:i+1], " "))); isCompany && legalForms.ends(s.fold(strings.Join(words[max(0, i-4):i+1], " "))) && (word != strings.ToLower(word) || i == end && hasLetters(word) || terms("plc, inc, ltd, ltee, llc, b v, n v").is(fold(word))) ||
			strings.HasSuffix(word, "公司") || i > 0 && i == end && terms("haftungsbeschrankt").is(fold(word)) {
			end = i + 1
		} else if end > 0 && i > end+1 {
			break
		}
	}
	start := end - 1
	endsInLabel := func(n int) bool { return n > 1 && sellerWords.is(fold(words[n-2]+" "+words[n-1])) }
	for start > 0 && !endsInLabel(start) && !postcode().MatchString(words[start-1]) && !strings.ContainsAny(words[start-1], ":|·•©") && words[start-1] != "-" && (isCapital(words[start-1]) || end <= 3 && start == 1 ||
		start > 1 && isCapital(words[start-2]) && terms("and, of, und, am, de, du, des, la, le, et, y, del, e, di, da, do, van, en").is(fold(words[start-1]))) {
		start--
	}
	if before := fold(strings.Join(words[:max(start, 0)], " ")); end <= 5 && start > 0 && isCapital(words[0]) && !endsInLabel(start) && !strings.ContainsAny(strings.Join(words[:start], " "), ":,|·•©-") &&
		!(sellerWords + "," + buyerWords + ", by, is, at, von, bei, par, por, door").in(before) { // "Au bon pain SARL"
		start = 0
	}
	if end == 0 || start == end-1 && strings.IndexFunc(words[start], isHan) < 0 || end-start > 9 {
		return "", "", ""
	}
	lead, name = fold(strings.Join(words[:start], " ")), strings.TrimRight(strings.Join(words[start:end], " "), ",;")
	if strings.Count(words[end-1], ".") == 1 && len(words[end-1]) > 5 { // The full stop of a sentence.
		name = strings.TrimSuffix(name, ".")
	}
	if before, _, _ := strings.Cut(name, " "); strings.ContainsAny(name, "@=") || cents().MatchString(name) || postcode().MatchString(before) || start > 0 && strings.HasSuffix(words[start-1], ":") {
		return "", "", ""
	}
	if strings.HasSuffix(words[end-1], ",") {
		rest = ","
	}
	return lead, name, rest + " " + strings.Join(words[end:], " ")
}

// mayBeName tells a name that has no legal form from a label, an address or a sentence.
func (s *sheet) mayBeName(name string) bool {
	words := s.fold(name)
	_, isCompany := stemOf(words)
	switch first, _ := utf8.DecodeRuneInString(name); {
	case utf8.RuneCountInString(squeeze(words)) < 2 || wordCount(words) == 0 || wordCount(words) > 6 && !isHan(first) || len(name) > 90:
		return false
	case strings.ContainsAny(name, "@=:!?") || cents().MatchString(name) || postcode().MatchString(name) || domain().MatchString(name) || value.FindDates(name) != nil:
		return false
	case isCompany:
		return leadingForms.starts(words) && wordCount(words) < 5 && !imprintWords.in(words)
	case hasDigit(name) && (streetWords.in(words) || value.IsMonth(strings.TrimSpace(firstWord(words))) || unicode.IsDigit(first)):
		return false
	}
	return kindOf(words, true) == untitled && roleOf(words) < maybeTotal && !subWords.is(words) && !taxWords.is(words) && !(sellerWords + "," + buyerWords + "," + nameWords).is(words) &&
		!(invoiceWords + "," + stockWords + "," + dateWords + "," + numberWords + "," + imprintWords).in(words)
}

// continues reports whether a name that was too long for one line starts in above and ends in c.
func (s *sheet) continues(above, c *cell) bool {
	_, isCompany := stemOf(above.words)
	stem, _ := stemOf(c.words)
	return !isCompany && c.row-above.row <= 2 && above.Bottom-c.Top < c.Height()/2 && !hasDigit(above.Text) && !strings.Contains(above.Text, ":") &&
		(strings.HasSuffix(above.Text, "&") || strings.HasSuffix(above.Text, "-") || legalForms.is(stem) || len(squeeze(stem)) < 2)
}
