package apply

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"filemill/pipeline/plan"
)

// errAway means that a run's files are out of reach, as on a disk that was pulled out.
var errAway = errors.New("its disk is away")

// awayLimit is how long a run waits to be settled for its disk to come back.
const awayLimit = 30 * 24 * time.Hour

// Unsettled returns the runs that died and have not been settled. It changes nothing.
func (s *State) Unsettled() ([]Run, error) {
	ids, err := s.runIDs(activeDir)
	if len(ids) == 0 || s.isLocked() {
		return nil, err
	}
	var runs []Run
	for _, id := range ids {
		if run, ok := s.describe(activeDir, id); ok && (run.Status == Unsettled || run.Status == Damaged) {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// Settle winds up the runs that died, doing none of their remaining work, and
// returns them. They can then be undone. One whose disk is away is left for later.
func (s *Session) Settle(ctx context.Context) ([]Run, error) {
	ids, err := s.state.runIDs(activeDir)
	if err != nil {
		return nil, err
	}
	var runs []Run
	for _, id := range slices.Backward(ids) {
		if err := ctx.Err(); err != nil {
			return runs, err
		}
		switch r, err := s.state.settle(id); {
		case errors.Is(err, errAway):
		case errors.Is(err, errUnreadable):
			return runs, fmt.Errorf("%w. Its run may have left files named .filemill-*; when you have looked, move the journal away to go on", err)
		case err != nil:
			return runs, fmt.Errorf("cannot tidy up after the interrupted run %s: %w", id, err)
		case r.begun && r.started:
			run := r.describe()
			run.Notes = r.notes
			runs = append(runs, run)
		}
	}
	return runs, nil
}

func (s *State) settle(id string) (*run, error) {
	j, err := s.readJournal(activeDir, id)
	if err != nil {
		return nil, err
	}
	r := s.runOf(j)
	if !j.begun {
		return r, s.disk.Remove(j.path)
	}
	// A killed process may have written what it never synced.
	if err := s.sync([]string{j.path}, []string{s.path(activeDir)}); err != nil {
		return nil, err
	}
	r.started = !j.ended
	r.interrupted = r.interrupted || !j.wound
	if j.batch != nil {
		if err := r.infer(); err != nil {
			return nil, err
		}
		if err := r.closeBatch(); err != nil {
			return nil, err
		}
	}
	return r, r.windUp()
}

// sight is what is found at the two ends of a hop.
type sight struct {
	from, to       plan.Stamp
	hasFrom, hasTo bool
}

// infer works out which hops of the last batch were made.
func (r *run) infer() error {
	sights, err := r.survey()
	if err != nil {
		return err
	}
	hops := r.batch
	done := make([]bool, len(hops))
	for i := range hops {
		nameFree := hops[i].link != takes || done[i-1]
		done[i] = r.wasMade(&hops[i], sights[i], nameFree)
	}
	// In a chain every name but one is filled, so if a hop was made, those before it were too.
	for i := len(hops) - 1; i > 0; i-- {
		done[i-1] = done[i-1] || done[i] && hops[i].link == takes
	}
	for i := range hops {
		h, at := &hops[i], sights[i]
		if done[i] {
			r.markDone(h)
		} else if (h.link != takes || done[i-1]) && h.kind != swapHop && at.isHalfLink() {
			_, to := r.ends(h)
			if err := r.state.disk.Remove(to.String()); err != nil {
				return err
			}
		}
	}
	return nil
}

// wasMade judges a hop by what is at its two names. nameFree says that no earlier hop still had to free its new one.
func (r *run) wasMade(h *hop, at sight, nameFree bool) bool {
	renamed := r.stampOf(h)
	switch {
	case h.kind == swapHop:
		return !at.hasFrom
	case !at.hasTo:
		return false
	case !at.hasFrom:
		return nameFree || alike(renamed, at.to)
	case h.kind == parkHop && !h.back || h.kind == publishHop && h.back:
		return !at.isHalfLink() || !nameFree // Nobody else fills a temporary name.
	}
	return alike(renamed, at.to) && !alike(renamed, at.from) // Something else has the old name now.
}

// isHalfLink reports whether a rename by link and unlink may have stopped between the two.
func (at sight) isHalfLink() bool {
	return at.hasFrom && at.hasTo && sameInode(at.from, at.to) && !at.from.Mode.IsDir()
}

// survey looks at both names of each hop of the last batch. Until awayLimit has passed, it takes a
// folder that cannot be read, or is empty where a file should be, for a disk that is not mounted.
func (r *run) survey() ([]sight, error) {
	c := r.state.disk.cursor()
	defer c.Close()
	patient := r.state.options.Now().Sub(time.Unix(0, r.time)) < awayLimit
	present := map[string]bool{}
	sights := make([]sight, len(r.batch))
	for i := range r.batch {
		at := &sights[i]
		from, to := r.ends(&r.batch[i])
		var errFrom, errTo error
		at.from, errFrom = c.Lstat(from)
		at.to, errTo = c.Lstat(to)
		at.hasFrom, at.hasTo = errFrom == nil, errTo == nil
		for _, err := range []error{errFrom, errTo} {
			if patient && errors.Is(err, fs.ErrPermission) {
				return nil, errAway
			} else if err != nil && !isLasting(err) {
				return nil, err
			}
		}
		dir := from.Folder()
		if r.staged[to.Dir] != nil { // That folder is gone once it is published.
			dir = folderOf(dir)
		}
		if patient && !at.hasFrom && !at.hasTo && !present[dir] {
			if entries, _ := r.state.disk.List(dir); len(entries) == 0 {
				return nil, errAway
			}
			present[dir] = true
		}
	}
	return sights, nil
}
