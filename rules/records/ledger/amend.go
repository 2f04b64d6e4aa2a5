package ledger

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Amendment replaces the cells of one file's rows that are exactly Old. In a
// ledger of text, which names no files, it replaces Old where that has one meaning.
type Amendment struct{ File, Old, New string }

// amend returns the ledger with o.Amend made and every other byte as it was, or nil if nothing changes.
func amend(ctx context.Context, old *io.SectionReader, space scratch.Space, o Options) ([]byte, error) {
	if len(o.Amend) == 0 || isBlank(old, o.Format) {
		return nil, nil
	}
	doc := open(existing{Options: o.Options, old: old, space: space})
	changes, err := changesIn(ctx, doc, o)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	dialect := doc.dialect()
	spellCell := func(cell string) [][]byte { return waysToWrite(spell(ctx, cell, space, dialect), o.Format) }
	edit := func(data []byte) []byte {
		for _, c := range changes {
			data = c.apply(data, dialect, spellCell)
		}
		return data
	}
	before, err := io.ReadAll(io.NewSectionReader(old, 0, old.Size()))
	if err != nil {
		return nil, err
	}
	if o.Format == encode.XLSX {
		return editWorkbook(before, edit)
	}
	if after := edit(before); !bytes.Equal(after, before) {
		return after, nil
	}
	return nil, nil
}

// change says what becomes of each cell that is old, in the ledger's order.
type change struct {
	old   string
	cells []string
}

func changesIn(ctx context.Context, doc document, o Options) (changes []*change, err error) {
	byOld, found := map[string][]Amendment{}, map[string]*change{}
	for _, a := range o.Amend {
		byOld[a.Old] = append(byOld[a.Old], a)
	}
	if o.Format == encode.Text {
		for _, a := range o.Amend {
			if len(byOld[a.Old]) == 1 {
				changes = append(changes, &change{a.Old, []string{a.New}})
			}
		}
		return changes, nil
	}
	err = stream.Each(ctx, doc, func(r *value.Record) error {
		for _, v := range r.Values {
			amendments := byOld[strings.ReplaceAll(v.String(), "\r\n", "\n")]
			if amendments == nil {
				continue
			}
			cell := amendments[0].Old
			if found[cell] == nil {
				found[cell] = &change{old: cell}
				changes = append(changes, found[cell])
			}
			c, at := found[cell], fileColumnOf(r.Schema)
			ofRow := func(a Amendment) bool { return at >= 0 && plainText(a.File) == plainText(r.Values[at].String()) }
			if i := slices.IndexFunc(amendments, ofRow); i >= 0 {
				cell = amendments[i].New
			}
			c.cells = append(c.cells, cell)
		}
		return nil
	})
	if err != nil {
		return nil, ledgerError(ctx, err)
	}
	return changes, nil
}

// apply makes the change in a ledger's bytes. It leaves them alone unless it is sure which cell is which.
func (c *change) apply(data []byte, o encode.Options, spell func(string) [][]byte) []byte {
	// The cells of text are not counted, and a workbook may store equal cells once.
	anyCount := (o.Format == encode.Text || o.Format == encode.XLSX) && len(slices.Compact(slices.Clone(c.cells))) == 1
	for way, old := range spell(c.old) {
		pieces := splitAtCells(data, old, o)
		if found := len(pieces) - 1; found == 0 || found != len(c.cells) && !anyCount {
			continue
		}
		edited := slices.Clone(pieces[0])
		for i, piece := range pieces[1:] {
			cell := spell(c.cells[min(i, len(c.cells)-1)])
			if cell == nil {
				return data
			}
			edited = append(append(edited, cell[way]...), piece...)
		}
		return edited
	}
	return data
}

// splitAtCells is bytes.Split, but passes over the places where cell is only a part of a longer text.
func splitAtCells(data, cell []byte, o encode.Options) (pieces [][]byte) {
	start := 0
	for at := 0; ; at += len(cell) {
		next := bytes.Index(data[at:], cell)
		if next < 0 {
			return append(pieces, data[start:])
		}
		if at += next; isWholeCell(stream.View(data[:at]), stream.View(data[at+len(cell):]), o) {
			pieces, start = append(pieces, data[start:at]), at+len(cell)
		}
	}
}

