package summarize

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// The languages that are told from a text, as a prompt names them.
const (
	english    = "English"
	german     = "German (Deutsch)"
	french     = "French (français)"
	spanish    = "Spanish (español)"
	italian    = "Italian (italiano)"
	portuguese = "Portuguese (português)"
	dutch      = "Dutch (Nederlands)"
	chinese    = "Chinese (中文)"
	japanese   = "Japanese (日本語)"
	korean     = "Korean (한국어)"
)

// language returns the summary's language, or "" for the text's own where that is not known.
func (r *Request) language() string {
	if r.Language == "" {
		return languageOf(r.Excerpt.Text)
	}
	codes := map[string]string{"en": english, "de": german, "fr": french, "es": spanish, "it": italian,
		"pt": portuguese, "nl": dutch, "zh": chinese, "ja": japanese, "ko": korean}
	for code, language := range codes {
		name, own, _ := strings.Cut(strings.TrimSuffix(language, ")"), " (")
		if slices.ContainsFunc([]string{code, name, own}, func(s string) bool { return strings.EqualFold(s, r.Language) }) {
			return language
		}
	}
	return r.Language
}

// inLanguage asks for the summary's language, by name if it can: asked for "its own", a small model writes English.
func (r *Request) inLanguage() string { return " in " + cmp.Or(r.language(), "the same language") }

func languageOf(text string) string { return cmp.Or(byScript(text), byCommonWords(text)) }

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
		return korean
	case 5*kana > han:
		return japanese
	}
	return chinese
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
		{english, "the and with that this from have will are not were been they you"},
		{german, "und nicht ist ein eine mit für auf wird sich von zum wir auch"},
		{french, "les est une pour dans pas avec sur qui nous sont aux cette vous"},
		{spanish, "los las el y con pero muy hay su sus ya fue también cuando"},
		{italian, "che di della sono gli è nel delle questo anche alla più dei degli"},
		{portuguese, "não uma com os dos são ao em foi você às pelo pela também"},
		{dutch, "het een van niet voor zijn wordt dat ook naar wij bij deze worden"},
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
