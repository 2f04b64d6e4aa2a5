package facts

import (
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
	// Asked says that the job asked for records, and is not merely converting the file.
	Asked bool
	// Count names the column that says how many records a row stands for, if there is one.
	Count string
	// Place is set on the records that go to one of several outputs. It has what
	// the placeholders of `to` that read records come to for them.
	Place []string
}

// With returns r with other records in its stream.
func (r Records) With(src stream.Source) *Records {
	r.Source = src
	return &r
}
