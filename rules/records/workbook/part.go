package workbook

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// partKey is the same for every spelling of a part's name.
func partKey(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// links returns a part's links, or for "" those of the whole file. Their targets are paths from the archive's root.
func (b *Book) links(part string) ([]link, error) {
	var links struct {
		All []link `xml:"Relationship"`
	}
	dir, name := path.Split(part)
	err := b.decode(dir+"_rels/"+name+".rels", &links)
	for i, l := range links.All {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(l.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(dir, target)
		}
		links.All[i].Target = target
	}
	return links.All, err
}

// open returns a part's text, with UTF-16 made UTF-8. The limit is checked against the size that
// the archive states: archive/zip fails a part that turns out larger.
func (b *Book) open(name string, limit uint64) (io.ReadCloser, error) {
	part := b.parts[partKey(name)]
	if part == nil {
		return nil, fmt.Errorf("the file is not a whole XLSX workbook: it lacks %s", name)
	}
	if part.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s unpacks to more than the limit of %d MB; save the sheet as CSV", name, limit>>20)
	}
	r, err := part.Open()
	if err != nil {
		return nil, damaged(name, err)
	}
	return struct {
		io.Reader
		io.Closer
	}{transform.NewReader(r, unicode.BOMOverride(transform.Nop)), r}, nil
}

// newDecoder reads the text that open returns, in which UTF-16 has become UTF-8.
func newDecoder(r io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil
		}
		named, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return named.NewDecoder().Reader(r), nil
	}
	return decoder
}

func (b *Book) decode(name string, into any) error {
	r, err := b.open(name, partLimit)
	if err != nil {
		return err
	}
	defer r.Close()
	return damaged(name, newDecoder(r).Decode(into))
}

// each decodes every element of one name in a part, up to the end of the element named list.
func each[T any](b *Book, part string, limit uint64, list, element string, visit func(*T) error) error {
	r, err := b.open(part, limit)
	if err != nil {
		return err
	}
	defer r.Close()
	for decoder := newDecoder(r); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(part, err)
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == list {
			_, err := io.Copy(io.Discard, r) // The checksum is tested at the part's end.
			return damaged(part, err)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == element {
			var item T
			if err := decoder.DecodeElement(&item, &start); err != nil {
				return damaged(part, err)
			}
			if err := visit(&item); err != nil {
				return err
			}
		}
	}
}

func damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the workbook is damaged: %s: %w", part, err)
}
