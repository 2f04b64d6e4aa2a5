// Package slip finds what a mistyped word was meant to be.
package slip

import (
	"strings"
	"unicode/utf8"
)

// Nearest returns the known word that word is most likely a slip for, or "". It
// prefers one that is a single edit away, then one that starts word or starts with it,
// then the closest within one edit for every three letters, and three at most.
func Nearest(word string, known []string) string {
	word = strings.ToLower(word)
	size := utf8.RuneCountInString(word)
	best, least := "", min((size+2)/3, 3)+1
	byPrefix := ""
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		if d := Distance([]rune(word), []rune(lower)); d < least && d < size {
			best, least = candidate, d
		}
		if byPrefix == "" && min(size, len(lower)) >= 3 && (strings.HasPrefix(word, lower) || strings.HasPrefix(lower, word)) {
			byPrefix = candidate
		}
	}
	if byPrefix != "" && least > 1 {
		return byPrefix
	}
	return best
}

// Distance counts the edits from a to b, a swap of neighbours being one.
func Distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(last[j+1]+1, row[j]+1, last[j]+change)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
