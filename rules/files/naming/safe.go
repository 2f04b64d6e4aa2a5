package naming

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"filemill/rules/ascii"
)

// Safe returns text as something that can stand in one part of a path on every
// platform. Bytes that are not UTF-8 stay as they are.
func Safe(text string) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		if unsafe(c) {
			b.WriteByte('_')
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

func unsafe(c rune) bool {
	switch c {
	case '/', '\\', ':', '*', '?', '"', '<', '>', '|':
		return true
	}
	return c < ' ' || c >= 0x7f && (unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c))
}

// SafePart returns a whole folder name or stem, made from safe texts, as one
// that every platform takes and that is neither hidden, "..", nor "~".
func SafePart(part string) string {
	part = strings.TrimRight(clip(strings.TrimLeft(part, ". "), MaxBytes), ". ")
	if part == "" || part == "~" {
		return "_"
	}
	if device, rest, dotted := strings.Cut(part, "."); isDevice(device) {
		if dotted {
			return device + "_." + rest
		}
		return device + "_"
	}
	return part
}

// Unhidden returns the start of a name without the dots that would hide it.
func Unhidden(start string) string { return cmp.Or(strings.TrimLeft(start, ". "), "_") }

// isDevice reports whether Windows keeps name for a device.
func isDevice(name string) bool {
	if len(name) == 4 && ascii.IsDigit(name[3]) {
		return strings.EqualFold(name[:3], "COM") || strings.EqualFold(name[:3], "LPT")
	}
	for _, device := range [...]string{"CON", "PRN", "AUX", "NUL"} {
		if strings.EqualFold(name, device) {
			return true
		}
	}
	return false
}
