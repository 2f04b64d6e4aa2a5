package step

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"filemill/pipeline/plan"
	"filemill/rules/lang"
)

// Run is one pass of a job's steps over its files. Unless a method says
// otherwise, only the goroutine that called Plan may use it.
type Run struct {
	*Session
	// Step names the step at work, for progress bars.
	Step string
	// IsInput reports whether the job's next run would take a file at f's place. Any goroutine may call it.
	IsInput func(f *File) bool
	// Written counts the records that outputs were given. Any goroutine may add to it.
	Written atomic.Int64

	files     []*File // of the sources that were not ruled out before this pass
	out       []*File // of those that were
	others    []*File // not taken by the job, but moved or trashed
	ops       []plan.Op
	folders   []string
	reports   []plan.Note
	later     []pending
	printed   []*plan.Content
	again     bool // a file was ruled out after it had shaped the plan
	streaming bool // data has been printed, so there can be no other pass
	writes    bool // an output goes to a file
	rehearsal bool
	probing   bool // see Discard
	mu        sync.Mutex
}

// NewRun starts a pass over sources, and returns the files that are still in it.
func (s *Session) NewRun(sources []*Source) (*Run, []*File) {
	r := &Run{Session: s, files: make([]*File, 0, len(sources))}
	r.probing, r.again, s.probeNext = s.probeNext, s.probeNext, false
	files := make([]File, len(sources))
	for i, src := range sources {
		f := &files[i]
		f.Source, f.Dir, f.Name = src, src.dir, src.name
		if !src.OnDisk() {
			f.Dir = src.root
		}
		if src.verdict != nil {
			r.out = append(r.out, f)
		} else {
			r.files = append(r.files, f)
		}
	}
	r.index(r.files)
	r.index(r.out)
	return r, slices.Clone(r.files)
}

// index tells each folder's view which files start in it.
func (r *Run) index(files []*File) {
	for len(files) > 0 {
		dir, n := files[0].Source.dir, 1
		for n < len(files) && files[n].Source.dir == dir {
			n++
		}
		if dir != nil {
			if v := r.viewOf(dir); v.files == nil {
				v.files = files[:n:n]
			} else {
				v.files = append(v.files, files[:n]...)
			}
		}
		files = files[n:]
	}
}

// Again reports whether the pass is void, because a file that had shaped it was ruled out.
func (r *Run) Again() bool { return r.again && !r.streaming }

// Each calls do for every file, on several goroutines, and drops the files for
// which it fails or panics. Its own error is that of an interrupted run.
func (r *Run) Each(files []*File, do func(m *lang.Machine, i int, f *File) error) error {
	r.Progress.Begin(r.Step, len(files))
	return r.Parallel(len(files), func(m *lang.Machine, i int) {
		if err := guarded(func() error { return do(m, i, files[i]) }); err != nil {
			r.Drop(files[i], err)
		}
	})
}

// Parallel calls do for each number below n, on several goroutines.
func (r *Run) Parallel(n int, do func(m *lang.Machine, i int)) error {
	const mostWorkers = 8 // Past this, the disk is the limit, and memory is not free.
	var next atomic.Int64
	batch := min(max(n/512, 1), 256)
	work := func() {
		var m lang.Machine
		for r.Ctx.Err() == nil {
			start := int(next.Add(int64(batch))) - batch
			if start >= n {
				return
			}
			end := min(start+batch, n)
			for i := start; i < end; i++ {
				do(&m, i)
			}
			r.Progress.Advance(end - start)
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers, n) - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	return r.Ctx.Err()
}

// guarded keeps a fault that one file brings out from ending the run.
func guarded(do func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = &Problem{Code: "internal", Message: fmt.Sprintf("filemill could not handle this file: %v", p)}
		}
	}()
	return do()
}

// Kept returns the files that were not dropped, in a new slice.
func Kept(files []*File) []*File {
	return slices.DeleteFunc(slices.Clone(files), (*File).Dropped)
}

// Rehearse turns the finished pass into a rehearsal of the job's next run, and
// returns the files that it moved to where that run will find them, or with
// all, every file that it will find.
func (r *Run) Rehearse(all bool) []*File {
	r.rehearsal = true
	moved := make([]*File, 0, len(r.files))
	for _, f := range r.files {
		if (all || f.Moved()) && !f.Dropped() && !f.Trashed() && r.IsInput(f) {
			f.state = touched
			moved = append(moved, f)
		}
	}
	return moved
}

// EndRehearsal lets files be ruled out again.
func (r *Run) EndRehearsal() { r.rehearsal = false }
