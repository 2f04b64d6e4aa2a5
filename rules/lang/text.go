package lang

import (
	"strings"
	"unicode"

	"github.com/gosimple/unidecode"
	"golang.org/x/text/unicode/norm"
)

// slug returns text in lower case with single hyphens between its words. Latin
// letters lose their accents; other scripts stay as they are, and so stay readable.
func slug(text string) string {
	var out []rune
	apart := false
	add := func(r rune) {
		if apart && len(out) > 0 {
			out = append(out, '-')
		}
		out, apart = append(out, unicode.ToLower(r)), false
	}
	for _, r := range norm.NFKC.String(strings.ToLower(norm.NFKC.String(text))) {
		switch {
		case isApostrophe(r):
		case r > unicode.MaxASCII && unicode.Is(unicode.Latin, r):
			for _, latin := range unidecode.Unidecode(string(r)) {
				if unicode.IsLetter(latin) {
					add(latin)
				}
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			add(r)
		case !unicode.IsMark(r):
			apart = true
		case !apart && len(out) > 0 && out[len(out)-1] > unicode.MaxASCII:
			add(r)
		}
	}
	return norm.NFC.String(string(out))
}

// title returns text with a capital at the start of each word, and none elsewhere.
func title(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		starts := !inWord
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r) || inWord && (isApostrophe(r) || unicode.IsMark(r))
		if starts && inWord {
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}, text)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }
