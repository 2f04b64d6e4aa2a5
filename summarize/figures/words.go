package figures

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const (
	units    = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	tens     = "twenty thirty forty fifty sixty seventy eighty ninety"
	ordinals = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth" +
		" sixteenth seventeenth eighteenth nineteenth twentieth"
	// One to twelve, which writers spell out, in German, French, Spanish, Italian, Portuguese and Dutch.
	foreign = `ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf
		un deux trois quatre cinq six sept huit neuf dix onze douze
		uno dos tres cuatro cinco seis siete ocho nueve diez once doce
		uno due tre quattro cinque sei sette otto nove dieci undici dodici
		um dois três quatro cinco seis sete oito nove dez onze doze
		een twee drie vier vijf zes zeven acht negen tien elf twaalf`
)

type lexicon struct {
	english, loose map[string]int // loose words count in a file only: they have other senses too
	run, word      *regexp.Regexp
}

var words = sync.OnceValue(func() lexicon {
	l := lexicon{english: map[string]int{}, loose: map[string]int{"both": 2, "twice": 2, "couple": 2, "dozen": 12, "thirtieth": 30}}
	for i, word := range strings.Fields(units) {
		l.english[word] = i
	}
	for i, word := range strings.Fields(tens) {
		l.english[word] = 20 + 10*i
	}
	for i, word := range strings.Fields(ordinals) {
		l.loose[word] = i
	}
	for i, word := range strings.Fields(foreign) {
		l.loose[word] = 1 + i%12
	}
	cardinal := strings.ReplaceAll(units+" "+tens, " ", "|")
	l.run = regexp.MustCompile(`(?i)\b(?:a hundred|a thousand|a million|` + cardinal + `)\b(?:(?: - |[ -])(?:(?:and |point )?(?:` + cardinal + `)|hundred|thousand|million|` +
		strings.ReplaceAll(ordinals, " ", "|") + `)\b)*`)
	l.word = regexp.MustCompile(`\pL+`)
	return l
})

// spellDigits writes the numbers that are spelled out in English or Chinese as
// digits. A file is read generously, and gains every number that its words may
// stand for; a summary is asked only for those that are surely numbers.
func spellDigits(text string, ofFile bool) string {
	l, more := words(), []string{}
	if ofFile {
		for _, word := range l.word.FindAllString(strings.ToLower(text), -1) {
			if n := max(l.english[word], l.loose[word]); n > 0 {
				more = append(more, strconv.Itoa(n))
			}
		}
	}
	text = l.run.ReplaceAllStringFunc(text, func(run string) string {
		numbers := english(strings.FieldsFunc(strings.ToLower(run), func(r rune) bool { return r == ' ' || r == '-' }))
		if !ofFile && strings.EqualFold(run, "one") {
			return run
		}
		if len(numbers) == 2 { // "twelve fifty" is a price or a year, and "nine thirty" a time.
			more = append(more, numbers[0]+"."+numbers[1], numbers[0]+numbers[1], numbers[0]+":"+numbers[1])
		}
		return strings.Join(numbers, "; ")
	})
	text = hanDigits(text, ofFile)
	if ofFile {
		text += "\n; " + strings.Join(more, "; ")
	}
	return text
}

// english reads number words. Those that cannot be one number are several.
func english(run []string) (numbers []string) {
	var total, group int
	var fraction string
	begun := false
	end := func() {
		if begun {
			numbers = append(numbers, strconv.Itoa(total+group)+strings.TrimSuffix(fraction, "."))
		}
		total, group, fraction, begun = 0, 0, "", false
	}
	for _, word := range run {
		n := max(words().english[word], words().loose[word])
		switch {
		case word == "a" || word == "and":
			continue
		case word == "point":
			fraction = "."
		case word == "hundred":
			group = max(group%1000, 1) * 100
		case scaleOf(word) > 1 && fraction != "":
			fraction += " " + word
		case scaleOf(word) > 1:
			total, group = total+max(group, 1)*int(scaleOf(word)), 0
		case fraction != "":
			fraction += strconv.Itoa(n)
		case word == "second": // It is a unit more often than not.
		case begun && group%100 != 0 && (n >= 10 || group%10 != 0 || group%100 < 20):
			end()
			fallthrough
		default:
			group += n
		}
		begun = true
	}
	end()
	return numbers
}
