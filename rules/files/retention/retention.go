// Package retention chooses which of a series of dated files to keep.
package retention

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Policy says what to keep. A zero count keeps nothing by that rule, and a policy with no count at all keeps all that fits.
type Policy struct {
	Last, Daily, Weekly, Monthly, Yearly int
	// Size, unless it is 0, caps the bytes that the counts keep.
	Size int64
}

// Item is one of a series. Its Time is in the zone whose days count.
type Item struct {
	Time time.Time
	Size int64
	// HasData says that it is known not to be empty. A checksum beside it counts for Size, but not for this.
	HasData bool
}

// A dump that fails often leaves a few bytes: an error message, or an archive of nothing.
const (
	scrap  = 1 << 10  // bytes; what is no larger is never taken for the real one of two
	tiny   = 10 << 10 // bytes, as many as an empty tar has
	dwarfs = 20       // how many times larger a real backup is
	// Telling is a size beyond which only a policy's Size tells backups apart.
	Telling = tiny * dwarfs
)

// Verdict says whether an item is kept, and why or why not.
type Verdict struct {
	Kept bool
	Why  string
}

// rule keeps the newest item of each of the last count periods that have one.
type rule struct {
	name   string
	count  int
	period func(taken int, t time.Time) string // taken is how many the rule has kept so far
}

func (p Policy) rules() []rule {
	by := func(layout string) func(int, time.Time) string {
		return func(_ int, t time.Time) string { return t.Format(layout) }
	}
	return []rule{
		{"last", p.Last, func(taken int, _ time.Time) string { return fmt.Sprint(taken+1, " of ", p.Last) }},
		{"daily", p.Daily, by(time.DateOnly)},
		{"weekly", p.Weekly, func(_ int, t time.Time) string {
			year, week := t.ISOWeek()
			return fmt.Sprintf("%d-W%02d", year, week)
		}},
		{"monthly", p.Monthly, by("2006-01")},
		{"yearly", p.Yearly, by("2006")},
	}
}

// Judge returns the verdict on each item of a series, which must be in order, the newest first.
// Given only the items that it has kept, it keeps them all.
func (p Policy) Judge(series []Item) []Verdict {
	verdicts := p.byCounts(series)
	total, withData := int64(0), []Item(nil) // of those that the counts keep
	for i, item := range series {
		v := &verdicts[i]
		counted := v.Kept
		if counted {
			total += item.Size
		}
		fits := p.Size == 0 || total <= p.Size
		switch {
		case i == 0 && !fits:
			*v = Verdict{true, "the newest, though over the size"}
		case i == 0 && !v.Kept:
			*v = Verdict{true, "the newest, though empty"}
		case len(withData) == 0 && item.HasData && !fits:
			*v = Verdict{true, "the newest that is not empty"}
		case v.Kept && !fits && len(withData) == 1 && withData[0].Size < item.Size && item.HasData:
			*v = Verdict{true, "over the size, but the newer one is smaller and may have broken off"}
		case v.Kept && !fits:
			*v = Verdict{false, "over the size"}
		}
		if counted && item.HasData {
			withData = append(withData, item)
		}
	}
	return verdicts
}

// Dwarfs reports whether the other is so much smaller than this item that it may have failed.
func (item Item) Dwarfs(other Item) bool {
	return item.HasData && item.Size > scrap && other.Size <= tiny && item.Size >= dwarfs*other.Size
}

// reasons returns the rules by which each item is kept, if only those count that counts accepts.
func (p Policy) reasons(series []Item, counts func(i int) bool) [][]string {
	reasons := make([][]string, len(series))
	for _, r := range p.rules() {
		left, lastKept := r.count, ""
		for i := 0; i < len(series) && left > 0; i++ {
			if period := r.period(r.count-left, series[i].Time); counts(i) && period != lastKept {
				reasons[i] = append(reasons[i], r.name+" "+period)
				left, lastKept = left-1, period
			}
		}
	}
	return reasons
}

// byCounts lets no empty file take a backup's place. A tiny one may be a backup or not, so it keeps what either answer would.
func (p Policy) byCounts(series []Item) []Verdict {
	anyData := slices.ContainsFunc(series, func(item Item) bool { return item.HasData })
	reasons := p.reasons(series, func(i int) bool { return series[i].HasData || !anyData })
	spared := make([][]string, len(series))
	for _, failed := range []int64{tiny, scrap} { // A tiny one may itself be the backup that a scrap pushes out.
		smallest := Item{Size: Telling} // of the newer ones that have taken a place
		for i, without := range p.reasons(series, func(i int) bool { return series[i].HasData && series[i].Size > failed }) {
			if reasons[i] == nil && without != nil && series[i].Dwarfs(smallest) {
				spared[i] = append(without, "if the tiny ones have failed")
			} else if reasons[i] != nil && series[i].Size < smallest.Size {
				smallest = series[i]
			}
		}
	}
	verdicts := make([]Verdict, len(series))
	for i := range verdicts {
		switch {
		case p == Policy{Size: p.Size}:
			verdicts[i] = Verdict{true, "within the size"}
		case reasons[i] != nil:
			verdicts[i] = Verdict{true, strings.Join(reasons[i], ", ")}
		case spared[i] != nil:
			verdicts[i] = Verdict{true, strings.Join(spared[i], ", ")}
		default:
			verdicts[i] = Verdict{false, "no rule keeps it"}
		}
	}
	return verdicts
}
