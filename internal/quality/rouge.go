package main

import (
	"strings"

	"github.com/kljensen/snowball/english"
)

// score is how much of a reference a text has, and how much of the text is in the reference.
type score struct{ recall, precision float64 }

func scoreOf(common, wanted, got int) score {
	return score{float64(common) / float64(max(1, wanted)), float64(common) / float64(max(1, got))}
}

func (s score) f1() float64 {
	if s.recall == 0 {
		return 0
	}
	return 2 * s.recall * s.precision / (s.recall + s.precision)
}

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// stems returns the words of a text, and as ROUGE does, stems those of more than three letters.
func stems(text string) []string {
	all := words(text)
	for i, word := range all {
		if len(word) > 3 {
			all[i] = english.Stem(word, true)
		}
	}
	return all
}

// overlap is ROUGE-N.
func overlap(want, got []string, n int) score {
	left, common := map[string]int{}, 0
	for i := n; i <= len(want); i++ {
		left[strings.Join(want[i-n:i], " ")]++
	}
	for i := n; i <= len(got); i++ {
		if gram := strings.Join(got[i-n:i], " "); left[gram] > 0 {
			left[gram]--
			common++
		}
	}
	return scoreOf(common, len(want)-n+1, len(got)-n+1)
}

// longestCommon is ROUGE-L, over the whole of each text.
func longestCommon(want, got []string) score {
	row := make([]int, len(got)+1)
	for _, word := range want {
		diagonal := 0
		for j, other := range got {
			if word == other {
				diagonal++
			}
			row[j+1], diagonal = max(diagonal, row[j], row[j+1]), row[j+1]
		}
	}
	return scoreOf(row[len(got)], len(want), len(got))
}
