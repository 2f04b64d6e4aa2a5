package ledger

import (
	"context"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// compareWith leaves out the rows that the ledger holds, and those that repeat
// a key. It returns what adding the others changes.
func (o *offer) compareWith(ctx context.Context, ledger stream.Source) (Change, error) {
	if o.count == 0 {
		return Change{}, nil
	}
	held, err := o.readLedger(ctx, ledger)
	if err != nil {
		return Change{}, ledgerError(ctx, err)
	}
	rows := &rowMatcher{leftOut: &o.leftOut, unfiled: held.unfiled, counts: map[fingerprint.Sum]int64{}}
	byRow := fingerprint.Divider[fileNote]{Space: o.space, Fit: o.PartRows, Visit: rows.match}
	if err := byRow.Divide(ctx, o.entries.rows, held.rows); err != nil {
		return Change{}, err
	}
	keys := &keyMatcher{leftOut: &o.leftOut, tests: keyTests(o.Format), latest: map[fingerprint.Sum]int{}}
	byKey := fingerprint.Divider[keyNote]{Space: o.space, Fit: o.PartRows, Visit: keys.match}
	if err := byKey.Divide(ctx, o.entries.keys, held.keys); err != nil {
		return Change{}, err
	}
	change := Change{Records: o.count - o.leftOut.Len()}
	if keys.differing.Len() > 0 {
		change.Differing, change.Examples, err = o.describeDiffering(ctx, ledger, &keys.differing)
	}
	return change, err
}

// heldRows is what is known of the rows that a ledger holds.
type heldRows struct {
	entries
	columns table.Layout
	unfiled bool // some row names no file
}

// readLedger identifies a ledger's rows. Its columns that no offered row has,
// such as someone's notes, do not count.
func (o *offer) readLedger(ctx context.Context, ledger stream.Source) (*heldRows, error) {
	known := map[string]bool{}
	for _, name := range o.columns.Names() {
		known[table.Fold(name)] = o.counts(table.Fold(name))
	}
	held, draft := &heldRows{}, newEntryDraft(o.space)
	err := ledger.Run(ctx, stream.Sink{Worker: func() stream.Worker {
		return &heldWorker{offer: o, held: held, draft: draft, hasher: o.newHasher(func(name string) bool { return known[name] })}
	}})
	if err == nil && draft.count > 0 {
		err = checkKey(o.Key, held.columns.Names())
	}
	if err == nil {
		held.entries, err = draft.done()
	}
	return held, err
}

// heldWorker identifies a chunk of the ledger's rows.
type heldWorker struct {
	hasher
	offer   *offer
	held    *heldRows
	draft   *entryDraft
	chunk   entryChunk
	unfiled bool
}

func (w *heldWorker) Record(r *value.Record) error {
	id, err := w.identify(r)
	w.chunk.add(&id)
	w.chunk.count++
	w.unfiled = w.unfiled || id.file == 0
	if err == nil && (w.format == encode.CSV || w.format == encode.TSV) {
		err = w.offer.checkSpelling(&w.hasher, id)
	}
	return err
}

func (w *heldWorker) Flush() error {
	for _, name := range w.columns.Names() {
		w.held.columns.Slot(name)
	}
	w.held.unfiled = w.held.unfiled || w.unfiled
	return w.draft.take(&w.chunk)
}
