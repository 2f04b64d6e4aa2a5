package plan

import (
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Writer returns the compressor of Gzip or Zstd. The same bytes in give the
// same bytes out, so a preview can show what apply will write.
func (p Packing) Writer(w io.Writer) (io.WriteCloser, error) {
	if p == Gzip {
		return gzip.NewWriter(w), nil
	}
	return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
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
