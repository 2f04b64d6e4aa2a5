package invoice

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// mostParts is how many lines may stand between two sums. With more, some choice of them would add up by chance.
	mostParts = 7
	// mostTotals bounds the work on a long document, whose own total is at its start or its end.
	mostTotals = 60
	cent       = 10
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

// contender is one value that may be the total.
type contender struct {
	amount *amount // where it has its surest label
	addsUp bool
	beaten bool // the sums show it to be a step on the way to the total, or what is left to pay of it
	score  int
}

// labelWeight is what a role counts for. A repeat counts 1, and a sum that adds up 3.
func labelWeight(r role) int {
	return map[role]int{maybeTotal: 1, payable: 2, plainTotal: 2, grandTotal: 3}[r]
}

type settledTotal struct {
	Field
	amount *amount
}

// total weighs each amount that is labelled as a total, or that the sums lead to.
func (m *sums) total() settledTotal {
	all := m.contenders()
	for _, c := range all {
		c.addsUp = c.addsUp || m.isSum(c.amount.size()) || c.amount.role <= maybeTotal && m.endsList(c.amount)
		c.score = labelWeight(c.amount.role) + min(m.counts[c.amount.size()]-1, 2)
		if c.addsUp {
			c.score += 3
		}
	}
	all = slices.DeleteFunc(all, func(c *contender) bool { return c.beaten || c.amount.role < maybeTotal && !c.addsUp })
	for _, c := range slices.Clone(all) { // What only a heading or a sum calls a total is a part of the one that is labelled so.
		if c.amount.role >= plainTotal && !m.scanned {
			all = slices.DeleteFunc(all, func(part *contender) bool {
				return part.amount.role <= maybeTotal && part.amount.size() < c.amount.size()
			})
		}
	}
	slices.SortStableFunc(all, func(a, b *contender) int {
		return cmp.Or(b.score-a.score, cmp.Compare(b.amount.size(), a.amount.size()))
	})
	if len(all) == 0 {
		if at := slices.IndexFunc(m.all, func(a *amount) bool { return a.role >= plainTotal }); at >= 0 && m.all[at].mills == 0 && !m.scanned {
			return settledTotal{m.found(spellAmount(0), m.all[at].cell), m.all[at]}
		}
		return settledTotal{Field: absent("no amount is labelled as the total, and no sum leads to one")}
	}
	best := all[0]
	for _, rival := range all[1:] {
		if !m.outweighs(best, rival) {
			return settledTotal{Field: absent("it may be %s or %s, and the sums do not say which", best.amount, rival.amount)}
		}
	}
	if best.score < 2 || best.amount.role == maybeTotal && !best.addsUp && m.isBeforeTax(best.amount) {
		return settledTotal{Field: absent("%s is not clearly labelled as the total, and no sum leads to it", best.amount)}
	}
	field := m.found(spellAmount(best.amount.mills), best.amount.cell)
	field.checked = best.addsUp || best.score >= 4
	return settledTotal{field, best.amount}
}

// outweighs asks more against a larger rival, since the totals of sections and pages are smaller than the whole.
func (m *sums) outweighs(best, rival *contender) bool {
	lead := best.score - rival.score
	switch {
	case rival.amount.size() < best.amount.size() && !m.scanned:
		return lead >= 1 || best.amount.role > rival.amount.role
	case rival.amount.role >= payable && rival.amount.role >= best.amount.role && !m.scanned:
		return lead >= 3 && best.addsUp && rival.amount.role == plainTotal
	}
	return lead >= 2
}

func (m *sums) isBeforeTax(a *amount) bool {
	return slices.ContainsFunc(m.with(tax), func(t *amount) bool { return t.cell.row > a.cell.row })
}

