package step

import (
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// DefaultSettle is how long a file must be left alone, unless the job says. A run waits no longer than that.
const DefaultSettle = 2 * time.Second

// Use says whether another program is at work on a file.
type Use struct {
	// Writing says that it was written to within the job's settle.
	Writing bool
	Writers fsys.Writers
	// Quiet is how long ago it was last written to.
	Quiet time.Duration
}

// Busy reports whether the file is being written, or is open for writing.
func (u Use) Busy() bool { return u.Writing || u.Writers == fsys.Open }

// UseOf looks at f as it is on the disk, or for a folder, at all the files below it. If a file
// will have settled in a moment, it waits to see. Any goroutine may call it.
func (c *Context) UseOf(f *tree.File) Use { return c.useOf(f, fsys.WritersOf) }

// IsWriting returns only the Writing of UseOf, for which no file is opened.
func (c *Context) IsWriting(f *tree.File) bool {
	return c.useOf(f, func(string) fsys.Writers { return fsys.Untold }).Writing
}

func (c *Context) useOf(f *tree.File, writersOf func(path string) fsys.Writers) Use {
	content := f.Source.Content()
	stamp, err := content.Stat()
	path := content.Path()
	if f.Source.Type.IsDir() {
		return c.useBelow(path, writersOf)
	}
	if err != nil || path == "" || !stamp.Mode.IsRegular() {
		return Use{Writers: fsys.Closed}
	}
	use := Use{Quiet: c.Clock().Sub(time.Unix(0, stamp.Modified))}
	if use.Quiet.Abs() < c.Settle { // A time far ahead is a wrong clock, not a writer.
		_, _, isOurs := c.Wrote(f)
		use.Writing = !isOurs() && !c.waitOut(path, stamp, c.Settle-use.Quiet)
	}
	use.Writers = writersOf(path)
	use.Writing = use.Writing || hasChanged(path, stamp)
	return use
}

func (c *Context) useBelow(dir string, writersOf func(path string) fsys.Writers) (use Use) {
	entries, _ := fsys.List(dir) // What cannot be seen cannot be moved either.
	for _, entry := range entries {
		inner := c.useOf(&tree.File{Source: c.Loose(dir, entry)}, writersOf)
		use.Writing, use.Writers = use.Writing || inner.Writing, max(use.Writers, inner.Writers)
	}
	return use
}

// waitOut reports whether the file stays as it is for the given time. All the
// waiting of a session ends within DefaultSettle.
func (c *Context) waitOut(path string, stamp *plan.Stamp, rest time.Duration) bool {
	const glance = 25 * time.Millisecond
	end := time.Now().Add(rest)
	last, _ := c.waitEnds.Get(func() (time.Time, error) { return time.Now().Add(DefaultSettle), nil })
	if rest > c.Settle { // Its clock is a little ahead of ours.
		end = last.Add(c.Settle - DefaultSettle)
	}
	for !end.After(last) && !hasChanged(path, stamp) && c.Ctx.Err() == nil {
		if time.Until(end) <= 0 {
			return true
		}
		time.Sleep(min(glance, time.Until(end)))
	}
	return false
}

func hasChanged(path string, was *plan.Stamp) bool {
	now, err := fsys.Lstat(path)
	return err == nil && (now.Size != was.Size || now.Modified != was.Modified)
}

// Postpone leaves f for the next run, with no note: it is still being written. Any goroutine may call it.
func (c *Context) Postpone(f *tree.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.leave(f.Final(), &verdict{holdsBack: true, postponed: true})
}
