package table

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Concat returns the records of n files, one file after another. A header that
// differs from an earlier file's only in case or outer spaces takes that
// spelling. When a file fails, failed decides: nil goes on to the next file.
func Concat(n int, file func(i int) (stream.Source, error), failed func(i int, err error) error) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		c := &chain{sink: sink, alone: n == 1}
		for i := 0; i < n && !c.stopped.Load(); i++ {
			src, err := file(i)
			if err == nil {
				err = c.run(ctx, src)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if c.broken != nil {
				return c.broken
			}
			if err != nil {
				if err = failed(i, err); err != nil {
					return err
				}
			}
		}
		if !c.started {
			return sink.Begin(stream.Header{})
		}
		return nil
	})
}

// chain hands one sink's workers from file to file, so that their buffers and
// what they know of the columns serve them all.
type chain struct {
	sink     stream.Sink
	alone    bool // there is only one file
	started  bool
	stopped  atomic.Bool
	broken   error // the sink's own fault, which no other file can mend
	links    []*link
	used     int               // how many of links this file has taken
	spelling map[string]string // by folded name
	from, to *value.Schema     // this file's header, and what it is passed on as
}

func (c *chain) run(ctx context.Context, src stream.Source) error {
	sink := c.sink
	sink.Start, sink.Worker, c.used = c.start, c.worker, 0
	err := src.Run(ctx, sink)
	if err != nil && !c.sink.Serial {
		c.links = nil // They may hold part of a chunk.
	}
	return err
}

func (c *chain) start(h stream.Header) error {
	c.from = nil
	if h.Schema != nil && !c.alone {
		c.from = h.Schema
		if c.to == nil || !slices.Equal(c.to.Names, h.Schema.Names) {
			c.to = c.respell(h.Schema)
		}
	}
	if c.started {
		return nil
	}
	c.started = true
	h.Single, h.Flat = h.Single && c.alone, h.Flat && c.alone
	return c.sink.Begin(h)
}

// respell returns s with each name as the first file that had it spelled it.
func (c *chain) respell(s *value.Schema) *value.Schema {
	if c.spelling == nil {
		c.spelling = map[string]string{}
	}
	names := slices.Clone(s.Names)
	for i, name := range names {
		earlier, ok := c.spelling[Fold(name)]
		if !ok {
			c.spelling[Fold(name)] = name
		} else if earlier != name && !slices.Contains(names, earlier) {
			names[i] = earlier
		}
	}
	return &value.Schema{Names: names}
}

func (c *chain) worker() stream.Worker {
	if c.used == len(c.links) {
		c.links = append(c.links, &link{chain: c, next: c.sink.Worker()})
	}
	c.used++
	return c.links[c.used-1]
}

// link is one of the sink's workers, which gets the records under their respelled header.
type link struct {
	chain *chain
	next  stream.Worker
	out   value.Record
	// The last record's schema, the header that it was compared with, and whether they have the same names.
	schema, header *value.Schema
	same           bool
}

// isUnderHeader goes by the names, since a step that adds columns gives its records a schema of their own.
func (l *link) isUnderHeader(s *value.Schema) bool {
	if header := l.chain.from; s != l.schema || header != l.header {
		l.schema, l.header, l.same = s, header, header != nil && slices.Equal(s.Names, header.Names)
	}
	return l.same
}

func (l *link) Record(r *value.Record) error {
	if l.isUnderHeader(r.Schema) {
		l.out = *r
		l.out.Schema, r = l.chain.to, &l.out
	}
	err := l.next.Record(r)
	if l.failed(err) {
		return stream.AtLine(r.Line, err)
	}
	return err
}

func (l *link) Flush() error {
	err := l.next.Flush()
	if l.failed(err) {
		l.chain.broken = err
	}
	return err
}

// failed reports whether err is a fault, and notes if it asks to stop.
func (l *link) failed(err error) bool {
	if err != nil && errors.Is(err, stream.ErrStop) {
		l.chain.stopped.Store(true)
		return false
	}
	return err != nil
}
