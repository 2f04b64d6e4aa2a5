package invoice

import (
	"cmp"
	"math"
	"slices"
)

const (
	// mostParts is how many lines may stand between two sums. With more, some choice of them would add up by chance.
	mostParts = 7
	// mostTotals bounds the work on a long document, whose own total is at its start or its end.
	mostTotals = 60
	cent       = 10 // in mills
)

// contender is one value that may be the total.
type contender struct {
	amount *amount // where it has its surest label
	addsUp bool    // other amounts on the page come to it
	beaten bool    // the sums show it to be a step on the way to the total, or what is left to pay of it
	score  int
}

// contenders has one contender for each size of amount.
type contenders []*contender

// enter returns the contender of a's size, which it adds if there is none.
func (all *contenders) enter(a *amount) *contender {
	at := slices.IndexFunc(*all, func(c *contender) bool { return c.amount.size() == a.size() })
	if at < 0 {
		at, *all = len(*all), append(*all, &contender{amount: a})
	}
	c := (*all)[at]
	if a.role >= c.amount.role {
		c.amount = a
	}
	return c
}

// score counts up to 3 for a contender's label, 1 for each of two repeats, and 3 if it adds up.
func (m *sums) score(c *contender) int {
	score := min(m.counts[c.amount.size()]-1, 2)
	switch c.amount.role {
	case maybeTotal:
		score++
	case payable, plainTotal:
		score += 2
	case grandTotal:
		score += 3
	}
	if c.addsUp {
		score += 3
	}
	return score
}

// settledTotal is the field, and the amount that it was read from, which is nil if it is absent.
type settledTotal struct {
	Field
	amount *amount
}

