package invoice

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// sums is the arithmetic of a document.
type sums struct {
	*sheet
	all    []*amount
	counts map[int64]int // how often each size occurs
	rates  []float64     // the percentages that it states
}

func (s *sheet) readSums() *sums {
	m := &sums{sheet: s, all: s.findAmounts(), counts: map[int64]int{}}
	s.label(m.all)
	for _, a := range m.all {
		m.counts[a.size()]++
	}
	for _, found := range percentage().FindAllStringSubmatch(s.text, -1) {
		if rate, _ := strconv.ParseFloat(strings.Replace(found[1], ",", ".", 1), 64); rate > 0 && rate < 30 && !slices.Contains(m.rates, rate) {
			m.rates = append(m.rates, rate)
		}
	}
	return m
}

// with returns the amounts that have one of the roles and are not zero: at most the first and the last few.
func (m *sums) with(roles ...role) []*amount {
	found := slices.DeleteFunc(slices.Clone(m.all), func(a *amount) bool { return a.mills == 0 || !slices.Contains(roles, a.role) })
	if len(found) > mostTotals {
		return slices.Delete(found, mostTotals/2, len(found)-mostTotals/2)
	}
	return found
}

// way is how one sum leads to another.
type way uint8

const (
	noWay      way = iota
	byCharges      // tax, shipping, discounts or rounding
	byPayments     // what has been paid, or is owed from before
)

// runningSum is what a sum comes to with some choice of the lines that follow it.
type runningSum struct {
	mills                                int64
	hasPayment, hasUnnamed, hasDeduction bool // among those lines
}

// withLine adds to running what each of them comes to with the amount a: added, taken off, or both, as its role allows.
func withLine(running []runningSum, a *amount, hasOtherSign bool) []runningSum {
	onlyLessens := a.role == discount || a.role == deduction
	mayLessen := onlyLessens || hasOtherSign || a.role == rounding || a.role == paid || a.role == maybeTotal
	for _, r := range running {
		r.hasPayment, r.hasUnnamed, r.hasDeduction = r.hasPayment || a.role == paid, r.hasUnnamed || a.role == unnamed, r.hasDeduction || a.role == deduction
		more, less := r, r
		more.mills, less.mills = r.mills+a.size(), r.mills-a.size()
		less.hasPayment = r.hasPayment || a.role == maybeTotal // A maybeTotal that is taken off is a "Total paid".
		if !onlyLessens {
			running = append(running, more)
		}
		if mayLessen {
			running = append(running, less)
		}
	}
	return running
}

// wayTo tries whether from, with some of the lines that follow it, comes to a later amount of the given size.
func (m *sums) wayTo(from *amount, size int64) way {
	if from.size() == size {
		return noWay
	}
	running, parts := []runningSum{{mills: from.size()}}, 0
	rest := m.all[slices.Index(m.all, from)+1:]
	for i, a := range rest[:min(len(rest), 6*mostParts)] {
		mayBeTotal := a.role >= maybeTotal || a.role == unnamed || a.role == paid || a.role == rounding
		if a.size() == size && mayBeTotal {
			if m.isRounded(from.size(), size) {
				return byCharges
			}
			if at := slices.IndexFunc(running, func(r runningSum) bool { return max(r.mills, -r.mills) == size }); at >= 0 {
				// Between a total and what is to pay, a line that is not called a discount is a payment too.
				r := running[at]
				isGross := from.role == grandTotal || from.role == plainTotal && size < from.size() && m.isAfterTax(from)
				if isUnknown := r.hasUnnamed && isGross || r.hasDeduction && from.role >= plainTotal; r.hasPayment || isUnknown && a.role == payable {
					return byPayments
				}
				return byCharges
			}
		}
		if a.mills == 0 || a.role >= payable || a.role == change || a.role == unnamed && !endsRow(rest, i) {
			continue
		}
		if parts++; parts > mostParts {
			break
		}
		running = withLine(running, a, (a.mills < 0) != (from.mills < 0))
	}
	if slices.ContainsFunc(m.with(tax), func(t *amount) bool { return from.size()+t.size() == size }) { // The tax may stand anywhere.
		return byCharges
	}
	return noWay
}

