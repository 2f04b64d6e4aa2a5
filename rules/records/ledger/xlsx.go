package ledger

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/zip"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// sheet is an XLSX ledger: the first sheet with a file column, or else the
// first sheet. Rows are spliced into its XML, so other sheets, formulas and
// styles stay.
type sheet struct {
	existing
	heading
	book *workbook.Book
	name string
	top  int // the header's row, from 1; 0 if the sheet is empty
}

func cellTexts(texts []string, row workbook.Row) []string {
	for _, cell := range row.Cells {
		texts = append(texts, cell.String())
	}
	for len(texts) > 0 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	return texts
}

// findHeader settles the sheet and its header: the first row with a file column
// near the top of any sheet, or else the first sheet's first row.
func (s *sheet) findHeader(ctx context.Context) error {
	names := s.book.Sheets()
	s.name = names[0]
	s.setHeader(nil)
	for _, name := range names {
		err := s.book.Rows(ctx, name, func(row workbook.Row) error {
			texts := cellTexts(nil, row)
			if hasFileColumn(texts) || s.top == 0 && name == s.name && len(texts) > 0 {
				s.name, s.top = name, row.Number
				s.setHeader(texts)
			}
			if hasFileColumn(texts) || row.Number >= titleRows {
				return errEnough
			}
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			return err
		}
		if hasFileColumn(s.header) {
			break
		}
	}
	return nil
}

// Run implements stream.Source.
func (s *sheet) Run(ctx context.Context, sink stream.Sink) (err error) {
	if s.book, err = workbook.Open(s.old, s.old.Size()); err != nil {
		return err
	}
	if s.book.In1904() {
		return errors.New("it counts its days from 1904; switch that off in the spreadsheet's options")
	}
	if err := s.findHeader(ctx); err != nil {
		return err
	}
	return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
		var texts []string
		return s.book.Rows(ctx, s.name, func(row workbook.Row) error {
			if row.Number <= s.top {
				return nil
			}
			for i, cell := range row.Cells {
				if cell.Kind() == value.Stamp {
					row.Cells[i] = value.OfText(cell.String()[:len(sheetTime)])
				}
			}
			texts = cellTexts(texts[:0], row)
			return s.emitRow(texts, emit)
		})
	})
}

func (s *sheet) extend(ctx context.Context, w io.Writer, rows stream.Source, names []string) (bool, error) {
	archive, err := zip.NewReader(s.old, s.old.Size())
	if err != nil {
		return false, err
	}
	o := s.Options
	o.Continues, o.Columns = s.top > 0, s.columns(names)
	var styles string
	if styles, o.DateStyles, err = withDateStyles(archive); err != nil {
		return false, &Error{Err: err}
	}
	added, err := encode.Gather(ctx, rows, s.space, o)
	if err != nil {
		return false, err
	}
	outlines, anyResult, err := s.outlines(archive)
	if err != nil {
		return false, err
	}
	out := zip.NewWriter(w)
	for _, part := range archive.File {
		switch outline, changes := outlines[part.Name]; {
		case part.Name == s.book.Part(s.name):
			err = rewritePart(out, part, func(w io.Writer) error { return s.splice(w, part, outline, added) })
		case changes:
			err = rewritePart(out, part, func(w io.Writer) error { return copyWithout(w, part, outline.results) })
		case anyResult && strings.EqualFold(part.Name, "xl/workbook.xml"):
			err = rewritePart(out, part, func(w io.Writer) error { return copyAskingToCalculate(w, part) })
		case strings.EqualFold(part.Name, stylesPart):
			err = rewritePart(out, part, func(w io.Writer) error { _, err := io.WriteString(w, styles); return err })
		default:
			err = out.Copy(part)
		}
		if err != nil {
			return false, err
		}
	}
	return false, out.Close()
}

func rewritePart(out *zip.Writer, part *zip.File, write func(io.Writer) error) error {
	w, err := encode.NewPart(out, part.Name)
	if err != nil {
		return err
	}
	return write(w)
}
