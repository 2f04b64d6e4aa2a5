package encode

import (
	"slices"

	"filemill/rules/records/table"
	"filemill/rules/value"
)

// gridWorker encodes a chunk by the columns that it knows, which are the grid's
// as of its last flush and those it has met since.
type gridWorker struct {
	grid    *Table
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

func (w *gridWorker) Record(r *value.Record) error {
	const wide = 128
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
	if len(row) > wide && len(row) > 16*len(r.Values) {
		columns, w.filled = slices.Clone(w.columns.Placed()), w.filled[:0]
		for _, column := range columns {
			w.filled = append(w.filled, row[column])
		}
		row = w.filled
	}
	buf, err := w.grid.dialect.appendRow(w.buf, row)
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

func (w *gridWorker) Flush() error {
	if w.records == 0 {
		return nil
	}
	names := w.columns.Names()
	err := w.hand(names)
	w.buf, w.records, w.sparse = w.buf[:0], 0, w.sparse[:0]
	if all := w.grid.columns.Names(); !slices.Equal(names, all) {
		w.columns.Reset(all)
	}
	return err
}

// hand gives the grid the chunk's rows, whose columns are the first of names or all of them.
func (w *gridWorker) hand(names []string) error {
	g := w.grid
	fits := func() bool {
		return w.width == len(names) && len(w.sparse) == 0 && slices.Equal(names, g.columns.Names())
	}
	var order []int
	if !fits() {
		for _, name := range names {
			order = append(order, g.columns.Slot(name))
		}
	}
	if err := g.begin(w.records); err != nil {
		return err
	}
	if fits() {
		return g.write(w.buf)
	}
	done := 0
	for _, row := range w.sparse {
		for i, column := range row.columns {
			row.columns[i] = order[column]
		}
		if err := g.writeRearranged(w.buf[done:row.from], order); err != nil {
			return err
		}
		if err := g.writeRearranged(w.buf[row.from:row.to], row.columns); err != nil {
			return err
		}
		done = row.to
	}
	if err := g.writeRearranged(w.buf[done:], order); err != nil {
		return err
	}
	return g.writeSpare()
}
