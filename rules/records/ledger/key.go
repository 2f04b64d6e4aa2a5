package ledger

import (
	"fmt"
	"slices"
	"strings"

	"filemill/rules/records/table"
	"filemill/rules/records/table/fingerprint"
	"filemill/rules/value"
)

// KeyError says that no row has a column of the key. Inside an *Error it is
// about the ledger's rows, and otherwise about the offered ones.
type KeyError struct {
	Name    string
	Columns []string // that the rows do have
}

func (e *KeyError) Error() string {
	return fmt.Sprintf("no row has the key column %q; the columns are %s", e.Name, strings.Join(e.Columns, ", "))
}

func checkKey(key, columns []string) error {
	for _, name := range key {
		if !slices.ContainsFunc(columns, func(have string) bool { return table.Fold(have) == table.Fold(name) }) {
			return &KeyError{Name: name, Columns: slices.DeleteFunc(slices.Clone(columns), isUnnamed)}
		}
	}
	return nil
}

func foldKey(key []string) (folded []string) {
	for _, name := range key {
		if name = table.Fold(name); !slices.Contains(folded, name) {
			folded = append(folded, name)
		}
	}
	return folded
}

// key is a row's key in the forms in which it is compared.
type key struct {
	exact fingerprint.Sum // as unique compares values
	plain fingerprint.Sum // without what saving a ledger may change
	zeros uint64          // stands for the leading zeros that plain lacks; 0 for none
}

// add adds one part, given as its value, its cellText and the plainText of that.
func (k *key) add(part int, v value.Value, text, plain string) {
	k.exact.Add(v, uint64(part))
	k.plain.AddText(plain, uint64(part))
	k.zeros += (leadingZeros(text) - leadingZeros(plain)) << (8 * (part % 8))
}

// withNullKey returns r's values with null for what is missing from its key.
// JSON leaves a missing value out, and the next run would refuse a ledger that
// has no such column.
func withNullKey(r *value.Record, key []string) []value.Value {
	values := slices.Clone(r.Values)
	for i, v := range values {
		if v.Kind() == value.Missing && slices.Contains(key, table.Fold(r.Schema.Names[i])) {
			values[i] = value.OfNull()
		}
	}
	return values
}
