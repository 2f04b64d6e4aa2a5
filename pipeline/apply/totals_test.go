//go:build unix

package apply

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"filemill/pipeline/plan"
)

func TestTotalsAgreeWithTheirJournal(t *testing.T) {
	w := realWorld(t)
	ops := []plan.Op{deletion("b/old", time.Hour)}
	w.write("b/old", "held on its own disk")
	for i := range manyOps {
		name := fmt.Sprint("a/", i)
		w.write(name, "")
		ops = append(ops, move(name, name+".txt"))
	}
	id := w.run(ops...)
	path := w.path(totalsDir, id)
	history := func() []Run {
		runs, err := w.History()
		w.check(err)
		return runs
	}
	// compare returns the totals, which it deletes.
	compare := func(status Status) []byte {
		run, _, ok := w.totalled(runsDir, id)
		w.want(ok && run.Status == status, "the totals are %+v, %v", run, ok)
		with := history()
		stored, err := w.readFile(path)
		w.check(err)
		w.check(w.disk.Remove(path))
		without := history()
		w.want(reflect.DeepEqual(with, without), "with totals: %+v\nwithout: %+v", with, without)
		return stored
	}
	w.want(history()[0].Held == 20, "the history is %+v", history())
	beforeUndo := compare(Done)
	w.undo("")
	afterUndo := compare(Undone)

	w.check(w.writeBytes(path, beforeUndo))
	w.want(history()[1].Status == Undone, "outdated totals gave %+v", history()[1])

	w.check(w.disk.Remove(path))
	want := history()
	for end := range afterUndo {
		flipped := slices.Clone(afterUndo)
		flipped[end] ^= 1
		for _, torn := range [][]byte{afterUndo[:end], flipped} {
			w.check(w.writeBytes(path, torn))
			_, _, ok := w.totalled(runsDir, id)
			w.want(!ok, "the totals %q were believed", torn)
			if end%16 == 0 {
				w.want(reflect.DeepEqual(history(), want), "the totals %q gave %+v", torn, history())
			}
			w.check(w.disk.Remove(path))
		}
	}

	w.check(w.writeBytes(path, afterUndo))
	w.check(w.disk.SetTail(w.path(runsDir, id), 100, []byte("damage")))
	w.want(history()[1].Status == Damaged, "a damaged journal gave %+v", history()[1])
}
