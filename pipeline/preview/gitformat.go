package preview

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1" //nolint:gosec // Git names a file's content by it.
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/records/encode/display"
)

func (p *patcher) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(p.out, format, args...) // The writer keeps the error for Flush.
}

// name spells path as git does, after a/ or b/ or nothing.
func (p *patcher) name(side, path string) string {
	if path == "" {
		return "/dev/null"
	}
	path, _ = naming.Below(path, p.root)
	name := side + filepath.ToSlash(path)
	if Escape(name) == name && !strings.ContainsAny(name, ` "\`) {
		return name
	}
	quoted := []byte{'"'}
	for i := 0; i < len(name); {
		r, n := utf8.DecodeRuneInString(name[i:])
		for _, c := range []byte(name[i : i+n]) {
			switch {
			case display.IsHidden(r, n):
				quoted = fmt.Appendf(quoted, `\%03o`, c)
			case c == '"' || c == '\\':
				quoted = append(quoted, '\\', c)
			default:
				quoted = append(quoted, c)
			}
		}
		i += n
	}
	return string(quoted) + `"`
}

func (p *patcher) header(e edit, before, after blob) {
	switch {
	case e.from == "":
		p.printf("diff --git %s %s\nnew file mode %s\n", p.name("a/", e.to), p.name("b/", e.to), after.mode)
		return
	case e.to == "":
		p.printf("diff --git %s %s\ndeleted file mode %s\n", p.name("a/", e.from), p.name("b/", e.from), before.mode)
		return
	}
	p.printf("diff --git %s %s\n", p.name("a/", e.from), p.name("b/", e.to))
	if before.mode != after.mode {
		p.printf("old mode %s\nnew mode %s\n", before.mode, after.mode)
	}
	if e.carry != nil {
		verb := "rename"
		if e.carry.Kind == plan.Copy {
			verb = "copy"
		}
		p.printf("%s from %s\n%s to %s\n", verb, p.name("", e.from), verb, p.name("", e.to))
	}
}

func (p *patcher) body(e edit, before, after []byte) {
	switch {
	case bytes.Equal(before, after):
	case isText(before) && isText(after):
		p.printf("--- %s\n+++ %s\n", p.name("a/", e.from), p.name("b/", e.to))
		for _, h := range hunks(before, after, 0) {
			p.printf("%s\n%s", h.header(), h.body)
		}
	default:
		p.printf("index %x..%x\nGIT binary patch\n", blobID(e.from, before), blobID(e.to, after))
		p.literal(after)
		p.literal(before) // for git apply --reverse
	}
}

// isText is false for all that could steer a terminal, which then goes in the
// binary form: a patch cannot escape it.
func isText(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool {
		return r < ' ' && r != '\n' && r != '\r' && r != '\t' || r >= 0x7f && r <= 0x9f
	})
}

func blobID(path string, data []byte) []byte {
	if path == "" {
		return make([]byte, sha1.Size)
	}
	h := sha1.New() //nolint:gosec // See the import.
	h.Write(fmt.Appendf(nil, "blob %d\x00", len(data)))
	h.Write(data)
	return h.Sum(nil)
}

// literal writes data deflated, in lines of git's base 85 that start with their length.
func (p *patcher) literal(data []byte) {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(data) // A buffer takes every write.
	_ = z.Close()
	p.printf("literal %d\n", len(data))
	for chunk := range slices.Chunk(packed.Bytes(), 52) {
		line := append(p.out.AvailableBuffer(), digits[9+len(chunk)])
		for group := range slices.Chunk(chunk, 4) {
			var four [4]byte
			var five [5]byte
			copy(four[:], group)
			for i, n := 4, binary.BigEndian.Uint32(four[:]); i >= 0; i, n = i-1, n/85 {
				five[i] = digits[n%85]
			}
			line = append(line, five[:]...)
		}
		_, _ = p.out.Write(append(line, '\n'))
	}
	p.printf("\n")
}