func (m *sums) contenders() (all []*contender) {
	of := func(a *amount) *contender {
		at := slices.IndexFunc(all, func(c *contender) bool { return c.amount.size() == a.size() })
		if at < 0 {
			at, all = len(all), append(all, &contender{amount: a})
		}
		if a.role >= all[at].amount.role {
			all[at].amount = a
		}
		return all[at]
	}
	totals := m.with(maybeTotal, payable, plainTotal, grandTotal)
	for _, a := range totals {
		of(a)
	}
	for _, a := range m.with(unnamed, subtotal, paid, rounding) {
		isRounded := a.role == rounding && slices.ContainsFunc(totals, func(exact *amount) bool { return m.isRounded(exact.size(), a.size()) })
		if isRounded || m.isNetPlusTax(a.size(), true) || m.isPaidLessChange(a.size()) {
			of(a)
		}
	}
	if rowEnds := m.rowEnds(); len(all) == 0 && len(rowEnds) > 0 && rowEnds[len(rowEnds)-1].role == unnamed && m.endsList(rowEnds[len(rowEnds)-1]) {
		of(rowEnds[len(rowEnds)-1])
	}
	if largest := m.with(unnamed); len(all) == 0 && len(largest) > 0 { // In any language, the largest amount is a sum and its tax.
		if a := slices.MaxFunc(largest, func(a, b *amount) int { return cmp.Compare(a.size(), b.size()) }); m.taxAtRate(a.size()) != nil {
			of(a)
		}
	}
	if nets := m.with(subtotal); len(all) == 0 && len(nets) == 1 && len(m.with(tax)) == 0 && m.endsList(nets[0]) && !m.scanned { // No tax is charged.
		of(nets[0]).addsUp = true
	}
	// The total of a section, and another, make that of the whole.
	for _, a := range totals {
		for _, b := range totals {
			at := slices.IndexFunc(totals, func(whole *amount) bool {
				return whole.size() == a.size()+b.size() && whole.cell.row > max(a.cell.row, b.cell.row)
			})
			if a.size() != b.size() && at >= 0 && a.role != payable && b.role != payable {
				of(a).beaten, of(totals[at]).addsUp = true, true
			}
		}
	}
	for _, owed := range m.with(paid) { // What is to pay may be this invoice and a balance from before, wherever the page has those.
		for _, due := range m.with(payable) {
			if at := slices.IndexFunc(totals, func(own *amount) bool { return own.role != payable && own.size()+owed.mills == due.size() }); at >= 0 && owed.size() != totals[at].size() {
				of(due).beaten, of(totals[at]).addsUp = true, true
			}
		}
	}
	for _, from := range m.with(subtotal, maybeTotal, payable, plainTotal, grandTotal) {
		for _, to := range slices.Clone(all) {
			var start *contender
			if from.role >= maybeTotal {
				start = of(from)
			}
			switch way := m.wayTo(from, to.amount.size()); {
			case way == byPayments && from.role == subtotal && len(totals) == 1 && len(m.with(tax, discount, extra)) == 0: // With nothing added, it is the total.
				to.beaten, of(from).addsUp = true, true
			case way == byPayments && start != nil && (start.amount.role > maybeTotal || m.isNetPlusTax(from.size(), true)):
				to.beaten = to.beaten || to.amount.role <= payable || to.amount.size() < from.size() && from.role != payable
			case way != noWay:
				if to.addsUp = true; start != nil {
					start.beaten = true
				}
			}
		}
	}
	return all
}

// way is how one sum leads to another.
type way uint8

const (
	noWay      way = iota
	byCharges      // tax, shipping, discounts or rounding
	byPayments     // what has been paid, or is owed from before
)

