package value

import "strconv"

// OfDecimal returns digits/scale with the decimals that it needs, and at least those of the scale least. Scales are powers of ten.
func OfDecimal(digits, scale, least int64) Value {
	for scale > least && digits%10 == 0 {
		digits, scale = digits/10, scale/10
	}
	var buf [40]byte
	text, size := buf[:0], uint64(digits)
	if digits < 0 {
		text, size = append(text, '-'), -size
	}
	text = strconv.AppendUint(text, size/uint64(scale), 10)
	if scale > 1 {
		point := len(text)
		text = strconv.AppendUint(text, uint64(scale)+size%uint64(scale), 10)
		text[point] = '.' // in place of the scale's 1, which kept the fraction's leading zeros
	}
	return OfNumber(string(text))
}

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
