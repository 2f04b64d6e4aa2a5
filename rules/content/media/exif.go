package media

import (
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/bep/imagemeta"

	"filemill/rules/value"
)

// Exif returns the EXIF tags of a photo, under exiftool's names, and the make
// and model of a video that names them. Any other file has none.
func Exif(ext string, f *io.SectionReader) (Tags, error) {
	c, err := sniff(f)
	if err != nil {
		return nil, err
	}
	tags, err := readTags(c, f, func(string) bool { return true })
	if err != nil && len(tags) == 0 {
		return nil, damaged(ext, err)
	}
	return tags.withDates(), nil
}

// withDates turns the tags that hold a time into dates, and drops those that are unset. A garbled one stays text.
func (t Tags) withDates() Tags {
	for i, tag := range t {
		if offset, ok := offsetTag(tag.Name); ok && !isGarbled(tag.Value.String()) {
			t[i].Value = value.Value{}
			if at := exifTime(tag.Value.String(), t.Get(offset).String(), time.UTC); !at.IsZero() {
				t[i].Value = value.OfDateTime(at)
			}
		}
	}
	return t
}

// ExifNames returns the usual EXIF tags, for suggestions. Files may hold others.
func ExifNames() []string {
	return strings.Fields(`Make Model LensMake LensModel LensInfo SerialNumber LensSerialNumber OwnerName Software
		Artist Copyright ImageDescription UserComment ImageUniqueID Rating
		DateTimeOriginal CreateDate ModifyDate OffsetTime OffsetTimeOriginal OffsetTimeDigitized SubSecTimeOriginal
		ISO FNumber ExposureTime ExposureProgram ExposureMode ExposureCompensation ApertureValue ShutterSpeedValue
		FocalLength FocalLengthIn35mmFormat Flash WhiteBalance MeteringMode SceneCaptureType DigitalZoomRatio
		Orientation ImageWidth ImageHeight ExifImageWidth ExifImageHeight XResolution YResolution ColorSpace
		GPSLatitude GPSLatitudeRef GPSLongitude GPSLongitudeRef GPSAltitude GPSDateStamp GPSTimeStamp`)
}

// tagReader gathers the wanted tags of one file.
type tagReader struct {
	want func(name string) bool
	tags Tags
	gps  bool // the directory being read is the GPS one, although it comes first
}

func (r *tagReader) add(name string, v value.Value) {
	if !v.IsMissing() {
		r.tags = append(r.tags, Tag{name, v})
	}
}

func (r *tagReader) image(format imagemeta.ImageFormat, f *io.SectionReader) error {
	_, err := imagemeta.Decode(imagemeta.Options{
		R:               fresh(f),
		ImageFormat:     format,
		Sources:         imagemeta.EXIF,
		ShouldHandleTag: r.wanted,
		HandleTag: func(t imagemeta.TagInfo) error {
			r.add(t.Tag, tagValue(t.Value))
			return nil
		},
	})
	return err
}

// wanted leaves out the thumbnail's tags, and those of other directories that
// share their numbers with GPS tags and would be taken for them.
func (r *tagReader) wanted(t imagemeta.TagInfo) bool {
	inGPS := r.gps || strings.HasSuffix(t.Namespace, "GPSInfoIFD")
	return r.want(t.Tag) && strings.HasPrefix(t.Namespace, "IFD0") && strings.HasPrefix(t.Tag, "GPS") == inGPS
}

func tagValue(v any) value.Value {
	switch v := v.(type) {
	case string:
		if v == "undef" { // a fraction over zero
			return value.Value{}
		}
		return textValue(v)
	case uint8:
		return value.OfInt(int64(v))
	case uint16:
		return value.OfInt(int64(v))
	case uint32:
		return value.OfInt(int64(v))
	case int32:
		return value.OfInt(int64(v))
	case int:
		return value.OfInt(int64(v))
	case float64:
		return floatValue(v)
	case interface{ Float64() float64 }:
		return floatValue(v.Float64())
	}
	return value.Value{}
}

func floatValue(f float64) value.Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return value.Value{}
	}
	return value.OfNumber(strconv.FormatFloat(math.Round(f*1e8)/1e8, 'f', -1, 64))
}

// tiff reads a TIFF, or a RAW file that differs from one only in its magic number.
func (r *tagReader) tiff(f *io.SectionReader) error {
	var order [1]byte
	if _, err := f.ReadAt(order[:], 0); err != nil {
		return err
	}
	magic := "MM\x00*"
	if order[0] == 'I' {
		magic = "II*\x00"
	}
	return r.image(imagemeta.TIFF, io.NewSectionReader(relabelled{f, magic}, 0, f.Size()))
}

// relabelled is a file with other first bytes.
type relabelled struct {
	io.ReaderAt
	magic string
}

func (r relabelled) ReadAt(p []byte, at int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(p, at)
	if at < int64(len(r.magic)) {
		copy(p[:n], r.magic[at:])
	}
	return n, err
}

// raf reads the JPEG preview in which Fujifilm keeps a RAW file's tags.
func (r *tagReader) raf(f *io.SectionReader) error {
	var place [8]byte
	if _, err := f.ReadAt(place[:], 84); err != nil {
		return err
	}
	at, size := binary.BigEndian.Uint32(place[:]), binary.BigEndian.Uint32(place[4:])
	return r.image(imagemeta.JPEG, io.NewSectionReader(f, int64(at), int64(size)))
}

// cr3 reads the small TIFFs in which Canon keeps each directory of tags.
func (r *tagReader) cr3(f *io.SectionReader) error {
	const canon = "\x85\xc0\xb6\x87\x82\x0f\x11\xe0\x81\x11\xf4\xce\x46\x2b\x6a\x48"
	moov, err := findBox(f, "moov")
	if moov == nil {
		return err
	}
	return eachBox(moov, func(kind string, body *io.SectionReader) error {
		if kind != "uuid" || string(peek(body, len(canon))) != canon {
			return nil
		}
		return eachBox(after(body, len(canon)), func(kind string, body *io.SectionReader) error {
			if !listed("CMT1 CMT2 CMT4", kind) {
				return nil
			}
			r.gps = kind == "CMT4"
			return r.tiff(body)
		})
	})
}