// wayTo tries whether from, with the lines that follow it, comes to a later amount of the given size.
func (m *sums) wayTo(from *amount, size int64) way {
	if from.size() == size {
		return noWay
	}
	type step struct {
		sum              int64
		settles, unnamed bool // it has a payment in it; a part with no known label
	}
	steps, parts := []step{{sum: from.size()}}, 0
	rest := m.all[slices.Index(m.all, from)+1:]
	for i, a := range rest[:min(len(rest), 6*mostParts)] {
		if a.size() == size && (a.role >= maybeTotal || a.role == unnamed || a.role == paid || a.role == rounding) {
			switch at := slices.IndexFunc(steps, func(s step) bool { return max(s.sum, -s.sum) == size }); {
			case m.isRounded(from.size(), size):
				return byCharges
			case at >= 0 && (steps[at].settles || from.role == grandTotal && a.role == payable && steps[at].unnamed):
				return byPayments
			case at >= 0:
				return byCharges
			}
		}
		isLastInRow := i+1 == len(rest) || rest[i+1].cell.row != a.cell.row
		if a.mills == 0 || a.role >= payable || a.role == change || a.role == unnamed && !isLastInRow {
			continue
		}
		if parts++; parts > mostParts {
			break
		}
		for _, s := range steps {
			if a.role != discount {
				steps = append(steps, step{s.sum + a.size(), s.settles || a.role == paid, s.unnamed || a.role == unnamed})
			}
			if a.role == discount || a.role == rounding || a.role == paid || a.role == maybeTotal || (a.mills < 0) != (from.mills < 0) {
				steps = append(steps, step{s.sum - a.size(), s.settles || a.role == paid || a.role == maybeTotal, s.unnamed || a.role == unnamed})
			}
		}
	}
	if slices.ContainsFunc(m.with(tax), func(t *amount) bool { return from.size()+t.size() == size }) {
		return byCharges
	}
	return noWay
}

// isRounded knows a till's rounding to five cents, whose own line is often too faint to read.
func (m *sums) isRounded(exact, rounded int64) bool {
	return rounded%(5*cent) == 0 && exact%(5*cent) != 0 && max(exact-rounded, rounded-exact) <= 2*cent && slices.ContainsFunc(m.cells, func(c *cell) bool { return roundingWords.in(c.words) })
}

// rowEnds returns the last amount of each row.
func (m *sums) rowEnds() (ends []*amount) {
	for i, a := range m.all {
		if i+1 == len(m.all) || m.all[i+1].cell.row != a.cell.row {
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
	ends, sum := m.rowEnds(), int64(0)
	for i := slices.Index(ends, a) - 1; i >= 0; i-- {
		if sum += ends[i].mills; sum == a.mills {
			return true
		}
	}
	return false
}

func (m *sums) isSum(size int64) bool { return m.isNetPlusTax(size, false) || m.isPaidLessChange(size) }

// isNetPlusTax reports whether a tax and another amount add up to size. Strictly, that one must be labelled as a sum.
func (m *sums) isNetPlusTax(size int64, strictly bool) bool {
	nets := m.with(subtotal, maybeTotal, plainTotal)
	return slices.ContainsFunc(m.with(tax), func(t *amount) bool {
		net := size - t.size()
		return net > t.size() && m.counts[net] > 0 && (!strictly || slices.ContainsFunc(nets, func(a *amount) bool { return a.size() == net }))
	}) || !strictly && m.taxAtRate(size) != nil
}

// taxAtRate returns an amount that is the tax in size at a stated rate, if the rest is on the page too.
func (m *sums) taxAtRate(size int64) *amount {
	for _, a := range m.with(unnamed, tax) {
		if m.counts[size-a.size()] > 0 && m.isAtRate(a, size) {
			return a
		}
	}
	return nil
}

func (m *sums) isAtRate(t *amount, size int64) bool {
	return slices.ContainsFunc(m.rates, func(rate float64) bool {
		return math.Abs(float64(size)*rate/(100+rate)-float64(t.size())) <= 1.5*cent
	})
}

func (m *sums) isPaidLessChange(size int64) bool {
	changes := m.with(change)
	return slices.ContainsFunc(m.with(paid, maybeTotal), func(p *amount) bool {
		return slices.ContainsFunc(changes, func(c *amount) bool { return p.size()-c.size() == size })
	})
}
