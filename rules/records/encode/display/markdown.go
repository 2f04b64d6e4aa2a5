package display

import (
	"strconv"
	"strings"
)

// AppendMarkdown writes s as one line of Markdown that shows s and does nothing else.
func AppendMarkdown(dst []byte, s string) []byte {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; c {
		case '\\', '|', '*', '`', '[', ']', '~':
			dst = append(dst, '\\', c)
		case '_':
			if i == 0 || i+1 == len(s) || !isAlphanumeric(s[i-1]) || !isAlphanumeric(s[i+1]) {
				dst = append(dst, '\\')
			}
			dst = append(dst, c)
		case '<':
			dst = append(dst, "&lt;"...)
		case '>':
			dst = append(dst, "&gt;"...)
		case '&':
			if dst = append(dst, c); StartsEntity(s[i+1:]) {
				dst = append(dst, "amp;"...)
			}
		case '\n':
			dst = append(dst, "<br>"...)
		default:
			if c >= ' ' && c != 0x7f || c == '\t' {
				dst = append(dst, c)
			} else if !strings.HasPrefix(s[i:], "\r\n") {
				dst = append(strconv.AppendInt(append(dst, "&#"...), int64(c), 10), ';')
			}
		}
	}
	return dst
}

// StartsEntity reports whether an & before s would begin a character reference.
func StartsEntity(s string) bool {
	for i := 0; i < len(s); i++ {
		if !isAlphanumeric(s[i]) && s[i] != '#' {
			return i > 0 && s[i] == ';'
		}
	}
	return false
}

func isAlphanumeric(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' }
