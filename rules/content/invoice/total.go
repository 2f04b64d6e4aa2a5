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
	cent       = 10 // in mills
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
	field := m.found(spellAmount(best.amount.mills), best.amount.cell)
	field.checked = best.addsUp || best.score >= 4
	return settledTotal{field, best.amount}
}

// outweighs reports whether best is far enough ahead of a rival. It must be further ahead
// of a larger one, since the totals of sections and pages are smaller than the whole.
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

// contenders returns the amounts that may be the total, marked with what the sums show of them.
func (m *sums) contenders() (all contenders) {
	totals := m.with(maybeTotal, payable, plainTotal, grandTotal)
	for _, a := range totals {
		all.enter(a)
	}
	for _, a := range m.with(unnamed, subtotal, paid, rounding) {
		isRounded := a.role == rounding && slices.ContainsFunc(totals, func(exact *amount) bool { return m.isRounded(exact.size(), a.size()) })
		if isRounded || m.isLabelledNetPlusTax(a.size()) || m.isPaidLessChange(a.size()) {
			all.enter(a)
		}
	}
	if len(all) == 0 {
		all = m.lastResort()
	}
	all.markSections(totals)
	m.markEarlierBalance(&all, totals)
	m.markWays(&all, len(totals))
	return all
}

// lastResort looks for one contender where no label names a total.
func (m *sums) lastResort() contenders {
	if ends := m.rowEnds(); len(ends) > 0 { // The last amount, if it is the sum of a list.
		if last := ends[len(ends)-1]; last.role == unnamed && m.endsList(last) {
			return contenders{{amount: last}}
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

// markEarlierBalance finds an amount to pay that is this invoice's total plus a balance from before, wherever on the page those stand.
func (m *sums) markEarlierBalance(all *contenders, totals []*amount) {
	for _, balance := range m.with(paid) {
		for _, due := range m.with(payable) {
			at := slices.IndexFunc(totals, func(own *amount) bool { return own.role != payable && own.size()+balance.mills == due.size() })
			if at >= 0 && balance.size() != totals[at].size() {
				all.enter(due).beaten = true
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
			case way == byPayments && from.role == subtotal && labelled == 1 && len(m.with(tax, discount, extra)) == 0:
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

// way is how one sum leads to another.
type way uint8

const (
	noWay      way = iota
	byCharges      // tax, shipping, discounts or rounding
	byPayments     // what has been paid, or is owed from before
)

// runningSum is what a sum comes to with some choice of the lines that follow it.
type runningSum struct {
	mills                  int64
	hasPayment, hasUnnamed bool // among those lines
}

// withLine adds to running what each of them comes to with the amount a: added, taken off, or both, as its role allows.
func withLine(running []runningSum, a *amount, hasOtherSign bool) []runningSum {
	mayLessen := hasOtherSign || a.role == discount || a.role == rounding || a.role == paid || a.role == maybeTotal
	for _, r := range running {
		hasPayment, hasUnnamed := r.hasPayment || a.role == paid, r.hasUnnamed || a.role == unnamed
		if a.role != discount {
			running = append(running, runningSum{r.mills + a.size(), hasPayment, hasUnnamed})
		}
		if mayLessen { // A maybeTotal that is taken off is a "Total paid".
			running = append(running, runningSum{r.mills - a.size(), hasPayment || a.role == maybeTotal, hasUnnamed})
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
				// Between a grand total and what is to pay, a line with no known label is a payment too.
				if r := running[at]; r.hasPayment || r.hasUnnamed && from.role == grandTotal && a.role == payable {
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
	ends, sum := m.rowEnds(), int64(0)
	for i := slices.Index(ends, a) - 1; i >= 0; i-- {
		if sum += ends[i].mills; sum == a.mills {
			return true
		}
	}
	return false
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
