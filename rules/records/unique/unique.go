// Package unique leaves out the records that repeat a key, over any number of
// inputs and in bounded memory.
package unique

import (
	"context"

	"filemill/rules/lang"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// Input is the records of one file. Every run of them must give the same ones,
// though it may end sooner or later.
type Input struct {
	Records stream.Source
	Env     lang.Env
}

// Rules say which records are repeats. Two values are equal if they print the
// same apart from outer spaces, where a typed number prints in its shortest form.
type Rules struct {
	// Key is what is compared. A key with a blank part equals no other. With no
	// Key, whole records are compared, by folded name and without their blank cells.
	Key []table.Column
	// Where, if set, makes a record that does not meet it equal no other.
	Where *lang.Expr
	// Last keeps the last record of each key in place of the first.
	Last bool
	// Saw is as in table.Choice.
	Saw func(s *value.Schema, header bool) error
}

// Outcome is what becomes of one input.
type Outcome struct {
	// Records reads the input again, without the records that it loses.
	Records stream.Source
	// Err says that the input could not be read. None of its records then counts.
	Err error
	// Differing counts the dropped records that differ from the one kept.
	Differing int
	// Line is that of the first such record. The one kept in its place is in
	// input KeptIn, at KeptLine.
	Line, KeptIn, KeptLine int
}

// Apply reads each input once and returns its outcome. Its own error is the
// context's, or one of scratch space.
func (r *Rules) Apply(ctx context.Context, inputs []Input, space scratch.Space) ([]Outcome, error) {
	return r.apply(ctx, inputs, space, 0)
}

func (r *Rules) apply(ctx context.Context, inputs []Input, space scratch.Space, fit int) ([]Outcome, error) {
	files, keys, err := r.read(ctx, inputs, space)
	if err != nil {
		return nil, err
	}
	c := &chooser{files: files, last: r.Last, kept: map[fingerprint.Sum]keptRecord{}}
	divider := fingerprint.Divider[note]{Space: space, Fit: fit, Visit: func(part, _ list) error { return c.choose(part) }}
	if err := divider.Divide(ctx, keys, list{}); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(files))
	for i := range files {
		outcomes[i] = files[i].Outcome
		outcomes[i].Records = files[i].without(inputs[i].Records)
	}
	return outcomes, nil
}

// file is what is known of one input.
type file struct {
	Outcome
	start int64 // the number of its first record among those of all inputs
	// byLine says that each record starts on a later line than the one before.
	// Then dropped holds lines, and otherwise the records' numbers in the file.
	byLine         bool
	dropped        fingerprint.Set
	firstDiffering int64 // the number of the record that Line is about
}

// note is what is stored beside the hash of a record's key.
type note struct {
	content uint64 // the hash of the whole record
	line    int
}

type (
	entry = fingerprint.Entry[note]
	list  = fingerprint.List[note]
)
