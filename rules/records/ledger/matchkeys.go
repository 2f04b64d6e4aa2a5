package ledger

import (
	"filemill/rules/records/encode"
	"filemill/rules/records/table/fingerprint"
)

// keyTest reports whether a key in the ledger may be an offered one, given that
// their plain forms are equal.
type keyTest func(offered, held keyNote) bool

// keyTests returns the tests for a format, the strictest first. A ledger is
// allowed only the changes that its format can bring.
func keyTests(format encode.Format) []keyTest {
	same := func(offered, held keyNote) bool { return offered.exact == held.exact }
	respelled := func(offered, held keyNote) bool { return offered.zeros == held.zeros }
	// A spreadsheet takes leading zeros off, but adds none: 7 may have been 007, and 007 was never 7.
	unpadded := func(_, held keyNote) bool { return held.zeros == 0 }
	switch format {
	case encode.JSON, encode.JSONL, encode.YAML:
		return []keyTest{same}
	case encode.Markdown:
		return []keyTest{same, respelled}
	default:
		return []keyTest{same, respelled, unpadded}
	}
}

// keyMatcher leaves out the offered rows whose key is in the ledger or in an
// earlier row. A row of the ledger stands for at most one offered key, so keys
// that differ only in their exact form never become one.
type keyMatcher struct {
	leftOut   *fingerprint.Set
	tests     []keyTest
	differing fingerprint.Set // those that are left out, and unlike the row that is kept

	keys   []offeredKey            // of one part; keys[0] is unused, so that 0 can mean none
	latest map[fingerprint.Sum]int // in keys, by plain form
}

type offeredKey struct {
	keyNote       // with the content of the row that is kept
	row     int64 // the first that has it
	held    bool
	earlier int // the key before it with the same plain form, or 0
}

func (m *keyMatcher) match(offered, held keyList) error {
	clear(m.latest)
	m.keys = append(m.keys[:0], offeredKey{})
	err := offered.Each(func(e *keyEntry) {
		if m.find(e) == nil {
			m.keys = append(m.keys, offeredKey{keyNote: e.Note, row: e.Row, earlier: m.latest[e.Sum]})
			m.latest[e.Sum] = len(m.keys) - 1
		}
	})
	if err == nil {
		err = m.findHeld(held)
	}
	if err != nil {
		return err
	}
	return offered.Each(func(e *keyEntry) {
		key := m.find(e)
		if !key.held && key.row == e.Row {
			return
		}
		m.leftOut.Add(e.Row)
		if e.Note.content != key.content {
			m.differing.Add(e.Row)
		}
	})
}

func (m *keyMatcher) find(e *keyEntry) *offeredKey {
	for at := m.latest[e.Sum]; at > 0; at = m.keys[at].earlier {
		if m.keys[at].exact == e.Note.exact {
			return &m.keys[at]
		}
	}
	return nil
}

// findHeld gives each offered key the ledger's row that is most like it: by the
// strictest test, and then with the same content if there is one.
func (m *keyMatcher) findHeld(held keyList) error {
	var taken fingerprint.Set
	for _, test := range m.tests {
		sameRow := func(offered, held keyNote) bool { return offered.content == held.content && test(offered, held) }
		for _, test := range []keyTest{sameRow, test} {
			if more, err := m.pair(held, test, &taken); err != nil || !more {
				return err
			}
		}
	}
	return nil
}

// pair gives each held row that is not taken to the earliest key that has none
// and passes test. It reports whether a looser test could pair more.
func (m *keyMatcher) pair(held keyList, test keyTest, taken *fingerprint.Set) (more bool, err error) {
	place := int64(-1)
	err = held.Each(func(e *keyEntry) {
		if place++; taken.Has(place) {
			return
		}
		var match *offeredKey
		refused := false
		for at := m.latest[e.Sum]; at > 0; at = m.keys[at].earlier {
			switch key := &m.keys[at]; {
			case key.held:
			case test(key.keyNote, e.Note):
				match = key
			default:
				refused = true
			}
		}
		if match == nil {
			more = more || refused
			return
		}
		match.held, match.content = true, e.Note.content
		taken.Add(place)
	})
	return more, err
}
