package step

import (
	"filemill/rules/option"
	"filemill/rules/records/codec"
)

// HeaderOption is `header`, which a job sets for all its tables and extract for its own.
type HeaderOption struct {
	words []option.Text
	spec  *option.Spec
}

// Declare adds the option to set.
func (o *HeaderOption) Declare(set *option.Set) {
	o.spec = set.List(&o.words, "header", "Where a table's columns get their names: a row's number, a range such as 2-3, false for none, or a list of names")
}

// Build returns the header that was given, or else the job's.
func (o *HeaderOption) Build(b *Builder) codec.Header {
	if !o.spec.Given {
		return b.Header
	}
	header, err := codec.ParseHeader(Values(o.words))
	if err != nil {
		b.Refuse(o.spec.Pos, "%v", err)
	}
	return header
}
