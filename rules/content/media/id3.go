package media

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/content/charset"
)

func id3Name(frame string) string {
	switch frame {
	case "TIT2", "TT2":
		return "title"
	case "TPE1", "TP1":
		return "artist"
	case "TALB", "TAL":
		return "album"
	case "TPE2", "TP2":
		return "album_artist"
	case "TCMP", "TCP":
		return "compilation"
	case "TCOM", "TCM":
		return "composer"
	case "TCON", "TCO":
		return "genre"
	case "TDRC", "TYER", "TYE":
		return "year"
	case "TRCK", "TRK":
		return "track"
	case "TPOS", "TPA":
		return "disc"
	case "COMM", "COM":
		return "comment"
	}
	return ""
}

// readID3 reads the ID3v2.2, 2.3 or 2.4 tag at the start of f, and returns its size.
func (t track) readID3(f *io.SectionReader) (int, error) {
	const headerSize, unsynchronised, extended = 10, 0x80, 0x40
	head, err := exactly(f, 0, headerSize)
	if err != nil {
		return 0, err
	}
	version, flags := head[3], head[5]
	if string(head[:3]) != "ID3" || version < 2 || version > 4 {
		return 0, errors.New("its ID3 tag is of no known version")
	}
	body, err := exactly(f, headerSize, bigEndian(head[6:], 7))
	if err != nil {
		return 0, err
	}
	size := headerSize + len(body)
	if flags&unsynchronised != 0 && version < 4 {
		body = resynchronise(body)
	}
	if flags&extended != 0 && len(body) >= 4 {
		skip := bigEndian(body[:4], 7)
		if version == 3 {
			skip += 4
		}
		body = body[min(skip, int64(len(body))):]
	}
	return size, t.readFrames(body, version, flags&unsynchronised != 0)
}

// bigEndian reads a number with 7 or 8 bits in each byte.
func bigEndian(b []byte, bits int) (n int64) {
	for _, c := range b {
		n = n<<bits | int64(c)
	}
	return n
}

func resynchronise(b []byte) []byte { return bytes.ReplaceAll(b, []byte{0xff, 0}, []byte{0xff}) }

func startsFrame(b []byte) bool {
	return len(b) >= 6 && !bytes.ContainsFunc(b[:3], func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') })
}

func (t track) readFrames(body []byte, version byte, unsynchronised bool) error {
	width, headerSize := 4, int64(10)
	if version == 2 {
		width, headerSize = 3, 6
	}
	for startsFrame(body) && int64(len(body)) >= headerSize {
		name, sizeBytes, rest := id3Name(string(body[:width])), body[width:2*width], body[headerSize:]
		size := bigEndian(sizeBytes, 8)
		if version == 4 {
			size = frameSize(sizeBytes, rest)
		}
		if size > int64(len(rest)) {
			if name == "" { // Padding is sometimes rubbish.
				return nil
			}
			return io.ErrUnexpectedEOF
		}
		if frame := string(body[:width]); frame == "TXXX" || frame == "TXX" { // A tag of a program's own has its name first.
			if data, err := frameData(rest[:size], version, body[headerSize-1], unsynchronised); err == nil && len(data) > 1 {
				if texts := id3Text(data[0], data[1:]); slices.Contains([]string{"COMPILATION", "TCMP"}, strings.ToUpper(texts[0])) {
					t.add("compilation", texts[1:]...)
				}
			}
		} else if name != "" {
			data, err := frameData(rest[:size], version, body[headerSize-1], unsynchronised)
			if err != nil {
				return err
			}
			t.addFrame(name, data)
		}
		body = rest[size:]
	}
	return nil
}

// frameSize reads a size of ID3v2.4, which some programs write as 2.3 has it.
func frameSize(sizeBytes, rest []byte) int64 {
	proper, plain := bigEndian(sizeBytes, 7), bigEndian(sizeBytes, 8)
	fits := func(size int64) bool {
		return size <= int64(len(rest)) && (startsFrame(rest[size:]) || len(bytes.TrimLeft(rest[size:], "\x00")) == 0)
	}
	if proper != plain && !fits(proper) && fits(plain) {
		return plain
	}
	return proper
}

// frameData undoes what a frame's flags say was done to it.
func frameData(data []byte, version, flags byte, unsynchronised bool) ([]byte, error) {
	var grouped, compressed, encrypted, sized bool
	switch version {
	case 3:
		grouped, compressed, encrypted, sized = flags&0x20 != 0, flags&0x80 != 0, flags&0x40 != 0, flags&0x80 != 0
	case 4:
		grouped, compressed, encrypted, sized = flags&0x40 != 0, flags&8 != 0, flags&4 != 0, flags&1 != 0
		if unsynchronised || flags&2 != 0 {
			data = resynchronise(data)
		}
	}
	if encrypted {
		return nil, errors.New("one of them is encrypted")
	}
	if grouped {
		data = data[min(1, len(data)):]
	}
	if sized {
		data = data[min(4, len(data)):]
	}
	if !compressed {
		return data, nil
	}
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, maxTagText))
}

func (t track) addFrame(name string, data []byte) {
	switch {
	case len(data) < 2:
	case name == "comment":
		// A language and a description come first. Programs keep their own data under descriptions such as iTunNORM.
		texts := id3Text(data[0], data[min(4, len(data)):])
		if !strings.HasPrefix(texts[0], "iTun") {
			t.add(name, texts[1:]...)
		}
	case name == "genre":
		for _, text := range id3Text(data[0], data[1:]) {
			t.add(name, genres(text)...)
		}
	default:
		t.add(name, id3Text(data[0], data[1:])...)
	}
}

// id3Text returns the texts of a frame, which NULs part.
func id3Text(encoding byte, data []byte) []string {
	name := [...]string{"latin1", "utf-16le", "utf-16be", "utf-8"}[encoding%4]
	if charset.IsUTF16(name) {
		data = data[:len(data)&^1]
		if bytes.HasPrefix(bytes.TrimPrefix(data, []byte{0, 0}), []byte("\xfe\xff")) { // An empty description may lack the mark.
			name = "utf-16be"
		}
	}
	text, _ := charset.Decode(data, name) // The names are known, and bad bytes are replaced.
	return strings.Split(text, "\x00")
}

// genres spells out the numbers of ID3v1, as in "17", "(17)" and "(17)(8)Fusion".
func genres(text string) (names []string) {
	for {
		inner, rest, isClosed := strings.Cut(strings.TrimPrefix(text, "("), ")")
		n, err := strconv.ParseUint(inner, 10, 8)
		if err != nil || isClosed != strings.HasPrefix(text, "(") {
			return append(names, text)
		}
		names, text = append(names, genreName(byte(n))), rest
	}
}

// readDSF follows the pointer in a DSF file's header to its ID3 tag.
func (t track) readDSF(f *io.SectionReader) error {
	pointer, err := exactly(f, 20, 8)
	if err != nil {
		return err
	}
	if at := int64(binary.LittleEndian.Uint64(pointer)); at > 0 {
		_, err = t.readID3(io.NewSectionReader(f, at, max(0, f.Size()-at)))
	}
	return err
}
