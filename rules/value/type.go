package value

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"filemill/rules/ascii"
)

// ErrAmbiguous marks a number or date that has two readings.
var ErrAmbiguous = errors.New("is ambiguous")

// Type is what a job says a field holds. The zero Type leaves values as they are.
type Type struct {
	kind   Kind
	mark   byte   // a stated decimal mark
	layout string // a stated strftime layout
}

// TypeOf returns the plain type of kind, which is Number, Date or DateTime.
func TypeOf(kind Kind) Type { return Type{kind: kind} }

// ParseType reads number, date or datetime. After a colon, a number may state
// its decimal mark and a date its strftime layout.
func ParseType(spec string) (Type, error) {
	name, detail, detailed := strings.Cut(spec, ":")
	name, detail = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(detail)
	switch {
	case name == "number" && !detailed:
		return Type{kind: Number}, nil
	case name == "number" && (detail == "." || detail == ","):
		return Type{kind: Number, mark: detail[0]}, nil
	case name == "number":
		return Type{}, fmt.Errorf(`%q: after "number:" comes the decimal mark, as in "number:," or "number:."`, spec)
	case name != "date" && name != "datetime":
		return Type{}, fmt.Errorf("unknown type %q: use number, date, datetime or a layout such as date:%%d/%%m/%%Y", spec)
	case detailed && !hasDirective(detail, "YyFDsc"):
		return Type{}, fmt.Errorf("the layout in %q has no year: write it with %%Y or %%y, as in date:%%d/%%m/%%Y", spec)
	case name == "datetime" || hasDirective(detail, "HIklTRrsc"):
		return Type{kind: DateTime, layout: detail}, nil
	default:
		return Type{kind: Date, layout: detail}, nil
	}
}

func hasDirective(layout, letters string) bool {
	for _, after := range strings.Split(layout, "%")[1:] {
		if after != "" && strings.Contains(letters, after[:1]) {
			return true
		}
	}
	return false
}

// Kind returns the kind of the values that t gives.
func (t Type) Kind() Kind { return t.kind }

// Read returns v as a value of type t. Blank text is missing. The error wraps
// ErrAmbiguous when the text has two readings and h, which may be nil, does not
// settle it.
func (t Type) Read(v Value, h *Habits, zone *time.Location) (Value, error) {
	switch {
	case v.IsMissing() || t.kind == Missing || v.kind == t.kind:
		return v, nil
	case v.kind == Text && strings.TrimSpace(v.text) == "":
		return Value{}, nil
	case t.kind == Number:
		return t.number(v.String(), h)
	}
	read, err := t.time(v, h, orUTC(zone))
	switch {
	case err != nil:
		return Value{}, err
	case t.kind == DateTime:
		return OfDateTime(read), nil
	default:
		return OfDate(dayOf(read).start(orUTC(zone))), nil
	}
}

func (t Type) number(text string, h *Habits) (Value, error) {
	if t.mark != 0 {
		if w, ok := splitNumber(text); ok && w.fits(t.mark) {
			return OfNumber(w.literal(t.mark)), nil
		}
		return Value{}, fmt.Errorf("%s is not a number with %q as its decimal mark", Quote(text), string(t.mark))
	}
	mark, mixed := h.mark()
	switch read, result := readNumber(text, mark); result {
	case settled:
		return read, nil
	case unsettled:
		point, _ := readNumber(text, '.')
		comma, _ := readNumber(text, ',')
		return Value{}, fmt.Errorf(`%s %w%s: give it the type "number:." to read %s, or "number:," to read %s`,
			Quote(text), ErrAmbiguous, bothWays(mixed), point, comma)
	default:
		return Value{}, fmt.Errorf("%s is not a number", Quote(text))
	}
}

func (t Type) time(v Value, h *Habits, zone *time.Location) (time.Time, error) {
	if t.layout != "" && v.text != "" {
		return t.byLayout(v.text, zone)
	}
	// Seconds since 1970 count only from 2001 to 2033. Other runs of ten digits are
	// more likely a day and an hour, such as 2024050313.
	text := strings.TrimSpace(v.text)
	if read, ok := epoch(text); ok && text[0] == '1' && ascii.DigitsEnd(text, 0) > 9 {
		return read.In(zone), nil
	}
	read, err := v.asTime(h, zone)
	return read.instant(), err
}

// AsTime returns v as a Date or, if it has a clock, a DateTime. The error says
// why it is neither, and wraps ErrAmbiguous if it has two readings.
func (v Value) AsTime(zone *time.Location) (Value, error) { return v.asTime(nil, orUTC(zone)) }

// Calendar is what a job says of the dates that leave something unsaid.
type Calendar struct {
	Zone  *time.Location // of those that name none; nil is UTC
	Order Order          // of those that have two readings
}

// AsTime is Value.AsTime by this calendar.
func (c Calendar) AsTime(v Value) (Value, error) {
	return v.asTime(&Habits{Otherwise: c.Order}, orUTC(c.Zone))
}

func (v Value) asTime(h *Habits, zone *time.Location) (Value, error) {
	switch v.kind {
	case Date, DateTime:
		return v, nil
	case Stamp:
		if read, ok := v.stampTime(zone); ok {
			return OfDateTime(read), nil
		}
	}
	text := strings.TrimSpace(v.String())
	switch read, result := readDate(text, h, zone); result {
	case settled:
		return read, nil
	case unsettled:
		_, mixed := h.order()
		return Value{}, fmt.Errorf("%s %w%s: %s", Quote(text), ErrAmbiguous, bothWays(mixed), layoutAdvice(text))
	case impossible:
		return Value{}, notInCalendar(text)
	default:
		return Value{}, fmt.Errorf("%s is not a date with a day, month and year: if it is one, state its layout, as in date:%%d/%%m/%%Y", Quote(text))
	}
}

func (t Type) byLayout(text string, zone *time.Location) (time.Time, error) {
	read, err := timefmt.ParseInLocation(strings.TrimSpace(plainForms(text)), t.layout, zone)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s does not fit the layout %s", Quote(text), t.layout)
	}
	// The parser turns 31 February into 2 or 3 March. Written out again, that
	// has other digits, whatever the padding.
	if read.Day() <= 3 && nonZeroDigits(timefmt.Format(read, t.layout)) != nonZeroDigits(plainForms(text)) {
		return time.Time{}, notInCalendar(text)
	}
	return read, nil
}

// nonZeroDigits returns the digits of s that no padding can add or remove.
func nonZeroDigits(s string) string {
	return strings.ReplaceAll(strings.Map(onlyDigits, s), "0", "")
}

func notInCalendar(text string) error {
	return fmt.Errorf("%s is not a day in the calendar", Quote(text))
}

func bothWays(mixed bool) string {
	if mixed {
		return ", and the file writes others both ways"
	}
	return ""
}

// Quote returns text for a message: quoted, escaped, and cut if it is long.
func Quote(text string) string {
	const most = 60
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}

// Counted words a number of things for a message: "1 row", "2 rows".
func Counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.FormatInt(n, 10) + " " + many
}