// total weighs each amount that is labelled as a total, or that the sums lead to.
func (m *sums) total() settledTotal {
	all := m.contenders()
	for _, c := range all {
		c.addsUp = c.addsUp || m.isSum(c.amount.size()) || c.amount.role <= maybeTotal && m.endsList(c.amount)
		c.score = m.score(c)
	}
	all = slices.DeleteFunc(all, func(c *contender) bool { return c.beaten || c.amount.role < maybeTotal && !c.addsUp })
	for _, c := range slices.Clone(all) { // An amount that is plainly labelled as the total rules out the smaller ones that are not.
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
		// A total of zero is never a contender, and counts only here.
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
	if sum, line := m.unexplainedStep(best.amount); sum != nil {
		return settledTotal{Field: absent("it may be %s or %s: the line of %s between them may be a charge, a payment or an earlier balance", sum, best.amount, line)}
	}
	if sum := m.largerSum(best.amount); sum != nil && !best.addsUp {
		return settledTotal{Field: absent("%s is labelled as the total, but the sums lead to %s", best.amount, sum)}
	}
	if cash := m.cashBack(best.amount); cash != nil {
		return settledTotal{Field: absent("%s may include %s that was paid out in cash", best.amount, cash)}
	}
	if other := m.otherCurrency(best.amount); other != nil {
		return settledTotal{Field: absent("it is given in two currencies, as %s and %s", other, best.amount)}
	}
	field := m.found(spellAmount(best.amount.mills), best.amount.cell)
	field.checked = best.addsUp || best.score >= 4
	return settledTotal{field, best.amount}
}

// outweighs reports whether best is far enough ahead of a rival. It must be further ahead
// of a larger one, since the totals of sections and pages are smaller than the whole.
func (m *sums) outweighs(best, rival *contender) bool {
	lead := best.score - rival.score
	switch {
	case rival.amount.size() > best.amount.size() && rival.amount.role >= payable && rival.addsUp && best.amount.headed:
		return false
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

// contenders returns the amounts that may be the total, marked with what the sums show of them.
func (m *sums) contenders() (all contenders) {
	totals := m.with(maybeTotal, payable, plainTotal, grandTotal)
	for _, a := range totals {
		all.enter(a)
	}
	for _, a := range m.with(unnamed, subtotal, paid, rounding) {
		isRounded := a.role == rounding && slices.ContainsFunc(totals, func(exact *amount) bool { return m.isRounded(exact.size(), a.size()) })
		if isRounded || m.isDiscounted(a) || m.isLabelledNetPlusTax(a.size()) || m.isPaidLessChange(a.size()) {
			all.enter(a)
		}
	}
	if len(all) == 0 {
		all = m.lastResort()
	}
	all.markSections(totals)
	m.markWays(&all, len(totals))
	m.markEarlierBalance(&all, totals)
	return all
}

// isDiscounted reports whether a is what the two lines above it come to: a total, and a discount that has no condition.
func (m *sums) isDiscounted(a *amount) bool {
	at := slices.Index(m.all, a)
	return at >= 2 && m.all[at-2].role >= plainTotal && m.all[at-1].role == discount &&
		m.all[at-2].size()-m.all[at-1].size() == a.size() && !m.has(cashDiscountWords)
}

// cashBack returns the cash that a till paid out, if it and another amount on the page come to a.
func (m *sums) cashBack(a *amount) *amount {
	for _, cash := range m.with(paid, unnamed) {
		if m.isOnPage(a.size()-cash.size()) && m.rowHas(cash, "cash out, cashout, cash back, cashback, *auszahlung") {
			return cash
		}
	}
	return nil
}

// otherCurrency returns the amount beside a, if the two stand in columns that give each sum in two currencies.
// The tax shows that: its row has two amounts in the same ratio.
func (m *sums) otherCurrency(a *amount) *amount {
	other, rate := m.pairOf(a)
	if other == nil || math.Abs(rate-1) < 0.01 {
		return nil
	}
	for _, t := range m.with(tax) {
		if _, ratio := m.pairOf(t); t.cell.row != a.cell.row && math.Abs(ratio/rate-1) < 0.002 {
			return other
		}
	}
	return nil
}

// pairOf returns the other amount of a row that has a and one more, and the ratio of the second to the first.
func (m *sums) pairOf(a *amount) (other *amount, ratio float64) {
	row := slices.DeleteFunc(slices.Clone(m.all), func(b *amount) bool { return b.cell.row != a.cell.row || b.mills == 0 })
	if len(row) != 2 {
		return nil, 0
	}
	if other = row[0]; other == a {
		other = row[1]
	}
	return other, float64(row[1].size()) / float64(row[0].size())
}

// lastResort looks for one contender where no label names a total.
func (m *sums) lastResort() contenders {
	ends := m.rowEnds()
	for i, a := range ends[max(0, len(ends)-2):] { // One of the last amounts, if it is the sum of a list.
		if a.role == unnamed && m.endsList(a) && (i > 0 || len(ends) == 1 || m.listLength(a) > 1) {
			return contenders{{amount: a}}
		}
	}
	if amounts := m.with(unnamed); len(amounts) > 0 { // The largest, if it is a sum and its tax. That holds in any language.
		largest := slices.MaxFunc(amounts, func(a, b *amount) int { return cmp.Compare(a.size(), b.size()) })
		if m.taxAtRate(largest.size()) != nil {
			return contenders{{amount: largest}}
		}
	}
	if nets := m.with(subtotal); len(nets) == 1 && len(m.with(tax)) == 0 && m.endsList(nets[0]) && !m.scanned { // The subtotal, if no tax is charged.
		return contenders{{amount: nets[0], addsUp: true}}
	}
	return nil
}

// markSections finds two totals that add up to a third below them: they are of sections, and it is of the whole.
func (all *contenders) markSections(totals []*amount) {
	for _, a := range totals {
		for _, b := range totals {
			if a.size() == b.size() || a.role == payable || b.role == payable {
				continue
			}
			at := slices.IndexFunc(totals, func(whole *amount) bool {
				return whole.size() == a.size()+b.size() && whole.cell.row > max(a.cell.row, b.cell.row)
			})
			if at >= 0 {
				all.enter(a).beaten = true
				all.enter(totals[at]).addsUp = true
			}
		}
	}
}

// markWays follows each sum through the lines below it to each contender. The total
// comes after the charges and before the payments. labelled is how many amounts are labelled as a total.
func (m *sums) markWays(all *contenders, labelled int) {
	for _, from := range m.with(subtotal, maybeTotal, payable, plainTotal, grandTotal) {
		for _, to := range slices.Clone(*all) {
			var start *contender
			if from.role >= maybeTotal {
				start = all.enter(from)
			}
			switch way := m.wayTo(from, to.amount.size()); {
			case way == byPayments && from.role == subtotal && labelled == 1 && len(m.with(tax, discount, deduction, extra)) == 0:
				// Nothing is added to the subtotal, so it is the total.
				to.beaten, all.enter(from).addsUp = true, true
			case way == byPayments && start != nil && (start.amount.role > maybeTotal || m.isLabelledNetPlusTax(from.size())):
				// It starts at a total, so it leads to what is left to pay.
				isLess := to.amount.size() < from.size() && from.role != payable
				to.beaten = to.beaten || to.amount.role <= payable || isLess
			case way != noWay:
				to.addsUp = true
				if start != nil {
					start.beaten = true
				}
			}
		}
	}
}
