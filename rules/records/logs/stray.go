package logs

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"filemill/rules/ascii"
	"filemill/rules/level"
	"filemill/rules/value"
)

// A stray is a line that fits none of the log's forms, but is plainly an entry, as
// when another program wrote it. All but its time and its level stays in the message.

// scanStray reads into h the header of a line that has no part of any form, and
// reports whether it has one.
func scanStray(line string, h *header) bool {
	*h = header{form: h.form}
	indented := isBlank(peek(line, 0))
	line = withPlainSpaces(line)
	if !indented {
		if h.level = selfNamedLevel(line, h); h.level != "" {
			h.stray = true
			return true
		}
	}
	// Without a date, a time is too little: 12:30:45 may begin any line.
	at := skip(line, 0, '[')
	if end, _ := datedEnd(line, max(at, weekdayEnd(line, at))); end > 0 {
		scanOdd(line, span{at, stampEnd(line, at)}, h)
		return true
	}
	if !hasClock(line) {
		return !indented && scanEpoch(line, h)
	}
	if at = findStamp(line, blanksEnd(line, 0), stampEnd); at < 0 || stampEnd(line, at) < 0 {
		return false
	}
	lead, stamp := line[:at], span{at, stampEnd(line, at)}
	scanOdd(line, stamp, h)
	h.stray = true
	word := strings.Trim(lead, " \t[]<>()|:,-")
	if first := leadingLevel(lead); first != "" && h.level == "" && !indented {
		if h.level = first; wordEnd(word, 0) == len(word) {
			return true
		}
	}
	if strings.ContainsFunc(lead, func(r rune) bool { return r > 0x7f || isWord(byte(r)) }) {
		h.message = blanksEnd(line, 0)
	}
	switch {
	case h.level != "":
		return !namesCause(lead) && !strings.Contains(lead, "Exception: ") && !strings.Contains(lead, "Error: ")
	case indented || isClock(line, at):
		return false
	}
	return isAccessLine(lead, line[stamp.to:]) || hasWordlessLead(line, stamp)
}

// isAccessLine judges a line by what stands before and after its time.
func isAccessLine(before, after string) bool {
	return strings.HasSuffix(before, " [") && (strings.HasPrefix(after, `] "`) || strings.Contains(before, " - "))
}

// hasWordlessLead reports whether only the like of >, [12] or 10.0.0.1:80 stands before
// the time, in a line that is no row of a table and no item of a list.
func hasWordlessLead(line string, stamp span) bool {
	lead := line[:stamp.from]
	return !strings.ContainsFunc(lead, func(r rune) bool { return r > 0x7f || isLetter(byte(r)) }) && strings.Count(lead, " ") < 3 &&
		!oneOf(line[0], "|(-*#") && !oneOf(peek(line, stamp.to), `,"'`)
}

// scanEpoch reads a line that has seconds since 1970 and a level, or is from Redis's signal handler.
func scanEpoch(line string, h *header) bool {
	const handler = ":signal-handler ("
	at := skip(line, 0, '[')
	if pid := ascii.DigitsEnd(line, 0); strings.HasPrefix(line[pid:], handler) {
		at = pid + len(handler)
	}
	end := epochEnd(line, at)
	if end < 0 {
		return false
	}
	scanOdd(line, span{at, end}, h)
	h.stray = true
	return h.level != "" || at > 1
}

// hasClock is a quick test that a line must pass to have a time where a header may be.
func hasClock(line string) bool {
	for line = line[:min(len(line), maxField)]; ; {
		i := strings.IndexByte(line, ':')
		if i < 0 {
			return false
		}
		if ascii.IsDigit(peek(line, i-1)) && ascii.IsDigit(peek(line, i+1)) {
			return true
		}
		line = line[i+1:]
	}
}

// leadingLevel returns the level that begins what stands before a time, unless
// a sentence goes on from it.
func leadingLevel(lead string) string {
	if len(lead) == 1 {
		return level.OfLetter(lead[0])
	}
	name, end := oddLevelAt(lead, 0)
	if end < 0 {
		return ""
	}
	for word := range strings.FieldsSeq(lead[end:]) {
		if isPlainWord(word) && word != "main" {
			return ""
		}
	}
	return name
}

// selfNamedLevel returns the level of a line that says what it is in any log: a
// syslog priority, [ERROR], a label, Python's ERROR:root:, logfmt or JSON. It puts the time into h.
func selfNamedLevel(line string, h *header) string {
	switch c := peek(line, 0); {
	case c == '<':
		name, end := (&part{kind: aPriority}).level(line, 0)
		if at := skip(line, skip(line, end, '1'), ' '); end > 0 {
			if h.message = end; stampEnd(line, at) > 0 {
				scanOdd(line, span{at, stampEnd(line, at)}, h)
			}
		}
		return name
	case c == '{':
		return objectLevel(line, h)
	case isLetter(c):
		if name := labelledLevel(line, h); name != "" {
			return name
		}
		if !isUpper(c) {
			break
		}
		end := wordEnd(line, 0)
		if name, _, ok := strings.Cut(line[min(len(line), end+1):], ":"); ok && peek(line, end) == ':' && isName(name) && isCapitals(line[:end]) {
			return level.OfWord(line[:end])
		}
	}
	if name, end := markedLevelAt(line, 0); end > 0 && line[0] == '[' && isUpper(line[2]) && !hasClock(line[:min(len(line), end+len(" [Mon Jan 02 2006 15:04:05"))]) {
		h.message = separatorsEnd(line, end)
		return name
	}
	return pairedLevel(line, h)
}

// objectLevel returns the level of a line that is one JSON object with a level and a message.
func objectLevel(line string, h *header) string {
	if !strings.HasSuffix(line, "}") || !jsontext.Value(line).IsValid() {
		return ""
	}
	var keys []string
	var values []value.Value
	for key, v := range value.OfJSON(line).Members() {
		keys, values = append(keys, key), append(values, v)
	}
	date, name, message := ObjectOf(keys).Read(values)
	if !name.IsLevel() || level.Gravity(name.String()) == 0 || message.IsMissing() {
		return ""
	}
	h.findDate(line, date.String())
	return name.String()
}

// pairedLevel returns the level of a logfmt line that also has a time or a message.
func pairedLevel(line string, h *header) string {
	var found [messageColumn + 1]string
	for at := 0; keyEnd(line, at) > 0; {
		equals := keyEnd(line, at)
		text, next := pairValue(line, equals+1)
		if column := roleColumn(line[at:equals]); column >= 0 && found[column] == "" {
			found[column] = text
		}
		at = next
	}
	name := level.OfWord(found[levelColumn])
	if name == "" || found[dateColumn] == "" && found[messageColumn] == "" {
		return ""
	}
	h.findDate(line, found[dateColumn])
	return name
}

func (h *header) findDate(line, date string) {
	if at := strings.Index(line, date); at >= 0 && date != "" {
		h.fields[dateColumn] = span{at, at + len(date)}
	}
}
