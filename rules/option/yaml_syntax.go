package option

import (
	"sort"
	"strings"
)

// explainYAML places a syntax error and gives its fix. The parser gives no
// column, and often the line where the enclosing block began, so the line is
// found as the shortest start of the text that fails in the same way.
func explainYAML(source *Source) *Error {
	lines := strings.Split(source.Text, "\n")
	complaint := yamlComplaint(lines)
	at := sort.Search(len(lines)-1, func(i int) bool { return yamlComplaint(lines[:i+1]) == complaint })
	// A slip can pass on its own line and trip the parser on a later one.
	for back, seen := at, 0; back >= 0 && seen < 3; back-- {
		if text := strings.TrimSpace(lines[back]); text == "" || text[0] == '#' {
			continue
		}
		if slip := lineSlip(Pos{source, back + 1, 1}, lines[back]); slip != nil {
			return slip
		}
		seen++
	}
	pos := Pos{source, at + 1, 1 + len(lines[at]) - len(strings.TrimLeft(lines[at], " "))}
	return pos.Errorf("%s", plainComplaint(complaint))
}

// yamlComplaint adds a first line, since the parser numbers errors on that one differently.
func yamlComplaint(lines []string) string {
	if _, err := parseYAML("\n" + strings.Join(lines, "\n") + "\n"); err != nil {
		return err.Error()
	}
	return ""
}

func plainComplaint(complaint string) string {
	cause := strings.TrimPrefix(complaint, "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	switch {
	case strings.Contains(cause, "expected key"), strings.Contains(cause, "'-' indicator"), strings.Contains(cause, "not allowed in this context"):
		return "this line does not line up with those above it: indent the keys of one map, and the items of one list, by the same number of spaces"
	case strings.Contains(cause, "expected ':'"):
		return `this line has no key: write it as "key: value", or indent it further if it continues the line above`
	case strings.Contains(cause, "expected ',' or"), strings.Contains(cause, "expected node content"):
		return "a [ or { is not closed, or a comma is missing between its items"
	case strings.Contains(cause, "end of stream"):
		return "a quote is never closed"
	case cause == "":
		return "this is not valid YAML"
	default:
		return "this is not valid YAML: " + cause
	}
}

// lineSlip returns what is wrong with one line, which starts at pos, or nil.
func lineSlip(pos Pos, line string) *Error {
	entry := strings.TrimLeft(line, " \t")
	for strings.HasPrefix(entry, "- ") || strings.HasPrefix(entry, "-\t") {
		entry = strings.TrimLeft(entry[1:], " \t")
	}
	indent := line[:len(line)-len(entry)]
	if tab := strings.IndexByte(indent, '\t'); tab >= 0 {
		return pos.after(line[:tab]).Errorf("this line is indented with a tab: YAML needs spaces")
	}
	pos = pos.after(indent)
	if strings.HasPrefix(entry, "```") {
		return pos.Errorf("this is a Markdown code fence: remove it, and the one at the other end")
	}
	if slip := typographySlip(pos, entry, true); slip != nil {
		return slip
	}
	key, value := cutKey(withoutComment(entry))
	word := entry[:len(entry)-len(strings.TrimLeft(entry, "abcdefghijklmnopqrstuvwxyz_"))]
	if key == "" && word != "" && strings.HasPrefix(entry[len(word):], ":") && !strings.HasPrefix(entry[len(word):], "://") {
		return pos.after(word+":").Errorf("put a space after the colon of %s:", word)
	}
	return valueSlip(pos.after(key), value, "key: %")
}

// cutKey splits an entry after its key, colon and spaces. The key is "" if it has none.
func cutKey(entry string) (key, value string) {
	from := 0
	if entry != "" && strings.ContainsAny(entry[:1], `"'`) {
		from = 1 + max(0, strings.IndexByte(entry[1:], entry[0]))
	} else if entry != "" && strings.ContainsAny(entry[:1], "{[") {
		return "", entry
	}
	colon := strings.Index(entry[from:]+" ", ": ")
	if colon < 0 {
		return "", entry
	}
	value = strings.TrimLeft(entry[from+colon+1:], " \t")
	return entry[:len(entry)-len(value)], value
}

// valueSlip tries a value by itself, in place of the % in setting.
func valueSlip(pos Pos, value, setting string) *Error {
	isAlias := strings.HasPrefix(value, "*") && strings.Contains(pos.Source.Text, "&"+value[1:]) && len(value) > 1
	if len(value) > maxAdvised || isAlias || yamlComplaint([]string{strings.Replace(setting, "%", value, 1)}) == "" {
		return nil
	}
	if slip := typographySlip(pos, value, false); slip != nil {
		return slip
	}
	firstKey, _ := cutKey(value[1:])
	isMap := value[0] == '{' && firstKey != "" && !strings.ContainsAny(firstKey, "{}?") && !strings.HasPrefix(value[1+len(firstKey):], "%")
	isList := value[0] == '[' && (strings.HasSuffix(value, "]") || !strings.Contains(value, "]"))
	switch {
	case isMap || isList:
		return flowSlip(pos.after(value[:1]), value[1:])
	case value == "{":
		return nil
	case strings.ContainsAny(value[:1], `"'`) && !strings.Contains(value[1:], value[:1]):
		return pos.Errorf("this %c is never closed: add one at the end of the value", value[0])
	default:
		return needsQuotes(pos, value)
	}
}

// flowSlip looks at each item after the opening bracket of [a, b] or {a: b}.
func flowSlip(pos Pos, items string) *Error {
	for items != "" {
		item := firstFlowItem(items)
		entry := strings.TrimLeft(item, " ")
		key, value := cutKey(strings.TrimRight(entry, " "))
		if slip := valueSlip(pos.after(item[:len(item)-len(entry)]+key), value, "{key: % }"); slip != nil {
			return slip
		}
		read := items[:min(len(items), len(item)+1)]
		pos, items = pos.after(read), items[len(read):]
	}
	return nil
}

// firstFlowItem returns s up to the comma or bracket that would end an item.
func firstFlowItem(s string) string {
	depth := 0
	return cutOutsideQuotes(s, func(at int) bool {
		switch s[at] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		return depth < 0 || depth == 0 && s[at] == ','
	})
}

func withoutComment(s string) string {
	return strings.TrimRight(cutOutsideQuotes(s, func(at int) bool { return strings.HasPrefix(s[at:], " #") }), " \t")
}

func cutOutsideQuotes(s string, ends func(at int) bool) string {
	for at := 0; at < len(s); at++ {
		if s[at] == '"' || s[at] == '\'' {
			at += 1 + strings.IndexByte(s[at+1:], s[at])
		} else if ends(at) {
			return s[:at]
		}
	}
	return s
}
