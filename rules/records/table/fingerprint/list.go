package fingerprint

import (
	"errors"
	"io"
	"unsafe"

	"filemill/rules/records/scratch"
)

// Entry stands for one record. Entries are stored as they lie in memory, so a
// Note must hold no pointer, string or slice.
type Entry[Note comparable] struct {
	Sum  Sum
	Row  int64 // the record's number, from 0
	Note Note
}

func bytesOf[Note comparable](entries []Entry[Note]) []byte {
	size := int(unsafe.Sizeof(Entry[Note]{}))
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(entries))), len(entries)*size)
}

// Draft is a List being written.
type Draft[Note comparable] struct {
	draft scratch.Draft
	count int
}

// NewDraft starts an empty list.
func NewDraft[Note comparable](space scratch.Space) *Draft[Note] {
	return &Draft[Note]{draft: space.Draft()}
}

// Add appends the entries of a chunk. Their rows, which count from the start of
// the chunk, are first moved up in place by before.
func (d *Draft[Note]) Add(entries []Entry[Note], before int64) error {
	for i := range entries {
		entries[i].Row += before
	}
	d.count += len(entries)
	_, err := d.draft.Write(bytesOf(entries))
	return err
}

// Done ends the draft.
func (d *Draft[Note]) Done() (List[Note], error) {
	content, err := d.draft.Done()
	return List[Note]{content: content, count: d.count}, err
}

// List is entries in scratch space. The zero List is empty.
type List[Note comparable] struct {
	content scratch.Content
	count   int
}

// Len returns the number of entries.
func (l List[Note]) Len() int { return l.count }

// block is how many entries are read at a time.
const block = 2048

// Each visits the entries in the order in which they were added. An entry holds
// only until visit returns.
func (l List[Note]) Each(visit func(*Entry[Note])) error {
	if l.count == 0 {
		return nil
	}
	r, entries := l.content.Open(), make([]Entry[Note], min(l.count, block))
	for left := l.count; left > 0; left -= len(entries) {
		entries = entries[:min(left, block)]
		if _, err := io.ReadFull(r, bytesOf(entries)); errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		for i := range entries {
			visit(&entries[i])
		}
	}
	return nil
}
