package step

import (
	"runtime"
	"sync"
	"sync/atomic"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/parallel"
)

// Context is one pass of a job's steps over its files. Unless a method says
// otherwise, only the goroutine that called Plan may use it.
type Context struct {
	*Run
	// View is the tree as the steps so far have planned it.
	*tree.View
	// Node is the step at work.
	Node *Node
	// Steps puts files through steps that the one at work holds.
	Steps func(steps []*Node, files []*tree.File) error
	// Records counts those that outputs were given. Any goroutine may add to it.
	Records atomic.Int64

	mu          sync.Mutex
	findings    map[*tree.Source]*verdict // of the checks, on files that are still in the pass
	remarks     []plan.Note
	later, last []deferred
	printed     []*plan.Content
	writes      bool                         // an output goes to a file
	streaming   bool                         // data has been printed, so there can be no other pass
	filled      map[uint64]bool              // see Filled
	sections    map[string]map[string]string // by path
	moves       map[string][]bookMove        // by book
	moved       []string                     // those books, in order
	takes       bool                         // one of the moves is a change
}

// Again reports whether the pass is void, and another must follow.
func (c *Context) Again() bool { return c.Abandoned() && !c.streaming }

// Each calls do for every file, on several goroutines, and drops the files for
// which it fails or panics. Its own error is that of an interrupted run.
func (c *Context) Each(files []*tree.File, do func(m *lang.Machine, i int, f *tree.File) error) error {
	c.Begin(len(files))
	return c.Parallel(len(files), func(m *lang.Machine, i int) {
		if err := Guarded(func() error { return do(m, i, files[i]) }); err != nil {
			c.Drop(files[i], err)
		}
	})
}

// SharedBase returns where a relative path starts that is the same for all files:
// at the first input, or in a one-step command, at the working folder.
func (c *Context) SharedBase() string {
	if c.OneStep {
		return c.WorkDir
	}
	return c.First.Path
}

// Begin starts a progress bar for the step at work.
func (c *Context) Begin(total int) { c.Progress.Begin(c.Node.Name, total) }

// Parallel calls do for each number below n, on several goroutines.
func (c *Context) Parallel(n int, do func(m *lang.Machine, i int)) error {
	return c.parallel(n, do, c.Progress.Advance)
}

// Quietly is Parallel for work that no progress bar counts. Any goroutine may call it.
func (c *Context) Quietly(n int, do func(m *lang.Machine, i int)) error {
	return c.parallel(n, do, func(int) {})
}

func (c *Context) parallel(n int, do func(m *lang.Machine, i int), advance func(int)) error {
	const mostWorkers = 8 // Past this, the disk is the limit, and memory is not free.
	loop := parallel.Loop{N: n, Grain: min(max(n/512, 1), 256), Workers: min(runtime.GOMAXPROCS(0), mostWorkers)}
	loop.Run(c.Ctx, func(q *parallel.Queue) {
		var m lang.Machine
		for start, end := range q.Batches {
			for i := start; i < end; i++ {
				do(&m, i)
			}
			advance(end - start)
		}
	})
	return c.Ctx.Err()
}

// Guarded turns a panic in do into an error, so that one odd file does not end the run.
func Guarded(do func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = tree.Failf("internal", "filemill could not handle this file: %v", p)
		}
	}()
	return do()
}

// LoadAll loads the folders of files, several at once. A later Load reports any that fail.
func (c *Context) LoadAll(files []*tree.File) error {
	folders := foldersOf(files, true)
	return c.Parallel(len(folders), func(_ *lang.Machine, i int) { _ = c.Load(folders[i]) })
}

// foldersOf returns each folder that files are in, once. With onDisk, only the files that are there count.
func foldersOf(files []*tree.File, onDisk bool) (folders []*tree.Folder) {
	seen := map[*tree.Folder]bool{}
	for i, f := range files {
		if (i == 0 || f.Dir != files[i-1].Dir) && !seen[f.Dir] && (!onDisk || f.Source.OnDisk()) {
			seen[f.Dir], folders = true, append(folders, f.Dir)
		}
	}
	return folders
}
