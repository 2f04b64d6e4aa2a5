package option

import (
	"strings"
	"unicode"
)

// Flag returns the name of s's flag, without its dashes.
func (s *Spec) Flag() string { return strings.ReplaceAll(s.Name, "_", "-") }

// FromFlags returns the tree that the values of s's flag stand for.
func (s *Spec) FromFlags(values []string) *Node {
	pos := Pos{Source: &Source{Name: "--" + s.Flag()}}
	if s.Type != Strings && s.Type != Entries {
		return &Node{Shape: Scalar, Text: values[len(values)-1], Pos: pos}
	}
	all := &Node{Shape: List, Pos: pos}
	for _, v := range values {
		all.Items = append(all.Items, s.fromWords(pos, v).Items...)
	}
	return all
}

// fromWords reads a list that was typed as one text: `a,b` or `a,total=qty*price`.
func (s *Spec) fromWords(pos Pos, typed string) *Node {
	list := &Node{Shape: List, Pos: pos}
	scalar := func(text string) *Node { return &Node{Shape: Scalar, Text: text, Pos: pos} }
	for _, word := range s.split(typed) {
		item := scalar(word)
		if key, value, ok := cutPair(word); ok && s.Type == Entries {
			item = &Node{Shape: Map, Pos: pos, Pairs: []Pair{{scalar(key), scalar(value)}}}
		}
		list.Items = append(list.Items, item)
	}
	return list
}

// cutPair cuts key=value at its first =, or after a key that is a /regex/, which may hold one.
func cutPair(word string) (key, value string, ok bool) {
	for i := 2; i < len(word) && word[0] == '/'; i++ {
		if key := word[:i]; word[i] == '=' && strings.HasSuffix(strings.TrimSuffix(key, "i"), "/") && !strings.HasSuffix(key, `\/`) {
			return key, word[i+1:], true
		}
	}
	return strings.Cut(word, "=")
}

// split cuts at the commas outside brackets and quotes. Inside a pair's value
// a comma counts only if another pair follows it.
func (s *Spec) split(typed string) []string {
	if s.IsWhole {
		return []string{typed}
	}
	var words []string
	start, depth, quoted := 0, 0, false
	for i, c := range typed {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case strings.ContainsRune("([{", c):
			depth++
		case strings.ContainsRune(")]}", c):
			depth--
		case c == ',' && depth <= 0 && (s.Type != Entries || !strings.Contains(typed[start:i], "=") || startsPair(typed[i+1:])):
			words = appendWord(words, typed[start:i])
			start = i + 1
		}
	}
	return appendWord(words, typed[start:])
}

func appendWord(words []string, word string) []string {
	if word = strings.TrimSpace(word); word != "" {
		return append(words, word)
	}
	return words
}

func startsPair(text string) bool {
	key, rest, ok := strings.Cut(strings.TrimSpace(text), "=")
	return ok && key != "" && !strings.HasPrefix(rest, "=") && !strings.ContainsFunc(key, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_. ()-", c)
	})
}
