package media

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dhowden/tag"

	"filemill/rules/value"
)

// AudioNames returns every tag that Audio can give.
func AudioNames() []string {
	return strings.Fields("title artist album album_artist composer genre year track tracks disc discs comment")
}

// Audio returns the tags of an MP3, M4A, FLAC, Ogg, Opus or DSF file. Any other file has none.
func Audio(f *io.SectionReader) (tags Tags, err error) {
	defer func() {
		if fault := recover(); fault != nil { // The library trusts the lengths that it reads.
			tags, err = nil, damaged("", fmt.Errorf("%v", fault))
		}
	}()
	if !hasAudioTags(f) {
		return nil, nil
	}
	m, err := tag.ReadFrom(fresh(f))
	if errors.Is(err, tag.ErrNoTagsFound) {
		return nil, nil
	}
	if err != nil {
		return nil, damaged("", err)
	}
	track, tracks := m.Track()
	disc, discs := m.Disc()
	composer := m.Composer()
	if raw := m.Raw(); m.Format() == tag.VORBIS {
		// The library gives the artist for a missing composer, and nothing for "3/12".
		composer, _ = raw["composer"].(string)
		track, tracks = outOf(raw["tracknumber"], tracks)
		disc, discs = outOf(raw["discnumber"], discs)
	}
	values := []value.Value{
		textValue(m.Title()), textValue(m.Artist()), textValue(m.Album()), textValue(m.AlbumArtist()),
		textValue(composer), textValue(m.Genre()), counted(m.Year()),
		counted(track), counted(tracks), counted(disc), counted(discs), textValue(m.Comment()),
	}
	for i, name := range AudioNames() {
		if !values[i].IsMissing() {
			tags = append(tags, Tag{name, values[i]})
		}
	}
	return tags, nil
}

// outOf reads a comment such as "3" or "3/12".
func outOf(comment any, total int) (int, int) {
	text, _ := comment.(string)
	first, second, _ := strings.Cut(text, "/")
	if n, err := strconv.Atoi(strings.TrimSpace(second)); err == nil {
		total = n
	}
	n, _ := strconv.Atoi(strings.TrimSpace(first))
	return n, total
}

// hasAudioTags tells the files that may have tags from those, such as short
// ones and HEIC photos, that the library would call damaged.
func hasAudioTags(f *io.SectionReader) bool {
	const id3v1Size = 128
	head := string(peek(f, 12))
	switch {
	case len(head) < 12:
		return false
	case head[4:8] == "ftyp":
		return branded(head[8:]) == movie
	case head[:3] == "ID3" || head[:4] == "DSD " || listed("fLaC OggS", head[:4]):
		return true
	}
	return head[0] == 0xff && f.Size() >= id3v1Size
}

// counted returns n, or no value for the zero that stands for none.
func counted(n int) value.Value {
	if n <= 0 || n > 9999 {
		return value.Value{}
	}
	return value.OfInt(int64(n))
}
