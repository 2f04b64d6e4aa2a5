package bookmark

import (
	"slices"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/records/ledger"
)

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
		entries[m.entry()] = true
		if m.recipe != 0 {
			o.keepTally(ledger.FamilyOf(m.first), m.seen)
			o.keepTally(ledger.FamilyOf(m.name), m.seen)
		}
	}
	for family, t := range o.tallies {
		t.add(added[family], o.version)
		if !o.hasLapsed(t.seen) {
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
		t = &tally{family: family}
		t.find(o.held()[family], o.version)
		o.tallies[family] = t
		if t.rows > 0 {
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
		o.forget(feed.Name, o.c.Clock().UnixNano())
		if len(earlier) == 0 && !next.gone {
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
