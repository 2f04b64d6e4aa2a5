// Package workbook streams the cells of an XLSX file as typed values.
//
// It reads the XML itself because a cell's type and number format are needed
// together, and excelize gives those only with the whole sheet in memory.
package workbook

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// Limits on the unpacked size of a workbook's parts.
const (
	sheetLimit = 2 << 30   // streamed
	partLimit  = 256 << 20 // held in memory
)

// Book is an open workbook.
type Book struct {
	parts   map[string]*zip.File // by lower-case name
	sheets  []sheet
	strings []string
	formats []format // by a cell's style
	in1904  bool
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

// Open reads what all sheets share.
func Open(r io.ReaderAt, size int64) (*Book, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("the file is not an XLSX workbook, or is cut short (if it is text under that name, set from: csv): %w", err)
	}
	b := &Book{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	var index struct {
		Sheets     []sheet `xml:"sheets>sheet"`
		Properties struct {
			In1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
	}
	if err := b.decode("xl/workbook.xml", &index); err != nil {
		return nil, err
	}
	b.in1904 = index.Properties.In1904
	if err := b.link(index.Sheets); err != nil {
		return nil, err
	}
	if len(b.sheets) == 0 {
		return nil, errors.New("the workbook has no sheet of cells")
	}
	return b, nil
}

// link finds the parts that the workbook refers to.
func (b *Book) link(sheets []sheet) error {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	err := b.decode("xl/_rels/workbook.xml.rels", &links)
	worksheets := map[string]string{}
	for _, link := range links.All {
		part, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			part = path.Join("xl", part)
		}
		switch path.Base(link.Type) {
		case "worksheet":
			worksheets[link.ID] = part
		case "sharedStrings":
			err = errors.Join(err, b.readStrings(part))
		case "styles":
			err = errors.Join(err, b.readFormats(part))
		}
	}
	for _, s := range sheets {
		if s.part = worksheets[s.ID]; s.part != "" {
			b.sheets = append(b.sheets, s)
		}
	}
	return err
}

// Sheets returns the names of the sheets, of which there is at least one.
func (b *Book) Sheets() []string {
	names := make([]string, len(b.sheets))
	for i, s := range b.sheets {
		names[i] = s.Name
	}
	return names
}

// Visible reports whether the named sheet has a tab.
func (b *Book) Visible(name string) bool {
	state := b.sheet(name).State
	return state == "" || state == "visible"
}

func (b *Book) sheet(name string) sheet {
	return b.sheets[slices.IndexFunc(b.sheets, func(s sheet) bool { return s.Name == name })]
}

// open relies on archive/zip to fail a part that is larger than it claims.
func (b *Book) open(name string, limit uint64) (io.ReadCloser, error) {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("the file is not a whole XLSX workbook: it lacks %s", name)
	}
	if part.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s unpacks to more than the limit of %d MB; save the sheet as CSV", name, limit>>20)
	}
	return part.Open()
}

func (b *Book) decode(name string, into any) error {
	r, err := b.open(name, partLimit)
	if err != nil {
		return err
	}
	defer r.Close()
	return damaged(name, xml.NewDecoder(r).Decode(into))
}

// each decodes every element of one name in a part.
func each[T any](b *Book, part string, limit uint64, element string, visit func(*T) error) error {
	r, err := b.open(part, limit)
	if err != nil {
		return err
	}
	defer r.Close()
	for decoder := xml.NewDecoder(r); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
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
