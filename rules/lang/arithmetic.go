package lang

import (
	"errors"
	"math"
	"math/big"
	"strconv"

	"filemill/rules/value"
)

// maxBits bounds the size of an exact result.
const maxBits = 1 << 14

// NumberOf reads a value as a number: plainly if it can, else as people write them.
func NumberOf(v value.Value) (value.Value, error) {
	if _, ok := v.Float(); ok && v.Kind() == value.Text {
		point, _ := value.ParseType("number:.")
		return point.Read(v, nil, nil)
	}
	return value.TypeOf(value.Number).Read(v, nil, nil)
}

// ratOf returns an operand that is not blank as an exact number, which the caller must not change.
func ratOf(x operand) *big.Rat {
	if r, ok := x.(*big.Rat); ok {
		return r
	}
	v := valueOf(x)
	r, ok := v.Rat()
	if !ok {
		r, ok = must(NumberOf(v)).Rat()
	}
	if !ok {
		failf("%s is not a number that can be worked with", shown(v))
	}
	return r
}

// Decimal spells r exactly or, if its decimals never end, to 15 digits.
func Decimal(r *big.Rat) value.Value {
	if places, exact := r.FloatPrec(); exact {
		return value.OfNumber(r.FloatString(places))
	}
	f, _ := r.Float64()
	if math.Abs(f) >= 1e12 {
		return value.OfNumber(r.FloatString(3))
	}
	return to15Digits(f)
}

// to15Digits rounds away the noise in a float's last digits.
func to15Digits(f float64) value.Value {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 15, 64), 64)
	return value.OfFloat(rounded)
}

// arithmetic is one of + - * / % and **, on exact numbers and on times.
type arithmetic struct {
	operator string
	dates    value.Calendar
}

func (o arithmetic) apply(x, y operand) operand {
	if result, ok := o.onShort(x, y); ok {
		return result
	}
	a, b := peek(x), peek(y)
	switch {
	case a.IsMissing() || b.IsMissing():
		return nil
	case o.operator == "+" && a.Kind() == value.Text && b.Kind() == value.Text && isWords(a) && isWords(b):
		return join(x, y)
	case a.IsBlank() || b.IsBlank():
		return nil
	case isTimeOrLength(a.Kind()) || isTimeOrLength(b.Kind()) || o.operator == "-" && isDateText(a) && isDateText(b):
		return o.onTimes(x, y)
	case o.operator == "+" && (isWords(a) || isWords(b)):
		failf("cannot add %s and %s: to join them as text, write string(a) + b", shown(valueOf(x)), shown(valueOf(y)))
	}
	result := o.onNumbers(ratOf(x), ratOf(y))
	if result.Num().BitLen()+result.Denom().BitLen() > maxBits {
		failf("the result has too many digits")
	}
	return result
}

// onShort adds, subtracts or multiplies two plain numbers that are small enough for an int64 to hold the result.
func (o arithmetic) onShort(x, y operand) (operand, bool) {
	v, okV := x.(*value.Value)
	w, okW := y.(*value.Value)
	if !okV || !okW {
		return nil, false
	}
	a, aScale := v.Decimal()
	b, bScale := w.Decimal()
	if aScale == 0 || bScale == 0 || float64(max(a, -a, aScale))*float64(max(b, -b, bScale)) > 1e18 {
		return nil, false
	}
	switch o.operator {
	case "*":
		return boxed(value.OfDecimal(a*b, aScale*bScale, 1)), true
	case "+":
		return boxed(value.OfDecimal(a*bScale+b*aScale, aScale*bScale, 1)), true
	case "-":
		return boxed(value.OfDecimal(a*bScale-b*aScale, aScale*bScale, 1)), true
	default:
		return nil, false
	}
}

// peek is valueOf for callers that need no digits: it gives 0 for a *big.Rat, which is slow to spell.
func peek(x operand) value.Value {
	if _, ok := x.(*big.Rat); ok {
		return value.OfNumber("0")
	}
	return valueOf(x)
}

// isWords reports whether v is text that no one would take for a number.
func isWords(v value.Value) bool {
	if _, ok := v.Float(); ok || v.Kind() != value.Text {
		return false
	}
	number, err := NumberOf(v)
	return number.IsMissing() && !errors.Is(err, value.ErrAmbiguous)
}

func (o arithmetic) onNumbers(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 && (o.operator == "/" || o.operator == "%") {
		failf("division by zero")
	}
	result := new(big.Rat)
	switch o.operator {
	case "+":
		return result.Add(a, b)
	case "-":
		return result.Sub(a, b)
	case "*":
		return result.Mul(a, b)
	case "/":
		return result.Quo(a, b)
	case "%":
		return result.Sub(a, result.Mul(b, truncate(new(big.Rat).Quo(a, b))))
	default:
		return power(a, b)
	}
}

func power(base, exponent *big.Rat) *big.Rat {
	x, _ := base.Float64()
	n, _ := exponent.Float64()
	if exponent.IsInt() && n >= 0 && n*float64(base.Num().BitLen()+base.Denom().BitLen()) <= maxBits {
		return new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), exponent.Num(), nil), new(big.Int).Exp(base.Denom(), exponent.Num(), nil))
	}
	result, ok := to15Digits(math.Pow(x, n)).Rat()
	if !ok {
		failf("%g ** %g is not a number", x, n)
	}
	return result
}

func truncate(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Quo(r.Num(), r.Denom())) }

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

func ceil(r *big.Rat) *big.Rat { return new(big.Rat).Neg(floor(new(big.Rat).Neg(r))) }

// join returns two operands as one text, each as a template prints it.
func join(x, y operand) operand {
	if x == nil || y == nil {
		return nil
	}
	return printed(valueOf(x)) + printed(valueOf(y))
}

// resultKind returns what arithmetic on two kinds always gives, or Missing.
func resultKind(operator string, a, b value.Kind) value.Kind {
	switch {
	case a == value.Number && b == value.Number:
		return value.Number
	case isTime(a) && isTime(b):
		return value.Duration
	case isTime(a) && b == value.Duration:
		return value.DateTime
	case a == value.Duration && b == value.Duration && operator == "/":
		return value.Number
	case a == value.Duration && (b == value.Duration || b == value.Number):
		return value.Duration
	default:
		return value.Missing
	}
}