// isWholeCell reports whether a cell can begin at the end of before, and end at the start of after.
func isWholeCell(before, after string, o encode.Options) bool {
	edges := "\r\n"
	switch o.Format {
	case encode.JSON, encode.JSONL:
		return strings.HasSuffix(before, `"`) && strings.HasPrefix(after, `"`)
	case encode.XLSX: // A cell in several fonts has an <r> for each.
		return strings.HasSuffix(before, ">") && strings.HasPrefix(after, "</t>") && !strings.HasPrefix(after, "</t></r>")
	case encode.CSV, encode.TSV:
		edges += string(o.Delimiter)
	case encode.Markdown:
		before, after, edges = strings.TrimRight(before, " \t"), strings.TrimLeft(after, " \t"), edges+"|"
	default:
		return true // YAML's quotes are part of the cell's spelling, and text has no cells.
	}
	return before != "" && strings.Contains(edges, before[len(before)-1:]) && (after == "" || strings.Contains(edges, after[:1]))
}

// waysToWrite returns a spelled cell as it is, with Windows line ends and, in CSV
// and TSV, in quotes that it may not need. It returns nil if there is no spelling.
func waysToWrite(cell []byte, format encode.Format) [][]byte {
	if len(cell) == 0 {
		return nil
	}
	ways := [][]byte{cell, bytes.ReplaceAll(cell, []byte("\n"), []byte("\r\n"))}
	if format != encode.CSV && format != encode.TSV {
		return ways
	}
	if cell[0] != '"' {
		cell = []byte(`"` + string(cell) + `"`)
	}
	return append(ways, cell)
}

// spell returns a cell as the format writes it, or nil if it cannot. It writes one
// row with the cell and one with a marker, and takes off what stands around the marker.
func spell(ctx context.Context, cell string, space scratch.Space, o encode.Options) []byte {
	const marker = "MARKER"
	if o.Format == encode.XLSX {
		xml, _ := encode.SheetCells([]value.Value{value.OfText(cell)}) // A cell that is too long has no spelling.
		text, _, _ := bytes.Cut(xml, []byte("</t>"))
		return text[bytes.LastIndexByte(text, '>')+1:]
	}
	o.List, o.CRLF = true, false
	row := func(text string) []byte {
		var out bytes.Buffer
		schema := &value.Schema{Names: []string{"cell"}}
		rows := stream.List{Header: stream.Header{Schema: schema}, Records: []*value.Record{{Schema: schema, Values: []value.Value{value.OfText(text)}}}}
		if _, err := encode.Write(ctx, &out, rows, space, o); err != nil {
			return nil
		}
		return out.Bytes()
	}
	head, tail, _ := bytes.Cut(row(marker), []byte(marker))
	text, opens := bytes.CutPrefix(row(cell), head)
	if text, closes := bytes.CutSuffix(text, tail); opens && closes {
		return text
	}
	return nil
}

// editWorkbook edits the parts that hold cells, and returns nil if none changes.
func editWorkbook(data []byte, edit func([]byte) []byte) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var book bytes.Buffer
	out, changed := zip.NewWriter(&book), false
	for _, part := range archive.File {
		var before []byte // stays empty for the other parts
		if strings.HasPrefix(part.Name, "xl/worksheets/") || strings.EqualFold(part.Name, "xl/sharedStrings.xml") {
			if before, err = readPart(part); err != nil {
				return nil, err
			}
		}
		if after := edit(before); bytes.Equal(after, before) {
			err = out.Copy(part)
		} else {
			changed, err = true, rewritePart(out, part, func(w io.Writer) error { _, err := w.Write(after); return err })
		}
		if err != nil {
			return nil, err
		}
	}
	if err := out.Close(); err != nil || !changed {
		return nil, err
	}
	return book.Bytes(), nil
}

func readPart(part *zip.File) ([]byte, error) {
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
