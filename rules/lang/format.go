package lang

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/itchyny/timefmt-go"

	"filemill/rules/ascii"
	"filemill/rules/value"
)

// maxWidth bounds a format's width and its places.
const maxWidth = 64

// numberFormat is a format such as 03d, .2f or ,.2f.
type numberFormat struct {
	signed, zeros, grouped, whole bool
	width, places                 int
}

func parseNumberFormat(format string) (f numberFormat, ok bool) {
	var rest string
	rest, f.signed = strings.CutPrefix(format, "+")
	rest, f.zeros = strings.CutPrefix(rest, "0")
	f.width, rest = cutCount(rest)
	rest, f.grouped = strings.CutPrefix(rest, ",")
	rest, hasPlaces := strings.CutPrefix(rest, ".")
	switch {
	case hasPlaces:
		f.places, rest = cutCount(rest)
	case rest == "d" || rest == "" && f.zeros:
		f.whole = true
	default:
		f.places = 6 // as in printf
	}
	fits := f.width <= maxWidth && f.places >= 0 && f.places <= maxWidth && (!f.zeros || f.width > 0)
	return f, fits && (f.whole || rest == "f")
}

// cutCount takes the digits off the start of s. With none, the count is -1.
func cutCount(s string) (count int, rest string) {
	end := ascii.DigitsEnd(s, 0)
	if end == 0 {
		return -1, s
	}
	count, _ = strconv.Atoi(s[:end]) // the largest int if out of range
	return count, s[end:]
}

func (f numberFormat) apply(v value.Value) (string, error) {
	digits, err := f.digits(v)
	if err != nil && f.zeros && f.whole && strings.ContainsFunc(v.String(), unicode.IsLetter) && v.Kind() == value.Text {
		return v.String(), nil // Zeros only pad, and a label such as a record's B2 needs none.
	} else if err != nil {
		return "", err
	}
	digits, negative := strings.CutPrefix(digits, "-")
	sign := ""
	if negative && strings.Trim(digits, "0.") != "" {
		sign = "-"
	} else if f.signed {
		sign = "+"
	}
	if f.grouped {
		whole, _, _ := strings.Cut(digits, ".")
		for at := len(whole) - 3; at > 0; at -= 3 {
			digits = digits[:at] + "," + digits[at:]
		}
	}
	room := max(0, f.width-len(sign)-len(digits))
	if f.zeros {
		return sign + strings.Repeat("0", room) + digits, nil
	}
	return strings.Repeat(" ", room) + sign + digits, nil
}

func (f numberFormat) digits(v value.Value) (string, error) {
	number, err := NumberOf(v)
	if err != nil {
		return "", err
	}
	if f.whole && !strings.ContainsAny(number.String(), ".eE") {
		return number.String(), nil
	}
	r, ok := number.Rat()
	if !ok || f.whole && !r.IsInt() {
		return "", fmt.Errorf("%s is not a whole number: use the format .0f to round it", shown(v))
	}
	return r.FloatString(f.places), nil
}

// checkFormat returns why a format is wrong for every value of kind, or "".
func checkFormat(format string, kind value.Kind) string {
	_, isNumeric := parseNumberFormat(format)
	_, isPrintf := parseNumberFormat(strings.TrimPrefix(format, "%"))
	switch {
	case isNumeric && kind != value.Missing && kind != value.Number && kind != value.Text:
		return fmt.Sprintf("%s is a format for numbers, and this is %s%s", format, kindName(kind), formatAdvice(kind))
	case isNumeric:
		return ""
	case isPrintf && (kind == value.Number || len(format) > 2 && !isTime(kind)):
		return "write the format without %: " + format[1:]
	case !strings.Contains(format, "%"):
		return unknownFormat(format)
	case kind != value.Missing && kind != value.Text && !isTime(kind):
		return fmt.Sprintf("%s is a format for dates, and this is %s%s", format, kindName(kind), formatAdvice(kind))
	default:
		return checkDirectives(format)
	}
}

func formatAdvice(kind value.Kind) string {
	switch {
	case isTime(kind):
		return ": use one such as %Y-%m-%d"
	case kind == value.Duration:
		return ": divide it by days(1) or hours(1) to get a number"
	case kind == value.Number:
		return ": use one such as 03d or .2f"
	default:
		return ""
	}
}

func unknownFormat(format string) string {
	strftime := strings.NewReplacer("YYYY", "%Y", "yyyy", "%Y", "2006", "%Y", "01", "%m", "02", "%d", "YY", "%y", "yy", "%y",
		"MMMM", "%B", "MMM", "%b", "MM", "%m", "-mm-", "-%m-", "DD", "%d", "dd", "%d", "HH", "%H", "mm", "%M", "ss", "%S").Replace(format)
	switch {
	case strings.Contains(strftime, "%Y") || strftime != format && strings.Trim(format, "YyMmDdHs-_./: ") == "":
		return "dates are formatted with strftime: write " + strftime
	case format != "" && (strings.Trim(format, "0") == "" || strings.Trim(format, "#") == ""):
		return fmt.Sprintf("to pad with zeros, write 0%dd", len(format))
	case len(format) == 1 && ascii.IsDigit(format[0]):
		return "to pad with zeros, write 0" + format + "d"
	case format == "lower" || format == "upper" || format == "title" || format == "slug":
		return format + " is a function: write | for the colon"
	case strings.HasPrefix(format, "-"):
		return "give a fallback with ??, as in {taken ?? modified}"
	default:
		return "unknown format " + value.Quote(format) + ": use one such as 03d, .2f or %Y-%m-%d"
	}
}

func checkDirectives(format string) string {
	for rest := format; ; {
		_, after, found := strings.Cut(rest, "%")
		if !found {
			return ""
		}
		after = strings.TrimLeft(after, "-_^#:")
		width, after := cutCount(after)
		if width > maxWidth || after == "" || !strings.ContainsAny(after[:1], "aAbBcCdDeFfgGhHIjklmMnpPrRsStTuUvVwWxXyYzZ+%") {
			return value.Quote(format) + " has a % that strftime does not know: the usual ones are %Y %m %d %H %M %S, and %% is a percent sign"
		}
		rest = after[1:]
	}
}

// formatted returns v, which is not missing, as a placeholder with that format prints it.
func formatted(v value.Value, format string, dates value.Calendar) (string, error) {
	if format == "" {
		return printed(v), nil
	}
	if f, ok := parseNumberFormat(format); ok {
		return f.apply(v)
	}
	read, err := dates.AsTime(v)
	if err != nil {
		return "", err
	}
	t, _ := read.Time(dates.Zone)
	return timefmt.Format(t, format), nil
}

// printed returns v with no format: as it is, but a DateTime as its day.
func printed(v value.Value) string {
	if v.Kind() == value.DateTime {
		t, _ := v.Time(nil)
		return t.Format(time.DateOnly)
	}
	return v.String()
}
