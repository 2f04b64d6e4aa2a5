// Package actions lists the steps that jobs can use. Each one's options and
// planning are in a package below this, and its algorithms are in rules.
package actions

import (
	"filemill/pipeline/actions/files"
	"filemill/pipeline/actions/records"
	"filemill/pipeline/actions/summaries"
	"filemill/pipeline/step"
)

// All returns every action, in the order that help shows them.
func All() step.Registry {
	return step.Registry{
		files.Rename(),
		records.Extract(),
		records.Format(),
		records.Group(),
		records.Unique(),
		summaries.Summarize(),
		files.Edit(),
		files.Copy(),
		files.Keep(),
		files.Trash(),
		files.Delete(),
		files.Dedupe(),
		files.Compress(),
		files.Unpack(),
		files.QR(),
		records.Fail(),
	}
}
