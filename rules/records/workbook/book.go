// Package workbook streams the cells of an XLSX file as typed values.
//
// It reads the XML itself because a cell's type and number format are needed
// together, and excelize gives those only with the whole sheet in memory.
package workbook

import (
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/klauspost/compress/zip"
)

// Limits on the unpacked size of a workbook's parts.
const (
	sheetLimit = 2 << 30   // streamed
	partLimit  = 256 << 20 // held in memory
)

// Book is an open workbook.
type Book struct {
	parts   map[string]*zip.File // by partKey
	sheets  []sheet
	strings []string
	formats []format // by a cell's style
	in1904  bool
	stale   bool // it asks to be calculated when it is opened, so its saved results may be out of date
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
		b.parts[partKey(part.Name)] = part
	}
	main := b.mainPart()
	var index struct {
		Sheets     []sheet `xml:"sheets>sheet"`
		Properties struct {
			In1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
	}
	if err := b.decode(main, &index); err != nil {
		return nil, err
	}
	b.in1904, b.stale = index.Properties.In1904, index.Calculation.OnLoad
	if err := b.link(main, index.Sheets); err != nil {
		return nil, err
	}
	if len(b.sheets) == 0 {
		return nil, errors.New("the workbook has no sheet of cells")
	}
	return b, nil
}

// mainPart returns the name of the part that lists the sheets.
func (b *Book) mainPart() string {
	links, _ := b.links("") // Some writers leave these out, and use the usual name.
	if i := slices.IndexFunc(links, func(l link) bool { return path.Base(l.Type) == "officeDocument" }); i >= 0 {
		return links[i].Target
	}
	return "xl/workbook.xml"
}

// link finds the parts that the workbook refers to.
func (b *Book) link(main string, sheets []sheet) error {
	links, err := b.links(main)
	worksheets := map[string]string{}
	for _, link := range links {
		switch kind := path.Base(link.Type); {
		case kind == "worksheet":
			worksheets[link.ID] = link.Target
		case b.parts[partKey(link.Target)] == nil: // Some writers link a part that they had no need to write.
		case kind == "sharedStrings":
			err = errors.Join(err, b.readStrings(link.Target))
		case kind == "styles":
			err = errors.Join(err, b.readFormats(link.Target))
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

// Part returns the name, inside the archive, of a sheet's XML. Call it only after Rows has read that sheet.
func (b *Book) Part(sheet string) string { return b.parts[partKey(b.sheet(sheet).part)].Name }

// Size returns the bytes of all its parts, once they are unpacked.
func (b *Book) Size() (size uint64) {
	for _, part := range b.parts {
		size += min(part.UncompressedSize64, sheetLimit)
	}
	return size
}

// In1904 reports whether the workbook counts its days from 1904.
func (b *Book) In1904() bool { return b.in1904 }
