package lookup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// The limits on one table.
const (
	maxRows  = 1_000_000
	maxBytes = 256 << 20 // of memory for its cells and their names
	cellSize = int(unsafe.Sizeof(value.Value{}))
)

var (
	errNoKeys   = errors.New("its first column is blank in every row, and rows are looked up by that: put the keys first")
	errTooLong  = fmt.Errorf("the table has more than the limit of %d rows: keep only the rows that the job needs", maxRows)
	errTooLarge = fmt.Errorf("the table needs more than the limit of %d MB of memory: keep only the columns and rows that the job needs", maxBytes>>20)
)

// Read makes a table of a file's records, keyed by the first column of the
// first. A file that is one object gives a row for each member. Rows with a
// blank key are left out, and a key that is given twice is a *stream.LineError.
func Read(ctx context.Context, records stream.Source) (*Table, error) {
	r := &reader{
		table: &Table{
			columns: new(value.Schema), byText: map[string]*value.Record{},
			byNumber: map[string]*value.Record{}, byTypedNumber: map[string]*value.Record{},
		},
		named: map[string]bool{}, keyColumns: map[*value.Schema]int{},
	}
	err := records.Run(ctx, stream.Sink{Start: r.start, Worker: func() stream.Worker { return r }, Serial: true})
	if err != nil {
		return nil, err
	}
	if r.keyless > 0 && len(r.table.byText) == 0 {
		return nil, errNoKeys
	}
	return r.table, nil
}

// reader fills a table.
type reader struct {
	table      *Table
	single     bool
	named      map[string]bool       // the table's columns
	keyColumns map[*value.Schema]int // -1 for a schema that lacks the key
	bytes      int
	keyless    int // rows
}

func (r *reader) start(h stream.Header) error {
	r.single = h.Single
	if h.Schema != nil {
		r.keyColumn(h.Schema)
	}
	return nil
}

func (r *reader) Record(record *value.Record) error {
	if r.single && strings.HasPrefix(record.Text, "{") {
		return r.addMembers(record)
	}
	var key value.Value
	if at := r.keyColumn(record.Schema); at >= 0 {
		key = record.Values[at]
	}
	return r.add(key, record)
}

func (r *reader) Flush() error { return nil }

// keyColumn returns where records of s have their key, and makes its names columns of the table.
func (r *reader) keyColumn(s *value.Schema) int {
	at, ok := r.keyColumns[s]
	if !ok {
		at = -1
		if len(s.Names) > 0 {
			r.addColumns(s)
			at = s.Find(r.table.columns.Names[0])
		}
		r.keyColumns[s] = at
	}
	return at
}

func (r *reader) addColumns(s *value.Schema) {
	for _, name := range s.Names {
		r.bytes += cellSize + len(name)
		if !r.named[name] {
			r.named[name] = true
			r.table.columns.Names = append(r.table.columns.Names, name)
		}
	}
}

// add keeps a copy of record under key, unless that is blank. A spreadsheet's error, such as #N/A, counts as blank in any cell.
func (r *reader) add(key value.Value, record *value.Record) error {
	if text := textOf(key); text != "" && !workbook.IsError(key) {
		text = encode.Unguarded(text) // format may have written the table.
		if first := r.table.byText[text]; first != nil {
			return givenTwice(text, first.Line, record.Line)
		}
		row := (&value.Record{Schema: record.Schema, Values: record.Values, Line: record.Line}).Clone()
		r.table.enter(strings.Clone(text), key, row)
		for i, v := range row.Values {
			if workbook.IsError(v) {
				row.Values[i] = value.Value{}
			}
			r.bytes += cellSize + len(v.String())
		}
	} else {
		r.keyless++
	}
	switch {
	case len(r.table.byText) > maxRows:
		return errTooLong
	case r.bytes > maxBytes:
		return errTooLarge
	}
	return nil
}

func givenTwice(key string, first, second int) error {
	where := ""
	if first != second {
		where = fmt.Sprintf(", at lines %d and %d", first, second)
	}
	return &stream.LineError{Line: second, Err: fmt.Errorf("the key %s is given twice%s: keep one of them", value.Quote(key), where)}
}
