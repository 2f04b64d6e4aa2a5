package excerpt

import (
	"slices"
	"strings"
	"unicode"

	"filemill/rules/ascii"
)

// unhesitate removes the noises of speech: fillers, and words that were begun
// again. It also closes the gaps that some transcripts leave before punctuation.
func unhesitate(said string) string {
	// A transcript that sets its punctuation apart does so with hyphens too, and writes down every sound.
	verbatim := strings.Contains(said, " , ") || strings.HasSuffix(said, " ,") || strings.HasSuffix(said, " .") || strings.Contains(said, breakTag)
	if strings.ContainsAny(said, "[({嗯呃") {
		said = strings.ReplaceAll(patterns().noise.ReplaceAllString(said, ""), breakTag, " "+breakTag+" ")
	}
	var kept []string
	words := strings.Fields(said)
	english := slices.ContainsFunc(words, isEnglish) // In German, "um" is a word, and "die die" no stutter.
	for ; len(words) > 0; words = words[1:] {
		word, last := words[0], ""
		if len(kept) > 0 {
			last = kept[len(kept)-1]
		}
		switch n := fillerAt(words, last, english, verbatim); {
		case n > 0:
			if words = words[n-1:]; strings.HasSuffix(words[0], ".") {
				kept = attach(kept, ".")
			} else if len(words) > 1 && words[1] == "," {
				words = words[1:]
			}
			continue
		case word == breakTag:
			kept = withoutFalseStart(kept, words[1:])
			continue
		case english && isBrokenOff(words, verbatim) && !isFigure(last):
			continue
		case isEnding(word):
			kept = attach(kept, word)
		case verbatim && word == "-" && len(words) > 1 && isLetters(last) && isLetters(words[1]):
			kept[len(kept)-1], words = last+"-"+words[1], words[1:]
		case word == "'cause" || word == "'Cause":
			kept = append(kept, "because")
		default:
			kept = append(kept, unspell(word))
		}
		if english {
			kept = unstutter(kept)
		}
	}
	return strings.Join(kept, " ")
}

// breakTag is where a speaker broke off, in the transcripts that mark it.
const breakTag = "{disfmarker}"

// withoutFalseStart drops the small words before a break, from the one that the words after it begin again with.
func withoutFalseStart(before, after []string) []string {
	const small = "the a an and but so or if to of for with in on i we you it it's that this is can just"
	for i := len(before) - 1; i >= 0 && len(after) > 0 && isOneOf(strings.ToLower(strings.TrimSuffix(before[i], ",")), small); i-- {
		if bare(before[i]) == bare(after[0]) {
			return before[:i]
		}
	}
	return before
}

// isEnding reports whether a word belongs to the one before it.
func isEnding(word string) bool {
	switch word {
	case ",", ".", "?", "!", "'s", "'re", "'ll", "'ve", "'m", "'d", "n't":
		return true
	}
	return false
}

func isLetters(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' })
}

// isBrokenOff reports whether the first of words is the start of a word that is then said in full:
// "pro- project", or in a verbatim transcript a letter or two that are no word, as in "wh I wonder why".
func isBrokenOff(words []string, verbatim bool) bool {
	start, hyphen := strings.CutSuffix(words[0], "-")
	reach := 1
	switch {
	case hyphen && isLetters(start):
	case verbatim && len(start) <= 2 && isLetters(start) && !isOneOf(start, "a am an as at be by do go he if in is it me my no of on or so to up us we") && (start == strings.ToLower(start) || start == "Th" || start == "Wh"):
		reach = 3
	default:
		return false
	}
	return slices.ContainsFunc(words[1:min(1+reach, len(words))], func(word string) bool {
		return len(word) >= len(start) && strings.EqualFold(word[:len(start)], start)
	})
}

// isFigure reports whether a word is a number, so that the next may be its unit.
func isFigure(word string) bool {
	word = bare(word[strings.LastIndexByte(word, '-')+1:])
	return word != "" && ascii.IsDigit(word[len(word)-1]) || strings.HasSuffix(word, "teen") || strings.HasSuffix(word, "ty") ||
		isOneOf(word, "zero one two three four five six seven eight nine ten eleven twelve hundred thousand million half few")
}

