package excerpt

import "strings"

// leastClause is the fewest words on either side of a cut.
const leastClause = 3

// cutClause returns the first clause of speech that can stand alone, and the rest.
// A condition stays with all that follows it in its sentence, and a negation with all up to a "but" or "so".
func cutClause(text string) (clause, rest string) {
	sentence, afterSentence := cutSentence(text, maxPassage)
	words := strings.Split(sentence, " ")
	conditional, negated := false, false
	for i, at := 0, 0; i < len(words) && !conditional && (at <= maxSpoken || negated); i, at = i+1, at+len(words[i])+1 {
		word := bare(words[i])
		if i >= leastClause && len(words)-i >= leastClause && (!negated || word == "but" || word == "so") && startsClause(words[i-1], words[i], words[i+1]) {
			return text[:at-1], text[at:]
		}
		conditional, negated = word == "if" || word == "unless" || word == "whether", negated || isNegation(word)
	}
	if conditional || negated || len(sentence) <= maxSpoken {
		return sentence, afterSentence
	}
	if clause, rest = cutSentence(text, maxSpoken); isFigure(clause[strings.LastIndexByte(clause, ' ')+1:]) {
		return sentence, afterSentence
	}
	return clause, rest
}

// startsClause reports whether an English clause with a subject of its own starts at word.
func startsClause(last, word, next string) bool {
	pause := strings.HasSuffix(last, ",")
	switch word {
	case "So", "And", "But", "We", "It's": // The speaker broke off and began anew.
		return true
	case "and", "but", "so":
		next = bare(next)
		return isSubject(next) || next == "then" || next == "if" ||
			(pause || word != "and") && isOneOf(next, "the this that what also now") && word+next != "sothat"
	}
	return pause && isSubject(bare(word))
}

func isSubject(word string) bool {
	if i := strings.IndexAny(word, "'’"); i >= 0 {
		word = word[:i]
	}
	switch word {
	case "i", "we", "you", "they", "he", "she", "it", "there", "let":
		return true
	}
	return false
}

func isNegation(word string) bool {
	switch word {
	case "not", "no", "never", "nobody", "nothing", "none", "neither", "nor", "without", "cannot":
		return true
	}
	return strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
}
