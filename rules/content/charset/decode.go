package charset

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const advice = "set encoding to what the file was saved in, such as windows-1252, gbk or shift_jis (encoding: utf-8 replaces the bad bytes)"

// ErrUnnamed says that bytes are not UTF-8, and that nothing names their encoding.
var ErrUnnamed = errors.New("the text is not valid UTF-8; " + advice)

// Invalid says that bytes are not in the encoding that the user named.
func Invalid(name string) error { return fmt.Errorf("the text is not valid %s; %s", name, advice) }

// Decoder reads the encoding called name, unless a byte order mark names another. Only UTF-8 replaces
// bad bytes. Any other encoding gives invalid UTF-8 for them, so that one check finds both, with their line.
func Decoder(name string) (*encoding.Decoder, error) {
	enc, err := Lookup(name)
	if err != nil {
		return nil, err
	}
	if enc == unicode.UTF8 {
		return &encoding.Decoder{Transformer: transform.Chain(unicode.BOMOverride(transform.Nop), enc.NewDecoder())}, nil
	}
	written, _ := enc.NewEncoder().Bytes([]byte("\ufffd")) // Most encodings cannot write it.
	return &encoding.Decoder{Transformer: unicode.BOMOverride(strict{enc.NewDecoder(), written})}, nil
}

// strict spoils each U+FFFD that a decoder puts for bad bytes.
type strict struct {
	transform.Transformer
	written []byte // U+FFFD as the encoding itself writes it
}

func (s strict) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = s.Transformer.Transform(dst, src, atEOF)
	if out := dst[:nDst]; bytes.Contains(out, []byte("\ufffd")) && (len(s.written) == 0 || !bytes.Contains(src[:nSrc], s.written)) {
		copy(out, bytes.ReplaceAll(out, []byte("\ufffd"), []byte("\xff\xff\xff")))
	}
	return nDst, nSrc, err
}

// Decode returns data as text. With the error Invalid, the text has U+FFFD for the bad bytes.
func Decode(data []byte, name string) (string, error) {
	decoder, err := Decoder(name)
	if err != nil {
		return "", err
	}
	text, err := decoder.Bytes(data)
	if err == nil && !utf8.Valid(text) {
		return strings.ToValidUTF8(string(text), "\ufffd"), Invalid(name)
	}
	return string(text), err
}

// CheckStart refuses to take for UTF-16 what starts with no byte order mark and no NUL.
// Nearly any bytes decode as UTF-16, but there a line end, a space and a digit each have a NUL.
func CheckStart(start []byte, name string) error {
	if len(start) > 0 && IsUTF16(name) && bytes.IndexByte(start, 0) < 0 && !HasUTF16Mark(start) && !bytes.HasPrefix(start, []byte("\ufeff")) {
		return Invalid(name)
	}
	return nil
}

// Text returns data as it is if it is UTF-8, and else decoded from fallback.
// With no fallback the error is ErrUnnamed. With an error, the text has U+FFFD for the bad bytes.
func Text(data []byte, fallback string) (string, error) {
	err := ErrUnnamed
	switch {
	case ReadsAsUTF8(data, fallback):
		return strings.TrimPrefix(string(data), "\ufeff"), nil
	case fallback != "":
		if err = CheckStart(data, fallback); err == nil {
			return Decode(data, fallback)
		}
	case HasUTF16Mark(data):
		return Decode(data, "utf-16")
	}
	return strings.ToValidUTF8(string(data), "\ufffd"), err
}

// Declared decodes data that says it is in the encoding called label. Programs claim
// UTF-8 for whatever they are given, so fallback stands in where that claim is false.
func Declared(data []byte, label, fallback string) (string, error) {
	if isUTF8(label) {
		text, err := Text(data, fallback)
		if errors.Is(err, ErrUnnamed) {
			err = errors.New("the text declares UTF-8, but is not valid UTF-8; " + advice)
		}
		return text, err
	}
	text, err := Decode(data, label)
	switch {
	case err == nil || isUTF8(fallback):
		return text, nil
	case utf8.Valid(data):
		return string(data), nil
	}
	return text, fmt.Errorf("the text declares %s, but has bytes that are not valid in it; encoding: utf-8 replaces them", label)
}

func isUTF8(name string) bool {
	enc, _ := Lookup(name)
	return enc == unicode.UTF8
}
