package workbook

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
)

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`) })

// unescape reads _x000D_, by which XLSX writes what XML cannot hold. Each stands for one unit of UTF-16.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes().ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x000D_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func (b *Book) readStrings(part string) error {
	return each(b, part, partLimit, "sst", "si", (*elements).richText, func(text *string, _ int) error {
		b.strings = append(b.strings, *text)
		return nil
	})
}
