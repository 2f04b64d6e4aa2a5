package invoice

import "slices"

// This file keeps apart what an invoice charges and what its reader has to pay, which may include a debt or a credit from before.

// markEarlierBalance finds an amount to pay that is this invoice's total with a balance, wherever on the page those stand.
func (m *sums) markEarlierBalance(all *contenders, totals []*amount) {
	for _, balance := range m.with(paid, subtotal, payable, unnamed) {
		owns, dues := totals, m.with(payable)
		isEarlier := m.isEarlier(balance)
		if isEarlier && m.isSettled(balance) || !isEarlier && balance.role != paid {
			continue
		}
		if isEarlier { // The label leaves no doubt, so the other two are found under any name.
			owns, dues = slices.Concat(totals, m.with(unnamed, extra)), slices.DeleteFunc(slices.Clone(totals), func(due *amount) bool {
				return due.role != payable && due.cell.row < balance.cell.row
			})
		}
		for _, due := range dues {
			at := slices.IndexFunc(owns, func(own *amount) bool {
				return own.role != payable && (own.size()+balance.mills == due.size() || own.size()-balance.size() == due.size() && own.role >= plainTotal)
			})
			if at >= 0 && balance.size() != owns[at].size() {
				all.enter(due).beaten = true
				own := all.enter(owns[at])
				own.addsUp, own.beaten = true, own.beaten && !isEarlier
			}
		}
	}
}

// isEarlier reports whether a is labelled as owed from before. What is "Brought forward"
// may also be the sum of an earlier page, but not on the first, nor after a "Last bill".
func (m *sums) isEarlier(a *amount) bool {
	isLabelled := func(a *amount) bool { return m.rowHas(a, earlierWords) }
	switch a.role {
	case paid:
		return isLabelled(a)
	case subtotal:
		isOnFirstPage := a.cell.page == m.cells[0].page && !m.rowHas(a, "carried, sub*")
		return isLabelled(a) && (isOnFirstPage || slices.ContainsFunc(m.with(paid), isLabelled))
	}
	return m.rowHas(a, unpaidWords) && a.cell.row < m.all[len(m.all)-1].cell.row
}

// isSettled reports whether a payment of the same size follows a balance.
func (m *sums) isSettled(balance *amount) bool {
	return slices.ContainsFunc(m.with(paid), func(p *amount) bool {
		return p.size() == balance.size() && p.cell.row >= balance.cell.row && p != balance && (p.mills < 0 || !m.rowHas(p, earlierWords))
	})
}

// unexplainedStep returns the sum and the line after it that come to a, where a is only labelled as what to pay and
// that line is called neither a charge nor a payment. It may be either, so the total may be the sum or a.
func (m *sums) unexplainedStep(a *amount) (sum, line *amount) {
	if a.role > payable || m.scanned {
		return nil, nil
	}
	ends := m.rowEnds()
	for i := 2; i < len(ends); i++ {
		sum, line = ends[i-2], ends[i-1]
		for at := i - 3; at >= 0 && sum.role == tax; at-- { // "Of which VAT"
			sum = ends[at]
		}
		comesToIt := ends[i].size() == a.size() && (sum.size()+line.size() == a.size() || sum.size()-line.size() == a.size())
		isItem := line.mills > 0 && len(slices.DeleteFunc(slices.Clone(m.all), func(b *amount) bool { return b.cell.row != line.cell.row })) > 1
		if comesToIt && line.role == unnamed && line.size() > 5*cent && !isItem && sum.role != subtotal && (m.rowHas(sum, totalWords) || m.isSum(sum.size()) || m.listLength(sum) > 1) {
			return sum, line
		}
	}
	return nil, nil
}

// largerSum returns an amount below a that is larger and is some sum with its tax, if nothing on the page adds up to a.
// Then a's label may be a stray word in the text of an item.
func (m *sums) largerSum(a *amount) *amount {
	for _, later := range m.all[slices.Index(m.all, a)+1:] {
		if later.size() > a.size() && m.isNetPlusTax(later.size(), m.isOnPage) {
			return later
		}
	}
	return nil
}
