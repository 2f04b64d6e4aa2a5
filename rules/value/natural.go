package value

import (
	"cmp"
	"strings"

	"filemill/rules/ascii"
)

// CompareText is the natural order: by bytes, but runs of digits as numbers of
// any length, so p9 comes before p10. Only equal texts compare equal.
//
// It looks at the first difference alone, since a scan sorts every name.
func CompareText(a, b string) int {
	for x, y := a, b; ; {
		i := 0
		for i < len(x) && i < len(y) && x[i] == y[i] {
			i++
		}
		start := i
		for start > 0 && ascii.IsDigit(x[start-1]) {
			start--
		}
		endX, endY := ascii.DigitsEnd(x, i), ascii.DigitsEnd(y, i)
		// Unless both have a number here and it is the numbers that differ, the bytes decide.
		if endX == start || endY == start || endX == i && endY == i {
			return cmp.Or(strings.Compare(x[i:], y[i:]), strings.Compare(a, b))
		}
		if endX == endY {
			return cmp.Compare(x[i], y[i])
		}
		numberX, numberY := strings.TrimLeft(x[start:endX], "0"), strings.TrimLeft(y[start:endY], "0")
		if order := cmp.Or(cmp.Compare(len(numberX), len(numberY)), strings.Compare(numberX, numberY)); order != 0 {
			return order
		}
		x, y = x[endX:], y[endY:]
	}
}

// rankOfText is a text's first bytes as a number. It ends with the first number in the text, or with as much as there is room for.
func rankOfText(text string) (rank uint64) {
	for i := range min(len(text), 8) {
		room := 56 - 8*i
		if ascii.IsDigit(text[i]) {
			var number uint64
			for _, digit := range []byte(text[i:ascii.DigitsEnd(text, i)]) {
				number = min(number*10+uint64(digit-'0'), 1<<room-1)
			}
			return rank | '0'<<room | number
		}
		rank |= uint64(text[i]) << room
	}
	return rank
}
