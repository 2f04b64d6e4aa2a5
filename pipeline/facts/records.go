package facts

import (
	"context"

	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
)

// Records is a stream of one file's records, with what can be known of them
// without reading them all. Nothing is read until it is run.
type Records struct {
	stream.Source
	// Format returns the codec format that the records are like.
	Format func() string
	// Has reports whether any record of the file has a column, also one that a step left out.
	Has func(column string) bool
	// Omits, if not nil, reports whether a step left a column out.
	Omits func(column string) bool
	// Untested, if not nil, returns why a reading to the end tested nothing, or nil.
	Untested func() error
	// Reasons, if not nil, returns what the reader says of its choices.
	Reasons func() codec.Reasons
	// Prepare, if not nil, does the first part of the next reading. Any goroutine may call it.
	Prepare func(context.Context)
	// Asked says that the job asked for records, and is not merely converting the file.
	Asked bool
	// Count names the column that says how many records a row stands for, if there is one.
	Count string
	// Place is set on the records that go to one of several outputs. It has what
	// the placeholders of `to` that read records come to for them.
	Place []string

	// Reading says how the records were read from the file's text. It is nil if they are not one file's.
	Reading *Reading
	// Recipe stands for the steps that made the records, and is the same from run to run. It is 0 unless
	// each record is made from one record of the file alone, with the same result in every run.
	Recipe uint64
	// New says whether they are only those that no earlier run has taken.
	New Newness
}

// Reading is how a file is read as records.
type Reading struct {
	Content *Content
	Name    string
	Options *codec.Options
	ByLine  bool
	Key     uint64 // stands for Options and ByLine
}

// Newness says how sure it is that records have not been taken before. A higher one is surer.
type Newness uint8

// The values of Records.New.
const (
	Any      Newness = iota // the job has not asked for new records
	Unmarked                // new, as far as a job with no bookmarks yet can tell
	Fresh                   // new for sure
	Spent                   // new records were asked for, and there are none
)

// Then returns the recipe of a step that works on each of r's records by itself.
func (r *Records) Then(step uint64) uint64 {
	if r.Recipe == 0 {
		return 0
	}
	return (r.Recipe*0x9e3779b97f4a7c15 + step) | 1 // never 0
}

// With returns r with other records in its stream, and no recipe.
func (r Records) With(src stream.Source) *Records {
	r.Source, r.Recipe, r.Prepare = src, 0, nil
	return &r
}
