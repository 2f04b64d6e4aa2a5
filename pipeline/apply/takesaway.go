package apply

import (
	"slices"
	"strings"
)

// takesAwayPrefix starts the keys in the index that stand for a job. No path has a NUL.
const takesAwayPrefix = "\x00takes away\x00"

func takesAwayKey(job, input string) string { return takesAwayPrefix + job + "\x00" + input }

func isTakesAwayKey(key string) bool { return strings.HasPrefix(key, takesAwayPrefix) }

// TakesAway reports whether a run of job, with input as its plan's first, has
// ever completed an op that is Fed. Undo does not change the answer. It sees what Wrote sees.
func (s *State) TakesAway(job, input string) bool {
	_, ok := s.Wrote(takesAwayKey(job, input))
	return ok
}

func (r *run) enterTakesAway(edit *indexEdit) {
	if !slices.ContainsFunc(r.ops, func(o op) bool { return o.Fed && o.complete() }) {
		return
	}
	input := ""
	if len(r.inputs) > 0 {
		input = r.inputs[0]
	}
	if !r.state.TakesAway(r.job, input) {
		edit.set(takesAwayKey(r.job, input), []entry{{Written: Written{Job: r.job}}})
	} else if r.plan == nil { // The run that died may have entered it and never synced.
		r.touchIndex()
	}
}
