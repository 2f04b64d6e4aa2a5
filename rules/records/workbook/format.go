package workbook

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"filemill/rules/value"
)

// format is what a cell's number format says its number means.
type format struct {
	date, clock bool
	digits      int // of a code such as 00742, whose zeros are only in the format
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
// 27 to 36 and from 50 to 58 are East Asian.
func builtinFormat(id int) format {
	switch {
	case id == 22:
		return format{date: true, clock: true}
	case id >= 18 && id <= 21, id >= 45 && id <= 47, id == 32, id == 33:
		return format{clock: true}
	}
	return format{date: id >= 14 && id <= 17 || id >= 27 && id <= 36 || id >= 50 && id <= 58}
}

func parseFormat(code string) format {
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return format{digits: len(code)}
	}
	letters := strings.ReplaceAll(formatLetters(strings.ToLower(code)), "general", "")
	clock := strings.ContainsAny(letters, "hs")
	return format{date: strings.ContainsAny(letters, "yd") || !clock && strings.Contains(letters, "m"), clock: clock}
}

// formatLetters drops a code's literal text, colours and currencies.
func formatLetters(code string) string {
	var out strings.Builder
	for i := 0; i < len(code); i++ {
		switch c := code[i]; c {
		case '\\', '_', '*':
			i++
		case '"':
			literal, _, _ := strings.Cut(code[i+1:], `"`)
			i += len(literal) + 1
		case '[':
			inside, _, _ := strings.Cut(code[i+1:], "]")
			if i += len(inside) + 1; strings.Trim(inside, "hms") == "" {
				out.WriteByte('h')
			}
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// lastDay is 31 December 9999.
const lastDay = 2958465

func (f format) read(text string, in1904 bool) value.Value {
	n, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsInf(n, 0) || math.IsNaN(n):
		return value.OfText(text)
	case f.date && n >= 1 && n < lastDay+1:
		return f.moment(n, in1904)
	case f.clock && n >= 0 && n < lastDay:
		seconds := int64(math.Round(n * 86400))
		return value.OfText(fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60))
	case strings.Trim(text, "0123456789") == "" && len(text) < f.digits:
		return value.OfText(strings.Repeat("0", f.digits-len(text)) + text)
	case text[0] > '0' && strings.Trim(text, "0123456789") == "":
		return value.OfNumber(text)
	}
	// A spreadsheet shows 15 digits; the rest is the noise of binary fractions.
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	return value.OfFloat(n)
}

// moment reads a count of days. A time of day has no zone, so it stays a stamp.
func (f format) moment(days float64, in1904 bool) value.Value {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if in1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // Excel counts a 29 February 1900
		days++
	}
	millis := int64(math.Round(days * 86400e3))
	t := time.UnixMilli(epoch.UnixMilli() + millis).UTC()
	if !f.clock && millis%86400e3 == 0 {
		return value.OfDate(t)
	}
	return value.OfStamp(t.Format("2006-01-02 15:04:05.999"), value.YearFirst, time.Time{})
}
