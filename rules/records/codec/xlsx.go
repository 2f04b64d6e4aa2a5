package codec

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// sheetColumn says which sheet a record is from, where a pattern has chosen the sheets.
const sheetColumn = "sheet"

// sheet is one of a workbook's sheets, with the table that was found on it.
type sheet struct {
	table
	name   string
	merges workbook.Merges
	above  int // the last row that is no record
}

func (f *file) openXLSX(ctx context.Context) (stream.Source, error) {
	var sheets []sheet
	err := f.withWorkbook(func(book *workbook.Book) error {
		names, err := f.chooseSheets(ctx, book)
		if err != nil {
			return err
		}
		for _, name := range names {
			s, err := f.openSheet(ctx, book, name)
			if err != nil {
				return f.inSheet(name, err)
			}
			if s.schema != nil {
				sheets = append(sheets, s)
			}
		}
		return nil
	})
	if err != nil || len(sheets) == 0 {
		return stream.List{Header: stream.Header{Schema: &value.Schema{Names: f.Header.Names}}}, err
	}
	header := stream.Header{Schema: sheets[0].schema}
	if slices.ContainsFunc(sheets, func(s sheet) bool { return !slices.Equal(s.schema.Names, header.Schema.Names) }) {
		header.Schema = nil
	} else if f.hasSheetPattern() {
		header.Schema = withSheetColumn(header.Schema)
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, header, func(emit stream.Emit) error {
			return f.withWorkbook(func(book *workbook.Book) error {
				for _, s := range sheets {
					visit := f.rowEmitter(s, sink.Wants, f.namingSheet(s, header.Schema, emit))
					if err := book.Rows(ctx, s.name, s.merges.Filling(visit)); err != nil {
						return f.inSheet(s.name, err)
					}
				}
				return nil
			})
		})
	}), nil
}

// openSheet finds the table on a sheet. An empty sheet has no schema.
func (f *file) openSheet(ctx context.Context, book *workbook.Book, name string) (s sheet, err error) {
	s.name = name
	if s.merges, err = book.Merges(name); err != nil {
		return s, err
	}
	rows, err := firstRows(ctx, book, name, s.merges, f.Header.Line, sampleRows)
	if err != nil || len(rows) == 0 && f.Header.Line == 0 {
		return s, err
	}
	var body int
	if s.table, body, err = f.findTable(rows); err == nil && body > 0 {
		s.above = rows[body-1].line
	}
	return s, err
}

// hasSheetPattern reports whether Sheet may stand for several. No sheet's own name has * or ? in it.
func (f *file) hasSheetPattern() bool { return strings.ContainsAny(f.Sheet, "*?") }

// inSheet adds the sheet's name to a fault, where a row's number alone would not say where it is.
func (f *file) inSheet(name string, err error) error {
	if !f.hasSheetPattern() || errors.Is(err, stream.ErrStop) {
		return err
	}
	return fmt.Errorf("sheet %q: %w", name, err)
}

func withSheetColumn(s *value.Schema) *value.Schema {
	names := append(slices.Clone(s.Names), sheetColumn)
	value.NumberRepeats(names)
	return &value.Schema{Names: names}
}

// namingSheet gives each record its sheetColumn, if it is to have one. shared is the schema of all the sheets, or nil.
func (f *file) namingSheet(s sheet, shared *value.Schema, emit stream.Emit) stream.Emit {
	if !f.hasSheetPattern() {
		return emit
	}
	var schemas value.Memo[*value.Schema]
	var named value.Record
	return func(r *value.Record) error {
		values := append(append(named.Values[:0], r.Values...), value.OfText(s.name))
		named = value.Record{Schema: shared, Values: values, Line: r.Line, Text: r.Text}
		if shared == nil || r.Schema != s.schema {
			named.Schema = schemas.Get(r.Schema, withSheetColumn)
		}
		return emit(&named)
	}
}

func (f *file) withWorkbook(use func(*workbook.Book) error) error {
	if strings.HasPrefix(f.head.text, oleMagic) {
		return f.notText()
	}
	if f.book != nil {
		return use(f.book)
	}
	data, closer, err := f.section("a workbook")
	if err != nil {
		return err
	}
	defer closer.Close()
	book, err := workbook.Open(data, data.Size())
	if err != nil {
		return err
	}
	if f.head.whole && book.Size() < 16*headSize {
		f.book = book
	}
	return use(book)
}

