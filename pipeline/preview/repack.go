package preview

import (
	"bytes"
	"errors"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"filemill/pipeline/plan"
)

// repack returns what a packing move makes of data.
func repack(op *plan.Op, data []byte) ([]byte, error) {
	if op.Unpack {
		return nil, errors.New("an undo that decompresses has no patch: preview without --patch")
	}
	var out bytes.Buffer
	if op.Pack == plan.Gzip {
		w := gzip.NewWriter(&out)
		_, err := w.Write(data)
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	}
	w, err := zstd.NewWriter(&out)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}
