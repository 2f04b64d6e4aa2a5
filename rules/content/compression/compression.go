// Package compression tells a compressed stream by its first bytes, and reads it.
package compression

import (
	"compress/bzip2"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Format is a way to compress a stream.
type Format uint8

// The formats.
const (
	None Format = iota
	Gzip
	Zstd
	Bzip2
	XZ
)

// maxWindow bounds the memory that a zstd stream's header can ask for.
const maxWindow = 128 << 20

// MagicSize is how many bytes Detect needs.
const MagicSize = 10

// Detect returns the format of the stream that starts with head.
func Detect(head string) Format {
	switch {
	case strings.HasPrefix(head, "\x1f\x8b"):
		return Gzip
	case strings.HasPrefix(head, "\x28\xb5\x2f\xfd"):
		return Zstd
	case len(head) >= MagicSize && head[:3] == "BZh" && (head[4:10] == "1AY&SY" || head[4:10] == "\x17rE8P\x90"): // a block, or the end
		return Bzip2
	case strings.HasPrefix(head, "\xfd7zXZ\x00"):
		return XZ
	}
	return None
}

// Reader returns r decompressed. Closing the result leaves r open.
func (f Format) Reader(r io.Reader) (io.ReadCloser, error) {
	switch f {
	case Gzip:
		return gzip.NewReader(r)
	case Zstd:
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	case Bzip2:
		return io.NopCloser(bzip2.NewReader(r)), nil
	case XZ:
		x, err := xz.NewReader(r)
		return io.NopCloser(x), err
	default:
		return io.NopCloser(r), nil
	}
}
