package lang

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

const (
	numberCharacters = "0123456789."
	regexAdvice      = `to test with a regex, write matches, as in name matches "^IMG"`
)

// explainSyntax turns the parser's complaint into the cause and the fix.
func explainSyntax(src string, at int, complaint string, records bool) *Error {
	before, after, _ := strings.Cut(src, ":%") // as in {date:%Y}
	if format, rest, closed := strings.Cut(after, "}"); strings.HasPrefix(before, "{") && closed && rest == "" {
		return errorAt(0, "this is an expression, not a template: write %s.Format(%q)", before[1:], "%"+format)
	}
	if mistake := oddCharacter(src, at, complaint); mistake != nil {
		return mistake
	}
	if strings.HasPrefix(complaint, "bad number syntax") {
		_, literal, _ := strings.Cut(strings.TrimSuffix(complaint, `"`), `"`)
		at = max(0, strings.LastIndex(src[:min(len(src), at+len(literal))], literal))
		after := strings.TrimLeft(src[at:], numberCharacters)
		number, unit := src[at:len(src)-len(after)], leadingWord(after)
		return errorAt(at, "%s", cmp.Or(unitFix(number, unit), number+unit+" is not a number: put text in quotes"))
	}
	if strings.Contains(complaint, "EOF") || strings.Contains(complaint, "end of expression") {
		return errorAt(len(strings.TrimRight(src, " \t\r\n")), "the expression ends too soon: a value or a closing bracket is missing")
	}
	if mistake := foreignOperator(src, at); mistake != nil {
		return mistake
	}
	if !strings.HasPrefix(complaint, "unexpected token") {
		return errorAt(at, "%s", complaint)
	}
	return unexpected(src, at, records)
}

func oddCharacter(src string, at int, complaint string) *Error {
	var c rune
	if found, _ := fmt.Sscanf(complaint, "unrecognized character: %U", &c); found == 0 {
		return nil
	}
	from := max(0, at-utf8.UTFMax) // The parser may point just past the character.
	at = from + max(0, strings.IndexRune(src[from:], c))
	switch narrow := width.Fold.String(string(c)); {
	case strings.ContainsRune("“”„‘’«»", c):
		return errorAt(at, `%c is a curly quote: use a straight one, " or '`, c)
	case narrow != string(c):
		return errorAt(at, "%c is a full-width character: write %s", c, narrow)
	case c == '~':
		return errorAt(at, regexAdvice)
	default:
		return errorAt(at, "%q has no meaning here: put text in quotes", c)
	}
}

// foreignOperator knows the spellings of SQL, Python and the shell.
func foreignOperator(src string, at int) *Error {
	before := strings.TrimRight(src[:at], " ")
	previous, word := trailingWord(before), leadingWord(src[at:])
	switch lower := strings.ToLower(word); {
	case strings.HasPrefix(src[at:], "=") && strings.HasSuffix(before, "="):
		return errorAt(at, "one = too many: write == or !=")
	case strings.HasPrefix(src[at:], "=~"):
		return errorAt(at, regexAdvice)
	case strings.HasPrefix(src[at:], "=>"), strings.HasPrefix(src[at:], "=<"):
		return errorAt(at, "write %c=", src[at+1])
	case strings.HasPrefix(src[at:], "="):
		return errorAt(at, "write == to compare")
	case strings.HasPrefix(src[at:], ">") && strings.HasSuffix(before, "<"):
		return errorAt(len(before)-1, "write != for <>")
	case strings.HasPrefix(src[at:], "&"):
		return errorAt(at, "write and for &")
	case previous != "not" && strings.EqualFold(previous, "not"):
		return errorAt(len(before)-len(previous), "write not in lower case")
	case lower == "is":
		return errorAt(at, "write == or != for is; a missing value is nil")
	case lower == "like":
		return errorAt(at, "write contains, startsWith, endsWith or matches for like")
	case strings.HasPrefix(src[at:], ",") && strings.Contains(before, "in ("):
		return errorAt(strings.LastIndex(before, "("), `a list has square brackets, as in ext in ["jpg", "png"]`)
	}
	for _, operator := range [...]string{"and", "or", "not", "in", "contains", "matches", "startsWith", "endsWith"} {
		if word != operator && strings.EqualFold(strings.ReplaceAll(word, "_", ""), operator) {
			return errorAt(at, "write %s for %s", operator, word)
		}
	}
	start := len(strings.TrimRight(before, numberCharacters))
	if fix := unitFix(before[start:], word); fix != "" {
		return errorAt(start, "%s", fix)
	}
	return nil
}

func unexpected(src string, at int, records bool) *Error {
	before := strings.TrimRight(src[:at], " ")
	previous, word := trailingWord(before), leadingWord(src[at:])
	switch c, _ := utf8.DecodeRuneInString(src[at:]); {
	case records && previous != "" && word != "":
		return errorAt(at, "unexpected %s: a column with a space in its name is written record[%q]", value.Quote(word), previous+" "+word)
	case word != "":
		return errorAt(at, "unexpected %s: put an operator before it, or text in quotes", value.Quote(word))
	case c == ',' && previous != "" && ascii.IsDigit(previous[0]):
		return errorAt(at, "a number has no commas here: write it as in 1234.5")
	case c == '}':
		return errorAt(at, "unexpected }: in an expression, names are written without braces")
	default:
		return errorAt(at, "unexpected %q", c)
	}
}

// unitFix returns the way to write 10MB or 30 days, or "".
func unitFix(number, unit string) string {
	if number == "" || !ascii.IsDigit(number[0]) {
		return ""
	}
	function := ""
	switch strings.ToLower(unit) {
	case "k", "kb", "kib":
		function = "kb"
	case "mb", "mib":
		function = "mb"
	case "g", "gb", "gib":
		function = "gb"
	case "d", "day", "days":
		function = "days"
	case "h", "hour", "hours":
		function = "hours"
	case "min", "minute", "minutes":
		function = "minutes"
	case "m":
		return fmt.Sprintf("write mb(%[1]s) or minutes(%[1]s)", number)
	default:
		return ""
	}
	return fmt.Sprintf("write %s(%s)", function, number)
}
