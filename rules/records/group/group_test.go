package group_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/group"
	"filemill/rules/records/scratch"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func TestTotals(t *testing.T) {
	for _, c := range []struct{ total, cells, want string }{
		{`sum(x)`, "0.1;0.2;;~; ", "0.3"},
		{`sum(x)`, "1.50;#2.50;-1", "3.00"},
		{`sum(x)`, "9,50;€ 1.234,50;(4.00)", "1240.00"},
		{`sum(x)`, "1.234;2.5", "3.734"},
		{`sum(x)`, "0.125;9,50;#1.234", "10.859"},
		{`sum(x)`, "999999999999999;0.00000000000001;1e30", "1000000000000000999999999999999.00000000000001"},
		{`sum(x)`, "0.0000000001;0.0000000001", "0.0000000002"},
		{`sum(x)`, "~", "0"},
		{`avg(x)`, "0;;0;1", "0.333333333333333"},
		{`avg(x) * 60`, "0;0;1", "20"},
		{`avg(x)`, "~", ""},
		{`round(sum(x * x) / count(), 2)`, "1;2;", "1.67"},
		{`[count(), count(x), count(x > 1), count(x * 2)]`, "1;2;;3", "[4,3,2,3]"},
		{`min(x) + " " + max(x)`, "10;9.0;9;$1,200.50", "9.0 $1,200.50"},
		{`min(x) + " " + max(x)`, "3 May 2024;2024-04-30;13/12/2023", "13/12/2023 3 May 2024"},
		{`min(x) + " " + max(x)`, "pear;p10;p9;Zoe", "Zoe pear"},
		{`min(x) + " " + max(x)`, "WARNING;ERROR;INFO", "INFO ERROR"},
		{`max(x)`, "INFO;SALES;ERROR", "SALES"},
		{`max(x)`, "12345678901234567891;12345678901234567892", "12345678901234567892"},
		{`max(date(x)) - min(date(x))`, "2024-05-03;1 May 2024", "48h0m0s"},
		{`median(x)`, "10;-2;3;4", "3.5"},
		{`[percentile(x, 0), percentile(x, 95), percentile(x, 100), percentile(x, 12.5)]`, "1;2;2;10", "[1,8.8,10,1.375]"},
		{`median(x)`, "~", ""},
		{`distinct(x)`, "a;A;a;;1.0;1;#2.0;#2", "5"},
		{`first(x) + last(x)`, ";a;b;c;~", "ac"},
		{`[sum(hours(x)), avg(hours(x)), median(hours(x)), max(hours(x))]`, "1;2", `["3h0m0s","1h30m0s","1h30m0s","2h0m0s"]`},
		{`avg(days(x)) / days(1)`, "100000;100002", "100001"},
	} {
		for _, chunk := range []int{1, 0} {
			if got, err := grouped(rules(t, nil, c.total), column(c.cells), chunk); err != nil || got != c.want {
				t.Errorf("%s of %s = %q, %v; want %q", c.total, c.cells, got, err, c.want)
			}
		}
	}
}

