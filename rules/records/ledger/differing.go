package ledger

import (
	"context"
	"fmt"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

const (
	mostExamined = 1000 // of the differing rows, which are held in memory for that
	mostExamples = 5
	mostCells    = 3 // in one example
)

// namedRow is a row's cells by their folded names, as the ledger would hold them.
type namedRow struct {
	key   fingerprint.Sum
	names []string
	cells map[string]string
}

// describeDiffering says how the rows that were left out for their key differ from those that have it.
// A row that only lacks some values says nothing new, and is not counted.
func (o *offer) describeDiffering(ctx context.Context, ledger stream.Source, differing *fingerprint.Set) (count int64, examples []string, err error) {
	var dropped []namedRow
	keepers := map[fingerprint.Sum]*namedRow{}
	count = differing.Len()
	read := o.rowReader(func(row namedRow) {
		if o.Repeats[row.cells[FileColumn]] {
			count--
		} else {
			dropped, keepers[row.key] = append(dropped, row), nil
		}
	})
	err = o.each(func(n int64) bool { return differing.Has(n) && len(dropped) < mostExamined }, read)
	for _, kept := range []stream.Source{ledger, o} {
		if err == nil && dropped != nil {
			err = stream.Each(ctx, kept, o.rowReader(func(row namedRow) {
				if keeper, wanted := keepers[row.key]; wanted && keeper == nil {
					keepers[row.key] = &row
				}
			}))
		}
	}
	for _, row := range dropped {
		keeper := keepers[row.key]
		if keeper == nil {
			continue
		}
		if news := o.newsIn(row, *keeper); news == nil {
			count--
		} else if len(examples) < mostExamples {
			examples = append(examples, o.nameOf(row)+" has "+strings.Join(news[:min(len(news), mostCells)], "; "))
		}
	}
	return count, examples, err
}

// rowReader returns a function that hands on each record that has a whole key.
func (o *offer) rowReader(visit func(namedRow)) func(*value.Record) error {
	h := o.newHasher(o.counts)
	return func(r *value.Record) error {
		id, err := h.identify(r)
		if err != nil || !id.keyed {
			return err
		}
		row := namedRow{key: id.key.plain, names: r.Schema.Names, cells: map[string]string{}}
		for i, name := range row.names {
			row.cells[table.Fold(name)] = strings.Clone(strings.TrimSpace(cellText(r.Values[i], o.Format)))
		}
		visit(row)
		return nil
	}
}

// newsIn describes the values of row that keeper does not have.
func (o *offer) newsIn(row, keeper namedRow) (news []string) {
	for _, name := range row.names {
		folded := table.Fold(name)
		if own, kept := row.cells[folded], keeper.cells[folded]; folded != FileColumn && o.counts(folded) && own != "" && plainText(own) != plainText(kept) {
			news = append(news, fmt.Sprintf("%s %s, not %s", name, value.Quote(own), value.Quote(kept)))
		}
	}
	return news
}

func (o *offer) nameOf(row namedRow) string {
	parts := make([]string, len(o.key))
	for i, name := range o.key {
		parts[i] = row.cells[name]
	}
	if file := row.cells[FileColumn]; file != "" {
		return value.Quote(strings.Join(parts, ", ")) + " from " + file
	}
	return value.Quote(strings.Join(parts, ", "))
}
