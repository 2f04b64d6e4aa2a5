package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/slip"
	"filemill/rules/value"
)

// Unknown finds the columns that a step asks for and none of its files has.
// Where every file has a header, that is a mistake. Where records vary, the
// column may just be rare, and it gets a warning.
type Unknown struct {
	mu      sync.Mutex
	unseen  []string // asked for, and in no record so far
	known   []string // the columns that records have had
	facts   []string // see Expect
	keyed   []string // those that may be meant as tables
	parts   []*tree.File
	files   int
	headers int
	fault   error
}

// mostKnown is how many of the columns that do exist are remembered, for the message.
const mostKnown = 200

// Expect returns the Unknown for reading so many files, each once. facts are
// the other names that one of needs may be a misspelling of.
func Expect(needs, facts []string, files int) *Unknown {
	return &Unknown{unseen: slices.Compact(slices.Sorted(slices.Values(needs))), facts: facts, files: files}
}

// For tells u whose records it sees and what asks for the columns, so that its messages can say more.
func (u *Unknown) For(parts []*tree.File, expressions ...*lang.Expr) *Unknown {
	u.parts = parts
	for _, e := range expressions {
		u.keyed = append(u.keyed, e.Keyed()...)
	}
	return u
}

// Saw is told of a file's header, or of a record's columns. It returns Fault.
func (u *Unknown) Saw(s *value.Schema, header bool) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.unseen = slices.DeleteFunc(u.unseen, s.Has); len(u.unseen) == 0 {
		return nil
	}
	for _, name := range s.Names {
		if len(u.known) < mostKnown && !slices.Contains(u.known, name) {
			u.known = append(u.known, strings.Clone(name))
		}
	}
	if header && len(s.Names) > 0 {
		if u.headers++; u.headers == u.files {
			u.fault = step.Mistake(tree.Failf("unknown_column", "%s", u.Describe(u.unseen[0])))
		}
	}
	return u.fault
}

// Fault returns the mistake, once every file has shown a header without a column.
func (u *Unknown) Fault() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.fault
}

// Unseen returns the columns that no record has had, if there was any record.
func (u *Unknown) Unseen() []string {
	if len(u.known) == 0 {
		return nil
	}
	return u.unseen
}

// Search reads the records of parts until it has seen every column. Their faults are left to whoever takes them.
func (u *Unknown) Search(ctx context.Context, parts []*tree.File) {
	for i := 0; i < len(parts) && len(u.unseen) > 0; i++ {
		_ = stream.Each(ctx, u.Watch(parts[i].Records()), func(*value.Record) error {
			u.mu.Lock()
			defer u.mu.Unlock()
			if len(u.unseen) == 0 {
				return stream.ErrStop
			}
			return nil
		})
	}
}

// Describe says that there is no such column, and which there are.
func (u *Unknown) Describe(name string) string {
	if slices.Contains(u.keyed, name) {
		return lang.NoTable(name)
	}
	leavesOut := func(part *tree.File) bool {
		r := part.Records()
		return r != nil && r.Omits != nil && r.Omits(name) && r.Has(name)
	}
	if slices.ContainsFunc(u.parts, leavesOut) {
		return fmt.Sprintf("extract leaves out the column %s: add it to fields", name)
	}
	columns := strings.Join(u.known[:min(len(u.known), 30)], ", ")
	if len(u.parts) == 1 && u.parts[0].IsGroup() && slip.Nearest(name, u.known) == "" {
		return fmt.Sprintf("there is no column %q: group leaves only its own columns, which are %s", name, columns)
	}
	if near := cmp.Or(slip.Nearest(name, u.known), slip.Nearest(name, u.facts)); near != "" {
		return fmt.Sprintf("there is no column %q: did you mean %q?", name, near)
	}
	return fmt.Sprintf("there is no column %q: the columns are %s", name, columns)
}

// Warn reports the columns that no record of files had.
func (u *Unknown) Warn(c *step.Context, files []*tree.File) {
	var about *tree.File
	if len(files) == 1 {
		about = files[0]
	}
	for _, name := range u.Unseen() {
		c.Warn(about, "unknown_column", u.Describe(name))
	}
}

// Watch returns src, telling u of its columns.
func (u *Unknown) Watch(src stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		inner := sink
		inner.Start = func(h stream.Header) error {
			if h.Schema != nil {
				_ = u.Saw(h.Schema, true) // The step asks for Fault once it has read all its files.
			}
			return sink.Begin(h)
		}
		inner.Worker = func() stream.Worker { return &watcher{Worker: sink.Worker(), unknown: u} }
		return src.Run(ctx, inner)
	})
}

type watcher struct {
	stream.Worker
	unknown *Unknown
	last    *value.Schema
}

func (w *watcher) Record(r *value.Record) error {
	if r.Schema != w.last {
		w.last = r.Schema
		_ = w.unknown.Saw(r.Schema, false) // Only a header can be at fault.
	}
	return w.Worker.Record(r)
}
