package group

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"strconv"
	"strings"
)

// An ordered number sorts by its bytes as it does by its value, and equal
// numbers have the same bytes. It is a sign, then the exponent and the digits
// of 0.digits × 10^exponent, then a zero byte. In a negative one, all after the
// sign is inverted.
const (
	negative, zero, positive = 1, 2, 3
	exponentBias             = 1 << 31
)

// appendOrdered takes one value, which has digits or large but not both.
func appendOrdered(key []byte, n number) []byte {
	var buf [20]byte
	digits, places := strconv.AppendInt(buf[:0], n.digits, 10), 0
	for scale := n.scale; scale > 1; scale /= 10 {
		places++
	}
	if n.large != nil {
		places, _ = n.large.FloatPrec()
		digits = []byte(strings.Replace(n.large.FloatString(places), ".", "", 1))
	}
	sign := byte(positive)
	if digits[0] == '-' {
		sign, digits = negative, digits[1:]
	}
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	if len(digits) == 0 {
		return append(key, zero)
	}
	start := len(key) + 1
	key = binary.BigEndian.AppendUint32(append(key, sign), uint32(int64(len(digits)-places)+exponentBias))
	key = append(append(key, bytes.TrimRight(digits, "0")...), 0)
	if sign == negative {
		invert(key[start:])
	}
	return key
}

func readOrdered(ordered string) *big.Rat {
	r, rest, sign := new(big.Rat), []byte(ordered[1:]), ""
	switch ordered[0] {
	case zero:
		return r
	case negative:
		sign = "-"
		invert(rest)
	}
	exponent := int64(binary.BigEndian.Uint32(rest)) - exponentBias
	r.SetString(sign + "0." + string(rest[4:len(rest)-1]) + "e" + strconv.FormatInt(exponent, 10))
	return r
}

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}
