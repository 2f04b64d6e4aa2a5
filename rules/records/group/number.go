package group

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"filemill/rules/ascii"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// number is digits/scale plus large, exactly. The scale is a power of ten, or 0
// if there are no digits; a sum prints with its decimals. A length of time is a number of microseconds.
type number struct {
	digits, scale int64
	large         *big.Rat // what the digits could not hold; never changed once made
}

// read returns a value that is not blank as a number.
func (e *evidence) read(v *value.Value) (number, error) {
	if v.Kind() == value.Duration {
		return number{digits: v.Duration().Microseconds(), scale: 1}, e.sameClass(aLength, v)
	}
	var n number
	var err error
	n.digits, n.scale = v.Decimal()
	// A number in other than plain form may have a decimal comma, and one with three decimals may be thousands.
	checkMark := n.scale == 0 || n.scale == 1000 && !e.mark.is(lonePoint)
	if n.scale == 0 {
		n, err = readSlowly(*v)
	}
	if err == nil && checkMark && v.Kind() == value.Text {
		err = e.sameMark(v)
	}
	if err != nil || e.class.is(aNumber) {
		return n, err
	}
	return n, e.sameClass(aNumber, v)
}

// readSlowly reads what Value.Decimal cannot: a long number, or one as people write it.
func readSlowly(v value.Value) (n number, err error) {
	typed, err := lang.NumberOf(v)
	if err != nil {
		return n, withAdvice(err)
	}
	if n.digits, n.scale = typed.Decimal(); n.scale != 0 {
		return n, nil
	}
	var ok bool
	if n.large, ok = typed.Rat(); !ok {
		return n, fmt.Errorf("%s is too large a number", value.Quote(v.String()))
	}
	const mostDecimals = 18 // that a scale can stand for
	if _, fraction, _ := strings.Cut(typed.String(), "."); ascii.AllDigits(fraction) {
		n.scale = int64(math.Pow10(min(len(fraction), mostDecimals)))
	} else {
		n.scale = 1
	}
	return n, nil
}

// withAdvice adds the fix to the reason why a value cannot be read.
func withAdvice(err error) error {
	if errors.Is(err, value.ErrAmbiguous) {
		return fmt.Errorf("%w, under types in extract", err)
	}
	return fmt.Errorf("%w: %s", err, typesAdvice)
}

func (n *number) add(other number) {
	if other.large != nil {
		n.addLarge(other.large)
	}
	switch {
	case other.scale == 0:
	case n.scale == 0:
		n.digits, n.scale = other.digits, other.scale
	case !n.addDigits(other.digits, other.scale):
		n.addLarge(big.NewRat(n.digits, n.scale))
		n.addLarge(big.NewRat(other.digits, other.scale))
		n.digits, n.scale = 0, max(n.scale, other.scale)
	}
}

// addDigits reports false, and leaves n's value alone, if the sum does not fit.
func (n *number) addDigits(digits, scale int64) bool {
	if n.scale < scale && !rescale(&n.digits, &n.scale, scale) || scale < n.scale && !rescale(&digits, &scale, n.scale) {
		return false
	}
	sum := n.digits + digits
	if (sum > n.digits) != (digits > 0) {
		return false
	}
	n.digits = sum
	return true
}

func rescale(digits, scale *int64, to int64) bool {
	for *scale < to {
		if *digits > math.MaxInt64/10 || *digits < math.MinInt64/10 {
			return false
		}
		*digits, *scale = *digits*10, *scale*10
	}
	return true
}

func (n *number) addLarge(r *big.Rat) {
	if n.large != nil {
		r = new(big.Rat).Add(n.large, r)
	}
	n.large = r
}

func (n number) rat() *big.Rat {
	r := big.NewRat(n.digits, max(n.scale, 1))
	if n.large != nil {
		r.Add(r, n.large)
	}
	return r
}

// valueOf returns n as a value of the class that the call has seen.
func (e *evidence) valueOf(n number) (value.Value, error) {
	switch {
	case e.class.is(aLength):
		r := n.rat()
		micros := new(big.Int).Quo(r.Num(), r.Denom())
		nanos := micros.Mul(micros, big.NewInt(int64(time.Microsecond)))
		if !nanos.IsInt64() {
			return value.Value{}, errors.New("a length of time can be at most 290 years: to count days, divide each by days(1)")
		}
		return value.OfDuration(time.Duration(nanos.Int64())), nil
	case n.large == nil:
		return value.OfDecimal(n.digits, max(n.scale, 1), max(n.scale, 1)), nil
	default:
		sum := n.rat()
		if needed, exact := sum.FloatPrec(); exact {
			return value.OfNumber(sum.FloatString(max(needed, len(strconv.FormatInt(n.scale, 10))-1))), nil
		}
		return lang.Decimal(sum), nil
	}
}
