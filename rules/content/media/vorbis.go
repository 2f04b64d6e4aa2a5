package media

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
)

func vorbisName(key string) string {
	switch key = strings.ToLower(key); key {
	case "title", "artist", "album", "composer", "genre", "comment", "year", "compilation":
		return key
	case "albumartist", "album artist", "album_artist":
		return "album_artist"
	case "date":
		return "year"
	case "description":
		return "comment"
	case "tracknumber", "discnumber":
		return strings.TrimSuffix(key, "number")
	case "tracktotal", "totaltracks":
		return "tracks"
	case "disctotal", "totaldiscs":
		return "discs"
	}
	return ""
}

// readComments reads the list of KEY=value that FLAC, Vorbis and Opus share.
func (t track) readComments(b []byte) error {
	var err error
	take := func(n uint32) []byte {
		if uint64(n) > uint64(len(b)) {
			b, err = nil, io.ErrUnexpectedEOF
			return make([]byte, 4)
		}
		taken := b[:n]
		b = b[n:]
		return taken
	}
	count := func() uint32 { return binary.LittleEndian.Uint32(take(4)) }
	take(count()) // the program that wrote it
	for n := count(); n > 0 && err == nil; n-- {
		key, text, _ := bytes.Cut(take(count()), []byte("="))
		if name := vorbisName(string(key)); name != "" {
			t.add(name, strings.ToValidUTF8(string(text), "\ufffd"))
		}
	}
	return err
}

func (t track) readFLAC(f *io.SectionReader) error {
	const comments, isLast = 4, 0x80
	for at, n := int64(len("fLaC")), 0; n < maxBoxes; n++ {
		head, err := exactly(f, at, 4)
		if err != nil {
			return err
		}
		size := bigEndian(head[1:], 8)
		if head[0]&^isLast == comments {
			block, err := exactly(f, at+4, size)
			if err != nil {
				return err
			}
			return t.readComments(block)
		}
		if at += 4 + size; head[0]&isLast != 0 {
			break
		}
	}
	return nil
}

// readOgg reads the comments, which are the second packet of a stream.
func (t track) readOgg(f *io.SectionReader) error {
	const headerSize, startsStream, fullSegment = 27, 2, 255
	packets := map[string][]byte{} // by the stream's number
	for at := int64(0); at < maxTagBlock; {
		head, err := exactly(f, at, headerSize)
		if err != nil {
			return err
		}
		segments, err := exactly(f, at+headerSize, int64(head[26]))
		if err != nil {
			return err
		}
		stream, size, ends := string(head[14:18]), int64(0), false
		for _, n := range segments {
			size, ends = size+int64(n), ends || n < fullSegment
		}
		at += headerSize + int64(len(segments))
		page, err := exactly(f, at, size)
		if at += size; err != nil {
			return err
		}
		if head[5]&startsStream != 0 {
			packets[stream] = nil
			continue
		}
		if packets[stream] = append(packets[stream], page...); !ends {
			continue
		}
		for _, prefix := range [...]string{"\x03vorbis", "OpusTags", "\x81theora"} {
			if list, ok := bytes.CutPrefix(packets[stream], []byte(prefix)); ok {
				return t.readComments(list)
			}
		}
		if packet := packets[stream]; len(packet) > 4 && packet[0]&0x7f == 4 { // a block of FLAC
			return t.readComments(packet[4:])
		}
		if delete(packets, stream); len(packets) == 0 {
			return nil
		}
	}
	return errTagsTooLarge
}
