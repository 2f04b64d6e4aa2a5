package ascii

import "encoding/binary"

// A word is eight bytes of text in one number, so that a loop can test them all at once.
const (
	Ones = 0x0101010101010101 // 1 in each byte; times a character, that character in each
	Tops = 0x8080808080808080 // the top bit of each byte, which no ASCII character has
)

// Word returns the first eight bytes of s.
func Word(s string) uint64 { return binary.LittleEndian.Uint64([]byte(s[:8])) }
