package plan

import (
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Writer returns the compressor of Gzip or Zstd. The same bytes in give the
// same bytes out, so a preview can show what apply will write.
func (p Packing) Writer(w io.Writer) (io.WriteCloser, error) {
	c, ok := spareCompressors[p].Get().(compressor)
	if !ok && p == Gzip {
		c = gzip.NewWriter(nil)
	} else if !ok {
		var err error
		if c, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true)); err != nil {
			return nil, err
		}
	}
	c.Reset(w)
	return &borrowed{c, &spareCompressors[p]}, nil
}

type compressor interface {
	io.WriteCloser
	Reset(io.Writer)
}

// spareCompressors are kept because making one costs more than packing a small file.
var spareCompressors [Zstd + 1]sync.Pool

type borrowed struct {
	compressor
	spares *sync.Pool
}

func (b *borrowed) Close() error {
	err := b.compressor.Close()
	b.spares.Put(b.compressor)
	b.compressor = nil // Another writer may take it from the pool now.
	return err
}

// Reader returns the decompressor of Gzip or Zstd.
func (p Packing) Reader(r io.Reader) (io.ReadCloser, error) {
	if p == Gzip {
		return gzip.NewReader(r)
	}
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}
