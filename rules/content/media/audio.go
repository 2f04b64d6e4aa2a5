package media

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dhowden/tag"

	"filemill/rules/ascii"
	"filemill/rules/content/charset"
	"filemill/rules/value"
)

// maxTagText bounds one tag that is read, and maxTagBlock a block that must be read whole, with its pictures.
const (
	maxTagText  = 1 << 20
	maxTagBlock = 64 << 20
)

var errTagsTooLarge = fmt.Errorf("they are over the limit of %d MB", maxTagBlock>>20)

// AudioNames returns every tag that Audio can give.
func AudioNames() []string {
	return strings.Fields("title artist album album_artist composer genre year track tracks disc discs comment compilation")
}

// track is the texts of each tag, by its name among AudioNames. A tag may have several, as a duet has artists.
type track map[string][]string

func (t track) add(name string, texts ...string) {
	for _, text := range texts {
		if text = strings.Trim(text, " \t\r\n\x00\ufeff"); text != "" && name != "" && !slices.Contains(t[name], text) {
			t[name] = append(t[name], text)
		}
	}
}

func (t track) first(name string) string { return append(t[name], "")[0] }

// Audio returns the tags of an MP3, M4A, FLAC, Ogg, Opus, WAV, AIFF or DSF file. Other music is refused, and
// any other file has none. encoding is for the tags of WAV, AIFF and ID3v1 that are not UTF-8.
func Audio(f *io.SectionReader, encoding string) (Tags, error) {
	t := track{}
	if err := t.read(f, encoding); err != nil {
		return nil, damaged("", err)
	}
	var tags Tags
	for _, name := range AudioNames() {
		if v := t.value(name); !v.IsMissing() {
			tags = append(tags, Tag{name, v})
		}
	}
	return tags, nil
}

func (t track) read(f *io.SectionReader, encoding string) error {
	head := string(peek(f, 12))
	if len(head) < 12 {
		return nil
	}
	switch magic := head[:4]; {
	case head[:3] == "ID3":
		size, err := t.readID3(f)
		if rest := after(f, size); err == nil && string(peek(rest, 4)) == "fLaC" {
			return t.readFLAC(rest)
		}
		if err != nil || len(t) > 0 {
			return err
		}
		return t.readID3v1(f, encoding)
	case head[4:8] == "ftyp" && branded(head[8:]) == movie:
		return t.readMP4(f)
	case magic == "fLaC":
		return t.readFLAC(f)
	case magic == "OggS":
		return t.readOgg(f)
	case magic == "DSD ":
		return t.readDSF(f)
	case listed("RIFF RF64", magic) && head[8:] == "WAVE", magic == "FORM" && listed("AIFF AIFC", head[8:]):
		return t.readChunks(f, encoding)
	case head[0] == 0xff:
		return t.readID3v1(f, encoding)
	case unreadAudio(head) != "":
		return fmt.Errorf("it is %s, whose tags filemill does not read; leave it out with exclude", unreadAudio(head))
	}
	return nil
}

func unreadAudio(head string) string {
	switch {
	case strings.HasPrefix(head, "\x30\x26\xb2\x75\x8e\x66\xcf\x11"):
		return "Windows Media"
	case strings.HasPrefix(head, "MAC ") && head[5] < ' ':
		return "Monkey's Audio"
	case strings.HasPrefix(head, "wvpk"):
		return "WavPack"
	case strings.HasPrefix(head, "MPCK"):
		return "Musepack"
	}
	return ""
}

// readID3v1 reads the old tag at a file's end, which should be Latin-1 but is in whatever its maker's system was.
func (t track) readID3v1(f *io.SectionReader, encoding string) error {
	if f.Size() < id3v1Size {
		return nil
	}
	m, err := tag.ReadID3v1Tags(fresh(f))
	if errors.Is(err, tag.ErrNotID3v1) {
		return nil
	}
	if err != nil {
		return err
	}
	number, _ := m.Track()
	for name, text := range map[string]string{"title": m.Title(), "artist": m.Artist(), "album": m.Album(), "genre": m.Genre(),
		"comment": m.Comment(), "year": strconv.Itoa(m.Year()), "track": strconv.Itoa(number)} {
		decoded, fault := charset.Text([]byte(text), cmp.Or(encoding, "latin1"))
		t.add(name, decoded)
		if strings.Contains(strings.TrimSuffix(decoded, "\ufffd"), "\ufffd") { // A field may end inside a character.
			err = cmp.Or(err, fault)
		}
	}
	return err
}

const id3v1Size = 128

// genreName returns the genre with a number of ID3v1, whose list the library gives out only as part of a tag.
func genreName(number byte) string {
	block := make([]byte, id3v1Size)
	copy(block, "TAG")
	block[id3v1Size-1] = number
	m, err := tag.ReadID3v1Tags(bytes.NewReader(block))
	if err != nil {
		return ""
	}
	return m.Genre()
}

func (t track) value(name string) value.Value {
	switch name {
	case "year":
		if year := t.first(name); ascii.DigitsEnd(year, 0) >= 4 {
			return position(year[:4])
		}
		return value.Value{}
	case "compilation":
		if t.first(name) == "1" {
			return value.OfBool(true)
		}
		return value.Value{}
	case "track", "disc":
		number, _, _ := strings.Cut(t.first(name), "/")
		return position(number)
	case "tracks", "discs":
		_, total, _ := strings.Cut(t.first(strings.TrimSuffix(name, "s")), "/")
		return position(cmp.Or(total, t.first(name)))
	}
	return textValue(strings.Join(t[name], "; "))
}

// position returns a number, no value for the zero that stands for none, or else the text, such as a record's B2.
func position(text string) value.Value {
	switch n, err := strconv.Atoi(strings.TrimSpace(text)); {
	case err != nil:
		return textValue(text)
	case n <= 0:
		return value.Value{}
	default:
		return value.OfInt(int64(n))
	}
}

// exactly returns the n bytes of f at an offset.
func exactly(f *io.SectionReader, at, n int64) ([]byte, error) {
	switch {
	case n > f.Size()-at:
		return nil, io.ErrUnexpectedEOF
	case n > maxTagBlock:
		return nil, errTagsTooLarge
	}
	b := make([]byte, n)
	_, err := io.ReadFull(io.NewSectionReader(f, at, n), b)
	return b, err
}
