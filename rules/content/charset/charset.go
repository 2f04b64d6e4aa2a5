// Package charset turns bytes into text by the encoding that a user or a format
// names. It never chooses among encodings.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
)

// Lookup returns an encoding by its name on the web, with IANA, on Windows or in the mail that Python writes.
func Lookup(name string) (encoding.Encoding, error) {
	label := strings.ToLower(strings.TrimSpace(name))
	switch label {
	case "cp932", "shift-jis":
		label = "shift_jis"
	case "cp949", "ms949", "uhc", "euc_kr":
		label = "euc-kr"
	case "cp950", "ms950", "big5_tw":
		label = "big5"
	case "eucgb2312_cn", "euc-cn":
		label = "gbk"
	case "cp874":
		label = "windows-874"
	case "latin-1", "latin_1":
		label = "latin1"
	}
	if enc, err := htmlindex.Get(label); err == nil && enc != encoding.Replacement {
		return enc, nil
	}
	if enc, _ := ianaindex.IANA.Encoding(label); enc != nil {
		return enc, nil
	}
	return nil, fmt.Errorf("%q is not a known encoding; use a name such as utf-8, utf-16le, windows-1252, latin1, cp437, gbk or shift_jis", name)
}

// IsUTF16 reports whether name is that of UTF-16, in either byte order.
func IsUTF16(name string) bool {
	enc, err := Lookup(name)
	if err != nil {
		return false
	}
	name, _ = htmlindex.Name(enc)
	return strings.HasPrefix(name, "utf-16")
}

// ReadsAsUTF8 reports whether data is UTF-8 rather than in the encoding called name.
// UTF-16 and ISO-2022-JP can be valid UTF-8 too, but one full of NULs or escapes.
func ReadsAsUTF8(data []byte, name string) bool {
	if bytes.IndexByte(data, 0) >= 0 && IsUTF16(name) {
		return false
	}
	if bytes.Contains(data, []byte("\x1b$")) {
		if enc, _ := Lookup(name); enc == japanese.ISO2022JP {
			return false
		}
	}
	return utf8.Valid(data)
}

// Scan reports whether all of r reads as UTF-8, but for a last character that may be cut short. It reads size bytes at a time.
func Scan(r io.Reader, name string, size int) (isUTF8, isCut bool, err error) {
	buf := make([]byte, size+utf8.UTFMax)
	for kept := 0; ; {
		n, err := io.ReadFull(r, buf[kept:])
		block := buf[:kept+n]
		whole := withoutCutRune(block)
		switch {
		case !ReadsAsUTF8(whole, name):
			return false, false, nil
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			return true, len(whole) < len(block), nil
		case err != nil:
			return false, false, err
		}
		kept = copy(buf, block[len(whole):])
	}
}

func withoutCutRune(b []byte) []byte {
	for i := len(b) - 1; i >= 0 && i > len(b)-utf8.UTFMax; i-- {
		if !utf8.FullRune(b[i:]) {
			return b[:i]
		}
	}
	return b
}

// HasUTF16Mark reports whether data starts with the byte order mark of UTF-16.
func HasUTF16Mark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}
