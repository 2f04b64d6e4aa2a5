package edit

import (
	"bytes"
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/files/naming"
)

// Rule replaces one text, or the matches of one regex, within each line.
type Rule struct {
	needle []byte         // the text; of a regex, some text that every match has, or nil
	regex  *regexp.Regexp // nil for a text
	with   []byte
	// startsWord and endsWord say that the regex has \b there. Go's \b takes é for the end of a word.
	startsWord, endsWord bool
	// seeksASCII and writesASCII say that it means the same in most encodings.
	seeksASCII, writesASCII bool
}

var errLineBreak = errors.New("edit works within a line, and leaves its end as it is: leave out the line break, and in a regex use ^ and $")

// NewRule reads a key of `replace` and its value, as naming.NewReplacement does.
func NewRule(key, with string) (Rule, error) {
	with = strings.ReplaceAll(with, "\r\n", "\n")
	r := Rule{needle: []byte(key), with: []byte(with), seeksASCII: ascii.All(key), writesASCII: ascii.All(with)}
	source, isRegex := naming.RegexSource(key)
	isRegex = isRegex && !isFolder(key, with)
	switch {
	case key == "":
		return r, errors.New("there is no text to replace: to add text to each line, use /^/ or /$/")
	case !isRegex && strings.ContainsAny(key, "\r\n"):
		return r, errLineBreak
	case !isRegex:
		return r, nil
	}
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err == nil {
		r.regex, err = regexp.Compile(source)
	}
	if err != nil {
		return r, err
	}
	if parts := parsed.Sub; parsed.Op == syntax.OpConcat {
		r.startsWord, r.endsWord = parts[0].Op == syntax.OpWordBoundary, parts[len(parts)-1].Op == syntax.OpWordBoundary
	}
	r.needle = nil
	for _, literal := range required(parsed) {
		text := string(literal.Rune)
		if strings.ContainsAny(text, "\r\n") {
			return r, errLineBreak
		}
		// U+FFFD in a regex also matches a byte that is not UTF-8.
		if literal.Flags&syntax.FoldCase == 0 && len(text) > len(r.needle) && !strings.Contains(text, "\ufffd") {
			r.needle = []byte(text)
		}
	}
	// A backslash that is meant as one hides as NUL, so that \\1 is no group.
	with, err = naming.BraceGroups(strings.NewReplacer(`\\`, "\x00", `\n`, "\n", `\t`, "\t").Replace(with), r.regex)
	r.with = []byte(strings.ReplaceAll(with, "\x00", `\`))
	return r, err
}

// isFolder reports whether a key between slashes is a path, such as /usr/local/. It has none of
// a regex's signs, and either has a slash inside or is replaced by another folder.
func isFolder(key, with string) bool {
	return !strings.ContainsAny(key, `\^$*+?()[]{}|`) && (strings.Count(key, "/") > 2 || strings.HasSuffix(key, "/") && strings.HasSuffix(with, "/"))
}

// required returns the literals that are part of every match.
func required(re *syntax.Regexp) (literals []*syntax.Regexp) {
	if re.Op == syntax.OpLiteral {
		return []*syntax.Regexp{re}
	}
	if slices.Contains([]syntax.Op{syntax.OpConcat, syntax.OpCapture, syntax.OpPlus}, re.Op) {
		for _, sub := range re.Sub {
			literals = append(literals, required(sub)...)
		}
	}
	return literals
}

// isInWord reports whether there is a letter or a digit, of any script, on both sides of a place.
func isInWord(line []byte, at int) bool {
	isWord := func(c rune, _ int) bool { return c == '_' || unicode.In(c, unicode.L, unicode.N, unicode.M) }
	return isWord(utf8.DecodeLastRune(line[:at])) && isWord(utf8.DecodeRune(line[at:]))
}

// matches returns the offsets of each match in a line, with those of its groups.
func (r *Rule) matches(line []byte) (all [][]int) {
	if r.regex != nil {
		return slices.DeleteFunc(r.regex.FindAllSubmatchIndex(line, -1), func(match []int) bool {
			return r.startsWord && isInWord(line, match[0]) || r.endsWord && isInWord(line, match[1])
		})
	}
	for at := 0; ; {
		i := bytes.Index(line[at:], r.needle)
		if i < 0 {
			return all
		}
		all, at = append(all, []int{at + i, at + i + len(r.needle)}), at+i+len(r.needle)
	}
}

// apply returns text with the rule's replacements, or nil if nothing matches. check, if not nil, may refuse a match.
func (r *Rule) apply(text []byte, check func(r *Rule, line []byte, match []int) error) (out []byte, err error) {
	var with []byte
	copied := 0
	for l := range linesWith(text, r.needle) {
		line := text[l.start:l.end]
		for _, match := range r.matches(line) {
			if check != nil {
				if err := check(r, line, match); err != nil {
					return nil, err
				}
			}
			if out == nil {
				out = make([]byte, 0, len(text)+len(text)/16+len(r.with))
				with = bytes.ReplaceAll(r.with, []byte("\n"), []byte(lineEndOf(text)))
			}
			out, copied = append(out, text[copied:l.start+match[0]]...), l.start+match[1]
			if r.regex != nil {
				out = r.regex.Expand(out, with, line, match)
			} else {
				out = append(out, with...)
			}
			if len(out) > 2*Limit {
				return nil, ErrTooLarge
			}
		}
	}
	if out == nil {
		return nil, nil
	}
	return append(out, text[copied:]...), nil
}

// lineEndOf returns what ends the first line. A lone CR counts only in a text that has no LF.
func lineEndOf(text []byte) string {
	switch i := bytes.IndexByte(text, '\n'); {
	case i > 0 && text[i-1] == '\r':
		return "\r\n"
	case i < 0 && bytes.IndexByte(text, '\r') >= 0:
		return "\r"
	default:
		return "\n"
	}
}

// rarest returns the place of the byte in needle that most texts have least often.
func rarest(needle []byte) (at int) {
	const common = "zqjxkv_-,.10bywgpfmucdlhrsnioate " // the most frequent last
	for i, c := range needle {
		if strings.IndexByte(common, c) < strings.IndexByte(common, needle[at]) {
			at = i
		}
	}
	return at
}

// indexBy is bytes.Index, but looks first for the needle from its byte at rare on.
// That is quicker, since the search stops at each byte that could start a match.
func indexBy(text, needle []byte, rare int) int {
	if rare > len(text) {
		return -1
	}
	at := bytes.Index(text[rare:], needle[rare:])
	if at < 0 || bytes.HasPrefix(text[at:], needle) {
		return at
	}
	if later := bytes.Index(text[at:], needle); later >= 0 {
		return at + later
	}
	return -1
}

// span is a line without its end.
type span struct{ start, end int }

// linesWith yields the lines that hold needle, which with an empty one is all.
func linesWith(text, needle []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		lineEnd := lineEndOf(text)
		last := lineEnd[len(lineEnd)-1]
		rare := rarest(needle)
		for at := 0; at < len(text); {
			found := indexBy(text[at:], needle, rare)
			if found < 0 {
				return
			}
			l := span{at + bytes.LastIndexByte(text[at:at+found], last) + 1, len(text)}
			if i := bytes.IndexByte(text[at+found:], last); i >= 0 {
				l.end = at + found + i
			}
			if at = l.end + 1; l.end > l.start && text[l.end-1] == '\r' {
				l.end--
			}
			if !yield(l) {
				return
			}
		}
	}
}
