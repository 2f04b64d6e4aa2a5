package ledger

import (
	"fmt"
	"strings"

	"filemill/rules/ascii"
	"filemill/rules/records/table"
)

// spelling is a set of the ways in which a column's cells are written.
//
// A spreadsheet that saves a CSV writes dates its own way, often without their
// seconds, and rounds long numbers. Such rows can no longer be recognised, so
// their files' rows would all be added again.
type spelling uint8

const (
	isoDate     spelling = 1 << iota // 2026-03-01
	longNumber                       // twelve digits or more
	localDate                        // 3/1/2026, 01.03.26, 2026/03/01
	roundNumber                      // 1.23457E+15
)

func spellingOf(s string) spelling {
	first := ascii.DigitsEnd(s, 0)
	switch {
	case first == 0 || len(s) < len("1/1/26"):
		return 0
	case first == len(s) && first >= 12:
		return longNumber
	case first > 4 || first == len(s) || !strings.ContainsAny(s[first:first+1], "-/.,"):
		return 0
	}
	mark, rest := s[first], s[first+1:]
	second := ascii.DigitsEnd(rest, 0)
	switch rest = rest[second:]; {
	case first == 1 && strings.HasPrefix(rest, "E+"):
		return roundNumber
	case second == 0 || second > 2 || rest == "" || rest[0] != mark || ascii.DigitsEnd(rest[1:], 0) == 0:
		return 0
	case first == 4 && mark == '-':
		return isoDate
	default:
		return localDate
	}
}

// checkSpelling returns an error if the ledger's row that h has just identified
// has been respelled where an offered row may have to match it: in its key, or
// anywhere if it has no key and came from one of the offered files.
func (o *offer) checkSpelling(h *hasher, id identity) error {
	defer clear(h.spellings)
	for i, found := range h.spellings {
		if found&(localDate|roundNumber) == 0 {
			continue
		}
		if compared := id.keyed && h.roles[i].part >= 0 || !id.keyed && o.files[id.file]; !compared {
			continue
		}
		name := h.columns.Names()[i]
		switch ours := o.spellings[table.Fold(name)]; {
		case found == localDate && ours&(isoDate|localDate) == isoDate:
			return fmt.Errorf("a spreadsheet has respelled the dates in column %q, so its rows cannot be told from new ones; "+
				"save them as they were written (year-month-day), or keep the ledger as xlsx", name)
		case found == roundNumber && ours&(longNumber|roundNumber) == longNumber:
			return fmt.Errorf("a spreadsheet has rounded the long numbers in column %q, so its rows cannot be told from new ones; "+
				"restore an earlier copy, and keep the ledger as xlsx", name)
		}
	}
	return nil
}
