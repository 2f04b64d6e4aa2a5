package ledger_test

import (
	"testing"

	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/value"
)

func TestMarks(t *testing.T) {
	for _, c := range []struct {
		mark   value.Value
		heldAs string
		added  int64
	}{
		{ledger.Always(), "a", 1},
		{ledger.IfLacking(), "a", 0},
		{ledger.IfLacking(), "b", 1},
		{ledger.Formerly("b"), "a", 0},
		{ledger.Formerly("b"), "b", 0},
		{ledger.Formerly("b"), "c", 1},
		{ledger.Formerly("true"), "true", 0},
		{ledger.Formerly(ledger.Always().String()), ledger.Always().String(), 0},
	} {
		rows := offer("id|file", "1|a")
		rows.Records[0].Values[2] = c.mark
		if _, change, err := add("id,file\n1,"+c.heldAs+"\n", rows, as(encode.CSV)); change.Records != c.added || err != nil {
			t.Errorf("%s, held as %s: %+v, %v", c.mark, c.heldAs, change, err)
		}
	}
}

func TestARowWithNoMarkIsRefused(t *testing.T) {
	rows := offer("id|file", "1|a")
	rows.Records[0].Values[2] = value.OfBool(true)
	for _, old := range []string{"", "id,file\n1,a\n"} {
		if got, _, err := add(old, rows, as(encode.CSV)); err == nil {
			t.Errorf("%q became %q", old, got)
		}
	}
}
