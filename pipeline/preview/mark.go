package preview

import (
	"strings"
	"unicode"
)

// markChange paints the words of from that go and the words of to that come.
// Both are escaped already.
func (o *Options) markChange(from, to string) (string, string) {
	if !o.Color {
		return from, to
	}
	a, b := words(from), words(to)
	keptA, keptB := common(a, b)
	return o.paintOthers(removed, a, keptA), o.paintOthers(added, b, keptB)
}

// words cuts a name into runs of letters, runs of digits and single marks. An
// ideograph is a word by itself.
func words(name string) []string {
	var all []string
	start, last := 0, 0
	for i, r := range name {
		class := 0
		switch {
		case unicode.IsMark(r) || r == '\u200d':
			continue
		case unicode.IsDigit(r):
			class = 1
		case unicode.IsLetter(r) && !unicode.Is(unicode.Han, r):
			class = 2
		}
		if i > 0 && (class == 0 || class != last) {
			all, start = append(all, name[start:i]), i
		}
		last = class
	}
	return append(all, name[start:])
}

// common finds the longest run of words that a and b share, and then does the
// same on each side of it. Unlike a shortest edit, this keeps a name that gains
// a prefix in one piece.
func common(a, b []string) (keptA, keptB []bool) {
	keptA, keptB = make([]bool, len(a)), make([]bool, len(b))
	var keep func(fromA, toA, fromB, toB int)
	keep = func(fromA, toA, fromB, toB int) {
		i, j, n := longestRun(a[fromA:toA], b[fromB:toB])
		if n == 0 {
			return
		}
		i, j = i+fromA, j+fromB
		for k := range n {
			keptA[i+k], keptB[j+k] = true, true
		}
		keep(fromA, i, fromB, j)
		keep(i+n, toA, j+n, toB)
	}
	keep(0, len(a), 0, len(b))
	return keptA, keptB
}

func longestRun(a, b []string) (atA, atB, length int) {
	for i := range a {
		for j := range b {
			n := 0
			for i+n < len(a) && j+n < len(b) && a[i+n] == b[j+n] {
				n++
			}
			if n > length {
				atA, atB, length = i, j, n
			}
		}
	}
	return atA, atB, length
}

func (o *Options) paintOthers(s style, words []string, kept []bool) string {
	var out strings.Builder
	for i := 0; i < len(words); {
		end := i + 1
		for end < len(words) && kept[end] == kept[i] {
			end++
		}
		run := strings.Join(words[i:end], "")
		if !kept[i] {
			run = o.paint(s, run)
		}
		out.WriteString(run)
		i = end
	}
	return out.String()
}
