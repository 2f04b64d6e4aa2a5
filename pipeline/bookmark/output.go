package bookmark

import (
	"io"
	"slices"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
)

// Feed is a file whose rows a step offers to an output.
type Feed struct {
	File *tree.File
	// Reading says how its records are read.
	Reading *facts.Reading
	// Recipe stands for the steps that make its rows. It is 0 unless each row is
	// made from one record alone, and the same in every run.
	Recipe uint64
	// Name is what the output's file column says of it.
	Name string
}

// Verdict is what an output's bookmarks know of a file's rows.
type Verdict struct {
	// Span, if not nil, has the only records to offer.
	Span *stream.Span
	// New says that the output has none of those. Seen says that it may have some, from this very file.
	New, Seen bool
	// Formerly is another name under which it may have them, or "".
	Formerly string
}

// Output is the bookmarks of a file that is appended to.
type Output struct {
	*following
	old     *facts.Content
	feeds   map[*tree.Source]Feed
	found   map[*tree.Source]*source
	rows    facts.Lazy[ledger.Tally]
	count   func() (ledger.Tally, error)
	written int64 // when the output last was
}

// ForOutput follows the feeds of the output at path, which holds old or with nil
// nothing. count tallies its rows. It returns nil if it has had to drop a file.
func ForOutput(c *step.Context, path string, old *facts.Content, feeds []Feed, count func() (ledger.Tally, error)) (*Output, error) {
	b, err := open(c, "output\x00"+path, true)
	if err != nil {
		return nil, err
	}
	o := &Output{following: &following{book: b, c: c}, old: old, count: count, feeds: map[*tree.Source]Feed{}, found: map[*tree.Source]*source{}}
	if err := o.checkRows(); err != nil {
		return nil, err
	}
	var sources []*source
	for _, feed := range feeds {
		if at := feed.File.Source; o.found[at] == nil {
			o.feeds[at], o.found[at] = feed, &source{f: feed.File}
			if sources = append(sources, o.found[at]); feed.Recipe != 0 {
				o.found[at].reading = feed.Reading
			}
		}
	}
	if o.following, err = b.follow(c, sources, o.trusts); err != nil || o.drop() {
		return nil, err
	}
	return o, nil
}

// trusts reports whether the output has the rows that s gave up to m, and no others of it.
func (o *Output) trusts(s *source, m *mark) bool {
	return m.recipe != 0 && m.recipe == o.feeds[s.f.Source].Recipe && (!m.rewritten || m.stamp == s.stamp) && !o.c.IgnoresBookmarks()
}

// held returns the tally of the output. One that cannot be read has no rows here, and fails when rows are compared.
func (o *Output) held() ledger.Tally {
	rows, _ := o.rows.Get(o.count)
	return rows
}

// checkRows voids the marks of each family that has lost rows, or has gained some behind the book's back.
func (o *Output) checkRows() error {
	now, err := endingOf(o.old, nil)
	if err == nil && o.old != nil {
		stamp, _ := o.old.Stat() // It has just been read.
		o.written = stamp.Modified
	}
	if err != nil || now == o.ending || len(o.tallies) == 0 {
		return err
	}
	void := map[ledger.Family]bool{}
	for family, t := range o.tallies {
		rows := o.held()[family]
		if rows > t.rows {
			t.since = max(t.since, o.written)
		}
		void[family], t.rows = rows != t.rows, rows
	}
	for _, m := range o.marks {
		if void[ledger.FamilyOf(m.first)] || void[ledger.FamilyOf(m.name)] {
			m.recipe = 0
		}
	}
	return nil
}

// endingOf returns the ending of old with more after it. Either may be nil.
func endingOf(old *facts.Content, more *plan.Content) (e ending, err error) {
	const few = 4 << 10
	var last []byte
	add := func(r *io.SectionReader) (int, error) {
		part, err := io.ReadAll(io.NewSectionReader(r, max(0, r.Size()-few), few))
		e.size, last = e.size+r.Size(), append(last, part...)
		return 0, err
	}
	if old != nil {
		_, err = facts.Read(old, add)
	}
	if more != nil && err == nil {
		_, err = add(more.Section())
	}
	e.sum = xxh3.Hash(last[max(0, len(last)-few):])
	return e, err
}

