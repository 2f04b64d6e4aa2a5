package invoice

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// How surely a label names the document's own number.
const (
	noNumber      = iota
	bareNumber    // "No.", close to the title
	paperNumber   // "Receipt no.", "Document no."
	afterTitle    // "Invoice"
	invoiceNumber // "Invoice no."
	creditNumber  // "Credit note no.", which outranks the invoice that it takes back
)

// number finds the document's number. several says that its pages have different ones.
func (s *sheet) number(t title, isCredit bool) (_ Field, several bool) {
	type find struct {
		code string
		cell *cell
	}
	var finds []find
	best := bareNumber
	for _, c := range s.cells {
		code, in, rank := s.numberAt(c, t)
		if rank > best {
			best, finds = rank, nil
		}
		if rank == best {
			finds = append(finds, find{code, in})
		}
	}
	if len(finds) == 0 || finds[0].cell.page > s.cells[0].page+1 {
		return absent("no label such as \"Invoice no.\" has one beside or below it"), false
	}
	first := finds[0]
	if at := slices.IndexFunc(finds, func(f find) bool { return squeeze(f.code) != squeeze(first.code) }); at >= 0 {
		return absent("both %s and %s are labelled as its number", value.Quote(first.code), value.Quote(finds[at].code)), finds[at].cell.page != first.cell.page
	}
	isOfInvoice := best == afterTitle || best == invoiceNumber
	if isCredit && isOfInvoice && (t.cell == nil || first.cell.row > t.cell.row+1) && s.mentions(first.code) {
		return absent("%s may be the number of the invoice that it takes back", value.Quote(first.code)), false
	}
	return s.found(first.code, first.cell), false
}

// mentions reports whether code stands in a sentence, and so is not in the document's head alone.
func (s *sheet) mentions(code string) bool {
	return slices.ContainsFunc(s.cells, func(c *cell) bool { return strings.Contains(c.Text, code) && wordCount(c.words) > 2 })
}

// numberAt looks for a label in c, and for the code that follows it there, on its right or below it.
func (s *sheet) numberAt(c *cell, t title) (code string, in *cell, rank int) {
	if !numberWords.in(c.words) && !invoiceWords.in(c.words) && !creditWords.in(c.words) && !receiptWords.in(c.words) && !correctionWords.in(c.words) {
		return "", nil, noNumber
	}
	for at, char := range c.Text {
		end := at + utf8.RuneLen(char)
		mayEndLabel := strings.ContainsRune(" :#.°", char) || isHan(char)
		isInFigure := char == '.' && hasDigit(lastBytes(c.Text[:at], 1))
		if !mayEndLabel || isInFigure || end == len(c.Text) {
			continue
		}
		code, rest := codeAt(c.Text[end:])
		if code == "" {
			continue
		}
		label := c.Text[:end+strings.Index(c.Text[end:], code)]
		if rank := s.rankLabel(s.fold(label), c, t); rank > bareNumber || rank == bareNumber && (rest == "" || onWords.in(firstWord(fold(rest))) || value.FindDates(rest) != nil) {
			return code, c, rank
		}
	}
	if rank = s.rankLabel(c.words, c, t); rank == noNumber {
		return "", nil, noNumber
	}
	isSure := rank > afterTitle
	if right := s.right(c); right != nil {
		code, rest := codeAt(right.Text)
		fits := code != "" && (isSure || len(code) > 2) && (rest == "" || isSure && !streetWords.in(right.words))
		isPostcode := fits && (s.isAddressLine(right) || postcode().FindString(code) == code && hasLetters(code)) && isCode(s.below(c))
		if fits && !isPostcode {
			return code, right, rank
		}
	}
	if below := s.below(c); below != nil {
		code, rest := codeAt(below.Text)
		fits := code != "" && (isSure || len(code) > 2) && rest == ""
		headsItems := slices.ContainsFunc(s.rows[c.row], isItemHeading)
		left := s.left(below)
		hasOwnLabel := left != nil && strings.HasSuffix(left.Text, ":")
		startsList := isCode(s.below(below)) && s.hasAmount(below.row) // of the invoices on an account
		if fits && !headsItems && !hasOwnLabel && !startsList {
			return code, below, rank
		}
	}
	return "", nil, noNumber
}

// isCode reports whether there is a cell, with a code and nothing else.
func isCode(c *cell) bool {
	if c == nil {
		return false
	}
	code, rest := codeAt(c.Text)
	return code != "" && rest == ""
}

// isAddressLine reports whether c stands between two lines of words, as a postcode does and a value does not.
func (s *sheet) isAddressLine(c *cell) bool {
	return !slices.ContainsFunc([]*cell{s.above(c), s.below(c)}, func(next *cell) bool { return next == nil || hasDigit(next.Text) })
}

var typeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \d{3} $`) })

// rankLabel says how surely the end of label, which is folded text of c, names the document's own number.
func (s *sheet) rankLabel(label string, c *cell, t title) int {
	name, numbered := numberWords.cutEnd(label)
	if again, ok := numberWords.cutEnd(name); ok { // "No. #"
		name = again
	}
	name = typeCode().ReplaceAllString(name, " ") // "Rechnung (380) Nr."
	isTitle := t.cell == c && (numbered || wordCount(name) == 2)
	for _, noun := range []struct {
		words terms
		rank  int
	}{
		{creditWords + ", credit," + correctionWords, creditNumber},
		{invoiceWords, invoiceNumber},
		{receiptWords + "," + documentWords, paperNumber},
	} {
		before, found := noun.words.cutEnd(name)
		isQualified := numbered && wordCount(name) == 2 && noun.words.starts(name) && !(othersWords + "," + buyerWords + "," + itemWords).in(name) // "Fattura elettronica n."
		if !found && !isQualified && (!isTitle || !noun.words.in(name)) {
			continue
		}
		if found && !numbered { // "Numéro de facture"
			before, _ = ofWords.cutEnd(before)
			before, numbered = numberWords.cutEnd(before)
		}
		switch near := lastWords(before, 2); {
		case othersWords.in(near) && !terms("vat, gst").ends(near), otherPapers.in(near), earlierWords.in(near): // "Original invoice"
			return noNumber
		case noun.rank == creditNumber && t.kind != creditNote && !correctionWords.in(name): // An invoice may name a credit note.
			return noNumber
		case noun.rank == paperNumber && s.hasAmount(c.row): // An item may name a receipt.
			return noNumber
		case wordCount(before) > 2 && !s.scanned: // In a sentence, it may be another's.
			return min(noun.rank, paperNumber)
		case numbered && t.amends && documentWords.ends(name):
			return creditNumber
		case numbered || noun.rank == creditNumber:
			return noun.rank
		case noun.rank == invoiceNumber && t.kind == creditNote && before != " ": // "Re: invoice"
			return noNumber
		case noun.rank == invoiceNumber:
			return afterTitle
		case receiptWords.ends(name) && !terms("note, check").ends(name):
			return paperNumber
		}
		return noNumber
	}
	if terms("serie y folio, folio, re nr").is(label) { // Mexico's word for the number, and the German short form.
		return paperNumber
	}
	if numbered && saleWords.is(name) && !s.scanned && !s.has(invoiceWords) {
		return bareNumber
	}
	if !numbered || name != " " {
		return noNumber
	}
	// The label is "No." or the like, and no more.
	over := s.inColumn(c, -1, 3)
	isUnderTitle := over != nil && (over == t.cell || invoiceWords.in(over.words) && value.FindDates(over.Text) != nil) // "Your invoice of 3 May"
	isNearTitle := isUnderTitle || t.cell != nil && c.row >= t.cell.row-1 && c.row <= t.cell.row+4
	inHead := c.page == 0 && c.line <= 12
	isOwn := isNearTitle && !terms("id, ref, reference").in(label) || isUnderTitle && terms("ref").is(label) && c.row == over.row+1 || inHead && terms("number, nummer, numero").is(label)
	switch {
	case !isOwn:
		return noNumber
	case t.amends && isNearTitle:
		return creditNumber
	}
	return bareNumber
}

var codeShape = sync.OnceValue(func() *regexp.Regexp {
	const first = `[A-Za-z/._-]*\d[A-Za-z0-9/._-]*|[A-Z]{2,}[-_][A-Z]+`
	return regexp.MustCompile(`^((?:[A-Z]{1,4}[/-]? (?:[/-] )?)?(?:` + first + `)` + `(?: ?[/-] ?[A-Z0-9][A-Z0-9/._-]*\b| [A-Z]?\d[A-Z0-9/._-]*)*)(.*)`)
})

// codeAt returns the code that text starts with, such as INV-0042 or FT 2024/17, and what follows it.
func codeAt(text string) (code, rest string) {
	text, rest = cutAtDate(strings.TrimLeft(text, " :#."))
	parts := codeShape().FindStringSubmatch(text)
	if parts == nil {
		return "", ""
	}
	code, rest = strings.TrimRight(parts[1], "./_-"), strings.TrimSpace(parts[2]+rest)
	next, _ := utf8.DecodeRuneInString(parts[2])
	hasLabel := len(code) > 3 && strings.ContainsAny(code[1:4], " .") && (numberWords + "," + imprintWords).in(firstWord(fold(code))) // "No. 17", "ABN 51 824"
	endsInWord := unicode.IsLetter(next) && !isHan(next)
	isFigure := next == '%' || strings.ContainsRune(",€$", next) && hasDigit(firstBytes(parts[2], 2)) // "19%", "12,50"
	goesOn := strings.ContainsRune(`([+\`, next) && hasDigit(firstBytes(parts[2], 2))                 // "0/0(031)54" is not cut short.
	if !hasDigit(code) || len(code) > 40 || hasLabel || endsInWord || goesOn || isFigure || isNoCode().MatchString(code) {
		return "", ""
	}
	return code, rest
}

// cutAtDate cuts text before its first date. What looks like one may be a code, as 20240305, INV-2024-03-05 and 2024-03-05/7 are.
func cutAtDate(text string) (before, rest string) {
	for _, date := range value.FindDates(text) {
		at := strings.Index(text, date)
		after := text[at+len(date):]
		startsWord := at == 0 || text[at-1] == ' '
		goesOn := len(after) > 1 && strings.ContainsRune("/-_", rune(after[0]))
		if startsWord && !goesOn && !ascii.AllDigits(date) {
			return text[:at], text[at:]
		}
	}
	return text, ""
}

// isNoCode matches an amount that does not look like a year, and a version such as "CFDI 4.0".
var isNoCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[A-Z]{2,3} ?)?(?:\d{1,3}|[13-9]\d{3}|2[1-9]\d\d)\.\d\d$|(?:^| )\d\.\d$`)
})
