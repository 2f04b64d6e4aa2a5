package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxLabelWords = 4

// fields cuts a line at its gaps and borders, and before each further label.
func fields(line string) []string {
	line = strings.ReplaceAll(line, "**", "")
	var cells []string
	if strings.HasPrefix(strings.TrimSpace(line), "|") || strings.Contains(line, " | ") {
		cells = pipeCells(line)
	} else {
		for _, c := range splitCells(withoutLeaders(line)) {
			cells = append(cells, c.text)
		}
	}
	var all []string
	for _, text := range cells {
		all = append(all, splitAtLabels(text)...)
	}
	return all
}

// withoutLeaders makes a gap of the dots in "Total ...... 12.50".
func withoutLeaders(line string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(line, "....")
		if out.WriteString(before); !found {
			return out.String()
		}
		out.WriteByte('\t')
		line = strings.TrimLeft(after, ".")
	}
}

// splitAtLabels cuts "No: A-1 Due Date: 3 May" in two. Where nothing shows the
// end of one value, as in "Title: Star Wars: Part One", it leaves the text whole.
func splitAtLabels(text string) []string {
	if !strings.Contains(text, ":") && !strings.Contains(text, "：") {
		return []string{text}
	}
	words := strings.Split(strings.NewReplacer("：", "： ", "，", "， ", "；", "； ").Replace(text), " ")
	var parts []string
	start := 0
	for i, word := range words {
		if !endsLabel(word) {
			continue
		}
		if first := labelStart(words[start:], i-start); first > 0 {
			parts, start = append(parts, strings.TrimRight(rejoin(words[start:start+first]), ",;，；")), start+first
		}
	}
	return append(parts, rejoin(words[start:]))
}

func rejoin(words []string) string {
	return strings.TrimSpace(strings.NewReplacer("： ", "：", "， ", "，", "； ", "；").Replace(strings.Join(words, " ")))
}

func endsLabel(word string) bool {
	return strings.HasSuffix(word, ":") || strings.HasSuffix(word, "：")
}

// labelStart returns the first word of the label that ends with words[end], if
// the words before it plainly end a value. Otherwise it returns 0.
func labelStart(words []string, end int) int {
	if first, _ := utf8.DecodeRuneInString(words[end]); !unicode.IsLetter(first) {
		return 0
	}
	for i := end; i > 0 && end-i < maxLabelWords; i-- {
		before := words[i-1]
		if endsLabel(before) {
			// "Name: Ann Total: 5": one word is the value, if a figure follows.
			if end == i+1 && end+1 < len(words) && hasDigit(words[end+1]) && startsLabel(words[end]) {
				return end
			}
			return 0
		}
		last, _ := utf8.DecodeLastRuneInString(before)
		if strings.ContainsRune(",;，；", last) {
			return i
		}
		afterLabel := slices.ContainsFunc(words[:min(i, maxLabelWords)], endsLabel)
		endsValue := hasDigit(before) || strings.Contains(before, "@") || isCurrency(before) && i > 1 && hasDigit(words[i-2])
		if endsValue && afterLabel && startsLabel(words[i]) {
			return i
		}
	}
	return 0
}

func startsLabel(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first) && !unicode.IsLower(first)
}

func isCurrency(word string) bool {
	if r, size := utf8.DecodeRuneInString(word); size == len(word) && unicode.Is(unicode.Sc, r) {
		return true
	}
	return slices.Contains([]string{"EUR", "USD", "GBP", "CHF", "CNY", "RMB", "JPY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN", "BRL", "元"}, word)
}
