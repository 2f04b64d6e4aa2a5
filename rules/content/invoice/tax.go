package invoice

import (
	"cmp"
	"slices"
)

// tax finds the tax in a total: one amount, or the sum of one for each rate. What the sums bear out comes first.
func (m *sums) tax(total *amount) Field {
	if total == nil {
		return absent("there is no total to check it by")
	}
	found := func(mills int64, t *amount, checked bool) Field {
		field := m.found(spellAmount(mills), t.cell)
		field.checked = checked
		return field
	}
	gross, all := total.size(), m.with(tax)
	taxes := distinctTaxes(all, gross)
	sum := sumOf(taxes)

	// Each tax that it charges is zero. Under a reverse charge it may also name what the buyer owes the state.
	zero := slices.IndexFunc(m.all, func(a *amount) bool { return a.role == tax && a.mills == 0 })
	if zero >= 0 && (len(all) == 0 || hasSize(m.with(subtotal), gross) && m.has("reverse charge")) {
		return found(0, m.all[zero], false)
	}
	// The total's own row has the sum before tax, and then the tax.
	if at := slices.Index(m.all, total); at >= 2 && m.all[at-2].cell.row == total.cell.row && total.role >= plainTotal {
		if net, t := m.all[at-2], m.all[at-1]; net.size()+t.size() == gross && 3*t.size() < net.size() && (t.role == tax || m.isUnder(t, taxWords)) {
			return found(t.size(), t, true)
		}
	}
	// One amount is all the tax.
	for _, t := range taxes {
		net := gross - t.size()
		isWhole := len(taxes) == 1 || 2*t.size() == sum // It is the only one, or the sum of the others.
		if m.isAtRate(t, gross) || m.isLabelledNet(net) || m.isOnPageOnceRounded(net) || isWhole && m.isOnPage(net) {
			return found(t.size(), t, true)
		}
	}
	// Several add up to it. Equal ones may all count, as India's CGST and SGST do.
	if len(taxes) > 0 && len(all) > 1 {
		for _, added := range []int64{sum, sumOf(all), 2 * sum} {
			if net := gross - added; net != added && m.isNetOf(all, net) {
				return found(added, taxes[0], true)
			}
		}
	}
	// An amount that may have no label fits a stated rate.
	if t := m.taxAtRate(gross); t != nil {
		return found(t.size(), t, true)
	}
	// The largest is the sum of the others.
	if len(taxes) > 1 && 2*taxes[0].size() == sum {
		return found(taxes[0].size(), taxes[0], true)
	}
	// Nothing checks them, so only one or two count, and two not from a column, which may be that of the items.
	inColumn := len(all) > 1 && slices.ContainsFunc(all, func(t *amount) bool { return t.headed })
	if len(taxes) > 0 && len(taxes) <= 2 && sum == sumOf(all) && !m.scanned && !inColumn {
		return found(sum, taxes[0], false)
	}
	return absent("it states none that fits its total")
}

// isUnder reports whether the first words above a column of figures are one of the terms.
func (s *sheet) isUnder(a *amount, heading terms) bool {
	c := s.above(a.cell)
	for c != nil && c.hasAmount() {
		c = s.above(c)
	}
	return c != nil && heading.in(c.words)
}

// distinctTaxes returns one tax of each size that is under half of gross, the largest first.
func distinctTaxes(all []*amount, gross int64) (taxes []*amount) {
	for _, t := range all {
		if 2*t.size() < gross && !hasSize(taxes, t.size()) {
			taxes = append(taxes, t)
		}
	}
	slices.SortStableFunc(taxes, func(a, b *amount) int { return cmp.Compare(b.size(), a.size()) })
	return taxes
}

func sumOf(all []*amount) (sum int64) {
	for _, a := range all {
		sum += a.size()
	}
	return sum
}

// isNetOf reports whether the page shows net to be what the taxes are levied on:
// it states that amount, or the amounts that stand before each tax add up to it.
func (m *sums) isNetOf(taxes []*amount, net int64) bool {
	var levied int64
	for _, t := range taxes {
		if at := slices.Index(m.all, t); at > 0 && m.all[at-1].role != tax {
			levied += m.all[at-1].size()
		}
	}
	return m.isLabelledNet(net) || m.isOnPage(net) && len(m.with(subtotal)) == 0 || levied == net || m.isOnPageOnceRounded(net)
}

// isOnPageOnceRounded reports whether an amount on the page differs from size by a rounding that it states.
func (m *sums) isOnPageOnceRounded(size int64) bool {
	return slices.ContainsFunc(m.with(rounding), func(r *amount) bool { return m.isOnPage(size-r.size()) || m.isOnPage(size+r.size()) })
}
