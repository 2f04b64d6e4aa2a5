package ledger

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// grid is a ledger that is a table of text, and where its parts lie.
type grid struct {
	existing
	heading
	start, body, end int64 // of the header, of the rows, and after them
}

// heading is a table's header, and how wide its widest row is.
type heading struct {
	header []string
	width  int
	schema *value.Schema
	record value.Record
}

func isFileColumn(name string) bool { return table.Fold(name) == FileColumn }

func hasFileColumn(header []string) bool { return slices.ContainsFunc(header, isFileColumn) }

// fileColumnOf returns -1 if s has none.
func fileColumnOf(s *value.Schema) int { return slices.IndexFunc(s.Names, isFileColumn) }

func (h *heading) setHeader(header []string) {
	h.header, h.width = slices.Clone(header), len(header)
	h.schema = &value.Schema{Names: h.columns(nil)}
}

// unnamed starts the name of a column that has none of its own.
const unnamed = "\x00"

func isUnnamed(column string) bool { return column == "" || strings.HasPrefix(column, unnamed) }

// columns returns a distinct name for each of the table's columns, in the
// spelling of ours where it is one of those.
func (h *heading) columns(ours []string) []string {
	names := make([]string, h.width)
	for i := range names {
		names[i] = unnamed + strconv.Itoa(i)
		if i >= len(h.header) {
			continue
		}
		name := h.header[i]
		if !slices.Contains(ours, name) {
			name = encode.Unguarded(name)
		}
		if at := (&value.Schema{Names: ours}).Find(name); at >= 0 && !slices.Contains(h.header, ours[at]) {
			name = ours[at]
		}
		if !slices.Contains(names[:i], name) {
			names[i] = name
		}
	}
	return names
}

// emitRow hands on the cells of a row that are under the header, unless all are empty.
func (h *heading) emitRow(cells []string, emit stream.Emit) error {
	h.width = max(h.width, len(cells))
	if !slices.ContainsFunc(cells, func(s string) bool { return s != "" }) {
		return nil
	}
	h.record.Schema, h.record.Values = h.schema, h.record.Values[:0]
	for i := range h.header {
		var v value.Value
		if i < len(cells) {
			v = value.OfText(cells[i])
		}
		h.record.Values = append(h.record.Values, v)
	}
	return emit(&h.record)
}

// extend puts rows below the table. If they bring new columns, or text follows
// the table, the ledger is written anew around its own bytes.
func (g *grid) extend(ctx context.Context, w io.Writer, rows stream.Source, names []string) (tail bool, err error) {
	o := g.Options
	o.Continues, o.Columns = true, g.columns(names)
	added, err := encode.Gather(ctx, rows, g.space, o)
	if err != nil {
		return false, err
	}
	fresh := added.Columns()[g.width:]
	if tail = len(fresh) == 0 && g.end == g.old.Size(); tail {
		err = g.endLine(w)
	} else {
		err = g.rewrite(w, fresh)
	}
	if err != nil {
		return false, err
	}
	if err := added.Finish(w); err != nil {
		return false, err
	}
	return tail, g.copy(w, g.end, g.old.Size())
}

// rewrite copies the ledger as far as its last row, with room for fresh columns.
func (g *grid) rewrite(w io.Writer, fresh []string) error {
	if err := g.copy(w, 0, g.start); err != nil {
		return err
	}
	if err := g.writeHeader(w, fresh); err != nil {
		return err
	}
	return encode.Widen(w, g.section(g.body, g.end), len(fresh), g.Options)
}

// writeHeader copies the header, with fresh columns after the widest row's last cell.
func (g *grid) writeHeader(w io.Writer, fresh []string) error {
	old, err := io.ReadAll(g.section(g.start, g.body))
	if err != nil {
		return err
	}
	if len(fresh) > 0 {
		// The x stands for the old header's cells, and is cut off again.
		more, err := encode.Header(slices.Concat([]string{"x"}, make([]string, g.width-len(g.header)), fresh), g.Options)
		if err != nil {
			return err
		}
		if g.Format == encode.Markdown {
			old = extendMarkdownHeader(old, more)
		} else {
			old = append(bytes.TrimRight(old, "\r\n"), more[len("x"):]...)
		}
	}
	return encode.Widen(w, bytes.NewReader(old), 0, g.Options) // to end its last line
}
