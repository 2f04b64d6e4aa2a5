package bookmark

import (
	"io"
	"sync"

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
	path    string
	old     *facts.Content
	feeds   map[*tree.Source]Feed
	found   map[*tree.Source]*source
	rows    facts.Lazy[ledger.Tally]
	count   func() (ledger.Tally, error)
	written int64   // when the output was last written, in nanoseconds
	version version // that the output has after the run
	// deleted has, for each family, how many rows its user has deleted since the last run.
	deleted map[ledger.Family]int64
}

// ForOutput follows the feeds of the output at path, which holds old or with nil
// nothing. count tallies its rows. It returns nil if it has had to drop a file.
func ForOutput(c *step.Context, path string, old *facts.Content, feeds []Feed, count func() (ledger.Tally, error)) (*Output, error) {
	b, err := open(c, "output\x00"+path, true)
	if err != nil {
		return nil, err
	}
	o := &Output{following: &following{book: b, c: c}, path: path, old: old, count: count, feeds: map[*tree.Source]Feed{}, found: map[*tree.Source]*source{}}
	o.version, o.deleted = b.nextVersion(c.Clock()), map[ledger.Family]int64{}
	if err := o.checkRows(); err != nil {
		return nil, err
	}
	var sources []*source
	for _, feed := range feeds {
		if at := feed.File.Source; o.found[at] == nil {
			o.feeds[at], o.found[at] = feed, &source{f: feed.File}
			sources = append(sources, o.found[at])
			if feed.Recipe != 0 {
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

// checkRows voids the marks of each family whose rows the output may lack because it is
// an older version, and of each that has gained rows which filemill did not add.
func (o *Output) checkRows() error {
	now, err := endingOf(o.old, nil)
	if err == nil && o.old != nil {
		stamp, _ := o.old.Stat() // It has just been read.
		o.written = stamp.Modified
	}
	if err != nil || now == o.ending || len(o.tallies) == 0 {
		return err
	}
	shown := sync.OnceValue(o.shownVersion)
	void := map[ledger.Family]bool{}
	for family, t := range o.tallies {
		switch held := o.held()[family]; {
		case held.Count == t.rows && (!t.thinned || t.version.at <= shown()):
		case held.Count < t.rows && t.version.at <= shown():
			o.deleted[family], t.rows, t.thinned = t.rows-held.Count, held.Count, true
		default:
			if held.Count > t.rows {
				t.since = max(t.since, o.written)
			}
			void[family] = true
			t.find(held, o.version)
		}
	}
	for _, m := range o.marks {
		if void[ledger.FamilyOf(m.first)] || void[ledger.FamilyOf(m.name)] {
			m.recipe = 0
		}
	}
	return nil
}

// Deleted returns how many rows have been deleted since the last run, and stay out although their sources are there.
func (o *Output) Deleted() (rows int64) {
	counted := map[ledger.Family]bool{}
	for _, s := range o.sources {
		if family := o.family(s); s.mark != nil && o.trusts(s, s.mark) && !counted[family] {
			rows, counted[family] = rows+o.deleted[family], true
		}
	}
	return rows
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

func (o *Output) mayHaveRowsOf(s *source) bool { return o.held()[o.family(s)].Count > 0 }
