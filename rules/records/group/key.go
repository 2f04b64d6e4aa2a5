package group

import (
	"encoding/binary"
	"strings"

	"filemill/rules/lang"
	"filemill/rules/value"
)

// keyOf returns the text by which a key, or a value under distinct, equals another.
func keyOf(v value.Value) string {
	switch {
	case v.Kind() == value.Number:
		return plainest(v)
	case v.IsBlank():
		return ""
	default:
		return v.String()
	}
}

// plainest spells a typed number as the language spells a result.
func plainest(v value.Value) string {
	text := v.String()
	if !strings.ContainsAny(text, "eE") {
		return value.Shortest(text)
	}
	if r, ok := v.Rat(); ok {
		return lang.Decimal(r).String()
	}
	return text
}

// appendPart adds one part of a key. With its length in front, no whole key starts another.
func appendPart(key []byte, part string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(part))), part...)
}
