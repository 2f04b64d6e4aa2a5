package encode

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"filemill/rules/records/table"
	"filemill/rules/value"
)

// What a spreadsheet can hold.
const (
	maxSheetRows = 1 << 20
	maxCellText  = 32767 // UTF-16 units
	maxDigits    = 15
)

const blankCell = "<c/>"

// CheckSheet returns an error if a sheet cannot be that large.
func CheckSheet(rows int64, columns int) error {
	if rows > maxSheetRows {
		return fmt.Errorf("an XLSX sheet holds at most %d rows, its header included; write csv, or set limit", maxSheetRows)
	}
	if columns > table.MaxColumns {
		return fmt.Errorf("an XLSX sheet holds at most %d columns; choose some with columns", table.MaxColumns)
	}
	return nil
}

// SheetCell returns v as a sheet can hold it without loss: missing, a Bool, a
// Number, a Date or DateTime, or else Text.
func SheetCell(v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.Missing, value.Null, value.Bool:
		return v, nil
	case value.Number:
		if fitsDouble(v.String()) {
			return v, nil
		}
	case value.Date, value.DateTime:
		// Spreadsheets disagree about the days before March 1900, and end with the year 9999.
		if day := serial(v); day >= 61 && day < 2958466 {
			return v, nil
		}
	}
	s := Cell(v)
	if len(s) > maxCellText {
		if n := len(utf16.Encode([]rune(s))); n > maxCellText {
			return v, fmt.Errorf("a cell that starts %.30q has %d characters, and XLSX holds at most %d; write csv, or leave that column out", s, n, maxCellText)
		}
	}
	return value.OfText(s), nil
}

// fitsDouble reports whether a spreadsheet would show every digit of a number.
func fitsDouble(literal string) bool {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(literal), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0")
	return len(digits) <= maxDigits && len(strings.TrimLeft(exponent, "+-0")) <= 2 && len(literal) < 100
}

// serial returns a date as spreadsheets count it: days since 1899-12-30, by the
// clock of its own zone.
func serial(v value.Value) float64 {
	const unixEpoch, day = 25569, 86400e6
	t, _ := v.Time(time.UTC)
	_, offset := t.Zone()
	days := unixEpoch + float64(t.UnixMicro()+int64(offset)*1e6)/day
	if v.Kind() == value.Date {
		return math.Floor(days)
	}
	return days
}

// SheetCells returns the XML of cells that hold no date.
func SheetCells(row []value.Value) ([]byte, error) { return dateStyles{}.appendCells(nil, row) }

// dateStyles is Options.DateStyles.
type dateStyles [2]int

func (styles dateStyles) appendCells(dst []byte, row []value.Value) ([]byte, error) {
	for i, v := range row {
		if i > 0 {
			dst = append(dst, '\t')
		}
		v, err := SheetCell(v)
		if err != nil {
			return dst, err
		}
		switch v.Kind() {
		case value.Number:
			dst = append(append(append(dst, "<c><v>"...), v.String()...), "</v></c>"...)
		case value.Bool:
			bit := byte('0')
			if v.String() == "true" {
				bit = '1'
			}
			dst = append(append(append(dst, `<c t="b"><v>`...), bit), "</v></c>"...)
		case value.Date:
			dst = appendSerial(dst, v, styles[0])
		case value.DateTime:
			dst = appendSerial(dst, v, styles[1])
		default:
			dst = appendSheetText(dst, v.String())
		}
	}
	return dst, nil
}

func appendSerial(dst []byte, v value.Value, style int) []byte {
	dst = append(strconv.AppendInt(append(dst, `<c s="`...), int64(style), 10), `"><v>`...)
	return append(strconv.AppendFloat(dst, serial(v), 'f', -1, 64), "</v></c>"...)
}

func appendSheetText(dst []byte, s string) []byte {
	if s == "" {
		return append(dst, blankCell...)
	}
	dst = append(dst, `<c t="inlineStr"><is><t xml:space="preserve">`...)
	for i, r := range s {
		switch {
		case r == '&' || r == '<' || r == '>' || r == '\t' || r == '\n' || r == '\r':
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
		case r < ' ' || r == 0xfffe || r == 0xffff || r == '_' && looksEscaped(s[i:]):
			dst = append(appendHex(append(dst, "_x"...), r), '_')
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd"):
			dst = appendBadByte(dst, s[i])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, "</t></is></c>"...)
}

// looksEscaped reports whether s starts like _x001b_, XLSX's escape.
func looksEscaped(s string) bool {
	return len(s) >= 7 && s[1] == 'x' && s[6] == '_' && strings.Trim(s[2:6], "0123456789abcdefABCDEF") == ""
}
