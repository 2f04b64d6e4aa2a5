package media

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"strings"

	"filemill/rules/content/charset"
)

func mp4Name(kind string) string {
	return map[string]string{"\xa9nam": "title", "\xa9ART": "artist", "\xa9art": "artist", "\xa9alb": "album", "aART": "album_artist", "\xa9wrt": "composer",
		"\xa9gen": "genre", "gnre": "genre", "\xa9day": "year", "trkn": "track", "disk": "disc", "\xa9cmt": "comment", "cpil": "compilation"}[kind]
}

// readMP4 reads the tags of an M4A file, in the list that iTunes introduced.
func (t track) readMP4(f *io.SectionReader) error {
	meta, err := findBox(f, "moov", "udta", "meta")
	if meta == nil && err == nil {
		meta, err = findBox(f, "moov", "meta")
	}
	if meta == nil {
		return err
	}
	list, err := findBox(metaBoxes(meta), "ilst")
	if list == nil {
		return err
	}
	return eachBox(list, func(kind string, item *io.SectionReader) error {
		name := mp4Name(kind)
		if name == "" {
			return nil
		}
		return eachBox(item, func(inner string, body *io.SectionReader) error {
			switch data := peek(after(body, 8), maxTagText); {
			case inner != "data":
			case kind == "gnre" && len(data) == 2:
				t.add(name, genreName(data[1]-1))
			case kind == "cpil" && len(data) > 0:
				t.add(name, fmt.Sprint(data[len(data)-1]))
			case (name == "track" || name == "disc") && len(data) >= 6:
				t.add(name, fmt.Sprint(bigEndian(data[2:4], 8), "/", bigEndian(data[4:6], 8)))
			default:
				t.add(name, strings.ToValidUTF8(string(data), "\ufffd"))
			}
			return nil
		})
	})
}

func chunkName(kind string) string {
	return map[string]string{"INAM": "title", "NAME": "title", "IART": "artist", "AUTH": "artist", "IPRD": "album", "IMUS": "composer",
		"IGNR": "genre", "ICRD": "year", "ITRK": "track", "IPRT": "track", "ICMT": "comment", "ANNO": "comment"}[kind]
}

// readChunks reads a WAV or AIFF file's own tags, and an ID3 tag in it, which counts first.
func (t track) readChunks(f *io.SectionReader, encoding string) error {
	var order binary.ByteOrder = binary.LittleEndian
	if string(peek(f, 4)) == "FORM" {
		order = binary.BigEndian
	}
	id3, own := track{}, map[string][]byte{}
	var read func(kind string, body *io.SectionReader) error
	inList := false
	read = func(kind string, body *io.SectionReader) (err error) {
		switch name := chunkName(kind); {
		case name != "":
			own[name], _, _ = bytes.Cut(peek(body, maxTagText), []byte{0})
		case strings.EqualFold(kind, "id3 "):
			_, err = id3.readID3(body)
		case kind == "LIST" && !inList && string(peek(body, 4)) == "INFO":
			inList = true
			err = eachChunk(after(body, 4), order, read)
			inList = false
		}
		return err
	}
	err := eachChunk(after(f, 12), order, read)
	for name, data := range own {
		if id3[name] == nil {
			text, fault := charset.Text(data, encoding)
			t.add(name, text)
			err = cmp.Or(err, fault)
		}
	}
	maps.Copy(t, id3)
	return err
}

// eachChunk calls visit with each chunk of RIFF or IFF. The last may claim more than is there, as a recording's sound does.
func eachChunk(f *io.SectionReader, order binary.ByteOrder, visit func(kind string, body *io.SectionReader) error) error {
	var longSize int64 // of the sound of RF64, which its own header cannot hold
	for at, n := int64(0), 0; f.Size()-at >= 8 && n < maxBoxes; n++ {
		head, err := exactly(f, at, 8)
		if err != nil {
			return err
		}
		kind, size := string(head[:4]), int64(order.Uint32(head[4:]))
		if kind == "data" && longSize > 0 {
			size = longSize
		}
		size = min(size, f.Size()-at-8)
		body := io.NewSectionReader(f, at+8, size)
		if sizes := peek(body, 16); kind == "ds64" && len(sizes) == 16 {
			longSize = int64(order.Uint64(sizes[8:]))
		}
		if err := visit(kind, body); err != nil {
			return err
		}
		// A NUL pads an odd size, but some programs leave it out.
		if at += 8 + size; size%2 == 1 && string(peek(io.NewSectionReader(f, at, 1), 1)) == "\x00" {
			at++
		}
	}
	return nil
}
