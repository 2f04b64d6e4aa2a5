package internal_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// randomTables writes a few tables into dir, and returns the SQL for all their rows, numbered in order.
func randomTables(t *testing.T, r *rand.Rand, dir string) string {
	must(t, os.Mkdir(dir, 0o777))
	oneOf := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	keys, n := 1+r.IntN(60), 0
	for file := range 1 + r.IntN(4) {
		rows := [][]string{{"n", "id", "region", "kind", "amount"}}
		for range 1 + r.IntN([]int{10, 300, 30_000}[r.IntN(3)]) {
			n++
			amount := fmt.Sprintf("%s%d.%02d", oneOf("", "", "-"), r.IntN(100_000), r.IntN(100))
			rows = append(rows, []string{strconv.Itoa(n), oneOf(fmt.Sprint("k", r.IntN(keys)), fmt.Sprint("k", r.IntN(keys*keys)), ""),
				oneOf("EU", "US", "São Paulo", "東京"), oneOf("a", "b, c", `say "d"`, "two\nlines", ""), oneOf(amount, amount, amount, "12.50", "")})
		}
		var text strings.Builder
		must(t, csv.NewWriter(&text).WriteAll(rows))
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("t%d.csv", file)), []byte(text.String()), 0o666))
	}
	return `WITH t AS (SELECT * FROM read_csv('tables/*.csv', header = true, auto_detect = false, quote = '"', escape = '"',
		columns = {n: 'BIGINT', id: 'TEXT', region: 'TEXT', kind: 'TEXT', amount: 'DECIMAL(18, 2)'})) `
}

func rowsOf(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	return rows
}

// sameCell takes numbers by their value, to the digits that DuckDB's floating point has.
func sameCell(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return a == b || errA == nil && errB == nil && math.Abs(x-y) <= 1e-7
}

// TestAgreesWithDuckDB holds group, unique and split outputs to DuckDB's answers, on random tables.
func TestAgreesWithDuckDB(t *testing.T) {
	if _, err := exec.LookPath("duckdb"); err != nil {
		t.Skip("needs duckdb")
	}
	for seed := range uint64(8) {
		u := newUser(t)
		tables := randomTables(t, rand.New(rand.NewPCG(seed, 12)), filepath.Join(u.dir, "tables"))
		agree := func(command, query string) {
			t.Helper()
			ours, code := u.sh(command + " 2>/dev/null")
			duck := exec.Command("duckdb", "-csv", "-nullvalue", "", "-c", tables+query)
			duck.Dir = u.dir
			theirs, err := duck.Output()
			if err != nil || code != 0 {
				t.Fatalf("seed %d: %s: exit code %d; DuckDB: %v", seed, command, code, err)
			}
			got, want := rowsOf(t, ours), rowsOf(t, string(theirs))
			if strings.Contains(command, "group") { // Their orders of text differ.
				byKey := func(a, b []string) int { return slices.Compare(a[:2], b[:2]) }
				slices.SortStableFunc(got[1:], byKey)
				slices.SortStableFunc(want[1:], byKey)
			}
			for i := range max(len(got), len(want)) {
				if i >= len(got) || i >= len(want) || !slices.EqualFunc(got[i], want[i], sameCell) {
					t.Fatalf("seed %d: %s: row %d is %q, and DuckDB's %q", seed, command, i, got[min(i, len(got)):min(i+1, len(got))], want[min(i, len(want)):min(i+1, len(want))])
				}
			}
		}
		const totals = `--set 'rows=count()' --set 'filled=count(amount)' --set 'total=sum(amount)' --set 'mean=avg(amount)' --set 'low=min(amount)' --set 'high=max(amount)' ` +
			`--set 'mid=median(amount)' --set 'p95=percentile(amount, 95)' --set 'regions=distinct(region)' --set 'opens=first(amount)' --set 'ends=last(amount)' --as csv`
		const inSQL = `count(*) AS "rows", count(amount) AS filled, coalesce(sum(amount), 0) AS total, avg(amount) AS mean, min(amount) AS low, max(amount) AS high,
			median(amount::DOUBLE) AS mid, quantile_cont(amount::DOUBLE, 0.95) AS p95, count(DISTINCT region) AS regions,
			first(amount ORDER BY n) FILTER (amount IS NOT NULL) AS opens, last(amount ORDER BY n) FILTER (amount IS NOT NULL) AS ends FROM t`
		agree("filemill group tables --by id,kind "+totals, "SELECT id, kind, "+inSQL+" GROUP BY id, kind")
		agree("filemill group tables --types amount=number "+totals, "SELECT "+inSQL)
		for keep, order := range map[string]string{"first": "ASC", "last": "DESC"} {
			agree("filemill unique tables --key id,region --as csv --keep "+keep,
				"SELECT * FROM t QUALIFY id IS NULL OR row_number() OVER (PARTITION BY id, region ORDER BY n "+order+") = 1 ORDER BY n")
		}
		agree("filemill unique tables --fields region,kind --as csv", "SELECT region, kind FROM t GROUP BY ALL ORDER BY min(n)")
		if output, code := u.sh("filemill format tables --to 'by/{region}.csv' --yes"); code != 0 {
			t.Fatal(output)
		}
		regions, _ := filepath.Glob(filepath.Join(u.dir, "by", "*.csv"))
		for _, path := range regions {
			region := strings.TrimSuffix(filepath.Base(path), ".csv")
			agree("cat 'by/"+region+".csv'", "SELECT * FROM t WHERE region = '"+region+"' ORDER BY n")
		}
		agree("echo n; ls by | wc -l", "SELECT count(DISTINCT region) AS n FROM t")
	}
}
