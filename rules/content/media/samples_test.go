package media

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	jpegcodec "image/jpeg"
	pngcodec "image/png"
	"io"
	"slices"
	"time"
)

// This file builds small files of each kind, laid out as cameras lay them out.

func section(b []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(b), 0, int64(len(b)))
}

func be32(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

type field struct {
	id   uint16
	text string
}

// directory spells text fields as a TIFF directory that lies at the given
// offset. With next, it points to an EXIF directory that holds those.
func directory(order binary.AppendByteOrder, at int, fields, next []field) []byte {
	count := len(fields) + min(len(next), 1)
	out, at := order.AppendUint16(nil, uint16(count)), at+2+12*count+4
	entry := func(id, kind uint16, n, offset int) {
		out = order.AppendUint32(order.AppendUint32(order.AppendUint16(order.AppendUint16(out, id), kind), uint32(n)), uint32(offset))
	}
	var data []byte
	for _, f := range fields {
		entry(f.id, 2, len(f.text)+1, at+len(data))
		data = append(data, f.text+"\x00\x00"[:2-len(f.text)%2]...)
	}
	if len(next) > 0 {
		entry(0x8769, 4, 1, at+len(data))
		data = append(data, directory(order, at+len(data), next, nil)...)
	}
	return slices.Concat(out, make([]byte, 4), data)
}

// shot is what a camera records of when a picture was taken.
type shot struct{ clock, offset string }

func (s shot) fields() []field {
	if s.offset == "" {
		return []field{{0x9003, s.clock}}
	}
	return []field{{0x9003, s.clock}, {0x9011, s.offset}}
}

func tiffOf(magic, extra string, fields, next []field) []byte {
	var order binary.AppendByteOrder = binary.BigEndian
	if magic[0] == 'I' {
		order = binary.LittleEndian
	}
	at := 8 + len(extra)
	return slices.Concat(order.AppendUint32([]byte(magic), uint32(at)), []byte(extra), directory(order, at, fields, next))
}

func (s shot) tiff(magic, extra, maker string) []byte {
	return tiffOf(magic, extra, []field{{0x010f, maker}, {0x0110, "Test 100  "}, {0x0132, "2025:12:24 18:00:00"}}, s.fields())
}

func (s shot) jpeg() []byte {
	var plain bytes.Buffer
	_ = jpegcodec.Encode(&plain, image.NewGray(image.Rect(0, 0, 64, 64)), nil)
	exif := append([]byte("Exif\x00\x00"), s.tiff("MM\x00*", "", "Acme Optics")...)
	return slices.Concat([]byte("\xff\xd8\xff\xe1"), be32(len(exif) + 2)[2:], exif, plain.Bytes()[2:])
}

func (s shot) png() []byte {
	const afterHeader = 33
	var plain bytes.Buffer
	_ = pngcodec.Encode(&plain, image.NewGray(image.Rect(0, 0, 8, 8)))
	chunk := append([]byte("eXIf"), s.tiff("II*\x00", "", "Acme Optics")...)
	return slices.Concat(plain.Bytes()[:afterHeader], be32(len(chunk)-4), chunk, be32(int(crc32.ChecksumIEEE(chunk))), plain.Bytes()[afterHeader:])
}

func (s shot) raf() []byte {
	head, preview := make([]byte, 148), s.jpeg()
	copy(head, "FUJIFILMCCD-RAW 0201FF000000Test")
	copy(head[60:], "0100")
	copy(head[84:], slices.Concat(be32(len(head)), be32(len(preview))))
	return append(head, preview...)
}

func box(kind string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(be32(len(body)+8), []byte(kind), body)
}

func (s shot) cr3() []byte {
	canon := []byte("\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48")
	return slices.Concat(box("ftyp", []byte("crx \x00\x00\x00\x01crx isom")), box("moov", box("uuid", canon,
		box("CNCV", []byte("CanonCR3_001/00.09.00/00.00.00")),
		box("CMT1", tiffOf("II*\x00", "", []field{{0x010f, "Canon"}}, nil)),
		box("CMT2", tiffOf("II*\x00", "", s.fields(), nil)))))
}

// stills returns a picture of each kind that can be built without an encoder, by its extension.
func (s shot) stills() map[string][]byte {
	return map[string][]byte{
		"jpg": s.jpeg(), "png": s.png(), "raf": s.raf(), "cr3": s.cr3(),
		"tif": s.tiff("II*\x00", "", "Acme Optics"),
		"dng": s.tiff("II*\x00", "", "Leica"),
		"cr2": s.tiff("II*\x00", "CR\x02\x00\x00\x00\x00\x00", "Canon"),
		"nef": s.tiff("MM\x00*", "", "NIKON CORPORATION"),
		"arw": s.tiff("II*\x00", "", "SONY"),
		"pef": s.tiff("MM\x00*", "", "PENTAX"),
		"orf": s.tiff("IIRO", "", "OLYMPUS"),
		"rw2": s.tiff("IIU\x00", "\x88\xe7\x74\xd8\xf8\x25\x1d\x4d\x94\x7a\x6e\x77\x82\x2b\x5d\x6a", "Panasonic"),
	}
}

func since1904(t time.Time) int { return int(t.Unix() + 2_082_844_800) }

// movieOf returns a video whose header comes after its frames.
func movieOf(seconds int, more ...[]byte) []byte {
	header := box("mvhd", be32(0), be32(seconds), make([]byte, 92))
	return slices.Concat(box("ftyp", []byte("qt  \x00\x00\x00\x00qt  ")), box("mdat", make([]byte, 1<<20)), box("moov", header, slices.Concat(more...)))
}

func appleMeta(date string) []byte {
	return box("meta", box("hdlr", make([]byte, 8), []byte("mdta"), make([]byte, 14)),
		box("keys", be32(0), be32(1), box("mdta", []byte("com.apple.quicktime.creationdate"))),
		box("ilst", box("\x00\x00\x00\x01", box("data", be32(1), be32(0), []byte(date)))))
}
