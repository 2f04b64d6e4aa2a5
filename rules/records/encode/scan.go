package encode

import "filemill/rules/ascii"

// Most cells need no escaping, so finding that out is the hot loop of every
// writer. These look at eight bytes at a time.

// short returns a word made of all the bytes of s, which has one to seven.
func short(s string) uint64 {
	if n := len(s); n >= 4 {
		t := s[n-4:]
		return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(t[0])<<32 | uint64(t[1])<<40 | uint64(t[2])<<48 | uint64(t[3])<<56
	}
	return uint64(s[0]) | uint64(s[len(s)/2])<<8 | uint64(s[len(s)-1])<<16 | 'a'*ascii.Ones&^0xffffff
}

// below sets a bit of highs if some byte of w is less than c, which is ASCII.
func below(w uint64, c byte) uint64 { return (w - ascii.Ones*uint64(c)) &^ w }

// equal sets a bit of highs if some byte of w is c.
func equal(w uint64, c byte) uint64 { return below(w^ascii.Ones*uint64(c), 1) }

func jsonBits(w uint64) uint64 { return below(w, ' ') | equal(w, '"') | equal(w, '\\') | w }

// plainJSON reports whether s is ASCII that a JSON string can hold as it is.
func plainJSON(s string) bool {
	if len(s) < 8 {
		return s == "" || jsonBits(short(s))&ascii.Tops == 0
	}
	found := jsonBits(ascii.Word(s[len(s)-8:]))
	for ; len(s) > 8; s = s[8:] {
		found |= jsonBits(ascii.Word(s))
	}
	return found&ascii.Tops == 0
}

func csvBits(w uint64) uint64 {
	return below(w, '\r'+1) | equal(w, '"') | equal(w, ',') | equal(w, ';')
}

// plainCSV reports whether s, which is not empty, has no quote, line break,
// comma, semicolon or tab.
func plainCSV(s string) bool {
	if len(s) < 8 {
		return csvBits(short(s))&ascii.Tops == 0
	}
	found := csvBits(ascii.Word(s[len(s)-8:]))
	for ; len(s) > 8; s = s[8:] {
		found |= csvBits(ascii.Word(s))
	}
	return found&ascii.Tops == 0
}
