package bookmark

import (
	"slices"
	"time"

	"filemill/pipeline/plan/wire"
	"filemill/pipeline/step"
	"filemill/rules/records/ledger"
)

// An output that lacks rows is either the latest version, from which its user has deleted
// them, or an older one that was restored. The first must not get them back, and the second
// must. So each version is known by its time, and an output is taken for a version only if
// it has something that no earlier one had.

// version is a state that a run left an output in. Its times are in nanoseconds.
type version struct {
	at, prior int64 // when it was planned, and when the one before it was
}

// tally is what an output had of one family's rows when filemill last looked.
type tally struct {
	family ledger.Family
	rows   int64
	// since is a time, in nanoseconds. Any of those rows that no mark accounts for is older.
	since int64
	seen  int64 // the last day on which a mark was of the family

	version version     // the first that had all those rows
	peak    ledger.Rows // the highest Count and the highest Top of any version
	before  int64       // the highest Count of those before version
	newTop  bool        // none of those had peak's Top
	thinned bool        // rows have been deleted, so that an older version may have as many
}

func (t *tally) code(c *wire.Coder) {
	wire.Int(c, &t.family)
	for _, n := range []*int64{&t.rows, &t.since, &t.seen, &t.version.at, &t.version.prior, &t.peak.Count, &t.before} {
		wire.Int(c, n)
	}
	c.Text(&t.peak.Top)
	c.Flags(&t.newTop, &t.thinned)
}

// find starts the tally anew, from rows of unknown age that a version is found to have.
func (t *tally) find(held ledger.Rows, v version) {
	t.peak = ledger.Rows{Count: max(t.peak.Count, held.Count), Top: t.peak.Plus(held).Top}
	t.rows, t.version, t.before, t.newTop, t.thinned = held.Count, v, t.peak.Count, false, false
}

// add counts the rows that a version gains.
func (t *tally) add(added ledger.Rows, v version) {
	if added.Count == 0 {
		return
	}
	top := t.peak.Plus(added).Top
	t.rows, t.version, t.before, t.newTop = t.rows+added.Count, v, t.peak.Count, top != t.peak.Top
	t.peak = ledger.Rows{Count: max(t.peak.Count, t.rows), Top: top}
}

// isShownBy reports whether an output that holds such rows of the family is no older than t's version.
// Rows that name no file may be anyone's, so they show nothing.
func (t *tally) isShownBy(held ledger.Rows) bool {
	return t.family != 0 && (held.Count > t.before || t.newTop && held.Top == t.peak.Top)
}

// nextVersion returns one that follows all that the book knows, whatever the clock says.
func (b *book) nextVersion(now time.Time) (v version) {
	for _, t := range b.tallies {
		v.prior = max(v.prior, t.version.at)
	}
	v.at = max(now.UnixNano(), v.prior+1)
	return v
}

// shownVersion returns the time of the latest version that the output is sure to come from, or 0.
func (o *Output) shownVersion() (at int64) {
	undone, err := step.Shared[memory](o.c.Session).undone.Get(step.KeyOf(o.path), func() ([]time.Time, error) { return o.c.Index.Undone(o.path) })
	// An undo makes the book forget a version. A backup of that may pass for the one that takes its place.
	replacesOne := func(v version) bool {
		return slices.ContainsFunc(undone, func(run time.Time) bool { return v.prior <= run.UnixNano() && run.UnixNano() <= v.at })
	}
	if err != nil || replacesOne(o.version) {
		return 0
	}
	for family, t := range o.tallies {
		if t.isShownBy(o.held()[family]) && !replacesOne(t.version) {
			at = max(at, t.version.at)
		}
	}
	return at
}
