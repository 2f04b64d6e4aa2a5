package ledger

import (
	"cmp"

	"filemill/rules/records/table/fingerprint"
)

// rowMatcher leaves out one offered row for each row like it in the ledger, the
// earliest first.
type rowMatcher struct {
	leftOut *fingerprint.Set
	unfiled bool // some row of the ledger names no file
	counts  map[fingerprint.Sum]int64
}

func (m *rowMatcher) match(offered, held rowList) error {
	err := m.pair(offered, held, false)
	if err == nil && m.unfiled {
		err = m.pair(offered, held, true)
	}
	return err
}

// withFile returns the sum of a row's cells and of its file.
func withFile(e *rowEntry) fingerprint.Sum {
	return fingerprint.Sum{Hi: e.Sum.Hi + e.Note.file, Lo: e.Sum.Lo}
}

// pair matches rows of the same file. With anyFile it matches the held rows that
// name none, as in a table that was begun by hand.
func (m *rowMatcher) pair(offered, held rowList, anyFile bool) error {
	eachOffered := func(visit func(sum fingerprint.Sum, row int64)) error {
		return offered.Each(func(e *rowEntry) {
			switch {
			case m.leftOut.Has(e.Row):
			case !anyFile:
				visit(withFile(e), e.Row)
			case e.Note.file != 0:
				visit(e.Sum, e.Row)
			}
		})
	}
	clear(m.counts)
	return cmp.Or(
		eachOffered(func(sum fingerprint.Sum, _ int64) { m.counts[sum] = 0 }),
		held.Each(func(e *rowEntry) {
			if n, ok := m.counts[withFile(e)]; ok {
				m.counts[withFile(e)] = n + 1
			}
		}),
		eachOffered(func(sum fingerprint.Sum, row int64) {
			if n := m.counts[sum]; n > 0 {
				m.counts[sum] = n - 1
				m.leftOut.Add(row)
			}
		}),
	)
}