// Of returns the verdict on a file, which is the zero Verdict unless it is one of the feeds.
func (o *Output) Of(f *tree.File) Verdict {
	s := o.found[f.Source]
	switch {
	case s == nil:
		return Verdict{}
	case s.unchanged:
		return Verdict{Span: &stream.Span{}, New: true}
	case s.mark != nil && o.trusts(s, s.mark):
		return Verdict{Span: s.span(), New: true}
	case s.mark != nil:
		return Verdict{Span: s.span(), Seen: true, Formerly: s.mark.first}
	case s.before != nil:
		return Verdict{Span: s.span(), Seen: s.before.file == s.file && !s.grows, Formerly: s.before.first}
	case o.isUnmarkedAndNew(s):
		return Verdict{Span: s.span(), New: true}
	}
	if s.original == nil && s.to == s.ends.Entry && o.mayHaveRowsOf(s) {
		s.to = s.ends.Line // An entry that is held back now would be added later without a look at the rows.
	}
	return Verdict{Span: s.span()}
}

func (o *Output) family(s *source) ledger.Family { return ledger.FamilyOf(o.feeds[s.f.Source].Name) }

// isUnmarkedAndNew reports whether s came after the last of its family's rows that no mark accounts for.
func (o *Output) isUnmarkedAndNew(s *source) bool {
	t := o.tallies[o.family(s)]
	return t != nil && s.reading != nil && !o.c.IgnoresBookmarks() &&
		(t.since == 0 || s.modified.UnixNano() > t.since && (s.born.IsZero() || s.born.UnixNano() > t.since))
}

func (o *Output) mayHaveRowsOf(s *source) bool { return o.held()[o.family(s)] > 0 }

// Move plans the bookmarks that go with the rows that are added. written is the output,
// and content what it gets: in place of its bytes or, if extends, after them.
func (o *Output) Move(written *tree.File, content *plan.Content, extends bool, added ledger.Tally) error {
	if o.lookAgain() {
		return nil // The pass is void.
	}
	old := o.old
	if !extends {
		old = nil
	}
	now, err := endingOf(old, content)
	if err != nil {
		return err
	}
	entries := plan.Entries{}
	for _, m := range o.nextMarks() {
		if entries[m.entry()] = true; m.recipe != 0 {
			o.keepTally(ledger.FamilyOf(m.first), m.seen)
			o.keepTally(ledger.FamilyOf(m.name), m.seen)
		}
	}
	for family, t := range o.tallies {
		if t.rows += added[family]; !o.hasLapsed(t.seen) {
			entries[entryOf(tallyEntry, t.code)] = true
		}
	}
	if len(entries) > 0 {
		entries[entryOf(endingEntry, now.code)] = true
	}
	o.c.MoveWithOutput(o.name, o.entries.MoveTo(entries), written)
	return nil
}

// keepTally sees to it that a family has a tally, of the rows before those that are added.
func (o *Output) keepTally(family ledger.Family, seen int64) {
	t := o.tallies[family]
	if t == nil {
		t = &tally{family: family, rows: o.held()[family]}
		if o.tallies[family] = t; t.rows > 0 {
			t.since = o.written
		}
	}
	t.seen = max(t.seen, seen)
}

// nextMarks returns all the marks of the book once the run is applied.
func (o *Output) nextMarks() (marks []*mark) {
	fate := map[*mark]*mark{}
	for _, s := range o.sources {
		next := o.nextMark(s)
		if next == nil {
			continue
		}
		marks = append(marks, next)
		for _, m := range o.replaced(s) {
			fate[m] = o.successor(s, m)
		}
	}
	for _, m := range o.marks {
		next, replaced := fate[m]
		switch {
		case replaced:
		case o.claimed[m] == nil && o.hasLapsed(m.seen):
			o.forget(m.name, (m.seen+1)*int64(day))
		default:
			next = m
		}
		if next != nil {
			marks = append(marks, next)
		}
	}
	return marks
}

// forget notes that no mark accounts for some rows under a name, which are from before a time.
func (o *Output) forget(name string, before int64) {
	if t := o.tallies[ledger.FamilyOf(name)]; t != nil {
		t.since = max(t.since, before)
	}
}

func (o *Output) nextMark(s *source) *mark {
	feed, next := o.feeds[s.f.Source], s.next(o.c, o.today)
	if next == nil || s.unchanged {
		return next
	}
	earlier := slices.DeleteFunc([]*mark{s.mark, s.before}, func(m *mark) bool { return m == nil })
	if feed.Recipe == 0 {
		if o.forget(feed.Name, o.c.Clock().UnixNano()); len(earlier) == 0 && !next.gone {
			return nil // Its rows are always compared.
		}
		next.stamp = 0
	}
	next.recipe, next.first, next.name = feed.Recipe, feed.Name, feed.Name
	if s.original != nil {
		next.first = o.feeds[s.original.f.Source].Name
	}
	if len(earlier) > 0 {
		next.first = earlier[0].first
	}
	if s.mark != nil {
		next.rewritten = s.mark.rewritten
	} else if s.grows && !s.log {
		next.rewritten = s.before != nil || !o.isUnmarkedAndNew(s) && o.mayHaveRowsOf(s)
	}
	return next
}
