package encode

import (
	"slices"

	"filemill/rules/records/table"
	"filemill/rules/value"
)

// tableWorker encodes a chunk by the columns that it knows, which are the table's
// as of its last flush and those it has met since.
type tableWorker struct {
	table   *Table
	columns table.Layout
	buf     []byte
	records int64
	width   int         // of the chunk's first row
	sparse  []sparseRow // in order
	filled  []value.Value
}

// sparseRow is a row of a very wide table that is kept without its many missing
// cells, so that a chunk takes about as much memory as its text did.
type sparseRow struct {
	from, to int   // in buf
	columns  []int // of its cells
}

// A row is sparse if it has over sparseWidth columns, and over sparseRatio for each of its values.
const sparseWidth, sparseRatio = 128, 16

func (w *tableWorker) Record(r *value.Record) error {
	if len(r.Values) == 0 {
		return nil
	}
	row, err := w.columns.Place(r)
	if err != nil {
		return err
	}
	if w.records == 0 {
		w.width = len(row)
	}
	var columns []int
	if len(row) > sparseWidth && len(row) > sparseRatio*len(r.Values) {
		columns, w.filled = slices.Clone(w.columns.Placed()), w.filled[:0]
		for _, column := range columns {
			w.filled = append(w.filled, row[column])
		}
		row = w.filled
	}
	buf, err := w.table.dialect.appendRow(w.buf, row)
	if err != nil {
		return err
	}
	if columns != nil {
		w.sparse = append(w.sparse, sparseRow{len(w.buf), len(buf), columns})
	}
	w.buf = buf
	w.records++
	return nil
}

func (w *tableWorker) Flush() error {
	if w.records == 0 {
		return nil
	}
	names := w.columns.Names()
	err := w.handOver(names)
	w.buf, w.records, w.sparse = w.buf[:0], 0, w.sparse[:0]
	if all := w.table.columns.Names(); !slices.Equal(names, all) {
		w.columns.Reset(all)
	}
	return err
}

// handOver gives the table the chunk's rows, whose columns are the first of names or all of them.
func (w *tableWorker) handOver(names []string) error {
	t := w.table
	// Adding its columns to the table may make the chunk fit, so this is asked again after that.
	fits := func() bool {
		return w.width == len(names) && len(w.sparse) == 0 && slices.Equal(names, t.columns.Names())
	}
	var order []int
	if !fits() {
		for _, name := range names {
			order = append(order, t.columns.Slot(name))
		}
	}
	if err := t.begin(w.records); err != nil {
		return err
	}
	if fits() {
		return t.write(w.buf)
	}
	done := 0
	for _, row := range w.sparse {
		for i, column := range row.columns {
			row.columns[i] = order[column]
		}
		if err := t.writeRearranged(w.buf[done:row.from], order); err != nil {
			return err
		}
		if err := t.writeRearranged(w.buf[row.from:row.to], row.columns); err != nil {
			return err
		}
		done = row.to
	}
	if err := t.writeRearranged(w.buf[done:], order); err != nil {
		return err
	}
	return t.flushRearranged()
}