// unspell writes "L_C_D_s" as "LCDs".
func unspell(word string) string {
	rest := word
	for len(rest) >= 2 && 'A' <= rest[0] && rest[0] <= 'Z' && rest[1] == '_' {
		rest = rest[2:]
	}
	if rest == word || !isOneOf(bare(rest), " s 's") {
		return word
	}
	return strings.ReplaceAll(word, "_", "")
}

// fillerAt returns how many words at the start of words are a filler, after the word last.
func fillerAt(words []string, last string, english, verbatim bool) int {
	word, next := bare(words[0]), ""
	if len(words) > 1 {
		next = words[1]
	}
	opens, pauses := last == "" || strings.ContainsAny(lastByte(last), ",.?!"), next == "," || strings.HasSuffix(words[0], ",")
	spoken := english || verbatim // In a form, "Backup: OK, nightly" and "Unit: mm" have no filler.
	switch word {
	case "uh", "uhh", "uhm", "umm", "erm", "hmm", "hmmm", "mmm", "mm-hmm", "uh-huh", "basically", "actually", "kinda":
		return 1
	case "yeah", "oh":
		if opens && (pauses || next == "so") || next != "" && !isEnding(next) && isOneOf(bare(last), "and but so") {
			return 1
		}
	case "okay", "ok", "well", "alright", "so", "like":
		if spoken && opens && (pauses || next == "so") {
			return 1
		}
	case "mm", "ah", "eh":
		if spoken && opens {
			return 1
		}
	case "um":
		if english || opens && pauses || last == "" && (next == "" || isEnding(next)) {
			return 1
		}
	case "you", "i", "kind", "sort":
		if isOneOf(word+"-"+bare(next), "you-know i-mean kind-of sort-of") && (opens || isOneOf(bare(last), beforeFiller)) && !hasObject(words) {
			return 2
		}
	}
	return 0
}

// hasObject reports whether words start with a "you know" or an "I mean" that says something, as in "you know how it works".
func hasObject(words []string) bool {
	return len(words) > 2 && isOneOf(words[1], "know mean") && isOneOf(words[2], "what how that who why about")
}

// After these words "you know" and "kind of" are fillers, as they are not after "do" and "what".
const beforeFiller = "and but so like just it's that's i'm we're you're they're is are was be to it we you they i can could would will should because"

func bare(word string) string { return strings.ToLower(strings.TrimRight(word, ",.")) }

func isEnglish(word string) bool {
	switch word {
	case "the", "and", "I", "you", "we", "it", "that", "this", "there", "with", "have":
		return true
	}
	return false
}

func isOneOf(word, list string) bool {
	for other := range strings.SplitSeq(list, " ") {
		if word == other {
			return true
		}
	}
	return false
}

func lastByte(s string) string { return s[len(s)-1:] }

// attach joins punctuation, or an ending, to the last word. Of two marks in a row, a comma gives way.
func attach(words []string, end string) []string {
	if len(words) == 0 {
		return nil
	}
	if last := &words[len(words)-1]; !strings.ContainsAny(lastByte(*last), ".?!") || len(end) > 1 {
		*last = strings.TrimSuffix(*last, ",") + end
	}
	return words
}

// unstutter drops the first of two tries at the last few words: "we could, we could", "it it's".
func unstutter(words []string) []string {
	const longest = 4
	n := len(words)
	for size := 1; size <= longest && 2*size <= n; size++ {
		if slices.EqualFunc(words[n-2*size:n-size], words[n-size:], isFirstTry) {
			return slices.Delete(words, n-2*size, n-size)
		}
	}
	return words
}

func isFirstTry(first, second string) bool {
	first = strings.TrimSuffix(first, ",")
	if stem, ending, _ := strings.Cut(second, "'"); !strings.EqualFold(first, second) && (first != stem || ending == "t") {
		return false
	}
	// A number that comes twice is two numbers, and "Bora Bora" is a name.
	return !strings.ContainsFunc(strings.TrimPrefix(second, "I"), func(r rune) bool { return !unicode.IsLower(r) && r != '\'' })
}
