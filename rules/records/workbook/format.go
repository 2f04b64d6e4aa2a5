package workbook

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// format is what a cell's number format says its number means.
type format struct {
	date, clock bool
	elapsed     bool   // the clock counts past 24 hours
	decimals    int    // of its seconds
	masks       []mask // if it writes identifiers, such as 00742, whose zeros are only in the format
}

func (b *Book) readFormats(part string) error {
	var styles struct {
		Formats []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			Format int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	err := b.decode(part, &styles)
	codes := map[int]string{}
	for _, f := range styles.Formats {
		codes[f.ID] = f.Code
	}
	for _, cell := range styles.Cells {
		if code, ok := codes[cell.Format]; ok {
			b.formats = append(b.formats, parseFormat(code))
		} else {
			b.formats = append(b.formats, builtinFormat(cell.Format))
		}
	}
	return err
}

// builtinFormat knows the formats that have a number and no code. Those from
// 27 to 36 and from 50 to 58 are East Asian, and those from 71 to 81 Thai.
func builtinFormat(id int) format {
	switch {
	case id == 22 || id == 77:
		return format{date: true, clock: true}
	case id == 46 || id == 79:
		return format{clock: true, elapsed: true}
	case id == 47 || id == 80:
		return format{clock: true, decimals: 1}
	case id >= 18 && id <= 21, id == 45, id == 32, id == 33, id == 75, id == 76, id == 78:
		return format{clock: true}
	}
	return format{date: id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58 || id >= 71 && id <= 74 || id == 81}
}

func parseFormat(code string) format {
	sections := splitFormat(code)
	first := sections[0]
	symbols := strings.ToLower(first.symbols())
	letters, fraction, _ := strings.Cut(strings.ReplaceAll(symbols, "general", ""), "s.0")
	f := format{elapsed: first.elapsed}
	if strings.Contains(symbols, "s.0") {
		letters, f.decimals = letters+"s", min(3, 1+len(fraction)-len(strings.TrimLeft(fraction, "0")))
	}
	if strings.ContainsAny(letters, "0#?") && !f.elapsed {
		return format{masks: masksOf(sections)}
	}
	f.clock = f.elapsed || strings.ContainsAny(letters, "hs")
	f.date = !f.elapsed && (strings.ContainsAny(letters, "yd") || !f.clock && strings.Contains(letters, "m"))
	return f
}

// section is one of the parts of a format's code that semicolons separate.
type section struct {
	pieces    []piece
	condition string // such as <=99999
	elapsed   bool   // it has [h], [m] or [s]
}

// piece is one symbol of a code, or text that is shown as it is.
type piece struct {
	text    string
	literal bool
}

func (s section) symbols() string {
	var out strings.Builder
	for _, p := range s.pieces {
		if !p.literal {
			out.WriteString(p.text)
		}
	}
	return out.String()
}

// splitFormat returns at least one section. It drops colours, locales and padding.
func splitFormat(code string) []section {
	sections := []section{{}}
	for code != "" {
		s := &sections[len(sections)-1]
		var c, text string
		switch c, code = cutRune(code); c {
		case ";":
			sections = append(sections, section{})
		case "_", "*":
			_, code = cutRune(code)
		case `\`:
			text, code = cutRune(code)
			s.pieces = append(s.pieces, piece{text, true})
		case `"`:
			text, code, _ = strings.Cut(code, `"`)
			s.pieces = append(s.pieces, piece{text, true})
		case "[":
			text, code, _ = strings.Cut(code, "]")
			if strings.IndexAny(text, "<>=") == 0 {
				s.condition = text
			} else if text != "" && strings.Trim(text, "hmsHMS") == "" {
				s.elapsed, s.pieces = true, append(s.pieces, piece{text: text})
			}
		default:
			s.pieces = append(s.pieces, piece{text: c})
		}
	}
	return sections
}

func cutRune(s string) (first, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	return s[:size], s[size:]
}

func (f format) read(text string, in1904 bool) value.Value {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(n, 0) || math.IsNaN(n) {
		return value.OfText(text)
	}
	if f.date || f.clock {
		if v, ok := f.readTime(n, in1904); ok {
			return v
		}
	}
	v := value.OfNumber(text)
	if text[0] == '0' || !ascii.AllDigits(text) {
		// A spreadsheet shows 15 digits; the rest is the noise of binary fractions.
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
		v = value.OfFloat(n)
	}
	for _, m := range f.masks {
		if m.takes(n) && ascii.AllDigits(v.String()) {
			return value.OfText(m.fill(v.String()))
		}
	}
	return v
}
