package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"filemill/rules/value"
)

// workers is one more than the cores, so that one can run while another waits
// its turn to flush. Past ten, reading is the limit.
func workers() int { return min(runtime.GOMAXPROCS(0)+1, 10) }

// Chunk is a run of whole records.
type Chunk struct {
	Text        string // holds until the chunk has been flushed
	Line        int    // of Text's first byte
	First, Last bool
}

// Emit takes one record.
type Emit = func(*value.Record) error

// Parser emits the records of a chunk. It belongs to one goroutine.
type Parser func(Chunk, Emit) error

// Format is what the driver must know of a kind of text.
type Format struct {
	// Cut is given text that starts with a record and may stop anywhere. It
	// returns how many bytes are sure to be whole records, 0 if none are.
	Cut func(text string) int
	// Parser returns the state of one more goroutine. Calls do not overlap.
	Parser func() Parser

	Line      int  // of the first byte; default 1
	Newline   byte // what ends a line; default '\n'
	Limit     int  // bytes in one record; default RecordLimit
	ChunkSize int  // bytes read at a time; the default suits the machine
}

// Run hands the records in r to sink's workers. The caller has called
// sink.Begin. The records before a fault are flushed, and none after it.
func (f Format) Run(ctx context.Context, r io.Reader, sink Sink) error {
	d := &driver{chunks: newChunker(f, r)}
	var others sync.WaitGroup
	d.work(ctx, f.Parser(), sink.Worker(), func() {
		if sink.Serial {
			return
		}
		for range workers() - 1 {
			parse, worker := f.Parser(), sink.Worker()
			others.Go(func() { d.work(ctx, parse, worker, nil) })
		}
	})
	others.Wait()
	return unlessStop(d.err)
}

type driver struct {
	mu      sync.Mutex
	chunks  *chunker
	latest  chan struct{} // closed once the chunk read last is done with
	stopped atomic.Bool
	err     error // written only by the worker whose turn it is
}

// job is a chunk with its place in the order of flushes.
type job struct {
	Chunk
	err         error
	after, done chan struct{}
}

// work takes chunks until none is left. It calls recruit, if that is set, on
// finding that there is more than one.
func (d *driver) work(ctx context.Context, parse Parser, w Worker, recruit func()) {
	buf := takeBuffer()
	defer releaseBuffer(buf)
	emit := w.Record
	for {
		j, ok := d.next(ctx, buf)
		if !ok {
			return
		}
		if j.err == nil {
			if recruit != nil && !j.Last {
				recruit()
				recruit = nil
			}
			j.err = guarded(parse, j.Chunk, emit)
		}
		d.finish(j, w)
	}
}

func guarded(parse Parser, c Chunk, emit Emit) (err error) {
	defer guard(&err)
	return parse(c, emit)
}

// guard, when deferred, turns a panic into the file's error. On a worker's goroutine no
// caller could recover it, so one odd file would end the process.
func guard(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("filemill could not handle this file: %v", p)
	}
}

func (d *driver) next(ctx context.Context, buf *[]byte) (job, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.chunks.ended || d.stopped.Load() {
		return job{}, false
	}
	j := job{after: d.latest, done: make(chan struct{}), err: ctx.Err()}
	d.latest = j.done
	if j.err == nil {
		j.Chunk, j.err = d.chunks.next(buf)
	}
	return j, true
}

// finish waits for the chunk before j to be flushed, and then flushes j unless an earlier chunk failed.
func (d *driver) finish(j job, w Worker) {
	defer close(j.done)
	if j.after != nil {
		<-j.after
	}
	if d.err != nil {
		return
	}
	if d.err = flush(w, j.err); d.err != nil {
		d.stopped.Store(true)
	}
}

// flush ends a chunk whose parsing returned err. The flush's own error comes first,
// since it is about earlier records.
func flush(w Worker, err error) error {
	if flushErr := w.Flush(); flushErr != nil {
		return flushErr
	}
	return err
}

func unlessStop(err error) error {
	if errors.Is(err, ErrStop) {
		return nil
	}
	return err
}
