package value

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// dateShape matches, at the start of a text, what may be a date. The parser has the last word.
var dateShape = sync.OnceValue(func() *regexp.Regexp {
	const (
		gap     = `[ \x{a0}\x{202f}]`
		month   = `\pL[\pL\pM]{2,9}\.?`
		ordinal = `(?i:st|nd|rd|th|er|º|°|\.º?)?`
		of      = `(?:(?i:of|del?)` + gap + `)?`
		digit   = `[0-9０-９]`
	)
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		digit + `{4} ?[年년] ?` + digit + `{1,2} ?[月월] ?` + digit + `{1,2}(?: ?[日号號일])?`,
		`\d{4}(?:-\d\d?-|/\d\d?/|\.\d\d?\.|_\d\d_)\d\d?`,
		`\d\d?(?:-\d\d?-|/\d\d?/|\. ?\d\d?\. ?)\d{4}`,
		`(?:\d\d?/\d\d?/|\d\d\.\d\d\.|\d\d-\d\d-)\d\d`,
		`\d\d?` + ordinal + gap + `*` + of + month + `,?` + gap + `*` + of + `\d{4}`,
		`\d\d?[-/]` + month + `[-/]\d\d(?:\d\d)?`,
		month + `(?:\.|` + gap + `+)\d\d?` + ordinal + `(?:,` + gap + `*|` + gap + `+)\d{4}`,
		`(?:19|20)\d{6}`,
	}, "|") + `)`)
})

// FindDates returns the dates in text, in order and as written. Eight bare
// digits may well be an order number, so they count only where there is no other date.
func FindDates(text string) []string {
	var dates, packed []string
	for at := 0; at < len(text); {
		size := runSize(text[at:])
		found := dateAt(text, at, size)
		switch {
		case found == "":
		case ascii.AllDigits(found):
			packed = append(packed, found)
		default:
			dates, size = append(dates, found), len(found)
		}
		at += size
	}
	if dates == nil {
		return packed
	}
	return dates
}

// runSize returns the length of the token, or else the character, that starts s.
func runSize(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return max(size, tokenSize(s))
}

func dateAt(text string, at, size int) string {
	rest := text[at:min(len(text), at+maxDateText)]
	if first, _ := utf8.DecodeRuneInString(rest); !unicode.IsDigit(first) && lookUp(text[at:at+size]).kind != monthWord {
		return ""
	}
	found := dateShape().FindString(rest)
	if found == "" || continues(text[:at], found, text[at+len(found):]) {
		return ""
	}
	if _, result := readDate(found, nil, orUTC(nil)); result != settled && result != unsettled {
		return ""
	}
	return found
}

// continues reports whether found is part of a longer number, such as an
// address, a version or a phone number.
func continues(before, found, after string) bool {
	if ascii.DigitsEnd(after, 0) > 0 && ascii.IsDigit(found[len(found)-1]) {
		return true
	}
	size := ascii.DigitsEnd(found, 0)
	if size == 0 || size > 2 {
		return false
	}
	mark := found[size]
	return strings.IndexByte("./-", mark) >= 0 &&
		(len(after) > 1 && after[0] == mark && ascii.IsDigit(after[1]) ||
			len(before) > 1 && before[len(before)-1] == mark && ascii.IsDigit(before[len(before)-2]))
}

// loneDate matches the dates whose order of day and month only other dates can
// show. Versions such as 1.10.24 and codes such as 10-11-12 are left out.
var loneDate = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d)(?:$|[ ,T])`)
})

// IsLoneDate reports whether v is text such as 03/04/2024, whose order of day and
// month may need other dates to settle it.
func (v Value) IsLoneDate() bool {
	s := v.String()
	// The first three bytes spare most texts the regexp: -, . and / sort before the digits.
	return v.Kind() == Text && len(s) >= len("1/2/24") && s[0] <= '9' && (s[1] < '0' || s[2] < '0') && loneDate().MatchString(s)
}
