package encode

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"filemill/rules/value"
)

func jsonlKey(name string) string { return string(append(appendString([]byte{','}, name), ':')) }

// appendJSONL writes one object. Each key starts with a comma, and the first comma becomes the {.
func appendJSONL(dst []byte, keys []string, values []value.Value) []byte {
	open := len(dst)
	for i := range values {
		switch v := &values[i]; v.Kind() {
		case value.Missing:
		case value.Text:
			dst = appendString(append(dst, keys[i]...), v.String())
		case value.JSON:
			dst = append(append(dst, keys[i]...), Cell(*v)...)
		default:
			dst = appendScalar(append(dst, keys[i]...), *v)
		}
	}
	if len(dst) == open {
		return append(dst, "{}\n"...)
	}
	dst[open] = '{'
	return append(dst, '}', '\n')
}

// jsonStyle writes indented objects at the given margin, each after lead.
func jsonStyle(lead, margin, end string) style {
	inner := margin + "  "
	key := func(name string) string { return string(append(appendString([]byte(",\n"+inner), name), ':', ' ')) }
	record := func(dst []byte, keys []string, values []value.Value) []byte {
		dst = append(dst, lead...)
		open := len(dst)
		for i, v := range values {
			switch v.Kind() {
			case value.Missing:
			case value.JSON:
				buf := bytes.NewBuffer(append(dst, keys[i]...))
				_ = json.Indent(buf, []byte(v.String()), inner, "  ") // A JSON value is valid.
				dst = buf.Bytes()
			default:
				dst = appendScalar(append(dst, keys[i]...), v)
			}
		}
		if len(dst) == open {
			return append(dst, "{}"...)
		}
		dst[open] = '{'
		return append(append(append(dst, '\n'), margin...), '}')
	}
	return style{key: key, record: record, end: end, empty: "[]\n"}
}

func appendScalar(dst []byte, v value.Value) []byte {
	switch v.Kind() {
	case value.Null:
		return append(dst, "null"...)
	case value.Number, value.Bool:
		return append(dst, v.String()...)
	default:
		return appendString(dst, v.String())
	}
}

// Cell returns v as the text of a table's cell: a list is JSON on one line.
func Cell(v value.Value) string {
	s := v.String()
	if v.Kind() != value.JSON || !strings.ContainsAny(s, " \n\r\t") {
		return s
	}
	var buf bytes.Buffer
	_ = json.Compact(&buf, []byte(s)) // A JSON value is valid.
	return buf.String()
}

func appendString(dst []byte, s string) []byte {
	if plainJSON(s) {
		return append(append(append(dst, '"'), s...), '"')
	}
	return appendQuoted(dst, s, func(rune) bool { return false })
}

const hexDigits = "0123456789abcdef"

// appendQuoted writes s as a string that both JSON and YAML read, also escaping
// the characters past "~" that hidden picks. Neither can hold a byte that is
// not UTF-8, as a file's name may have, so that is spelled out as \xff.
func appendQuoted(dst []byte, s string, hidden func(rune) bool) []byte {
	dst = append(dst, '"')
	from := 0
	for i := 0; i < len(s); {
		c := s[i]
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		notUTF8 := r == utf8.RuneError && size == 1
		if r > '~' && !notUTF8 && !hidden(r) {
			i += size
			continue
		}
		dst = append(dst, s[from:i]...)
		if notUTF8 {
			dst = appendBadByte(append(dst, '\\'), c)
		} else {
			dst = appendEscape(dst, r)
		}
		i += size
		from = i
	}
	return append(append(dst, s[from:]...), '"')
}

func appendBadByte(dst []byte, c byte) []byte {
	return append(dst, '\\', 'x', hexDigits[c>>4], hexDigits[c&15])
}

func appendEscape(dst []byte, r rune) []byte {
	if i := strings.IndexRune("\"\\\n\r\t", r); i >= 0 {
		return append(dst, '\\', `"\nrt`[i])
	}
	return appendHex(append(dst, '\\', 'u'), r)
}

func appendHex(dst []byte, r rune) []byte {
	return append(dst, hexDigits[r>>12&15], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15])
}
