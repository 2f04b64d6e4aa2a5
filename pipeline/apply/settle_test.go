//go:build unix

package apply

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"filemill/pipeline/plan"
)

func TestOneSessionAndOneClaimAtATime(t *testing.T) {
	dir := t.TempDir()
	first, second := Open(dir, Options{}), Open(dir, Options{})
	release, busy, err := first.Claim("job on input")
	if busy || err != nil {
		t.Fatal(busy, err)
	}
	for key, want := range map[string]bool{"job on input": true, "job on another": false} {
		if _, busy, err := second.Claim(key); busy != want || err != nil {
			t.Errorf("%s: busy %v, %v", key, busy, err)
		}
	}
	release()
	if _, busy, _ := second.Claim("job on input"); busy {
		t.Error("a released claim is still busy")
	}
	session, err := first.Lock(t.Context(), func() { t.Error("the first had to wait") })
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := second.Lock(ctx, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("a wait that was called off gave %v", err)
	}
	next, err := second.Lock(t.Context(), func() { session.Close() })
	if err != nil {
		t.Fatal(err)
	}
	next.Close()
}

func TestWithoutAStateFolderOnlyReadingWorks(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	state := Open(filepath.Join(file, "state"), Options{})
	if _, err := state.Lock(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "XDG_STATE_HOME") {
		t.Errorf("Lock gave %v", err)
	}
	if runs, err := state.Unsettled(); err != nil || runs != nil {
		t.Errorf("Unsettled gave %v, %v", runs, err)
	}
}

// die applies a plan, and kills it just before the rename to the name.
func (w *world) die(mem *memDisk, p *plan.Plan, name string) {
	w.onRenameTo(name, func() error {
		mem.before = func(int) error { return syscall.EIO }
		return nil
	})
	_, err := w.try(p)
	w.want(err != nil, "the run lived")
	w.disk, mem.before = mem, nil
}

func TestSettlingDoesNoneOfTheRemainingWork(t *testing.T) {
	w, mem := memWorld(t, flavor{})
	w.write("a/1", "1", "a/2", "2")
	w.die(mem, w.plan(move("a/1", "a/x"), move("a/2", "a/y")), "a/y")
	w.write("a/1", "made since")
	runs, err := w.Unsettled()
	w.want(err == nil && len(runs) == 1 && runs[0].Status == Unsettled, "Unsettled gave %v, %v", runs, err)
	_, err = w.PlanUndo("")
	w.want(err != nil, "an unsettled run was undone")
	runs, err = w.session().Settle(t.Context())
	w.want(err == nil && len(runs) == 1 && runs[0].Status == Interrupted && runs[0].Changes == 1, "Settle gave %+v, %v", runs, err)
	w.wantFiles("a/x", "1", "a/2", "2", "a/1", "made since")
}

func TestARunIsSettledWhenItsDiskIsBack(t *testing.T) {
	w, mem := memWorld(t, flavor{})
	w.write("b/1", "1", "b/2", "2")
	w.die(mem, w.plan(move("b/1", "b/2"), move("b/2", "b/1")), "b/2")
	w.check(mem.move("/b/files", "/b/away", false))
	runs, err := w.session().Settle(t.Context())
	w.want(err == nil && len(runs) == 0, "Settle gave %+v, %v", runs, err)
	w.check(mem.move("/b/away", "/b/files", false))
	_, err = w.session().Settle(t.Context())
	w.check(err)
	w.wantFiles("b/1", "1", "b/2", "2")
}
