// Package table reshapes streams of records on their way to an output: it
// picks columns, filters, joins files, splits, flattens, sorts and limits, all
// in flat memory.
//
// The sources made here pass on the header of their first file, which later
// records need not follow. Whoever reads them goes by each record's schema.
package table

import (
	"strings"
)

// Fold returns the form in which two spellings of a column's name are equal.
func Fold(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
