package naming

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Replacement changes one text, or the matches of one regex, in a name.
type Replacement struct {
	text  string
	regex *regexp.Regexp
	with  string
}

// NewReplacement reads a key of `replace`. One written /like this/ or
// /like this/i is a regex, and with may then refer to its groups.
func NewReplacement(key, with string) (Replacement, error) {
	if strings.Contains(with, "/") {
		return Replacement{}, errors.New("a replacement cannot hold /: use pattern to move files into folders")
	}
	source, isRegex := RegexSource(key)
	if !isRegex {
		if key == "" {
			return Replacement{}, errors.New("there is no text to replace: to add text to a name, use pattern")
		}
		return Replacement{text: norm.NFC.String(key), with: with}, nil
	}
	regex, err := regexp.Compile(norm.NFC.String(source))
	if err != nil {
		return Replacement{}, err
	}
	with, err = BraceGroups(with, regex)
	return Replacement{regex: regex, with: with}, err
}

// RegexSource returns the regex that a key of `replace` stands for, if it is one.
func RegexSource(key string) (string, bool) {
	switch {
	case len(key) < 3 || key[0] != '/':
		return "", false
	case strings.HasSuffix(key, "/"):
		return key[1 : len(key)-1], true
	case strings.HasSuffix(key[2:], "/i"):
		return "(?i)" + key[1:len(key)-2], true
	default:
		return "", false
	}
}

// BraceGroups writes $1 and \1 as ${1}. Go would read $1_x as a group named
// "1_x", and put nothing in the place of a group that does not exist.
func BraceGroups(with string, regex *regexp.Regexp) (string, error) {
	var err error
	reference := regexp.MustCompile(`\$\$|[$\\](\d+)|\$\{(\w+)\}|\$([A-Za-z]\w*)`)
	with = reference.ReplaceAllStringFunc(with, func(ref string) string {
		group := strings.Trim(ref, `$\{}`)
		if group == "" {
			return ref
		}
		if n, notNumber := strconv.Atoi(group); notNumber != nil && regex.SubexpIndex(group) < 0 || n > regex.NumSubexp() {
			err = fmt.Errorf("the regex has no group %s: write ${name} around a group's name, and $$ for a dollar sign", group)
		}
		return "${" + group + "}"
	})
	return with, err
}

// Replace applies the replacements in order. Names compare in NFC; one that
// no replacement touches keeps its bytes. Only a replacement that starts with a dot hides a name.
func Replace(name string, replacements []Replacement) string {
	if len(replacements) == 0 {
		return name
	}
	composed := norm.NFC.String(name)
	changed := composed
	for _, r := range replacements {
		if r.regex != nil {
			changed = r.regex.ReplaceAllString(changed, r.with)
		} else {
			changed = strings.ReplaceAll(changed, r.text, r.with)
		}
	}
	if changed == composed {
		return name
	}
	hides := func(r Replacement) bool { return strings.HasPrefix(r.with, ".") }
	if strings.HasPrefix(changed, ".") && !strings.HasPrefix(name, ".") && !slices.ContainsFunc(replacements, hides) {
		return Unhidden(changed)
	}
	return changed
}
