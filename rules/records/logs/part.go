package logs

import (
	"slices"
	"strings"

	"filemill/rules/level"
)

// kind says how a part finds its end. Below, "mark" and "text" are the part's fields of those names.
// isStamp and isLevel depend on the order.
type kind uint8

const (
	aStamp       kind = iota // a time of day, mostly with its date; text, if set, is written where there is none
	aStampInText             // one that lies further on, in the message
	aRoughStamp              // see roughStampEnd
	aLevel                   // a level's name
	aMarkedLevel             // the same, but only in capitals or brackets
	aLastLevel               // one that ends the line, after the message
	aLetter                  // a level's initial
	aSign                    // a mark that stands for a level
	aPriority                // <34>
	aMark                    // text itself
	aGroup                   // brackets that open with mark, and what they hold
	aWord                    // up to the blank that is mark
	aName                    // a word, and then the separator that is text
	aCell                    // anything, up to the separator that is text
	aTag                     // program[pid]:
	aGap                     // anything, up to a level that follows mark
	aSession                 // words such as ann@shop and user=ann
	aLead                    // anything, up to a stamp
	aQuote                   // "..."
	aData                    // syslog's structured data
	aClient                  // the first of a request's addresses
	aProxies                 // the others
)

// maxField bounds the search for a field's end, so that a line whose header
// lacks the field does not lose its message to it.
const maxField = 200

// part is one element of a header.
type part struct {
	kind     kind
	mark     byte
	text     string
	shape    shape  // of aStamp
	name     string // the column that it fills, if any
	column   int    // its index, or -1
	optional bool   // a line without it goes on to the next part
	refuses  looks  // a value with one of these looks is the start of the message instead
	unproven bool   // any word would match, so it counts only if the next part does
}

// span is a stretch of a line.
type span struct{ from, to int }

func (s span) of(line string) string { return line[s.from:s.to] }

func (s span) trim(line string) span {
	for s.from < s.to && isBlank(line[s.from]) {
		s.from++
	}
	for s.from < s.to && isBlank(line[s.to-1]) {
		s.to--
	}
	return s
}

// scan matches the part at line[at:]. It returns the part's value and where
// the part ends, which is -1 if it is not there.
func (p *part) scan(line string, at int) (span, int) {
	end := -1
	switch p.kind {
	case aStamp:
		if end = p.shape.stampEnd(line, at); end < 0 && p.text != "" {
			return span{}, markEnd(line, at, p.text)
		}
	case aRoughStamp:
		end = roughStampEnd(line, at)
	case aStampInText:
		return stampInText(line, at)
	case aLevel, aMarkedLevel, aLastLevel, aLetter, aSign, aPriority:
		_, end = p.level(line, at)
	case aMark:
		end = markEnd(line, at, p.text)
	case aGroup:
		return group(line, at, p.mark)
	case aWord:
		end = tokenEnd(line, at, p.mark)
	case aName:
		return name(line, at, p.text)
	case aCell:
		return cell(line, at, p.text)
	case aTag:
		return tag(line, at)
	case aGap:
		return gap(line, at, p.mark)
	case aSession:
		end = sessionEnd(line, at)
	case aLead:
		end = findStamp(line, at, stampEnd)
		return span{at, end}.trim(line), end
	case aQuote:
		return quote(line, at)
	case aData:
		end = dataEnd(line, at)
	case aClient:
		return client(line, at)
	case aProxies:
		return proxies(line, at)
	}
	return span{at, end}, end
}

func (p *part) isLevel() bool { return p.kind >= aLevel && p.kind <= aPriority }
func (p *part) isStamp() bool { return p.kind <= aRoughStamp }

func (p *part) isRequiredLevel() bool { return p.isLevel() && !p.optional }

// levelIndex returns the index of the first level that is not optional, or -1.
func levelIndex(parts []part) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.isRequiredLevel() })
}

// level matches a part that isLevel, and returns the level's one spelling.
func (p *part) level(line string, at int) (name string, end int) {
	switch p.kind {
	case aLevel:
		return levelAt(line, at)
	case aMarkedLevel:
		return markedLevelAt(line, at)
	case aLastLevel:
		name, end = lastLevel(line[at:]), at
	case aLetter:
		if !isLetter(peek(line, at+1)) {
			name, end = level.OfLetter(peek(line, at)), at+1
		}
	case aSign:
		if endsToken(line, at+1) {
			name, end = signLevel(peek(line, at)), at+1
		}
	default:
		if end = numberEnd(line, at+1, 3); peek(line, at) == '<' && peek(line, end) == '>' {
			name, end = priorityLevel(line[at+1:end]), end+1
		}
	}
	if name == "" {
		return "", -1
	}
	return name, end
}

func levelAt(line string, at int) (string, int) {
	end := wordEnd(line, at)
	if c := peek(line, end); (c == '-' || c == '.') && isLower(peek(line, end+1)) && isLower(line[end-min(end, 1)]) {
		return "", -1 // error-handler, error.log
	}
	if name := level.OfWord(line[at:end]); name != "" {
		if name == "FATAL" && strings.HasPrefix(line[end:], " error:") && !isCapitals(line[at:end]) {
			end += len(" error")
		}
		return name, end
	}
	if name := minorLevel(line[at:end]); name != "" {
		return name, end
	}
	if name := gradedLevel(line[at:end]); name != "" {
		return name, end
	}
	return "", -1
}

// markedLevelAt scans a level that is in capitals or in brackets, and any colon after it.
func markedLevelAt(line string, at int) (string, int) {
	word, end := group(line, at, '[')
	if end < 0 {
		end = wordEnd(line, at)
		if word = (span{at, end}); !isCapitals(word.of(line)) || !endsToken(line, skip(line, end, ':')) {
			return "", -1
		}
	}
	if name := level.OfWord(word.of(line)); name != "" {
		return name, skip(line, end, ':')
	}
	return "", -1
}
