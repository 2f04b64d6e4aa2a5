package workbook

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// mask is a section of a format that writes a whole number as an identifier, as 000-00-0000 and "INV-"0000 do.
type mask section

// masksOf returns the sections that write positive numbers, if all of those are masks.
func masksOf(sections []section) (masks []mask) {
	for _, s := range sections {
		if !isMask(s) {
			return nil
		}
		if masks = append(masks, mask(s)); s.condition == "" {
			break
		}
	}
	return masks
}

func (p piece) isDigit() bool { return !p.literal && strings.ContainsAny(p.text, "0#?") }

// thousands matches digits that are only grouped by hand, as in # ##0.
var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:#+[ ,.'’\x{a0}\x{202f}])+##[#0]$`) })

// isMask reports whether s has leading zeros or text between its digits, and none of an amount's symbols.
func isMask(s section) bool {
	first := slices.IndexFunc(s.pieces, piece.isDigit)
	if first < 0 || strings.ContainsAny(s.symbols(), ".,%/@Ee") {
		return false
	}
	var all, digits string
	for _, p := range s.pieces[first:] {
		if all += p.text; p.isDigit() {
			digits = all
		}
	}
	return strings.Count(digits, "0") > 1 || strings.Trim(digits, "0#?") != "" && !thousands().MatchString(digits)
}

// takes reports whether n meets the mask's condition, if it has one.
func (m mask) takes(n float64) bool {
	bound := strings.TrimLeft(m.condition, "<>=")
	limit, _ := strconv.ParseFloat(strings.TrimSpace(bound), 64)
	signs := strings.TrimSuffix(m.condition, bound)
	return signs == "" || n < limit && strings.Contains(signs, "<") || n > limit && strings.Contains(signs, ">") || n == limit && strings.Contains(signs, "=")
}

// fill puts the digits in from the right. The first place takes all that are left over.
func (m mask) fill(digits string) string {
	first, out := slices.IndexFunc(m.pieces, piece.isDigit), make([]string, len(m.pieces))
	for i, p := range slices.Backward(m.pieces) {
		switch {
		case !p.isDigit():
			out[i] = p.text
		case digits == "" && p.text == "0":
			out[i] = "0"
		case digits != "" && i > first:
			digits, out[i] = digits[:len(digits)-1], digits[len(digits)-1:]
		default:
			digits, out[i] = "", digits
		}
	}
	return strings.TrimSpace(strings.Join(out, ""))
}
