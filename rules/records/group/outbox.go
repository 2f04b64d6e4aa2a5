package group

import (
	"errors"
	"io"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// A chunk of short records can have more groups than memory allows. A worker
// packs its tally at one size, and parks what it has packed in scratch space at another.
const packAt, parkAt = 384 << 10, 512 << 10

// outbox is a worker's tally on its way to a store. Nothing reaches the store
// before the chunk's turn, which keeps the order and leaves out what follows a fault.
type outbox struct {
	*tally
	to     *store
	packed []byte
	ends   []uint32 // of each entry in packed
	parked []scratch.Content
	err    error // from parking; it waits for send, since no record is to blame
	entry  []value.Value
}

// makeRoom keeps the memory that one chunk takes within packAt and parkAt.
func (o *outbox) makeRoom() {
	if o.size() < min(packAt, o.to.budget) {
		return
	}
	o.pack()
	if len(o.packed) < min(parkAt, o.to.budget) {
		return
	}
	if o.err == nil {
		var content scratch.Content
		content, o.err = scratch.Fill(o.to.runs.Space, func(w io.Writer) error {
			_, err := w.Write(o.packed)
			return err
		})
		o.parked = append(o.parked, content)
	}
	o.packed, o.ends = o.packed[:0], o.ends[:0]
}

func (o *outbox) pack() {
	if o.len() == 0 {
		return
	}
	for group := range o.len() {
		o.entry = o.save(o.entry, group)
		o.packed = o.to.pack(o.packed, o.entry)
		o.ends = append(o.ends, uint32(len(o.packed)))
	}
	o.reset()
}

// send gives the store all that the chunk has tallied, the earliest first.
func (o *outbox) send() error {
	o.pack()
	err, start := o.err, uint32(0)
	for i := 0; err == nil && i < len(o.parked); i++ {
		err = o.sendParked(o.parked[i])
	}
	for i := 0; err == nil && i < len(o.ends); i++ {
		err, start = o.to.add(stream.View(o.packed[start:o.ends[i]])), o.ends[i]
	}
	o.packed, o.ends, o.parked = o.packed[:0], o.ends[:0], nil
	return err
}

func (o *outbox) sendParked(content scratch.Content) error {
	for rows := table.NewRowReader(content.Open()); ; {
		packed, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = o.to.add(packed)
		}
		if err != nil {
			return err
		}
	}
}