// isAfterTax reports whether the line above a is a tax, which a includes.
func (m *sums) isAfterTax(a *amount) bool {
	at := slices.Index(m.all, a)
	return at > 0 && m.all[at-1].role == tax
}

// isRounded reports whether a till has rounded exact to five cents. It asks
// only for the word, since the amount beside that is often too faint to read.
func (m *sums) isRounded(exact, rounded int64) bool {
	return rounded%(5*cent) == 0 && exact%(5*cent) != 0 && max(exact-rounded, rounded-exact) <= 2*cent && m.has(roundingWords)
}

// endsRow reports whether all[i] is the last amount in its row.
func endsRow(all []*amount, i int) bool {
	return i+1 == len(all) || all[i+1].cell.row != all[i].cell.row
}

func hasSize(all []*amount, size int64) bool {
	return slices.ContainsFunc(all, func(a *amount) bool { return a.size() == size })
}

// rowHas reports whether one of the terms is in a's row.
func (m *sums) rowHas(a *amount, t terms) bool {
	return slices.ContainsFunc(m.rows[a.cell.row], func(c *cell) bool { return t.in(c.words) })
}

// rowEnds returns the last amount of each row.
func (m *sums) rowEnds() (ends []*amount) {
	for i, a := range m.all {
		if endsRow(m.all, i) {
			ends = append(ends, a)
		}
	}
	return ends
}

// endsList reports whether a is the sum of the lines before it, and no larger amount is anywhere.
func (m *sums) endsList(a *amount) bool {
	if slices.ContainsFunc(m.all, func(other *amount) bool { return other.size() > a.size() && other.role != paid && other.role != extra }) {
		return false
	}
	return m.listLength(a) > 0
}

// listLength returns how many of the lines before a add up to it, or 0.
func (m *sums) listLength(a *amount) int {
	ends, sum := m.rowEnds(), int64(0)
	at := slices.Index(ends, a)
	for i := at - 1; i >= 0; i-- {
		if sum += ends[i].mills; sum == a.mills {
			return at - i
		}
	}
	return 0
}

// isSum reports whether size is some amount on the page plus its tax, or what was paid less the change.
func (m *sums) isSum(size int64) bool {
	return m.isNetPlusTax(size, m.isOnPage) || m.taxAtRate(size) != nil || m.isPaidLessChange(size)
}

func (m *sums) isOnPage(size int64) bool { return m.counts[size] > 0 }

// isLabelledNet reports whether an amount of this size has a label that a sum before tax may have.
func (m *sums) isLabelledNet(size int64) bool {
	return hasSize(m.with(subtotal, maybeTotal, plainTotal), size)
}

func (m *sums) isLabelledNetPlusTax(size int64) bool { return m.isNetPlusTax(size, m.isLabelledNet) }

// isNetPlusTax reports whether size is one of the taxes plus a larger amount on the page for which isNet holds.
func (m *sums) isNetPlusTax(size int64, isNet func(int64) bool) bool {
	return slices.ContainsFunc(m.with(tax), func(t *amount) bool {
		net := size - t.size()
		return net > t.size() && m.isOnPage(net) && isNet(net)
	})
}

// taxAtRate returns an amount that is the tax in size at a stated rate, if the rest is on the page too.
func (m *sums) taxAtRate(size int64) *amount {
	for _, a := range m.with(unnamed, tax) {
		if m.isOnPage(size-a.size()) && m.isAtRate(a, size) {
			return a
		}
	}
	return nil
}

// isAtRate reports whether t is the tax that size includes, at one of the stated rates.
func (m *sums) isAtRate(t *amount, size int64) bool {
	return slices.ContainsFunc(m.rates, func(rate float64) bool {
		return math.Abs(float64(size)*rate/(100+rate)-float64(t.size())) <= 1.5*cent
	})
}

func (m *sums) isPaidLessChange(size int64) bool {
	changes := m.with(change)
	return slices.ContainsFunc(m.with(paid, maybeTotal), func(p *amount) bool { return hasSize(changes, p.size()-size) })
}
