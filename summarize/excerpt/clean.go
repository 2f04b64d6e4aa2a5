package excerpt

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
)

type patternSet struct {
	colour, link, url, tag, emphasis, voice, titled, clock, noise, furniture *regexp.Regexp
}

// A line reaches one of these only after a cheap test, since a regex on every line is slow.
var patterns = sync.OnceValue(func() *patternSet {
	return &patternSet{
		colour:   regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`),
		link:     regexp.MustCompile(`!\[[^\]]*\]\([^)]*\)|\[([^\[\]]*)\]\([^)]*\)`),
		url:      regexp.MustCompile(`https?://([\w.-]+)[!-~]{24,}`),
		tag:      regexp.MustCompile(`<!--.*?-->|</?(?:a|b|i|u|p|v|c|em|strong|br|hr|div|span|img|font|sub|sup|details|summary|center)(?: [^<>]*)?/?>`),
		emphasis: regexp.MustCompile(`\*\*([^*]+)\*\*`),
		voice:    regexp.MustCompile(`^<v ([^<>]+)>`),
		titled:   regexp.MustCompile(`^\p{Lu}[\pL.'’-]*(?: \p{Lu}[\pL.'’-]*){0,5}(?: \([^:]{1,120}\))?: `),
		clock:    regexp.MustCompile(`^[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]? +`),
		noise:    regexp.MustCompile(`(?i) ?[\[({](?:inaudible|crosstalk|laughs|laughter|music|applause|pause|silence|vocalsound|gap|comment|nonvocalsound)[\])}]|[嗯呃]+[，。]?`),
		furniture: regexp.MustCompile(`(?i)^(?:page \d+(?: ?(?:of|/) ?\d+)?|seite \d+(?: von \d+)?|- ?\d+ ?-|第 ?\d+ ?页.{0,10}|` +
			`webvtt\b.*|sent from my \w+|\[[^\]]+\]: https?://\S+)$`),
	}
})

const longestWord = 200 // bytes of ASCII; anything longer is encoded data

// unmark takes the markup out of a line and leaves its words.
func unmark(line string) string {
	before := len(line)
	if strings.Contains(line, "](") {
		line = patterns().link.ReplaceAllString(line, "$1")
		line = patterns().link.ReplaceAllString(line, "$1") // A badge is an image in a link.
	}
	if strings.Contains(line, "://") {
		line = patterns().url.ReplaceAllString(line, "$1")
	}
	if strings.Contains(line, "<") {
		line = patterns().tag.ReplaceAllString(patterns().voice.ReplaceAllString(line, "$1: "), " ") + " "
		before++
	}
	if strings.Contains(line, "**") {
		line = patterns().emphasis.ReplaceAllString(line, "$1")
	}
	if line = dropBlobs(line); len(line) == before {
		return strings.TrimSpace(line)
	}
	return squeeze(line)
}

// dropBlobs removes base64 and the like.
func dropBlobs(line string) string {
	if len(line) >= 60 && !strings.Contains(line, " ") && ascii.AllBase64(line) {
		return ""
	}
	for start := 0; len(line)-start > longestWord; {
		if space := strings.LastIndexByte(line[start:start+longestWord], ' '); space >= 0 {
			start += space + 1
			continue
		}
		blob, _, _ := strings.Cut(line[start:], " ")
		if _, data, ok := strings.Cut(blob, ";base64,"); ok && data != "" || ascii.AllBase64(blob) {
			line = line[:start] + line[start+len(blob):]
		} else {
			start += len(blob)
		}
	}
	return line
}

// isFurniture reports whether a line is there for the eye only: a rule, a page number, a link's target.
func isFurniture(line string) bool {
	if !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return true
	}
	return (len(line) < 32 || line[0] == '[') && strings.IndexByte("PpSsW-[\xe7", line[0]) >= 0 && patterns().furniture.MatchString(line)
}

// cutSpeaker splits "Ada: hello", which may start with a time, into "Ada: " and "hello".
func cutSpeaker(line string) (speaker, said string) {
	rest := line
	if c := line[0]; (c == '[' || c == '(' || ascii.IsDigit(c)) && strings.Contains(prefix(line, 4), ":") {
		rest = line[len(patterns().clock.FindString(line)):]
	}
	head := prefix(rest, 32)
	name, _, found := strings.Cut(head, ": ")
	colon := ": "
	if !found {
		name, _, found = strings.Cut(head, "：")
		colon = "："
	}
	first, _ := utf8.DecodeRuneInString(name)
	if !found || !unicode.IsLetter(first) || unicode.IsLower(first) || strings.Count(name, " ") > 2 ||
		strings.ContainsAny(name, ",!?，。") || len(rest) == len(name)+len(colon) {
		return "", line
	}
	return name + colon, strings.TrimSpace(rest[len(name)+len(colon):])
}

// isItem reports whether a line starts an item of a list or a row of a table.
func isItem(line string) bool {
	if rest := strings.TrimLeft(line, "0123456789"); rest != line {
		return len(line)-len(rest) <= 2 && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") || strings.HasPrefix(rest, "、"))
	}
	return line[0] == '|' || strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "•")
}

// The longest passage, in characters. Speech runs on where writing would stop, so it is cut sooner.
const (
	maxPassage = 320
	maxSpoken  = 160
)

// cutSentence returns the first sentence of text, up to most characters of it, and the rest.
func cutSentence(text string, most int) (sentence, rest string) {
	limit := len(prefix(text, most))
	for i, r := range text[:limit] {
		end := i + utf8.RuneLen(r)
		switch r {
		case '。', '！', '？', '；', '।', '؟':
			end = len(text) - len(strings.TrimLeft(text[end:], "”’」』）"))
			return text[:end], strings.TrimLeft(text[end:], " ")
		case '.', '!', '?':
			end = len(text) - len(strings.TrimLeft(text[end:], `"')”’`))
			if end+1 < len(text) && text[end] == ' ' && (r != '.' || endsSentence(text[:i], text[end+1:])) {
				return text[:end], text[end+1:]
			}
		}
	}
	if limit == len(text) {
		return text, ""
	}
	for _, mark := range [...]string{", ", "，", " "} {
		if i := strings.LastIndex(text[:limit], mark); i > limit/2 {
			return strings.TrimRight(text[:i+len(mark)], " "), text[i+len(mark):]
		}
	}
	return text[:limit], strings.TrimLeft(text[limit:], " ")
}

// Sentences cuts a line after each sentence and the space that follows it.
func Sentences(line string) (all []string) {
	for line != "" {
		_, rest := cutSentence(line, len(line))
		all, line = append(all, line[:len(line)-len(rest)]), rest
	}
	return all
}

// endsSentence tells a full stop from the dot of an initial, an ordinal or an abbreviation.
func endsSentence(before, after string) bool {
	last := before[strings.LastIndexAny(before, " .")+1:]
	if next, _ := utf8.DecodeRuneInString(after); unicode.IsLower(next) {
		return false
	}
	if len(last) == 1 || len(last) == 2 && ascii.IsDigit(last[0]) {
		return false
	}
	switch last {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "No", "Nr", "vs", "Fig", "ca", "approx", "bzw":
		return false
	}
	return true
}
