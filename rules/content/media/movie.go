package media

import (
	"encoding/binary"
	"io"
	"strings"
	"time"

	"github.com/bep/imagemeta"

	"filemill/rules/value"
)

// The tags that a video's times go under.
const (
	appleDate  = "CreationDate"    // the phone's clock, with its offset
	headerDate = "MediaCreateDate" // UTC
)

// movie reads an MP4 or QuickTime file's header, Apple's keys, and the EXIF
// that Canon's cameras put in a thumbnail.
func (r *tagReader) movie(f *io.SectionReader) error {
	moov, err := findBox(f, "moov")
	if moov == nil {
		return err
	}
	return eachBox(moov, r.moviePart)
}

func (r *tagReader) moviePart(kind string, body *io.SectionReader) error {
	switch kind {
	case "mvhd":
		if at := headerTime(peek(body, 12)); !at.IsZero() {
			r.add(headerDate, value.OfDateTime(at))
		}
	case "meta":
		return r.appleKeys(body)
	case "udta":
		// Makers fill this box as they please, so a fault in it is no damage.
		if meta, _ := findBox(body, "meta"); meta != nil {
			_ = r.appleKeys(meta)
		}
		if thumbnail, _ := findBox(body, "CNTH", "CNDA"); thumbnail != nil {
			_ = r.image(imagemeta.JPEG, thumbnail)
		}
	}
	return nil
}

// headerTime reads the creation time at the start of a movie header.
func headerTime(b []byte) time.Time {
	const from1904To1970 = 2_082_844_800
	if len(b) < 12 {
		return time.Time{}
	}
	seconds := int64(binary.BigEndian.Uint32(b[4:]))
	if b[0] == 1 {
		seconds = int64(binary.BigEndian.Uint64(b[4:]))
	}
	if seconds >= from1904To1970 { // Less means that the writer counted from 1970.
		seconds -= from1904To1970
	}
	at := time.Unix(seconds, 0).UTC()
	if at.Year() <= 1970 || at.Year() > 9999 {
		return time.Time{}
	}
	return at
}

// appleKeys reads a meta box: a list of keys, and values that refer to them by number.
func (r *tagReader) appleKeys(meta *io.SectionReader) error {
	meta = metaBoxes(meta)
	keys, _ := findBox(meta, "keys")
	values, _ := findBox(meta, "ilst")
	if keys == nil || values == nil {
		return nil
	}
	var names []string
	err := eachBox(after(keys, 8), func(_ string, key *io.SectionReader) error {
		names = append(names, appleTag(string(peek(key, 64))))
		return nil
	})
	if err != nil {
		return err
	}
	return eachBox(values, func(number string, item *io.SectionReader) error {
		n := int64(binary.BigEndian.Uint32([]byte(number)))
		if n < 1 || n > int64(len(names)) || names[n-1] == "" {
			return nil
		}
		data, err := findBox(item, "data")
		if data != nil {
			r.add(names[n-1], textValue(cString(peek(after(data, 8), 256))))
		}
		return err
	})
}

func appleTag(key string) string {
	switch strings.TrimPrefix(key, "com.apple.quicktime.") {
	case "creationdate":
		return appleDate
	case "make", "com.android.manufacturer":
		return "Make"
	case "model", "com.android.model":
		return "Model"
	case "software":
		return "Software"
	}
	return ""
}
