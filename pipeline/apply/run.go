package apply

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// run is a journal at work: one being applied, or one being settled, which has no plan.
type run struct {
	*journal
	state  *State
	plan   *plan.Plan
	origin *journal // the run that it undoes, while that is needed
	pruned []folder // by that run
	notes  []plan.Note

	started   bool            // the journal is on disk and the folders are made
	dirty     map[string]bool // folders changed since the last sync
	lastDirty string

	progressMu sync.Mutex
	progress   func(done int)
	doneCount  int
}

func (s *State) runOf(j *journal) *run { return &run{journal: j, state: s, dirty: map[string]bool{}} }

// execute stages and commits one batch after another, and then winds up.
func (r *run) execute(ctx context.Context) error {
	r.begun = true
	r.openCycles()
	for ctx.Err() == nil {
		ready := r.ready()
		if len(ready) == 0 {
			break
		}
		if err := r.stage(ctx, ready); err != nil {
			return err
		}
		for r.failTogether() {
			continue
		}
		workers := r.state.workers
		if r.ops[ready[0]].rank() == trashRank {
			workers = 1 // Each looks at its keeper after those before it have gone.
		}
		if _, err := r.commit(ctx, r.chains(ready), workers); err != nil {
			return err
		}
	}
	if err := r.start(); err != nil {
		return err
	}
	r.interrupted = ctx.Err() != nil && !r.allComplete()
	return r.windUp()
}

// start makes the journal durable and then, the first time, the run's folders.
func (r *run) start() error {
	if r.started {
		return nil
	}
	if err := r.state.makeFolder(r.state.path(activeDir)); err != nil {
		return r.state.unwritable(err)
	}
	if err := r.state.flush(r.journal); err != nil {
		return err
	}
	r.started = true
	unmade := map[string]error{}
	for i, f := range r.made {
		err := unmade[folderOf(f.path)]
		if err == nil && f.staged {
			err = r.makeFolder(r.stagedPath(i), f.mode)
		} else if err == nil {
			err = r.makeFolder(f.path, f.mode)
		}
		if err != nil {
			unmade[f.path] = unmadeError(f.path, err)
		}
		if err != nil && f.listed {
			r.note(plan.Failed, codeFailed, f.path, "cannot make the folder: %v", cause(err))
		}
	}
	for i := 0; i < len(r.ops) && len(unmade) > 0; i++ {
		if err := unmade[r.ops[i].To.Folder()]; err != nil {
			r.fail(i, err)
		}
	}
	return nil
}

func (r *run) makeFolder(path string, mode fs.FileMode) error {
	err := r.state.disk.Mkdir(path, mode.Perm()|0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err == nil && mode.IsDir() { // It is coming back, with the mode that it had.
		_ = r.state.disk.Dress(path, fsys.Attrs{SetMode: true, Mode: mode | 0o700})
	}
	r.touch(path)
	return err
}

func (r *run) advance(ops int) {
	if r.progress == nil || ops == 0 {
		return
	}
	r.progressMu.Lock()
	defer r.progressMu.Unlock()
	r.doneCount += ops
	r.progress(r.doneCount)
}

// touch notes that the folder of path has changed.
func (r *run) touch(path string) { r.touchFolder(folderOf(path)) }

func (r *run) touchFolder(dir string) {
	if dir != r.lastDirty {
		r.dirty[dir], r.lastDirty = true, dir
	}
}

// sync makes the files, and every folder touched so far, durable.
func (r *run) sync(files []string) error {
	folders := slices.Sorted(maps.Keys(r.dirty))
	clear(r.dirty)
	r.lastDirty = ""
	return r.state.sync(files, folders)
}
