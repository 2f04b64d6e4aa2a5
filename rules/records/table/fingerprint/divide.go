package fingerprint

import (
	"cmp"
	"context"

	"filemill/rules/records/scratch"
)

// Divider takes lists apart by their sums.
type Divider[Note comparable] struct {
	Space scratch.Space
	// Fit is about how many different sums a part is to have; 0 for the default.
	Fit int
	// Visit is given each part of ours, with the part of theirs that may have the
	// same sums. Entries keep their order.
	Visit func(ours, theirs List[Note]) error
}

const (
	defaultFit = 50_000
	fanOut     = 32 // the most parts that are written at once
)

// Divide visits every part. Only ours decides how many there are, so Visit
// should hold no sum that is only in theirs.
func (d Divider[Note]) Divide(ctx context.Context, ours, theirs List[Note]) error {
	return d.divide(ctx, ours, theirs, ours.count, 0)
}

// divide decides by expected, the size that ours would have if the sums were spread
// evenly. Its real size would never shrink where many entries have one sum.
func (d Divider[Note]) divide(ctx context.Context, ours, theirs List[Note], expected int, depth uint) error {
	fit := cmp.Or(d.Fit, defaultFit)
	switch {
	case ctx.Err() != nil || ours.count == 0:
		return ctx.Err()
	case min(expected, ours.count) <= fit:
		return d.Visit(ours, theirs)
	}
	n := min(expected/fit+1, fanOut)
	ourParts, err := d.deal(ours, n, depth)
	if err != nil {
		return err
	}
	theirParts, err := d.deal(theirs, n, depth)
	for i := 0; i < n && err == nil; i++ {
		err = d.divide(ctx, ourParts[i], theirParts[i], expected/n, depth+1)
	}
	return err
}

// deal makes n parts of l. Each depth goes by other bits of the sums.
func (d Divider[Note]) deal(l List[Note], n int, depth uint) (parts []List[Note], err error) {
	drafts := make([]*Draft[Note], n)
	for i := range drafts {
		drafts[i] = NewDraft[Note](d.Space)
	}
	var one [1]Entry[Note]
	unread := l.Each(func(e *Entry[Note]) {
		if err == nil {
			one[0] = *e
			err = drafts[uint16(e.Sum.Lo>>(12*depth))%uint16(n)].Add(one[:], 0)
		}
	})
	parts, err = make([]List[Note], n), cmp.Or(unread, err)
	for i := 0; i < n && err == nil; i++ {
		parts[i], err = drafts[i].Done()
	}
	return parts, err
}
