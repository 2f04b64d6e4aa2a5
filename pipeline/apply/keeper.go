package apply

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"filemill/pipeline/plan"
)

var errDiffers = errors.New("it holds other bytes")

// tieKeepers makes the trashing of a duplicate wait until its keeper has arrived.
func (r *run) tieKeepers() {
	var arrivals map[string]int32
	for i := range r.ops {
		keeper := r.ops[i].Keeper
		if keeper == "" {
			continue
		}
		if arrivals == nil {
			arrivals = make(map[string]int32, len(r.ops))
			for n := range r.ops {
				if r.ops[n].Kind != plan.Replace {
					arrivals[r.ops[n].to()] = int32(n)
				}
			}
		}
		if arrival, ok := arrivals[keeper]; ok {
			r.ops[i].keeper = arrival
		}
	}
}

// compareKeeper checks that the copy which op i counts on is another entry with the same bytes.
func (r *run) compareKeeper(ctx context.Context, i int) (err error) {
	s, keeper := r.state, r.ops[i].Keeper
	if keeper == "" {
		return nil
	}
	if s.sameEntry(keeper, r.current(i)) {
		return keeperError(keeper, errors.New("it is the same file"))
	}
	if r.ops[i].extra.keeper, err = s.disk.Lstat(keeper); err != nil {
		return keeperError(keeper, err)
	}
	file, err := s.disk.Open(keeper)
	if err != nil {
		return keeperError(keeper, err)
	}
	defer file.Close()
	b := buffers.Get().(*buffer)
	defer buffers.Put(b)
	if err = s.read(ctx, r.current(i), matcher{file, b}); err == nil && r.ops[i].extra.keeper.Size != r.original(i).Size {
		err = errDiffers
	}
	if errors.Is(err, errDiffers) {
		return keeperError(keeper, err)
	}
	return err
}

// lookAtKeeper checks that the keeper is still what was compared.
func (r *run) lookAtKeeper(i int) error {
	keeper := r.ops[i].Keeper
	if keeper == "" {
		return nil
	}
	return keeperError(keeper, r.state.expect(keeper, r.ops[i].needExtra().keeper))
}

func keeperError(keeper string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("it is no longer a duplicate of %s: %w", keeper, cause(err))
}

// matcher takes only the bytes that its reader has next, a buffer's worth at most.
type matcher struct {
	other  io.Reader
	buffer *buffer
}

func (m matcher) Write(p []byte) (int, error) {
	if _, err := io.ReadFull(m.other, m.buffer[:len(p)]); err != nil || !bytes.Equal(p, m.buffer[:len(p)]) {
		return 0, errDiffers
	}
	return len(p), nil
}
