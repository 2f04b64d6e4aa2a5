package logs

import (
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

// scanOdd reads the header of a line that has a time and fits no form.
// It takes the time and, if one comes before any plain word, a level.
func scanOdd(line string, stamp span, h *header) {
	*h = header{form: h.form}
	h.fields[dateColumn] = stamp
	end := stamp.to
	if c := peek(line, stamp.from-1); oneOf(c, `"'(<`) && oneOf(peek(line, end), `"')>`) {
		end++
	}
	h.message = separatorsEnd(line, end)
	for at := h.message; at < len(line); {
		if level, end := oddLevelAt(line, at); end > 0 {
			if h.level = level; at == h.message {
				h.message = separatorsEnd(line, end)
			}
			return
		}
		end := oddFieldEnd(line, at)
		if end <= at {
			return
		}
		at = separatorsEnd(line, end)
	}
}

// oddLevelAt is markedLevelAt with any punctuation around the level: <ERROR>, ;ERROR; or error:.
func oddLevelAt(line string, at int) (string, int) {
	if name, end := markedLevelAt(line, at); end > 0 {
		return name, end
	}
	from := at
	for from < len(line) && oneOf(line[from], `<({*;,:"-=`) {
		from++
	}
	end := wordEnd(line, from)
	word, after := line[from:end], peek(line, end)
	name := level.OfWord(word)
	switch {
	case name == "":
		return "", -1
	case isCapitals(word) && (endsToken(line, end) || oneOf(after, `>)}*;,:"|[]!`)), // ;ERROR;
		from > at && oneOf(after, ">)}"),         // <error>
		after == ':' && plainlyLevel(word, name): // error:
		for end < len(line) && oneOf(line[end], `>)}*;,:"!`) {
			end++
		}
		return name, end
	}
	return "", -1
}

// oddFieldEnd scans what no sentence starts with: brackets, a session, a number or a logger's name.
func oddFieldEnd(line string, at int) int {
	for _, opener := range []byte("[(") {
		if _, end := group(line, at, opener); end > 0 && peek(line, end) != '@' {
			return end
		}
	}
	end := sessionEnd(line, at)
	if end < 0 {
		// A plain word is a field only if more than a space sets it apart.
		end = len(line)
		if n := strings.IndexAny(line[at:], " \t|;"); n >= 0 {
			end = at + n
		}
		if word, rest := line[at:end], line[end:]; isName(word) && !isCapitals(word) &&
			(!isPlainWord(strings.TrimSuffix(word, ":")) || peek(rest, 0) != ' ' || strings.HasPrefix(rest, " - ") || strings.HasPrefix(rest, " | ")) {
			return end
		}
		return ascii.DigitsEnd(line, at)
	}
	// Colons may join the level to it, as in ann@shop:[42]:ERROR:
	if _, level := gap(line[:end], at, ':'); level > 0 && line[end-1] == ':' {
		return level
	}
	return end
}

func separatorsEnd(line string, at int) int {
	for at < len(line) && (oneOf(line[at], " \t]|") || oneOf(line[at], "-:,") && endsToken(line, at+1)) {
		at++
	}
	return at
}
