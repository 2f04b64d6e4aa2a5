package unique

import (
	"cmp"
	"context"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// reading is the one pass over all inputs.
type reading struct {
	*Rules
	keys       *fingerprint.Draft[note]
	scratchErr error // is no input's fault, so it ends the reading
	count      int64 // of the records so far
	file       *file
	line       int // of the file's latest record
}

// read returns the inputs' files, and an entry for each record that may equal another.
func (r *Rules) read(ctx context.Context, inputs []Input, space scratch.Space) ([]file, list, error) {
	all := &reading{Rules: r, keys: fingerprint.NewDraft[note](space)}
	files := make([]file, len(inputs))
	for i, in := range inputs {
		files[i] = file{start: all.count, byLine: true}
		all.file, all.line = &files[i], 0
		choice := &table.Choice{Columns: r.Key, Env: in.Env, Saw: r.Saw}
		files[i].Err = in.Records.Run(ctx, stream.Sink{Start: choice.Check, Worker: func() stream.Worker {
			return &hasher{all: all, cells: table.Cells{Choice: choice}}
		}})
		if err := cmp.Or(ctx.Err(), all.scratchErr); err != nil {
			return nil, list{}, err
		}
	}
	keys, err := all.keys.Done()
	return files, keys, err
}

// hasher makes the entries of a chunk.
type hasher struct {
	all     *reading
	cells   table.Cells
	seeds   value.Memo[[]uint64]
	key     []value.Value
	entries []entry

	count               int64
	firstLine, lastLine int
	jumbled             bool // some record's line is not past the one before
}

func (h *hasher) Record(r *value.Record) error {
	if h.count == 0 {
		h.firstLine = r.Line
	} else if r.Line <= h.lastLine {
		h.jumbled = true
	}
	row := h.count
	h.count, h.lastLine = row+1, r.Line

	if meets, err := h.cells.Meets(h.all.Where, r); err != nil || !meets {
		return err
	}
	var err error
	if h.key, err = h.cells.Append(h.key[:0], r); err != nil {
		return err
	}
	var key, content fingerprint.Sum
	for i, part := range h.key {
		if part.IsBlank() {
			return nil
		}
		key.Add(part, uint64(i))
	}
	for i, seed := range h.seeds.Get(r.Schema, seedsOf) {
		content.Add(r.Values[i], seed)
	}
	if len(h.key) == 0 {
		key = content
	}
	h.entries = append(h.entries, entry{Sum: key, Row: row, Note: note{content: content.Lo, line: r.Line}})
	return nil
}

// seedsOf returns a seed for each column. Those whose names fold alike are told
// apart by their order.
func seedsOf(s *value.Schema) []uint64 {
	seeds, earlier := make([]uint64, len(s.Names)), map[uint64]uint64{}
	for i, name := range s.Names {
		hash := xxh3.HashString(table.Fold(name))
		seeds[i] = hash + earlier[hash]
		earlier[hash]++
	}
	return seeds
}

func (h *hasher) Flush() error {
	if h.count == 0 {
		return nil
	}
	all := h.all
	if h.jumbled || h.firstLine <= all.line {
		all.file.byLine = false
	}
	all.scratchErr = all.keys.Add(h.entries, all.count)
	all.count, all.line = all.count+h.count, h.lastLine
	h.entries, h.count = h.entries[:0], 0
	return all.scratchErr
}