func TestKeys(t *testing.T) {
	for text, want := range map[string]string{
		"b;;10;9;a;~; ;b":        "9|1;10|1;a|1;b|2;|3",
		"#12.50;#12.5;#1.25e1":   "12.50|3",
		"12.50;12.5;#12.5;#-0.0": "-0.0|1;12.5|2;12.50|1",
		"3 May 2024;2024-04-30":  "2024-04-30|1;3 May 2024|1",
		"":                       "",
	} {
		if got, err := grouped(rules(t, []string{"k"}, `count()`), text, 1); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestNoRecordsAndNoKeysGiveOneRow(t *testing.T) {
	got, err := grouped(rules(t, nil, `count()`, `sum(x)`, `avg(x)`, `min(x)`, `median(x)`, `distinct(x)`, `last(x)`), "", 0)
	if want := "0|0||||0|"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestTotalsUseKeysAndEarlierTotals(t *testing.T) {
	r := rules(t, []string{"k"}, `sum(x)`, `upper(k) + ":" + a / count()`)
	if got, err := grouped(r, "p|1;q|5;p|2", 0); err != nil || got != "p|3|P:1.5;q|5|Q:5" {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := grouped(rules(t, []string{"k"}, `1 / sum(x)`), "p|0", 0)
	if err == nil || err.Error() != `in the group with k "p": 1 / sum(x): division by zero` {
		t.Errorf("got %v", err)
	}
}

func TestValuesThatDoNotFitFailTheirFile(t *testing.T) {
	for _, c := range []struct{ total, cells, want string }{
		{`sum(x)`, "1;n/a", `line 2: sum(x): "n/a" is not a number`},
		{`avg(x)`, "1;2;1,234", `line 3: avg(x): "1,234" is ambiguous`},
		{`median(x)`, "n/a", `median(x): "n/a"`},
		{`sum(x)`, "9,50;1.234", `"1.234" is ambiguous beside "9,50"`},
		{`sum(x)`, "1.234;7;1.234.567", `"1.234" is ambiguous beside "1.234.567"`},
		{`max(x)`, "1.234;9,50", `"1.234" is ambiguous beside "9,50"`},
		{`max(x)`, "1;1,234", `"1,234" is ambiguous`},
		{`min(x)`, "13/04/2024;03/04/2024", `line 2: min(x): "03/04/2024" is ambiguous`},
		{`max(x)`, "10;n/a", `"n/a" is text`},
		{`max(x)`, "2024-05-03;soon", `"2024-05-03" is a date`},
		{`sum(x == "1" ? hours(1) : 2)`, "1;2", "a length of time"},
	} {
		for _, chunk := range []int{1, 0} {
			_, err := grouped(rules(t, nil, c.total), column(c.cells), chunk)
			if !errors.Is(err, errFile) || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "types in extract") {
				t.Errorf("%s of %s: got %v, want %q", c.total, c.cells, err, c.want)
			}
		}
	}
}

func TestArgumentsArePickedOnce(t *testing.T) {
	got := rules(t, nil, `sum(x) / count()`, `max(x) + sum(x * 2) + avg(x*2)`, `first(record["Unit Price"])`).Arguments()
	if len(got) != 3 || got[0].From != "x" || got[1].From != "" || got[1].Expr == nil || got[2].From != "Unit Price" {
		t.Errorf("got %+v", got)
	}
}

func TestValuesKeepTheirKindsThroughASpill(t *testing.T) {
	now := time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	march, april := value.OfStamp("Mar 31 10:00:00", value.Unsettled, now), value.OfStamp("Apr  1 10:00:00", value.Unsettled, now)
	src := stream.List{Records: []*value.Record{{Values: []value.Value{april, april}}, {Values: []value.Value{march, march}}}}
	r := rules(t, []string{"k"}, `max(x)`)
	r.Budget = 1
	var got []value.Value
	err := stream.Each(context.Background(), r.Rows(src, scratchtest.Memory{}), func(row *value.Record) error {
		if !slices.Equal(row.Schema.Names, []string{"k", "a"}) {
			t.Errorf("columns %q", row.Schema.Names)
		}
		got = append(got, row.Values...)
		return nil
	})
	if err != nil || !slices.Equal(got, []value.Value{march, march, april, april}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCountGoesByWhatIsPrinted(t *testing.T) {
	got, err := show(group.Count(lines("1|a\n#1|a\n#1.0|a\n|1a\n~|1a\n |1a\n", 1), scratchtest.Memory{}, []string{"k", "x"}, "n"))
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{" |1a|1", "1.0|a|1", "1|a|2", "|1a|2"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

var errFull = errors.New("the disk is full")

type fullDisk struct{}

func (fullDisk) Draft() scratch.Draft           { return fullDisk{} }
func (fullDisk) Write([]byte) (int, error)      { return 0, errFull }
func (fullDisk) Done() (scratch.Content, error) { return nil, errFull }

func TestNoFileIsBlamedForAFullDisk(t *testing.T) {
	r := rules(t, []string{"k"}, `median(x)`)
	if _, err := show(r.Rows(picked(r, lines("p|1\nq|2\n", 0)), fullDisk{})); err != nil {
		t.Errorf("a small table needed scratch space: %v", err)
	}
	r.Budget = 1
	if _, err := show(r.Rows(picked(r, lines("p|1\nq|2\n", 0)), fullDisk{})); !errors.Is(err, errFull) || errors.Is(err, errFile) {
		t.Errorf("got %v", err)
	}
}
