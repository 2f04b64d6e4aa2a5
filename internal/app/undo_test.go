package app_test

import (
	"testing"

	"filemill/internal/app"
	"filemill/pipeline/apply"
)

// An undo must not reach past a run that died before its first change.
func TestUndoStopsAtAKilledRun(t *testing.T) {
	for _, c := range []struct {
		killed   []apply.Run
		runOrJob string
		stops    bool
	}{
		{nil, "", false},
		{[]apply.Run{{ID: "1", Job: "job"}}, "", true},
		{[]apply.Run{{ID: "1", Job: "job"}}, "job", true},
		{[]apply.Run{{ID: "1", Job: "job"}}, "1", true},
		{[]apply.Run{{ID: "1", Job: "job"}}, "other", false},
		{[]apply.Run{{ID: "1", Job: "job", Changes: 1}}, "", false},
		{[]apply.Run{{ID: "1", Job: "job", Undoes: "0"}}, "", false},
	} {
		if got := app.TookBack(c.killed, c.runOrJob); got != c.stops {
			t.Errorf("undo %q after %+v stops: %v", c.runOrJob, c.killed, got)
		}
	}
}
