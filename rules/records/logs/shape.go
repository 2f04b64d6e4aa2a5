package logs

import (
	"encoding/binary"

	"filemill/rules/ascii"
)

// shape remembers that text with digits and marks in certain places scans as a
// stamp up to its seconds, so that the lines of a log, which nearly all share
// one shape, are checked eight bytes at a time.
type shape struct {
	size     int // 0: no shape
	yearLast bool
	words    [3]shapeWord
}

type shapeWord struct {
	at     int
	marks  uint64 // the bytes, with '0' for each digit
	digits uint64 // 1 in the byte of each digit
}

func shapeOf(s string, at int) shape {
	end, yearLast := secondsEnd(s, at)
	size := end - at
	if size < len("15:04:05") || size > 24 || isClock(s, at) && stampEnd(s, at) > suffixEnd(s, end, false) || s[end-3] != ':' || s[end-6] != ':' {
		return shape{}
	}
	sh := shape{size: size, yearLast: yearLast}
	for i, from := range [...]int{0, (size - 8) / 2, size - 8} {
		sh.words[i] = shapeWordOf(s[at:], from, size)
	}
	return sh
}

// shapeWordOf returns the shape of the eight bytes at s[at:]. From exact on, a digit stands only for itself.
func shapeWordOf(s string, at, exact int) shapeWord {
	w := shapeWord{at: at}
	for j := range 8 {
		c := s[at+j]
		if ascii.IsDigit(c) && at+j < exact {
			c = '0'
			w.digits |= 1 << (8 * j)
		}
		w.marks |= uint64(c) << (8 * j)
	}
	return w
}

// stampEnd is the function of that name, quicker where s has the shape.
func (sh *shape) stampEnd(s string, at int) int {
	end := at + sh.size
	if sh.size == 0 || end > len(s) || ascii.IsDigit(peek(s, end)) {
		return stampEnd(s, at)
	}
	w := &sh.words
	if w[0].differs(s[at:at+8])|w[1].differs(s[at+w[1].at:][:8])|w[2].differs(s[end-8:end]) != 0 {
		return stampEnd(s, at)
	}
	return suffixEnd(s, end, sh.yearLast)
}

// differs is not 0 unless the first eight bytes of s have the word's shape.
func (w *shapeWord) differs(s string) uint64 {
	x := binary.LittleEndian.Uint64([]byte(s)) ^ w.marks
	// A digit leaves 0 to 9, which stays in its four bits when 6 is added.
	return (x | (x + w.digits*6)) &^ (w.digits * 0x0f)
}
