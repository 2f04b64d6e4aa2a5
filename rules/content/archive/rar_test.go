package archive

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// The rars here are written from the format's description, with their members stored as they are.

var le = binary.LittleEndian

func vints(numbers ...uint64) (b []byte) {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

func block5(parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	body = append(vints(uint64(len(body))), body...)
	return append(le.AppendUint32(nil, crc32.ChecksumIEEE(body)), body...)
}

// piece is a member, or the stretch of it from..to that one volume holds.
type piece struct {
	name, content string
	from, to      int
	link          string
	claims        uint64 // a size other than its own
}

func whole(name, content string) piece { return piece{name: name, content: content, to: len(content)} }

func (p piece) parts() (data []byte, sum uint32, before, after uint64) {
	data = []byte(p.content[p.from:p.to])
	if p.to < len(p.content) {
		return data, crc32.ChecksumIEEE(data), min(uint64(p.from), 1), 1
	}
	return data, crc32.ChecksumIEEE([]byte(p.content)), min(uint64(p.from), 1), 0
}

// rar5 writes volume number of count.
func rar5(number, count uint64, pieces ...piece) []byte {
	main := vints(1, 0, min(count-1, 1))
	if number > 0 {
		main = vints(1, 0, 3, number)
	}
	b := append([]byte(rarMagic+"\x01\x00"), block5(main)...)
	for _, p := range pieces {
		data, sum, before, after := p.parts()
		head, extra := vints(2, 2|before<<3|after<<4), []byte(nil)
		if p.link != "" {
			extra = append(vints(uint64(4+len(p.link)), 5, 1, 0, uint64(len(p.link))), p.link...)
			head = vints(2, 3, uint64(len(extra)))
		}
		b = slices.Concat(b, block5(head, vints(uint64(len(data)), 4, max(p.claims, uint64(len(p.content))), 0o100644),
			le.AppendUint32(nil, sum), vints(0, 1, uint64(len(p.name))), []byte(p.name), extra), data)
	}
	return append(b, block5(vints(5, 0, min(count-1-number, 1)))...)
}

func block4(kind byte, flags uint64, body []byte) []byte {
	b := append(le.AppendUint16(le.AppendUint16([]byte{kind}, uint16(flags)), uint16(7+len(body))), body...)
	return append(le.AppendUint16(nil, uint16(crc32.ChecksumIEEE(b))), b...)
}

// rar4 is rar5 in the older format.
func rar4(number, count uint64, pieces ...piece) []byte {
	b := append([]byte(rarMagic+"\x00"), block4(0x73, min(count-1, 1), make([]byte, 6))...)
	for _, p := range pieces {
		data, sum, before, after := p.parts()
		h := append(le.AppendUint32(le.AppendUint32(nil, uint32(len(data))), uint32(len(p.content))), 3)
		h = append(le.AppendUint32(le.AppendUint32(h, sum), 0x58a35000), 20, 0x30)
		h = append(le.AppendUint32(le.AppendUint16(h, uint16(len(p.name))), 0o100644), p.name...)
		b = slices.Concat(b, block4(0x74, 0x8000|before|after<<1, h), data)
	}
	return append(b, block4(0x7b, min(count-1-number, 1), nil)...)
}

func inThree(write func(number, count uint64, pieces ...piece) []byte) [][]byte {
	cut := func(from, to int) piece { return piece{name: "d/b", content: "abcdef", from: from, to: to} }
	return [][]byte{write(0, 3, whole("a", "1"), cut(0, 2)), write(1, 3, cut(2, 4)), write(2, 3, cut(4, 6), whole("c", "3"))}
}

func TestRarInVolumes(t *testing.T) {
	for _, files := range [][][]byte{inThree(rar4), inThree(rar5)} {
		if got, err := unpackAll(t, volumesOf("x.r02", files...), Options{}); err != nil || !maps.Equal(got, map[string]string{"a": "1", "d/b": "abcdef", "c": "3"}) {
			t.Errorf("got %q, %v", got, err)
		}
		if _, err := unpackAll(t, volumesOf("x.r01", files[:2]...), Options{}); err == nil || !strings.Contains(err.Error(), `"x.r01" is missing`) {
			t.Errorf("without the last: %v", err)
		}
		if a, err := List(t.Context(), volumesOf("x.r03", append(files, []byte("stale"))...), Options{Zone: time.UTC}); err != nil || a.Unused != 1 {
			t.Errorf("with one too many: %+v, %v", a, err)
		}
	}
}

func TestRarLinks(t *testing.T) {
	data := rar5(0, 1, whole("d/a", "1"), piece{name: "l", link: "d"})
	if got, err := unpackAll(t, volumesOf("", data), Options{Links: true}); err != nil || !maps.Equal(got, map[string]string{"d/a": "1", "l": "-> d"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRarRefused(t *testing.T) {
	good := rar5(0, 1, whole("a", "content"))
	locked := append([]byte(rarMagic+"\x01\x00"), block5(vints(4, 0, 0, 0, 15), make([]byte, 16))...)
	for want, data := range map[string][]byte{
		"damaged":            []byte(strings.Replace(string(good), "content", "contend", 1)),
		"cut short":          good[:len(good)-10],
		"is encrypted":       locked,
		"outside the folder": rar4(0, 1, whole("../a", "1")),
		"points outside":     rar5(0, 1, piece{name: "l", link: ".."}),
		"more than 256 MB":   rar5(0, 1, piece{name: "a", claims: 1 << 30}),
	} {
		if _, err := unpack(t, data, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOurRarsAreReal(t *testing.T) {
	if _, err := exec.LookPath("bsdtar"); err != nil {
		t.Skip("needs bsdtar")
	}
	a, b := whole("a", "1"), whole("d/b", "abc")
	for _, data := range [][]byte{rar4(0, 1, a, b), rar5(0, 1, a, b)} {
		cmd := exec.CommandContext(t.Context(), "bsdtar", "-xOf", "-")
		cmd.Stdin = bytes.NewReader(data)
		if out, err := cmd.CombinedOutput(); err != nil || string(out) != "1abc" {
			t.Errorf("bsdtar gives %q, %v", out, err)
		}
	}
}
