package files

import (
	"slices"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
)

// withoutPresent leaves out the entries of archives whose bytes are already where they would go.
func withoutPresent(c *step.Context, destinations []*destination) []*destination {
	indexes, used, moving := folderIndexes{}, map[*tree.File]bool{}, map[*tree.File]bool{}
	for _, to := range destinations {
		if to.file.IsEntry() {
			moving[to.file] = true
		}
	}
	return slices.DeleteFunc(destinations, func(to *destination) bool {
		if !to.file.IsEntry() || to.dir.IsApart() {
			return false
		}
		same, err := indexes.of(c, to.dir).twinsOf(to)
		if err != nil {
			c.Drop(to.file, err)
			return true
		}
		same = tree.Without(same, func(other *tree.File) bool { return moving[other] || other.Name != to.name && !to.couldName(other) })
		if len(same) == 0 {
			return false
		}
		twin := same[max(0, slices.IndexFunc(same, func(other *tree.File) bool { return !used[other] }))]
		used[twin] = true
		ownIfUnchanged(c, twin)
		c.Shadow(to.file, to.dir, twin.Name)
		return true
	})
}

// repeat is an entry that would go where an earlier one with the same bytes goes.
type repeat struct{ entry, first *tree.File }

// withoutRepeats takes the repeats out of destinations, and frees their names.
func withoutRepeats(c *step.Context, destinations []*destination) (rest []*destination, repeats []repeat) {
	type arrival struct {
		queueKey
		sum plan.Sum
	}
	isLoose := func(to *destination) bool { return to.file.IsEntry() && !to.dir.IsApart() && !to.inSet() }
	rivals, firsts := map[queueKey]int{}, map[arrival]*tree.File{}
	for _, to := range destinations {
		if isLoose(to) {
			rivals[queueKey{to.dir, to.name}]++
		}
	}
	rest = slices.DeleteFunc(destinations, func(to *destination) bool {
		place := queueKey{to.dir, to.name}
		if !isLoose(to) || rivals[place] < 2 {
			return false
		}
		sum, err := to.file.Body().Sum()
		first := firsts[arrival{place, sum}]
		if err != nil || !to.file.SameBytes(first) { // What cannot be read fails when it is written.
			firsts[arrival{place, sum}] = to.file
			return false
		}
		c.Lift(to.file)
		repeats = append(repeats, repeat{to.file, first})
		return true
	})
	return rest, repeats
}

// arrivals has, for each file that entries end as, the first of those entries.
type arrivals map[*tree.File]*tree.File

// settle gives an entry that steps have moved its last place. To the outputs,
// all the entries that end as one file are that file, and the first brings its records.
func (all arrivals) settle(c *step.Context, entry *tree.File) error {
	if err := all.avoidTwin(c, entry); err != nil {
		return err
	}
	switch there := c.Occupant(entry.Dir, entry.Name); {
	case !entry.IsShadow():
		all[entry] = entry
	case there.IsEntry():
		entry.SameAs(there)
	case all[there] != nil:
		entry.SameAs(all[there])
	default:
		entry.SameAs(there)
		all[there] = entry
	}
	return nil
}

// avoidTwin lets an entry give way to a file that has its final bytes under its
// name with any number. Otherwise it gets a place of its own.
func (all arrivals) avoidTwin(c *step.Context, entry *tree.File) error {
	dir := entry.Dir
	if entry.IsShadow() && entry.SameBytes(c.Occupant(dir, entry.Name)) {
		return nil
	}
	name := naming.Of(entry.Name)
	name.Head, _ = naming.Unnumbered(name.Head)
	nth := 1
	for ; c.Taken(dir, name.Numbered(nth)); nth++ {
		other := c.Occupant(dir, name.Numbered(nth))
		if settled := !other.IsEntry() || all[other] != nil; settled && (entry.Rewritten() || entry.IsShadow()) && entry.SameBytes(other) {
			ownIfUnchanged(c, other)
			c.Shadow(entry, dir, other.Name)
			return nil
		}
	}
	if !entry.IsShadow() {
		return nil
	}
	return moveInto(c, entry, dir.Join(name.Numbered(nth)))
}
