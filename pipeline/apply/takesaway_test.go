//go:build unix

package apply

import (
	"testing"
	"time"

	"filemill/pipeline/plan"
)

func fed(o plan.Op) plan.Op {
	o.Fed = true
	return o
}

func (w *world) takesAway() bool { return w.TakesAway("job", w.abs("a")) }

func TestAFedOpIsRememberedForItsJobAndInput(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1", "a/2", "2")
	w.run(move("a/1", "a/one"))
	w.want(!w.takesAway(), "a plain move is remembered")
	w.run(create("a/out", "2"), fed(trash("a/2")))
	w.want(w.takesAway() && !w.TakesAway("other", w.abs("a")) && !w.TakesAway("job", w.abs("b")), "it is not of this job and input alone")

	w.undo("")
	w.now = w.now.Add(100 * 24 * time.Hour)
	w.run(create("a/d/out", ""))
	w.run(move("a/d", "b/d"))
	purge, err := w.PlanPurge(w.now.Add(time.Hour))
	w.check(err)
	w.check(w.session().Purge(purge))
	w.want(w.takesAway(), "it was forgotten")
	w.check(w.allEntries(func(e entry) { w.want(e.path == w.abs("b/d/out"), "%q is taken for a path", e.path) }))
}

func TestAFedOpIsEnteredOnce(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/1", "1")
	w.run(fed(move("a/1", "a/2")))
	counter := &faulty{disk: w.disk}
	w.disk = counter
	w.run(move("a/2", "a/3"))
	plain := counter.syncs
	w.run(fed(move("a/3", "a/4")))
	w.want(counter.syncs == 2*plain, "%d syncs, and %d for a plain move", counter.syncs-plain, plain)
}
