package skills

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Pick returns the skill whose trigger fits a file best, or nil if none does.
// A match in the title (the file's name, its first line) counts three times as
// much as one in the text. Any of the user's own skills that fits beats every built-in one.
func Pick(list []*Skill, title, text string) *Skill {
	const own = 1 << 20 // more than any trigger scores
	title, text = spaced(title), spaced(text)
	var best *Skill
	most := 0
	for _, skill := range list {
		score := fit(skill.Trigger, title, text)
		if score > 0 && skill.Path != "" {
			score += own
		}
		if score > most {
			best, most = skill, score
		}
	}
	if best == nil || best.Path != "" {
		return best
	}
	// The user's weekly_report is their version of weekly-report.
	for _, skill := range list {
		if skill.Path != "" && strings.ReplaceAll(skill.Name, "_", "-") == best.Name {
			return skill
		}
	}
	return best
}

// fit scores a trigger. One keyword is enough, but of a sentence or a long list
// one word may well be there by chance.
func fit(trigger, title, text string) int {
	const longList = 6
	terms, sentence := termsOf(trigger)
	score := 0
	for _, term := range terms {
		switch {
		case holds(title, term):
			score += 3
		case holds(text, term):
			score++
		}
	}
	if (sentence || len(terms) >= longList) && score < min(2, len(terms)) {
		return 0
	}
	return score
}

// chineseFrame matches "when the user asks to write …", which has no spaces to tell it from the keywords within.
var chineseFrame = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:当|如果)?(?:用户(?:要求|需要|想要|请求|提到|想|要|说)|需要)(?:撰写|编写|写|生成|整理)?(.+?)(?:的时候|时)?，?(?:使用|触发|启用)?。?$`)
})

// termsOf returns a trigger's keywords, or the telling words of its sentence.
func termsOf(trigger string) (terms []string, sentence bool) {
	if m := chineseFrame().FindStringSubmatch(trigger); m != nil {
		trigger = strings.NewReplacer("或者", "、", "或", "、").Replace(m[1])
	}
	for _, item := range strings.FieldsFunc(trigger, func(r rune) bool { return strings.ContainsRune(",;|，、；", r) }) {
		words := strings.Fields(spaced(item))
		switch {
		case len(words) == 0:
		case len(words) > 3 || unspaced(words[0]) && utf8.RuneCountInString(words[0]) > 6:
			terms, sentence = append(terms, tellingWords(words)...), true
		default:
			if len(words) > 1 && (words[0] == "or" || words[0] == "and") {
				words = words[1:]
			}
			terms = append(terms, strings.Join(words, " "))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms), sentence
}

// filler is what sentences that say when to use a skill have in common.
const filler = " about also and any are ask asked asks contain contains document documents file files for from has have holds" +
	" into its like look looks mention mentions need needs not one other should skill some such summarise summarize summary text" +
	" that the their them there they this use used user wants was what when whenever which with you your" +
	" 用户 需要 使用 文件 文本 内容 总结 要求 时候 包含 "

// tellingWords drops the filler. Text without spaces gives its pairs of characters.
func tellingWords(words []string) (terms []string) {
	for _, word := range words {
		if runes := []rune(word); unspaced(word) {
			for i := range len(runes) - 1 {
				terms = append(terms, string(runes[i:i+2]))
			}
		} else if len(runes) > 2 {
			terms = append(terms, word)
		}
	}
	return slices.DeleteFunc(terms, func(term string) bool { return strings.Contains(filler, " "+term+" ") })
}

// holds finds a term as whole words, in the singular or with a plural s.
func holds(text, term string) bool {
	if unspaced(term) {
		return strings.Contains(text, term)
	}
	if len(term) > 4 {
		term = strings.TrimSuffix(term, "s")
	}
	return strings.Contains(text, " "+term+" ") || strings.Contains(text, " "+term+"s ")
}

// spaced returns the words of s in lower case, each between spaces.
func spaced(s string) string {
	var b strings.Builder
	last := ' '
	b.WriteRune(last)
	for _, r := range strings.ToLower(s) + " " {
		if !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			r = ' '
		}
		if r != ' ' && last != ' ' && (ideograph(r) != ideograph(last) || unicode.IsDigit(r) != unicode.IsDigit(last)) {
			b.WriteByte(' ')
		}
		if r != ' ' || last != ' ' {
			b.WriteRune(r)
		}
		last = r
	}
	return b.String()
}

func unspaced(word string) bool { return strings.ContainsFunc(word, ideograph) }

func ideograph(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
