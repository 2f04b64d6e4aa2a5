// Package edit replaces text inside a file, and leaves all its other bytes as they are.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"filemill/rules/content/charset"
)

// Limit is the size of the largest text that is edited.
const Limit = 256 << 20

// headSize is how much of a file is read before it is judged to be binary. Most texts are shorter.
const headSize = 64 << 10

// The refusals.
var (
	ErrTooLarge = fmt.Errorf("it is, or would grow, past %d MB, the most that edit takes", Limit>>20)
	ErrEncoding = errors.New("it is not UTF-8, and this edit depends on what it is: set `encoding`, as to windows-1252 or shift_jis")
)

// Editor applies rules to files. It keeps its buffer from file to file, and belongs to one goroutine.
type Editor struct {
	Rules []Rule
	// Encoding is that of the files that are not UTF-8 and have no byte order mark, or "".
	Encoding string
	buffer   []byte
}

// Edit reads a file once and returns its new bytes, or nil if nothing matches or it is binary.
func (e *Editor) Edit(file *io.SectionReader) ([]byte, error) {
	data, err := e.read(file)
	if data == nil {
		return nil, err
	}
	mark, name := e.encodingOf(data)
	var edited []byte
	if name == "" {
		edited, err = e.editBytes(data[mark:])
	} else {
		edited, err = e.editAs(name, data[mark:])
	}
	if edited == nil || mark == 0 {
		return edited, err
	}
	return slices.Concat(data[:mark], edited), err
}

// read returns nil for a file whose start shows that it is binary.
func (e *Editor) read(file *io.SectionReader) ([]byte, error) {
	e.buffer = slices.Grow(e.buffer[:0], headSize)
	head := e.buffer[:min(file.Size(), headSize)]
	if _, err := io.ReadFull(file, head); err != nil {
		return nil, err
	}
	if IsBinary(head) && !charset.HasUTF16Mark(head) && !e.mayBeUTF16(head) {
		return nil, nil
	}
	if file.Size() > Limit {
		return nil, ErrTooLarge
	}
	e.buffer = slices.Grow(head, int(file.Size())-len(head))[:file.Size()]
	_, err := io.ReadFull(file, e.buffer[len(head):])
	if err != nil {
		return nil, err
	}
	return e.buffer, nil
}

func (e *Editor) mayBeUTF16(data []byte) bool {
	return e.Encoding != "" && charset.IsUTF16(e.Encoding) && bytes.IndexByte(data, 0) >= 0
}

// IsBinary reports whether a file that starts so has no lines that a person would read. A PDF may have no NUL.
func IsBinary(text []byte) bool {
	return bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(text, []byte("%PDF-"))
}

// encodingOf returns the length of the byte order mark, and the encoding, or "" for bytes that are edited as they are.
func (e *Editor) encodingOf(data []byte) (mark int, name string) {
	switch {
	case bytes.HasPrefix(data, []byte("\ufeff")):
		return 3, ""
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return 2, "utf-16le"
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return 2, "utf-16be"
	case e.Encoding == "", charset.ReadsAsUTF8(data, e.Encoding), charset.IsUTF16(e.Encoding) && !e.mayBeUTF16(data):
		return 0, ""
	default:
		return 0, e.Encoding
	}
}

// editBytes edits UTF-8. In a text of unknown encoding, it edits only what is sure to be plain ASCII.
func (e *Editor) editBytes(text []byte) ([]byte, error) {
	edited, err := e.editText(text, nil)
	seeksASCII := !slices.ContainsFunc(e.Rules, func(r Rule) bool { return !r.seeksASCII })
	switch {
	case edited == nil && (seeksASCII || err != nil) || utf8.Valid(text):
		return edited, err
	case IsBinary(text):
		return nil, nil
	case !seeksASCII:
		return nil, ErrEncoding
	default:
		return e.editText(text, checkASCII)
	}
}

// checkASCII refuses a match that could start or end inside a character: in Shift JIS, GBK and Big5, a second byte may look like ASCII from @ on.
func checkASCII(r *Rule, line []byte, match []int) error {
	isUnsure := func(at int) bool { return at > 0 && at < len(line) && line[at-1] >= utf8.RuneSelf && line[at] >= '@' }
	if !r.writesASCII || slices.ContainsFunc(match, isUnsure) {
		return ErrEncoding
	}
	return nil
}

func (e *Editor) editText(text []byte, check func(*Rule, []byte, []int) error) (edited []byte, err error) {
	for i, current := 0, text; i < len(e.Rules); i++ {
		next, err := e.Rules[i].apply(current, check)
		if err != nil {
			return nil, err
		} else if next != nil {
			current, edited = next, next
		}
	}
	if edited == nil || IsBinary(text) || bytes.Equal(edited, text) {
		return nil, nil
	}
	return edited, nil
}

// editAs edits text in a named encoding, if that gives back the very bytes that are not edited.
func (e *Editor) editAs(name string, data []byte) ([]byte, error) {
	encoding, err := charset.Lookup(name)
	if err != nil {
		return nil, err
	}
	text, err := encoding.NewDecoder().Bytes(data)
	if err != nil {
		return nil, err
	}
	edited, err := e.editText(text, nil)
	if edited == nil {
		return nil, err
	}
	if again, err := encoding.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, data) {
		return nil, fmt.Errorf("it has bytes that would change if it were read and written as %s: is that its encoding?", name)
	}
	if edited, err = encoding.NewEncoder().Bytes(edited); err != nil {
		return nil, fmt.Errorf("the new text has a character that %s lacks", name)
	}
	return append([]byte{}, edited...), nil // Never nil, which would say that nothing matched.
}
