package flow

import (
	"fmt"
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// WarnOfHidden warns of each of names, which a `when` or a `to` takes for facts,
// if it is also a column of one of files. Only a file's first record is read.
func WarnOfHidden(c *step.Context, names []string, files []*tree.File) {
	names = slices.Clone(names)
	for i := 0; i < len(files) && len(names) > 0 && !c.Rehearsing(); i++ {
		_ = stream.Each(c.Ctx, quietRecords(c, files[i]), func(first *value.Record) error { // The step that takes the records reports their faults.
			names = slices.DeleteFunc(names, func(name string) bool {
				hidden := first.Schema.Has(name)
				if hidden {
					c.Warn(nil, "unknown_column", fmt.Sprintf("in `when` and `to`, %s is the file's own, not the column of that name: "+
						"write record.%[1]s for the column, or file.%[1]s for the file's", name))
				}
				return hidden
			})
			return stream.ErrStop
		})
	}
}

// quietRecords returns f's records with no warnings. A file that no step has
// read is opened only if its name says that it is a table or a log.
func quietRecords(c *step.Context, f *tree.File) stream.Source {
	if f.Carried().Group != nil {
		return stream.List{} // The job names all of a group's columns.
	}
	if records := f.Records(); records != nil {
		return records
	}
	if kind := media.Type(f.Ext()); kind == "spreadsheets" || kind == "data" || f.Ext() == "log" {
		if file, err := Open(c, f, false); err == nil {
			return file
		}
	}
	return stream.List{}
}
