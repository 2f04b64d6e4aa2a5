package prose

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Section is the lines of a page between <!-- NAME --> and <!-- /NAME -->.
type Section struct {
	name, page string
	isMarkdown bool
	start, end int
}

// FindSection finds the section name in page. Each marker has a line to itself, and in Markdown none is in a code block.
func FindSection(page, name string, isMarkdown bool) (Section, error) {
	s := Section{name: name, page: page, isMarkdown: isMarkdown}
	if !utf8.ValidString(page) {
		return s, errors.New("it is not UTF-8, so no section is written in it: save it as UTF-8")
	}
	if !strings.Contains(page, "\n") && strings.Contains(page, "\r") {
		return s, errors.New("its lines end in a bare CR, so no section is written in it: save it with LF or CRLF")
	}
	shown := strings.TrimPrefix(page, "\ufeff")
	if isMarkdown {
		shown = WithoutCode(shown)
	}
	var opens, closes []int // numbers of lines
	lines, at := slices.Collect(strings.Lines(shown)), 0
	for i, line := range slices.Collect(strings.Lines(page))[:len(lines)] {
		at += len(line)
		switch word := commentOf(lines[i]); {
		case strings.EqualFold(word, name):
			opens, s.start = append(opens, i+1), at
		case strings.HasPrefix(word, "/") && strings.EqualFold(strings.TrimSpace(word[1:]), name):
			closes, s.end = append(closes, i+1), at-len(line)
		}
	}
	switch opening, closing := "<!-- "+name+" -->", "<!-- /"+name+" -->"; {
	case len(opens) == 0:
		return s, fmt.Errorf("it has no line %s: put that and %s where the section goes, each on a line of its own and outside code blocks", opening, closing)
	case len(closes) == 0:
		return s, fmt.Errorf("it has %s in line %d, but no line %s: put that where the section ends", opening, opens[0], closing)
	case len(opens) > 1:
		return s, fmt.Errorf("it has %s in lines %d and %d: keep one", opening, opens[0], opens[1])
	case len(closes) > 1:
		return s, fmt.Errorf("it has %s in lines %d and %d: keep one", closing, closes[0], closes[1])
	case closes[0] < opens[0]:
		return s, fmt.Errorf("it has %s in line %d, before %s in line %d: swap them", closing, closes[0], opening, opens[0])
	}
	return s, nil
}

// commentOf returns the words of the comment that is all of line, or "".
func commentOf(line string) string {
	words, opens := strings.CutPrefix(strings.TrimSpace(line), "<!--")
	words, closes := strings.CutSuffix(words, "-->")
	if !opens || !closes {
		return ""
	}
	return strings.TrimSpace(words)
}

// Text returns what the section holds, with LF line ends.
func (s Section) Text() string { return strings.ReplaceAll(s.page[s.start:s.end], "\r\n", "\n") }

// With returns the page with text in the section, its lines ending as the first marker's does.
// It refuses a text after which the section would not be found again.
func (s Section) With(text string) (string, error) {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if text = strings.ReplaceAll(text, "\r\n", "\n"); strings.HasSuffix(s.page[:s.start], "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	page := s.page[:s.start] + text + s.page[s.end:]
	if again, err := FindSection(page, s.name, s.isMarkdown); err != nil || again.start != s.start || again.end != s.start+len(text) {
		return "", fmt.Errorf("the text for the section %s is not written, because it has one of the markers, leaves a code block open, or is not UTF-8", s.name)
	}
	return page, nil
}
