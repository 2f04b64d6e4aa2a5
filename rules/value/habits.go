package value

import (
	"strings"
	"time"

	"filemill/rules/ascii"
)

// Habits is what one file shows of its decimal mark and its order of day and
// month. The zero value, and nil, have seen nothing.
type Habits struct {
	// Otherwise is the order of the dates that the file does not settle.
	Otherwise Order

	point, comma bool
	orders       [YearFirst + 1]bool
}

// Observe learns from one value of a column of type t.
func (h *Habits) Observe(t Type, text string) {
	switch {
	case t.kind == Number && t.mark == 0:
		if w, ok := splitNumber(text); ok {
			h.observeMark(w)
		}
	case t.kind != Number && t.layout == "":
		h.observeDate(text)
	}
}

// ObserveText learns from the amounts and dates anywhere in a document.
func (h *Habits) ObserveText(document string) {
	for _, date := range FindDates(document) {
		h.observeDate(date)
	}
	for at := 0; at < len(document); at++ {
		if !ascii.IsDigit(document[at]) {
			continue
		}
		rest := strings.TrimLeft(document[at:], "0123456789.,")
		end := len(document) - len(rest)
		digits := strings.TrimRight(document[at:end], ".,")
		if isAmount(document[:at], digits, document[at+len(digits):]) {
			h.observeMark(written{digits: digits})
		}
		at = end
	}
}

// isAmount tells sums of money from the versions, section numbers, times and
// addresses that also hold a mark.
func isAmount(before, digits, after string) bool {
	if endsInLetter(before) || strings.HasSuffix(before, ":") && len(before) > 1 && ascii.IsDigit(before[len(before)-2]) {
		return false
	}
	word := strings.ToLower(strings.TrimSpace(before[max(0, len(before)-len("version ")):]))
	if word == "version" || strings.HasPrefix(after, " Uhr") || strings.HasPrefix(after, " uur") {
		return false
	}
	points, commas := strings.Count(digits, "."), strings.Count(digits, ",")
	if points+commas == 1 {
		return len(digits) > 3 && isMark(digits[len(digits)-3])
	}
	return points != 3 || commas > 0 // Three points make an IP address.
}

func (h *Habits) observeMark(w written) {
	mark, _ := w.mark()
	h.point = h.point || mark == '.'
	h.comma = h.comma || mark == ','
}

func (h *Habits) observeDate(text string) {
	var m moment
	if m.read(text, false) {
		if _, shown, _ := m.date(Unsettled, false); shown != Unsettled {
			h.orders[shown] = true
		}
	}
}

// Merge adds what other has seen, so that parts of a file can be observed apart.
func (h *Habits) Merge(other Habits) {
	h.point, h.comma = h.point || other.point, h.comma || other.comma
	for order, seen := range other.orders {
		h.orders[order] = h.orders[order] || seen
	}
}

// mark returns the file's one decimal mark, or 0. mixed says that it shows both.
func (h *Habits) mark() (mark byte, mixed bool) {
	switch {
	case h == nil || h.point == h.comma:
		return 0, h != nil && h.point
	case h.point:
		return '.', false
	default:
		return ',', false
	}
}

// order returns the file's one order of dates, or Unsettled. mixed says that it shows several.
func (h *Habits) order() (order Order, mixed bool) {
	for o := DayFirst; h != nil && o <= YearFirst; o++ {
		if !h.orders[o] {
			continue
		}
		if order != Unsettled {
			return Unsettled, true
		}
		order = o
	}
	return order, false
}

// readDate reads text as a Date or, if it has a clock, a DateTime.
func readDate(text string, h *Habits, zone *time.Location) (Value, outcome) {
	var m moment
	if !m.read(text, false) {
		return Value{}, unreadable
	}
	order, mixed := h.order()
	if order == Unsettled && !mixed && m.separator == '.' {
		order = DayFirst // wherever dates are written with dots, the day is first
	}
	if order == Unsettled && !mixed && h != nil {
		order = h.Otherwise
	}
	d, _, result := m.date(order, false)
	if result != settled {
		return Value{}, result
	}
	return m.value(d, zone), settled
}
