// Package actions holds the steps that jobs can use: each one's options and
// planning. Their algorithms are in rules.
package actions

import "filemill/pipeline/step"

// All returns every action, in the order that help shows them.
func All() step.Registry {
	return step.Registry{
		renameAction(),
		extractAction(),
		formatAction(),
		summarizeAction(),
		copyAction(),
		trashAction(),
		dedupeAction(),
		compressAction(),
		unpackAction(),
		qrAction(),
		failAction(),
	}
}
