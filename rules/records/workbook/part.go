package workbook

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"filemill/rules/records/stream"
	"filemill/rules/records/xmlscan"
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
// the archive states: package zip fails a part that turns out larger.
func (b *Book) open(name string, limit uint64) (*partText, error) {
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
	text := buffers.Get().(*bufio.Reader)
	text.Reset(r)
	// Whoever reads the text meets a fault again.
	if start, _ := text.Peek(1); len(start) > 0 && start[0] >= utf8.RuneSelf { // a byte order mark
		text = bufio.NewReader(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	}
	return &partText{text, r}, nil
}

// buffers serve one part after another: a small workbook is mostly the opening of parts.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 32<<10) }}

// partText is an open part.
type partText struct {
	*bufio.Reader
	packed io.Closer
}

func (t *partText) Close() {
	t.packed.Close()
	t.Reset(nil)
	buffers.Put(t.Reader)
}

// charset decodes the text that open returns, in which UTF-16 has become UTF-8.
func charset(label string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return r, nil
	}
	named, err := htmlindex.Get(label)
	if err != nil {
		return nil, err
	}
	return named.NewDecoder().Reader(r), nil
}

func (b *Book) decode(name string, into any) error {
	r, err := b.open(name, partLimit)
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset
	return damaged(name, decoder.Decode(into))
}

// each reads every element of one name in a part, up to the end of the element named list.
func each[T any](b *Book, part string, limit uint64, list, element string, read func(*elements, *T), visit stream.Put[T]) error {
	r, err := b.open(part, limit)
	if err != nil {
		return err
	}
	defer r.Close()
	e := &elements{Scanner: xmlscan.New(r)}
	e.Charset = charset
	var item T
	for e.nextIn(0) {
		if e.Kind == xmlscan.End && e.Name.Local == list {
			_, err := io.Copy(io.Discard, r) // The checksum is tested at the part's end.
			return damaged(part, err)
		}
		if e.Kind == xmlscan.Start && e.Name.Local == element {
			start := e.Offset
			if read(e, &item); e.err != nil {
				break
			}
			if err := visit(&item, int(e.Offset-start)); err != nil {
				return err
			}
		}
	}
	if errors.Is(e.err, io.EOF) {
		return nil
	}
	return damaged(part, e.err)
}

func damaged(part string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the workbook is damaged: %s: %w", part, err)
}
