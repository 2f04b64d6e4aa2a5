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
	if len(o.Amend) == 0 || old == nil || isBlank(old, o.Format) {
		return nil, nil
	}
	b := open(existing{Options: o.Options, old: old, space: space})
	changes, err := changesIn(ctx, b, o)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	edit := func(data []byte) []byte {
		for _, c := range changes {
			data = c.apply(data, func(cell string) []byte { return spell(ctx, cell, space, b.dialect()) })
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

func changesIn(ctx context.Context, b book, o Options) (changes []*change, err error) {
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
	err = stream.Each(ctx, b, func(r *value.Record) error {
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
			if i := slices.IndexFunc(amendments, func(a Amendment) bool { return at >= 0 && plainText(a.File) == plainText(r.Values[at].String()) }); i >= 0 {
				cell = amendments[i].New
			}
			c.cells = append(c.cells, cell)
		}
		return nil
	})
	if err != nil {
		return nil, blame(ctx, err)
	}
	return changes, nil
}

// apply makes the change in a ledger's bytes. It leaves them alone unless it is sure which cell is which.
func (c *change) apply(data []byte, spell func(string) []byte) []byte {
	for _, eol := range []string{"\n", "\r\n"} {
		written := func(cell string) []byte { return bytes.ReplaceAll(spell(cell), []byte("\n"), []byte(eol)) }
		old := written(c.old)
		pieces := bytes.Split(data, old)
		alike := len(slices.Compact(slices.Clone(c.cells))) == 1 // A workbook keeps equal cells once.
		if len(old) == 0 || len(pieces) == 1 || len(pieces)-1 != len(c.cells) && !alike {
			continue
		}
		edited := slices.Clone(pieces[0])
		for i, piece := range pieces[1:] {
			cell := written(c.cells[min(i, len(c.cells)-1)])
			if len(cell) == 0 {
				return data
			}
			edited = append(append(edited, cell...), piece...)
		}
		return edited
	}
	return data
}

// spell returns a cell as the format writes it, or nil if it cannot: what a row has in place of a marker.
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
		var before []byte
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
