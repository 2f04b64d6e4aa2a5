package invoice

import (
	"cmp"
	"slices"
)

// isNearlySum reports whether an amount and the tax make size, once that is rounded.
func (m *sums) isNearlySum(size, taxes int64) bool {
	return slices.ContainsFunc(m.with(rounding), func(r *amount) bool { return m.counts[size-taxes-r.size()]+m.counts[size-taxes+r.size()] > 0 })
}

// tax finds the tax in a total: one amount, or the sum of one for each rate.
func (m *sums) tax(total *amount) Field {
	if total == nil {
		return absent("there is no total to check it by")
	}
	size := total.size()
	var taxes []*amount
	var sum int64
	for _, t := range m.with(tax) {
		if 2*t.size() < size && !slices.ContainsFunc(taxes, func(other *amount) bool { return other.size() == t.size() }) {
			taxes, sum = append(taxes, t), sum+t.size()
		}
	}
	slices.SortStableFunc(taxes, func(a, b *amount) int { return cmp.Compare(b.size(), a.size()) })
	found := func(mills int64, t *amount, checked bool) Field {
		field := m.found(spellAmount(mills), t.cell)
		field.checked = checked
		return field
	}
	nets := m.with(subtotal, maybeTotal, plainTotal)
	isLabelledNet := func(size int64) bool {
		return slices.ContainsFunc(nets, func(a *amount) bool { return a.size() == size })
	}
	isNet := func(size int64) bool { return isLabelledNet(size) || m.counts[size] > 0 && len(m.with(subtotal)) == 0 }
	for _, t := range taxes {
		if m.isAtRate(t, size) || isLabelledNet(size-t.size()) || m.isNearlySum(size, t.size()) || m.counts[size-t.size()] > 0 && (len(taxes) == 1 || 2*t.size() == sum) {
			return found(t.size(), t, true)
		}
	}
	var each, levied int64 // with repeats, since India's CGST and SGST are the same amount; and the amounts before them
	all := m.with(tax)
	for _, t := range all {
		if each += t.size(); m.all[0] != t {
			levied += m.all[slices.Index(m.all, t)-1].size()
		}
	}
	for _, sum := range []int64{sum, each, 2 * sum} {
		if len(taxes) > 0 && len(all) > 1 && size != 2*sum && (isNet(size-sum) || levied+sum == size || m.isNearlySum(size, sum)) {
			return found(sum, taxes[0], true)
		}
	}
	if t := m.taxAtRate(size); t != nil {
		return found(t.size(), t, true)
	}
	isTotalOfOthers := len(taxes) > 1 && 2*taxes[0].size() == sum
	if isTotalOfOthers || len(taxes) > 0 && len(taxes) <= 2 && sum == each && !m.scanned && (len(all) == 1 || !slices.ContainsFunc(all, func(t *amount) bool { return t.headed })) {
		if isTotalOfOthers {
			sum /= 2
		}
		return found(sum, taxes[0], isTotalOfOthers)
	}
	if at := slices.IndexFunc(m.all, func(a *amount) bool { return a.role == tax }); at >= 0 && len(m.with(tax)) == 0 {
		return found(0, m.all[at], false)
	}
	return absent("it states none that fits its total")
}
