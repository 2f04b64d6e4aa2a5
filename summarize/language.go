package summarize

import (
	"cmp"
	"strings"
	"unicode"
)

// language returns the words that ask for the summary's language. It is named
// where the text gives it away: asked for "its own", a small model writes English.
func (r *Request) language() string {
	return " in " + cmp.Or(r.Language, byScript(r.Excerpt.Text), byCommonWords(r.Excerpt.Text), "the same language")
}

func byScript(text string) string {
	var others, han, kana, hangul int
	for _, c := range text {
		switch {
		case !unicode.IsLetter(c):
		case unicode.Is(unicode.Han, c):
			han++
		case unicode.In(c, unicode.Hiragana, unicode.Katakana):
			kana++
		case unicode.Is(unicode.Hangul, c):
			hangul++
		default:
			others++
		}
	}
	switch {
	case 3*(han+kana+hangul) <= others: // One such character says as much as three letters.
		return ""
	case hangul > han:
		return "Korean (한국어)"
	case 5*kana > han:
		return "Japanese (日本語)"
	}
	return "Chinese (中文)"
}

// byCommonWords names a language only if several of its commonest words are
// there, and it is well ahead of the others.
func byCommonWords(text string) string {
	seen := map[string]bool{}
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		seen[word] = true
	}
	best, most, second := "", 0, 0
	for _, l := range [...]struct{ name, words string }{
		{"English", "the and with that this from have will are not were been they you"},
		{"German (Deutsch)", "und nicht ist ein eine mit für auf wird sich von zum wir auch"},
		{"French (français)", "les est une pour dans pas avec sur qui nous sont aux cette vous"},
		{"Spanish (español)", "los las el y con pero muy hay su sus ya fue también cuando"},
		{"Italian (italiano)", "che di della sono gli è nel delle questo anche alla più dei degli"},
		{"Portuguese (português)", "não uma com os dos são ao em foi você às pelo pela também"},
		{"Dutch (Nederlands)", "het een van niet voor zijn wordt dat ook naar wij bij deze worden"},
	} {
		n := 0
		for word := range strings.FieldsSeq(l.words) {
			if seen[word] {
				n++
			}
		}
		if n > most {
			best, most, second = l.name, n, most
		} else {
			second = max(second, n)
		}
	}
	if most < 3 || most < 2*second {
		return ""
	}
	return best
}
