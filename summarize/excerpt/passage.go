package excerpt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// passage is a sentence, a clause of speech, a line or a row: what is chosen or left out as one.
type passage struct {
	text    string
	heading string // of its section
	speaker string // or any label, with its colon and space, that starts its paragraph
	opens   bool   // it starts a line
	spoken  bool
	boost   float32

	index int
	label int // characters of the speaker
	size  int // characters, with the speaker and a separator
	words []word
}

// render joins passages in the file's order.
func render(passages []*passage) string {
	var text []byte
	last := &passage{index: -2}
	for _, s := range inOrder(passages) {
		if s.resumes(last) {
			text = append(text[:len(text)-last.stop()], "… "+s.text...)
		} else {
			text = append(text, s.after(last.heading, s.index == last.index+1)...)
		}
		last = s
	}
	return strings.TrimSpace(string(text))
}

func inOrder(passages []*passage) []*passage {
	return slices.SortedFunc(slices.Values(passages), func(a, b *passage) int { return cmp.Compare(a.index, b.index) })
}

// resumes reports whether s is more by the speaker of last, after something that is left out.
func (s *passage) resumes(last *passage) bool {
	return s.index != last.index+1 && s.speaker != "" && s.speaker == last.speaker && s.heading == last.heading
}

// stop is 1 if s ends in a comma or a full stop, which gives way to the "…" of a gap.
func (s *passage) stop() int {
	if strings.HasSuffix(s.text, ".") || strings.HasSuffix(s.text, ",") {
		return 1
	}
	return 0
}

// after returns s as it follows a passage under the given heading.
func (s *passage) after(heading string, neighbours bool) string {
	switch {
	case s.heading != heading && s.heading != "":
		return "\n" + s.heading + "\n" + s.speaker + s.text
	case s.opens || !neighbours:
		return "\n" + s.speaker + s.text
	}
	if first, _ := utf8.DecodeRuneInString(s.text); unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return s.text
	}
	return " " + s.text
}

// alone returns s without the marks that belong to its place.
func (s *passage) alone() string {
	return s.speaker + strings.TrimPrefix(strings.TrimPrefix(s.text, "- "), "# ")
}

// roomBetween is how much longer a choice gets with s between two of its passages, either of which may be nil.
func (s *passage) roomBetween(before, after *passage) int {
	room := s.joint(before) + s.size - s.label - 1
	if after != nil {
		room += after.joint(s) - after.joint(before)
	}
	return room
}

// joint is the most characters that render puts between last, which may be nil, and the text of s.
func (s *passage) joint(last *passage) int {
	switch {
	case s.heading != "" && (last == nil || s.heading != last.heading):
		return chars(s.heading) + s.label + 2
	case last != nil && s.resumes(last):
		return 2 - last.stop()
	case last == nil || s.opens || s.index != last.index+1:
		return s.label + 1
	}
	return 1
}
