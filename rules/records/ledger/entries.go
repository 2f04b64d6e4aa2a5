package ledger

import (
	"cmp"

	"filemill/rules/records/scratch"
	"filemill/rules/records/table/fingerprint"
)

// fileNote is stored beside the cells of a row that is compared whole.
type fileNote struct{ file uint64 }

// keyNote is stored beside the plain key of a row that is compared by key.
type keyNote struct{ exact, zeros, content uint64 }

type (
	rowEntry = fingerprint.Entry[fileNote]
	rowList  = fingerprint.List[fileNote]
	keyEntry = fingerprint.Entry[keyNote]
	keyList  = fingerprint.List[keyNote]
)

// entries stands for the rows of an offer or of a ledger.
type entries struct {
	rows rowList
	keys keyList
}

// entryDraft is entries being written.
type entryDraft struct {
	rows  *fingerprint.Draft[fileNote]
	keys  *fingerprint.Draft[keyNote]
	count int64 // of the rows so far
}

func newEntryDraft(space scratch.Space) *entryDraft {
	return &entryDraft{rows: fingerprint.NewDraft[fileNote](space), keys: fingerprint.NewDraft[keyNote](space)}
}

// take moves a chunk's entries to the draft.
func (d *entryDraft) take(c *entryChunk) error {
	err := cmp.Or(d.rows.Add(c.rows, d.count), d.keys.Add(c.keys, d.count))
	d.count += c.count
	*c = entryChunk{rows: c.rows[:0], keys: c.keys[:0]}
	return err
}

func (d *entryDraft) done() (e entries, err error) {
	if e.rows, err = d.rows.Done(); err == nil {
		e.keys, err = d.keys.Done()
	}
	return e, err
}

// entryChunk is the entries of a chunk's rows. A row may have none, or two.
type entryChunk struct {
	rows  []rowEntry
	keys  []keyEntry
	count int64 // of the rows before the one at hand
}

func (c *entryChunk) add(id *identity) {
	if id.keyed {
		note := keyNote{exact: id.key.exact.Lo, zeros: id.key.zeros, content: id.cells.Lo}
		c.keys = append(c.keys, keyEntry{Sum: id.key.plain, Row: c.count, Note: note})
	} else {
		c.rows = append(c.rows, rowEntry{Sum: id.cells, Row: c.count, Note: fileNote{id.file}})
	}
}
