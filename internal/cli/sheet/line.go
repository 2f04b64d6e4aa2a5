package sheet

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// verb starts a line, and says what the plan does with its file.
type verb string

const (
	move   verb = "move"
	trash  verb = "trash"
	remove verb = "delete" // only a job can write it
	copies verb = "copy"
	use    verb = "use" // anything else: it is rewritten, or something is made from it
)

// takesAway reports whether the file leaves its place.
func (v verb) takesAway() bool { return v == move || v == trash || v == remove }

const arrow = "->"

// line is `VERB FILE`, or `VERB FILE -> TARGET`.
type line struct {
	verb     verb
	file, to string
}

func (l line) String() string {
	text := fmt.Sprintf("%-5s %s", l.verb, spell(l.file))
	if l.to != "" {
		text += " " + arrow + " " + spell(l.to)
	}
	return text
}

// spell returns name as it is or, if an editor or parseLine could change that, as a Go string.
func spell(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) ||
		name != strings.TrimSpace(name) || strings.HasPrefix(name, `"`) || strings.Contains(name, arrow) {
		return strconv.Quote(name)
	}
	return name
}

// parseLine reads a line that is neither empty nor a comment.
func parseLine(text string) (l line, err error) {
	if !utf8.ValidString(text) {
		return l, errors.New("this is not UTF-8: have the editor save it as that")
	}
	text = strings.TrimSpace(text)
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) })
	switch l.verb = verb(text[:len(text)-len(rest)]); l.verb {
	case move, trash, remove, copies, use:
	default:
		return l, errors.New("a line starts with move, trash, copy or use: to leave a file alone, delete its line")
	}
	if l.file, rest, err = cutName(rest); err != nil {
		return l, err
	}
	rest, goes := strings.CutPrefix(rest, arrow)
	if goes {
		l.to, rest, err = cutName(rest)
	}
	switch {
	case err != nil:
		return l, err
	case rest != "":
		return l, errors.New(`there is more after the name: put a name that holds -> in "quotes"`)
	case goes && l.verb == trash:
		return l, errors.New("trash takes no -> : write move to keep the file there, or remove the rest to trash it")
	case !goes && (l.verb == move || l.verb == copies):
		return l, fmt.Errorf("%s needs -> and where the file goes", l.verb)
	default:
		return l, nil
	}
}

// cutName reads a quoted name, or one that ends at an arrow or with the text.
func cutName(text string) (name, rest string, err error) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, `"`) {
		quoted, err := strconv.QuotedPrefix(text)
		if err != nil {
			return "", "", errors.New(`a name in quotes must end with ", and within it write \" for " and \\ for \`)
		}
		name, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
		rest = strings.TrimSpace(text[len(quoted):])
	} else {
		name, _, _ = strings.Cut(text, arrow)
		name, rest = strings.TrimSpace(name), text[len(name):]
	}
	switch {
	case name == "":
		return "", "", errors.New("a name is missing")
	case strings.Contains(name, "\x00"):
		return "", "", errors.New("no name can hold a zero byte")
	default:
		return name, rest, nil
	}
}
