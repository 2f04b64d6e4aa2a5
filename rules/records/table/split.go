package table

import (
	"context"
	"errors"
	"strings"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Share is the records that have one key.
type Share struct {
	Key     string
	Records stream.Source
}

// ErrTooMany says that Split met more keys than it was allowed.
var ErrTooMany = errors.New("the records have too many different keys")

// splitBudget is how many bytes of records Split holds before it writes a run.
const splitBudget = 2 << 20

// Split reads src once and deals its records out by key, to at most most shares.
// router is called once for each worker. A key that its function returns need stay
// valid only until that function's next call.
//
// Shares come in the order of their first records. Each keeps src's order and
// header, and can be run any number of times, also at once.
func Split(ctx context.Context, src stream.Source, space scratch.Space, router func() func(*value.Record) (string, error), most int) ([]Share, error) {
	return newSplitter(space, most, splitBudget).split(ctx, src, router)
}

type splitter struct {
	most    int
	keys    []string
	numbers map[string]int // of each key's share
	runs    shareRuns
}

func newSplitter(space scratch.Space, most, budget int) *splitter {
	return &splitter{most: most, numbers: map[string]int{}, runs: shareRuns{budget: budget, runs: Runs{Space: space, Block: writeBlock}}}
}

func (s *splitter) split(ctx context.Context, src stream.Source, router func() func(*value.Record) (string, error)) ([]Share, error) {
	p := &packing{}
	err := src.Run(ctx, stream.Sink{Start: p.start, Worker: func() stream.Worker {
		return &routing{route: router(), chunkPacker: chunkPacker{packing: p, flush: s.deal}}
	}})
	if err != nil || len(s.keys) == 0 {
		return nil, err
	}
	content, err := s.runs.join(ctx)
	if err != nil {
		return nil, err
	}
	shares := make([]Share, len(s.keys))
	var end int64
	for i, size := range s.runs.totals {
		shares[i] = Share{Key: s.keys[i], Records: &kept{packing: p, content: content, offset: end + labelSize, size: size}}
		end += labelSize + size
	}
	return shares, nil
}

// routing packs each record of a chunk behind its key.
type routing struct {
	chunkPacker
	route func(*value.Record) (string, error)
}

func (w *routing) Record(r *value.Record) error {
	key, err := w.route(r)
	if err != nil {
		return stream.AtLine(r.Line, err)
	}
	w.buf = AppendText(w.buf, key)
	return w.chunkPacker.Record(r)
}

// deal adds the records that routing packed to their shares.
func (s *splitter) deal(chunk []byte) error {
	for rest := stream.View(chunk); rest != ""; {
		var key, row string
		key, rest = cutText(rest)
		row, rest = cutRow(rest)
		share, known := s.numbers[key]
		if !known {
			if share = len(s.keys); share >= s.most {
				return ErrTooMany
			}
			key = strings.Clone(key)
			s.keys, s.numbers[key] = append(s.keys, key), share
		}
		if err := s.runs.add(share, row); err != nil {
			return err
		}
	}
	return nil
}
