package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"filemill/rules/ascii"
)

// exactDigits is how many decimal digits a float64 always keeps apart.
const exactDigits = 15

// OfFloat returns f as a number, in the fewest digits that give f back.
// Infinities and NaN are missing.
func OfFloat(f float64) Value {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return Value{}
	case size == 0:
		return OfNumber("0")
	case size >= 1e21 || size < 1e-9:
		return OfNumber(strconv.FormatFloat(f, 'g', -1, 64))
	default:
		return OfNumber(strconv.FormatFloat(f, 'f', -1, 64))
	}
}

// Float returns a Number, or Text that is plainly one: a sign, digits, a
// decimal point and an exponent, with nothing but spaces around them.
func (v Value) Float() (float64, bool) {
	if v.kind != Number && v.kind != Text {
		return 0, false
	}
	if digits, scale := shortDecimal(v.text); scale != 0 {
		return float64(digits) / float64(scale), true
	}
	return longFloat(v.text)
}

// shortDecimal reads a decimal of few digits as digits/scale, both exact in a
// float64. For anything else the scale is 0.
func shortDecimal(s string) (digits, scale int64) {
	count := 0
	for i := range len(s) {
		switch c := s[i]; {
		case ascii.IsDigit(c) && count < exactDigits:
			digits, scale, count = digits*10+int64(c-'0'), scale*10, count+1
		case c == '.' && scale == 0:
			scale = 1
		case c != '-' || i > 0:
			return 0, 0
		}
	}
	if count == 0 {
		return 0, 0
	}
	if s[0] == '-' {
		digits = -digits
	}
	return digits, max(scale, 1)
}

// longFloat checks the grammar itself, since strconv also takes "inf" and
// "0x1p3", and allocates an error for whatever it refuses.
func longFloat(s string) (float64, bool) {
	s = strings.TrimSpace(s)
	mantissa, _, ok := cutExponent(cutSign(s))
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if !ok || len(whole)+len(fraction) == 0 || !ascii.AllDigits(whole) || !ascii.AllDigits(fraction) {
		return 0, false
	}
	f, err := strconv.ParseFloat(s, 64)
	return f, err == nil
}

// cutExponent splits off an exponent of up to three digits, with its "e".
func cutExponent(s string) (mantissa, exponent string, ok bool) {
	at := strings.IndexAny(s, "eE")
	if at < 0 {
		return s, "", true
	}
	digits := cutSign(s[at+1:])
	return s[:at], s[at:], digits != "" && len(digits) <= 3 && ascii.AllDigits(digits)
}

// Rat returns exactly the number that Float rounds.
func (v Value) Rat() (*big.Rat, bool) {
	if _, ok := v.Float(); !ok {
		return nil, false
	}
	if digits, scale := shortDecimal(v.text); scale == 1 {
		return new(big.Rat).SetInt64(digits), true
	} else if scale != 0 {
		return big.NewRat(digits, scale), true
	}
	return new(big.Rat).SetString(strings.TrimSpace(v.text))
}

// CompareNumbers orders two values that Float reads, by every digit. It
// reports false if either is not a number.
func CompareNumbers(a, b Value) (int, bool) {
	x, okA := a.Float()
	y, okB := b.Float()
	if !okA || !okB {
		return 0, false
	}
	if x != y {
		return cmp.Compare(x, y), true
	}
	return breakTie(a, b), true
}

// breakTie orders two numbers that round to the same float64.
func breakTie(a, b Value) int {
	if len(a.text) <= exactDigits && len(b.text) <= exactDigits || a.text == b.text {
		return 0
	}
	x, okA := a.Rat()
	y, okB := b.Rat()
	if !okA || !okB {
		return 0
	}
	return x.Cmp(y)
}

func cutSign(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

// mostZeros is how many zeros Shortest writes in place of an exponent.
const mostZeros = 400

// Shortest returns the one spelling that all literals of a number share: 1.5
// for 1.50 and 15e-1.
func Shortest(literal string) string {
	if strings.IndexByte(literal, 'e') >= 0 || strings.IndexByte(literal, 'E') >= 0 {
		literal = withoutExponent(literal)
	}
	if strings.IndexByte(literal, '.') >= 0 {
		literal = strings.TrimSuffix(strings.TrimRight(literal, "0"), ".")
	}
	if literal == "-0" {
		return "0"
	}
	return literal
}

func withoutExponent(literal string) string {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(literal), "e")
	unsigned := strings.TrimPrefix(mantissa, "-")
	sign := mantissa[:len(mantissa)-len(unsigned)]
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	shift, err := strconv.Atoi(exponent)
	switch point := len(digits) - len(fraction) + shift; {
	case digits == "":
		return "0"
	case err != nil || shift > mostZeros || shift < -mostZeros:
		return "e" + exponent + ":" + mantissa // The exponent comes first, so that no zero is trimmed off it.
	case point <= 0:
		return sign + "0." + strings.Repeat("0", -point) + digits
	case point < len(digits):
		return sign + digits[:point] + "." + digits[point:]
	default:
		return sign + digits + strings.Repeat("0", point-len(digits))
	}
}
