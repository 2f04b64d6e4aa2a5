package files

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/files/retention"
)

// splitIncrements parts the incremental backups from those that a policy may judge one by one.
func splitIncrements(all []*candidate) (whole, increments []*candidate) {
	hasFull, hasMaster := map[string]bool{}, map[string]bool{} // by home, and by chain
	for _, it := range all {
		hasFull[it.home] = hasFull[it.home] || it.part == retention.Full
		hasMaster[it.chain] = hasMaster[it.chain] || it.part == retention.Master
	}
	for _, it := range all {
		if it.part == retention.Increment || it.part == retention.MaybeIncrement && hasFull[it.home] || it.part == retention.Unnamed && hasMaster[it.chain] {
			increments = append(increments, it)
		} else {
			whole = append(whole, it)
		}
	}
	return whole, increments
}

// followFullBackups gives each increment the fate of the last full backup before it, which has been judged.
func followFullBackups(c *step.Context, increments, whole []*candidate) {
	if increments == nil {
		return
	}
	fulls := map[string][]*candidate{}
	for _, it := range slices.SortedStableFunc(slices.Values(whole), newestFirst) {
		fulls[it.chain] = append(fulls[it.chain], it)
	}
	warned := map[string]bool{}
	for _, it := range increments {
		at := slices.IndexFunc(fulls[it.chain], func(full *candidate) bool { return !full.Time.After(it.Time) && full.HasData })
		if at >= 0 {
			base := fulls[it.chain][at].lead
			kept, _ := base.Stays()
			it.settle(retention.Verdict{Kept: kept, Why: "builds on " + base.Name})
			continue
		}
		it.settle(retention.Verdict{Kept: true, Why: "an increment whose full backup is not here"})
		if !warned[it.chain] {
			warned[it.chain] = true
			c.Warn(it.lead, "lone_series", "is an increment with no full backup before it, so it is kept, as are others like it: if that backup is gone for good, remove them by hand")
		}
	}
}
