package lang

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"filemill/rules/value"
)

func TestShortNumbersGiveWhatLongOnesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() operand {
		return boxed(value.OfText(strconv.FormatFloat(r.NormFloat64()*float64(int64(1)<<r.IntN(45))/1000, 'f', r.IntN(12), 64)))
	}
	for i := range 20_000 {
		o, x, y := arithmetic{operator: "+-*"[i%3 : i%3+1]}, random(), random()
		if got, want := valueOf(o.apply(x, y)), Decimal(o.onNumbers(ratOf(x), ratOf(y))); got != want {
			t.Fatalf("%s %s %s = %s, want %s", valueOf(x), o.operator, valueOf(y), got, want)
		}
	}
}
