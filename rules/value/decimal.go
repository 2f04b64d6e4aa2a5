package value

// Decimal returns a plain number of few digits as digits/scale, where scale is
// a power of ten. For any other value the scale is 0, and Rat may still read it.
func (v Value) Decimal() (digits, scale int64) {
	if v.kind != Number && v.kind != Text {
		return 0, 0
	}
	return shortDecimal(v.text)
}

// DecimalMark returns the decimal mark that a number in text proves, or 0. It
// is ambiguous if it reads well with either, as 1.234 does.
func DecimalMark(text string) (mark byte, ambiguous bool) {
	w, ok := splitNumber(text)
	if !ok {
		return 0, false
	}
	return w.mark()
}