// rowEmitter makes records of a sheet's rows. wants, if not nil, names the only columns that are read of them.
func (f *file) rowEmitter(s sheet, wants []string, emit stream.Emit) func(workbook.Row) error {
	shape := newShaper(s.table, f)
	isWanted := func(cell int) bool {
		return wants == nil || cell >= s.margin && slices.ContainsFunc(wants, func(name string) bool { return s.schema.Find(name) == cell-s.margin })
	}
	return func(r workbook.Row) error {
		if len(r.Uncomputed) > 0 {
			const unsaved = "row %d of the sheet %q has a formula with no saved result, read as empty; open the workbook and save it again"
			f.warnPerCause("unsaved_formula", unsaved, r.Number, s.name)
			if r.Number > s.above && slices.ContainsFunc(r.Uncomputed, isWanted) {
				f.unread("unsaved_formula", fmt.Sprintf(unsaved, r.Number, s.name))
			}
		}
		if r.Stale {
			f.warnPerCause("unsaved_formula", "row %d has a formula whose saved result may be out of date, as the workbook asks to be calculated afresh; open it and save it again", r.Number)
		}
		if r.Number <= s.above {
			return nil
		}
		for i, cell := range r.Cells {
			if workbook.IsError(cell) && isWanted(i) {
				f.warnPerCause("bad_content", "row %d of the sheet %q has the error %s in place of a value; later errors are not listed", r.Number, s.name, cell.String())
			}
		}
		text := strings.Join(texts(r.Cells), "\t")
		return shape.emit(workbook.Padded(r.Cells, s.margin+len(s.schema.Names)), r.Number, text, emit)
	}
}

// chooseSheets returns the sheets that were asked for, else the first with cells.
func (f *file) chooseSheets(ctx context.Context, book *workbook.Book) ([]string, error) {
	names := book.Sheets()
	if f.Sheet != "" {
		asked := f.askedSheets(names)
		if len(asked) == 0 {
			return nil, fmt.Errorf("the workbook has no sheet %q; it has %q", f.Sheet, names)
		}
		names = asked
	}
	if len(names) == 1 {
		return names, nil
	}
	var filled []string
	for _, name := range names {
		rows, err := firstRows(ctx, book, name, nil, 0, 1)
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 {
			filled = append(filled, name)
		}
	}
	if len(filled) == 0 {
		return names[:1], nil
	}
	if f.Sheet != "" || len(filled) == 1 {
		return filled, nil
	}
	at := max(0, slices.IndexFunc(filled, book.Visible))
	first := filled[at]
	message := fmt.Sprintf("only the sheet %q is read, not %q; set extract's sheet to one of them, or to '*' for all", first, slices.Delete(filled, at, at+1))
	f.warn("other_sheets", "%s", message)
	f.unread("other_sheets", message)
	return []string{first}, nil
}

// wildcards makes a regex of a pattern that regexp has quoted.
var wildcards = strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")

// askedSheets returns those of names that Sheet stands for, as a pattern, a name or a number.
func (f *file) askedSheets(names []string) []string {
	if f.hasSheetPattern() {
		pattern := regexp.MustCompile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(f.Sheet, "?"))) + "$")
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !pattern.MatchString(name) })
	}
	i := (&value.Schema{Names: names}).Find(f.Sheet)
	if number, err := strconv.Atoi(f.Sheet); i < 0 && err == nil {
		i = number - 1
	}
	if i < 0 || i >= len(names) {
		return nil
	}
	return names[i : i+1]
}

// firstRows returns up to n rows that are not empty, starting at the row numbered from, padded to their usual width.
func firstRows(ctx context.Context, book *workbook.Book, sheet string, merges workbook.Merges, from, n int) ([]row, error) {
	var rows []row
	last := 0
	err := book.Rows(ctx, sheet, merges.Filling(func(r workbook.Row) error {
		if extent(r.Cells) == 0 || r.Number < from {
			return nil
		}
		rows = append(rows, row{cells: r.Cells, line: r.Number, apart: r.Number > last+1})
		if last = r.Number; len(rows) == n {
			return stream.ErrStop
		}
		return nil
	}))
	if err != nil && !errors.Is(err, stream.ErrStop) {
		return nil, err
	}
	width := usualExtent(rows)
	for i := range rows {
		rows[i].cells = workbook.Padded(rows[i].cells[:extent(rows[i].cells)], width)
	}
	return rows, nil
}
