package media

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

// maxXMP is how much of a packet is searched for a date.
const maxXMP = 16 << 20

// xmpDates are the properties that say when a picture was taken, the surest first.
func xmpDates() []xml.Name {
	return []xml.Name{
		{Space: "http://ns.adobe.com/exif/1.0/", Local: "DateTimeOriginal"},
		{Space: "http://ns.adobe.com/photoshop/1.0/", Local: "DateCreated"},
		{Space: "http://ns.adobe.com/xap/1.0/", Local: "CreateDate"},
	}
}

// xmpValues holds the text of each of xmpDates.
type xmpValues [3]string

// read takes the picture's own properties from a packet, up to its end or to the damage that it returns.
// Those nested deeper describe other pictures, such as the ones that a collage was made from.
func (v *xmpValues) read(r io.Reader) error {
	names, decoder := xmpDates(), xml.NewDecoder(io.LimitReader(r, maxXMP))
	var open []xml.Name
	isIn := func(depth int) bool { return len(open) > depth && open[len(open)-1-depth].Local == "RDF" }
	set := func(name xml.Name, text string) {
		if i := slices.Index(names, name); i >= 0 && v[i] == "" {
			v[i] = strings.TrimSpace(text)
		}
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if open = append(open, t.Name); isIn(1) {
				for _, attr := range t.Attr {
					set(attr.Name, attr.Value)
				}
			}
		case xml.CharData:
			if isIn(2) {
				set(open[len(open)-1], string(t))
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		}
	}
}

func (v *xmpValues) taken(zone *time.Location) (time.Time, error) {
	const month, minute = len("2006-01"), len("2006-01-02T15:04")
	for i, text := range v {
		switch {
		case len(text) > minute && text[minute] != ':': // An offset follows the minutes.
			text = text[:minute] + ":00" + text[minute:]
		case len(text) > 0 && len(text) <= month: // A year or a month is no day, and the later properties tell of the scan.
			return time.Time{}, nil
		}
		if at := exifTime(text, "", zone); !at.IsZero() {
			return at, nil
		} else if isGarbled(text) {
			return at, fmt.Errorf("the XMP tag %s is %q, which is no date", xmpDates()[i].Local, v[i])
		}
	}
	return time.Time{}, nil
}

// embeddedXMP returns the date in a picture's own XMP, or the zero time.
func embeddedXMP(c container, f *io.SectionReader, zone *time.Location) (time.Time, error) {
	var values xmpValues
	formats := map[container]imagemeta.ImageFormat{
		jpeg: imagemeta.JPEG, webp: imagemeta.WebP, jxl: imagemeta.JXL, heif: imagemeta.HEIF, tiff: imagemeta.TIFF,
	}
	if c == png {
		values.readPNG(f)
	} else if format, ok := formats[c]; ok {
		// Damage to the container has shown in the search for EXIF.
		_, _ = imagemeta.Decode(imagemeta.Options{R: fresh(f), ImageFormat: format, Sources: imagemeta.XMP, HandleXMP: func(r io.Reader) error {
			_ = values.read(r) // A packet may end in padding, or go on in another segment.
			_, err := io.Copy(io.Discard, r)
			return err
		}})
	}
	return values.taken(zone)
}

// readPNG reads the text chunk that holds XMP, which the library passes over.
func (v *xmpValues) readPNG(f *io.SectionReader) {
	const start = "iTXtXML:com.adobe.xmp\x00"
	var head [4 + len(start) + 4]byte // the length, start, whether and how it is packed, and two empty names
	for at := int64(8); ; at += 12 + int64(binary.BigEndian.Uint32(head[:])) {
		if _, err := f.ReadAt(head[:], at); err != nil || string(head[4:8]) == "IEND" || head[4] == 0 {
			return
		}
		if !bytes.HasPrefix(head[4:], []byte(start)) {
			continue
		}
		packet := io.NewSectionReader(f, at+int64(len(head)), max(0, int64(binary.BigEndian.Uint32(head[:]))+8-int64(len(head))))
		if head[4+len(start)] == 0 {
			_ = v.read(packet) // As for the other formats.
		} else if unpacked, err := zlib.NewReader(packet); err == nil {
			_ = v.read(unpacked)
		}
		return
	}
}
