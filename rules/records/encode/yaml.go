package encode

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/records/table"
	"filemill/rules/value"
)

func yamlStyle(single bool) style {
	lead, depth := "- ", 1
	if single {
		lead, depth = "", 0
	}
	key := func(name string) string { return string(appendYAMLKey(nil, name, depth)) }
	record := func(dst []byte, keys []string, values []value.Value) []byte {
		dst = append(dst, lead...)
		open := len(dst)
		for i, v := range values {
			if v.Kind() == value.Missing {
				continue
			}
			if len(dst) > open {
				dst = appendMargin(dst, depth)
			}
			dst = appendYAMLMember(append(dst, keys[i]...), v, depth)
		}
		if len(dst) == open {
			return append(dst, "{}\n"...)
		}
		return dst
	}
	return style{key: key, record: record, empty: "[]\n"}
}

func appendMargin(dst []byte, depth int) []byte {
	for range depth {
		dst = append(dst, ' ', ' ')
	}
	return dst
}

// longKey is the length past which YAML wants a key to be announced.
const longKey = 1000

func appendYAMLKey(dst []byte, name string, depth int) []byte {
	at := len(dst)
	if dst = appendYAMLText(dst, name); len(dst)-at > longKey {
		dst = appendYAMLText(append(dst[:at], "? "...), name)
		dst = appendMargin(append(dst, '\n'), depth)
	}
	return append(dst, ':')
}

// appendYAMLMember writes what follows a key at the given depth.
func appendYAMLMember(dst []byte, v value.Value, depth int) []byte {
	if v.Kind() == value.JSON && !table.IsEmptyJSON(v.String()) {
		dst = appendMargin(append(dst, '\n'), depth+1)
	} else {
		dst = append(dst, ' ')
	}
	return appendYAML(dst, v, depth+1)
}

// appendYAML writes v, whose first line is begun, and ends its last line.
func appendYAML(dst []byte, v value.Value, depth int) []byte {
	s := v.String()
	switch v.Kind() {
	case value.Null:
		dst = append(dst, "null"...)
	case value.Number, value.Bool, value.Date, value.DateTime:
		dst = append(dst, s...)
	case value.JSON:
		if !table.IsEmptyJSON(s) {
			return appendYAMLBlock(dst, v, depth)
		}
		dst = append(dst, s[0], s[len(s)-1])
	default:
		dst = appendYAMLText(dst, s)
	}
	return append(dst, '\n')
}

func appendYAMLBlock(dst []byte, block value.Value, depth int) []byte {
	open := len(dst)
	for key, member := range block.Members() {
		if len(dst) > open {
			dst = appendMargin(dst, depth)
		}
		if block.IsList() {
			dst = appendYAML(append(dst, "- "...), member, depth+1)
		} else {
			dst = appendYAMLMember(appendYAMLKey(dst, key, depth), member, depth)
		}
	}
	return dst
}

func appendYAMLText(dst []byte, s string) []byte {
	if plainYAML(s) {
		return append(dst, s...)
	}
	return appendQuoted(dst, s, hiddenInYAML)
}

// hiddenInYAML reports whether YAML refuses r or takes it for a line break.
func hiddenInYAML(r rune) bool {
	return r <= 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// plainYAML reports whether s, without quotes, is read back as the same text by
// YAML 1.1 and 1.2. Every number and date starts with something other than a letter.
func plainYAML(s string) bool {
	if first, _ := utf8.DecodeRuneInString(s); !unicode.IsLetter(first) && first != '/' {
		return false
	}
	if len(s) <= len("false") {
		for _, word := range [...]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"} {
			if strings.EqualFold(s, word) {
				return false
			}
		}
	}
	var before rune
	for _, r := range s {
		if r < ' ' || r > '~' && (r == utf8.RuneError || hiddenInYAML(r)) || r == ' ' && before == ':' || r == '#' && before == ' ' {
			return false
		}
		before = r
	}
	return before != ' ' && before != ':'
}
