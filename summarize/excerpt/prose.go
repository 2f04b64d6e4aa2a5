package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/level"
)

// How much a passage's place adds to, or takes from, the worth of its words.
const (
	openingBoost = 2.5 // the first few sentences
	sectionBoost = 1.3 // the first under a heading
	asideBoost   = 0.3 // code, greetings, and mail that is quoted
)

const (
	openingPassages = 2
	wrapWidth       = 55      // a shorter line was ended on purpose
	maxParagraph    = 8 << 10 // bytes
	maxSignature    = 10      // lines
	maxSpeakers     = 64
)

// prose turns the lines of a text into clean passages.
type prose struct {
	emit func(passage)
	mail bool

	paragraph  []byte
	pending    passage // what the paragraph's passages have in common
	lastLength int     // of its last line
	heading    string
	unused     bool // no passage has come under the heading yet
	passages   int

	fenced, subtitles bool
	signature         int // lines of one that may still come

	paragraphs, turns int
	speakers          map[string]bool
	labelled          bool // the last line started with what may be a name
	interrupted       bool // the last turn was only a sound
}

func (p *prose) line(raw string) {
	line := squeeze(raw)
	switch {
	case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
		p.flush()
		p.fenced = !p.fenced
	case line == "" && p.subtitles:
	case line == "":
		p.flush()
		p.signature = 0
	case p.fenced:
		p.start(line, "", asideBoost)
	case raw == "-- ":
		p.signature = maxSignature
	case p.signature > 0:
		p.signature--
	case ascii.IsDigit(line[0]) && strings.Contains(line, " --> ") && strings.Contains(prefix(line, 3), ":"):
		if p.subtitles = true; strings.Trim(string(p.paragraph), "0123456789") == "" {
			p.paragraph = p.paragraph[:0] // It was the first cue's number.
		}
	case p.subtitles && strings.Trim(line, "0123456789") == "":
	default:
		if line = unmark(line); !isFurniture(line) {
			p.words(line)
		}
	}
}

// words takes a line that says something.
func (p *prose) words(line string) {
	if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
		p.section("#" + title)
		return
	}
	if p.mail && strings.HasPrefix(line, "On ") && strings.HasSuffix(line, " wrote:") {
		return
	}
	if p.mail && line[0] == '>' {
		if quoted := strings.TrimLeft(line, "> "); p.pending.speaker != "> " || !p.join(quoted) {
			p.start(quoted, "> ", asideBoost)
		}
		return
	}
	speaker, said := p.cutLabel(line)
	if speaker != "" || p.subtitles {
		said = unhesitate(said)
	}
	switch {
	case said == "":
	case speaker != "" && speaker == p.pending.speaker && p.goesOn(said):
		p.paragraph = append(append(p.paragraph, ' '), said...)
	case speaker != "" && (speaker != p.pending.speaker || !p.subtitles):
		p.countTurn(speaker)
		p.start(said, speaker, 1)
	case isItem(said) || p.pending.speaker == "> " || !p.join(said):
		p.start(said, speaker, 1)
	}
	p.interrupted = said == ""
}

// cutLabel is cutSpeaker, and among turns also takes a name as long as "The Chair (Dr. Ada King)".
func (p *prose) cutLabel(line string) (speaker, said string) {
	speaker, said = cutSpeaker(line)
	amongTurns := p.labelled || p.isSpeech()
	if p.labelled = speaker != ""; p.labelled || p.mail || p.subtitles || !strings.Contains(line, ": ") {
		return speaker, said
	}
	name := patterns().titled.FindString(line)
	if p.labelled = name != ""; amongTurns {
		return name, line[len(name):]
	}
	return "", line
}

// goesOn reports whether said is the rest of a sentence that a listener's "mm-hmm" broke into.
func (p *prose) goesOn(said string) bool {
	first, _ := utf8.DecodeRuneInString(said)
	last, _ := utf8.DecodeLastRune(p.paragraph)
	return p.interrupted && p.isSpeech() && unicode.IsLower(first) && !strings.ContainsRune(".?!", last) && len(p.paragraph) <= maxParagraph
}

// join adds a line to the paragraph if the line before it was only wrapped.
func (p *prose) join(line string) bool {
	if len(p.paragraph) == 0 || len(p.paragraph) > maxParagraph {
		return false
	}
	first, _ := utf8.DecodeRuneInString(line)
	last, _ := utf8.DecodeLastRune(p.paragraph)
	switch {
	case p.subtitles:
	case unicode.IsLower(first) && p.lastLength >= wrapWidth/2:
	case p.lastLength < wrapWidth || strings.ContainsRune(".!?:|。！？", last):
		return false
	case !unicode.IsLetter(first) && p.pending.text != "" && !unicode.IsLetter(rune(p.pending.text[0])):
		return false // Lines that each start with a time or a number are entries.
	}
	if !unspaced(first) || last < utf8.RuneSelf {
		p.paragraph = append(p.paragraph, ' ')
	}
	p.paragraph, p.lastLength = append(p.paragraph, line...), len(line)
	return true
}

func (p *prose) start(line, speaker string, boost float32) {
	p.flush()
	p.paragraph, p.lastLength = append(p.paragraph, line...), len(line)
	p.pending = passage{text: line, speaker: speaker, boost: boost, opens: true}
	p.paragraphs++
}

// section starts a heading's section. A heading with nothing under it is a passage itself.
func (p *prose) section(heading string) {
	p.flush()
	if p.unused {
		text := p.heading
		p.heading = ""
		p.put(passage{text: text, opens: true, boost: 1})
	}
	p.heading, p.unused = strings.Clone(Clip(heading, maxPassage)), heading != ""
}

// flush ends the paragraph.
func (p *prose) flush() {
	s := p.pending
	s.spoken = p.isSpeech()
	for rest := string(p.paragraph); rest != ""; s.opens = false {
		if s.spoken {
			s.text, rest = cutClause(rest)
		} else {
			s.text, rest = cutSentence(rest, maxPassage)
		}
		p.put(s)
	}
	p.paragraph, p.pending = p.paragraph[:0], passage{}
}

func (p *prose) put(s passage) {
	s.heading = p.heading
	switch {
	case len(s.text) < wrapWidth && strings.HasSuffix(s.text, ","):
		s.boost *= asideBoost
		p.passages-- // A greeting is not yet the opening.
	case p.passages < openingPassages:
		s.boost *= openingBoost
	case p.unused:
		s.boost *= sectionBoost
	}
	p.passages++
	p.unused = false
	p.emit(s)
}

// countTurn counts a speaker who has spoken before. The labels of a form do not come back, and a log's level is nobody.
func (p *prose) countTurn(speaker string) {
	if _, isLevel := level.Name(strings.TrimRight(speaker, ":： ")); isLevel && len(speaker) > len("A: ") {
		return
	}
	if p.speakers[speaker] {
		p.turns++
	} else if len(p.speakers) < maxSpeakers {
		p.speakers[speaker] = true
	}
}

// isSpeech reports whether the text so far is people speaking.
func (p *prose) isSpeech() bool {
	return !p.mail && (p.subtitles || p.turns >= 4 && p.turns*2 > p.paragraphs)
}

// end flushes what is left and says what the text was.
func (p *prose) end() Kind {
	p.section("")
	switch {
	case p.mail:
		return Email
	case p.isSpeech():
		return Transcript
	}
	return Prose
}
