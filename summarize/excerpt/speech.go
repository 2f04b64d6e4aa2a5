package excerpt

import (
	"slices"
	"strings"
	"unicode"
)

// unhesitate removes the noises of speech: fillers, and words that were begun
// again. It also closes the gaps that some transcripts leave before punctuation.
func unhesitate(said string) string {
	if strings.ContainsAny(said, "[({嗯呃") {
		said = patterns().noise.ReplaceAllString(said, "")
	}
	var kept []string
	words := strings.Fields(said)
	english := slices.ContainsFunc(words, isEnglish) // In German, "um" is a word, and "die die" no stutter.
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		if n := fillerAt(words, kept, english); n > 0 {
			if words = words[n-1:]; strings.HasSuffix(words[0], ".") {
				kept = attach(kept, ".")
			} else if len(words) > 1 && words[1] == "," {
				words = words[1:]
			}
		} else if len(word) <= 3 && isOneOf(word, ", . ? ! 's 're 'll 've 'm 'd n't") {
			kept = attach(kept, word)
		} else if kept = append(kept, word); english {
			kept = unstutter(kept)
		}
	}
	return strings.Join(kept, " ")
}

// fillerAt returns how many words at the start of words are a filler, after the words before.
func fillerAt(words, before []string, english bool) int {
	word, next, last := bare(words[0]), "", ""
	if len(words) > 1 {
		next = words[1]
	}
	if len(before) > 0 {
		last = before[len(before)-1]
	}
	opens, pauses := last == "" || strings.ContainsAny(lastByte(last), ",.?!"), next == "," || strings.HasSuffix(words[0], ",")
	switch word {
	case "uh", "uhh", "uhm", "umm", "erm", "hmm", "hmmm", "mmm", "mm-hmm", "uh-huh", "basically", "actually", "kinda":
		return 1
	case "okay", "ok", "yeah", "well", "oh", "alright", "so", "like", "mm":
		if opens && pauses {
			return 1
		}
	case "um":
		if english || opens && pauses || len(words)+len(before) == 1 {
			return 1
		}
	case "you", "i", "kind", "sort":
		if isOneOf(word+"-"+bare(next), "you-know i-mean kind-of sort-of") && (opens || isOneOf(bare(last), beforeFiller)) {
			return 2
		}
	}
	return 0
}

// After these words "you know" and "kind of" are fillers, as they are not after "do" and "what".
const beforeFiller = "and but so like just it's that's i'm we're you're they're is are was be to it we you they i can could"

func bare(word string) string { return strings.ToLower(strings.TrimRight(word, ",.")) }

func isEnglish(word string) bool { return isOneOf(word, "the and I you we it that") }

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

// unstutter drops the first of two tries at the last few words: "we could, we could", "th the".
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
	brokenOff := len(first) <= 2 && !strings.ContainsAny(first, "aeiouy") && strings.HasPrefix(second, first)
	if !brokenOff && !strings.EqualFold(first, second) {
		return false
	}
	// A number that comes twice is two numbers, and "Bora Bora" is a name.
	return !strings.ContainsFunc(strings.TrimPrefix(second, "I"), func(r rune) bool { return !unicode.IsLower(r) && r != '\'' })
}
