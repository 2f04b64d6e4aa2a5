package retention

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Part is what a name says a backup holds. An increment is of no use without its full backup and the increments between them.
type Part uint8

// The parts.
const (
	Unnamed Part = iota
	Full
	// MaybeIncrement has a word that a name may hold for other reasons, as acme-inc does. It is an increment if there is a Full beside it.
	MaybeIncrement
	Increment
	// Master is a full backup whose increments have its name without that word, as in etc.DATE.master.tar.gz.
	Master
)

var nameWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\d]+`) })

// levelWord matches a dump's level, of which 0 is the full one. SeriesOf may have spelt its digit as a letter.
var levelWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`level[-_]?[\dα-κ]`) })

// PartOf reads what SeriesOf has made of a backup's name. chain is what a full backup and its increments have in common.
func PartOf(series string) (part Part, chain string) {
	if before, after, ok := strings.Cut(series, mask+".master."); ok {
		_, chain = PartOf(before + mask + "." + after)
		return Master, chain
	}
	series = levelWord().ReplaceAllStringFunc(strings.ToLower(series), func(level string) string {
		if strings.HasSuffix(level, "0") || strings.HasSuffix(level, inLetters("0")) {
			return " full"
		}
		return " incr"
	})
	words := slices.DeleteFunc(nameWord().FindAllString(series, -1), func(word string) bool {
		switch word {
		case "full", "base":
			part = max(part, Full)
		case "inc", "diff", "delta":
			part = max(part, MaybeIncrement)
		case "incr", "increment", "incremental", "differential":
			part = Increment
		default:
			return word == "to" // It stands between the two dates of an increment.
		}
		return true
	})
	return part, strings.Join(words, " ")
}
