// Package preview shows a plan: as text for a person, as JSON for a script, as
// annotations for CI and as a patch for git. It reads files and changes none.
package preview

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// Options say where and how a plan is shown.
type Options struct {
	Base     string // paths below it are shown relative to it
	Home     string // on a terminal, other paths below it start with ~
	Color    bool
	Terminal bool // align, fit to Width and cut long lists
	Full     bool // cut nothing
	Width    int  // 0: 80
	// Printed says that the job has printed its result, so an empty plan is no news.
	Printed bool
	// Open reads a file as it is before the plan, for any goroutine. If nil, it is os.Open.
	Open func(path string) (io.ReadCloser, error)
}

func (o *Options) open(path string) (io.ReadCloser, error) {
	if o.Open != nil {
		return o.Open(path)
	}
	return os.Open(path)
}

// show returns path as the user knows it, not yet escaped.
func (o *Options) show(path string) string {
	if rest, ok := naming.Below(path, o.Base); ok {
		return rest
	}
	if rest, ok := naming.Below(path, o.Home); ok && o.Terminal {
		return filepath.Join("~", rest)
	}
	return path
}

// showFolder is show with a last separator.
func (o *Options) showFolder(path string) string {
	return strings.TrimSuffix(o.show(path), separator) + separator
}

const separator = string(filepath.Separator)

// Text writes the changes of p, then each skipped file with its reason, then the
// totals. It reports whether it left out anything that o.Full would show.
func Text(w io.Writer, p *plan.Plan, o Options) (cut bool, err error) {
	t := newPrinter(w, o)
	t.overview(p.Ops)
	t.content(p.Ops)
	t.kept(p.Kept)
	for _, verb := range []string{"copy", "move", "trash", "delete"} {
		switch ops := withVerb(p.Ops, verb); {
		case len(ops) == 0:
		case o.Terminal:
			t.table(ops)
		default:
			t.list(ops)
		}
	}
	t.paths("mkdir", "New folders", p.Folders, t.showFolder)
	t.paths("prune", "Remove emptied folders", p.Prune, t.showFolder)
	t.paths("bookmark", "Move the bookmark in", p.Taken(), t.show)
	t.skips(p.Notes)
	t.totals(p)
	return t.cut, t.out.Flush()
}

// printer writes one preview. Its writer keeps the first error for Flush.
type printer struct {
	Options
	out     *bufio.Writer
	cut     bool
	started bool // a section has been written
	// allLosses says that no file which is trashed or replaced is cut from its list.
	allLosses bool
}

func newPrinter(w io.Writer, o Options) *printer {
	if o.Width <= 0 {
		o.Width = 80
	}
	return &printer{Options: o, out: bufio.NewWriterSize(w, 64<<10)}
}

func (t *printer) line(pieces ...string) {
	line := t.out.AvailableBuffer()
	for _, piece := range pieces {
		line = append(line, piece...)
	}
	_, _ = t.out.Write(append(line, '\n'))
}

// section sets what follows apart, on a terminal.
func (t *printer) section() {
	if t.started && t.Terminal {
		t.line()
	}
	t.started = true
}

// shown returns how many of n items to list where there is room for about most.
// A count of the rest is not worth it for one or two.
func (t *printer) shown(n, most int) int {
	if t.Full || !t.Terminal || n <= most+2 {
		return n
	}
	t.cut = true
	return most
}

// more stands for the n items that are not listed.
func (t *printer) more(n int, detail string) {
	if n > 0 {
		t.line("  ", t.paint(dim, "... "+number(n)+" more"+detail))
	}
}
