package records_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestAppendMergesHeaders(t *testing.T) {
	const a, b, both = "id,amount\n1,5\n", "ID, Amount\n2,6\n", "id,amount,file\n1,5,a.csv\n2,6,b.csv\n"
	var cases []jobtest.Case
	for name, key := range map[string]string{"whole rows": "", "a key": ", key: [id]"} {
		job := `steps: [{format: {to: ../l.csv, mode: append` + key + `}}]`
		cases = append(cases,
			jobtest.Case{Name: name + " in one run", Job: job, Files: files{"in/a.csv": a, "in/b.csv": b}, Changes: files{"l.csv": both}},
			jobtest.Case{Name: name + " in two", Job: job, Files: files{"in/a.csv": a}, Changes: files{"l.csv": jobtest.Any},
				Then: &jobtest.Case{Files: files{"in/b.csv": b}, Changes: files{"l.csv": both}}})
	}
	jobtest.Run(t, cases)
}

func TestFactOrColumn(t *testing.T) {
	const rows = "date,type,name\n2020-05-06,debit,x\n"
	in := files{"in/a.csv": rows}
	hint := []string{`unknown_column .*write record\.date for the column, or file\.date`}
	jobtest.Run(t, []jobtest.Case{
		{Name: "in to", Job: `steps: [{format: {to: "../{date}.csv"}}]`, Files: in, Changes: files{"2026-03-01.csv": rows}, Notes: hint},
		{Name: "in when", Job: `steps: [extract, {format: {to: ../o.csv}, when: date < "2021-01-01"}]`, Files: in, Notes: hint},
		{Name: "once for both", Job: `steps: [{format: {to: "../{date}.csv"}, when: date > "2021-01-01"}]`, Files: in, Changes: files{"2026-03-01.csv": rows}, Notes: hint},
		{Name: "spelled out", Job: `steps: [{format: {to: "../{record.date}_{file.date}_{name}.csv"}}]`, Files: in, Changes: files{"2020-05-06_2026-03-01_a.csv": rows}},
		{Name: "named in types", Job: `steps: [{extract: {types: {date: date}}}, {rename: "../{date}_{name}"}]`, Files: in, Changes: files{"in/a.csv": gone, "2020-05-06_a.csv": rows}},
		{Name: "named in required", Job: `steps: [{extract: {required: [type]}}, {rename: "../{type}/"}]`, Files: in, Changes: files{"in/a.csv": gone, "debit/a.csv": rows}},
		{Name: "a record takes no other's value", Job: `steps: [{extract: {types: {n: number}}}, {group: {set: {t: sum(n)}}}, ` + show + `]`,
			Files: files{"in/a.jsonl": "{\"n\":2}\n{\"m\":1}\n"}, Prints: "t\n2\n"},
		{Name: "the same in a step for files", Job: `steps: [extract, {rename: x/, when: type == "debit"}]`, Refused: `required: \[type\]`},
		{Name: "a value that the fact never has", Job: `steps: [extract, {format: {to: ../o.csv}, when: type == "debit"}]`, Refused: `write record\.type`},
	})
}

func TestGroupOverUnlikeFiles(t *testing.T) {
	in := files{"in/a.csv": "k,amount\nx,1\n", "in/b.csv": "k,total\nx,2\n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "one lacks a column", Job: `steps: [{group: {by: k, set: {t: sum(amount)}}}, ` + show + `]`, Files: in, Prints: "k,t\nx,1\n",
			Notes: []string{`unknown_column in/b.csv: group takes amount as blank.*k, total`}},
		{Name: "a fallback", Job: `steps: [{group: {by: k, set: {t: "sum(amount ?? total)"}}}, ` + show + `]`, Files: in, Prints: "k,t\nx,3\n"},
		{Name: "a column from before", Job: `steps: [{group: [k]}, {format: {to: ../o.csv, columns: [total]}}]`, Files: files{"in/b.csv": in["in/b.csv"]},
			Notes: []string{`unknown_column .*group leaves only its own columns, which are k, count`}},
	})
}

func TestGroupByTime(t *testing.T) {
	in := files{"in/a.csv": "at\n2026-01-02 10:00\n2026-01-02 11:00\n2026-02-03 10:30\n"}
	by := func(key string) string { return `steps: [{group: {by: {k: '` + key + `'}}}, ` + show + `]` }
	jobtest.Run(t, []jobtest.Case{
		{Name: "strftime", Job: by(`at.Format("%Y-%m-%d")`), Files: in, Prints: "k,count\n2026-01-02,2\n2026-02-03,1\n"},
		{Name: "Go's layout", Job: by(`at.Format("2006-01")`), Files: in, Prints: "k,count\n2026-01,2\n2026-02,1\n"},
		{Name: "neither", Job: by(`at.Format("YYYY-MM-DD")`), Refused: "write %Y-%m-%d"},
		{Name: "a template", Job: by(`{at:%H}`), Refused: `write at\.Format\("%H"\)`},
		{Name: "a bare template", Job: `steps: [{group: ["{at:%H}"]}]`, Refused: `write at\.Format`},
		{Name: "a share for a percentile", Job: `steps: [{group: {set: {p: 'percentile(n, 0.95)'}}}]`, Refused: "write 95 for 0.95"},
	})
}

func TestTableSlips(t *testing.T) {
	in := files{"in/a.csv": "customer\nC1\n", "c.csv": "id,region\nC1,EU\n"}
	job := func(tables, cell string) string {
		return tables + "\nsteps: [{extract: {set: {region: '" + cell + "'}}}, {format: {to: ../o.csv}}]\non_error: [{rename: ../bad/}]"
	}
	const customers = "tables: {customers: c.csv}"
	jobtest.Run(t, []jobtest.Case{
		{Name: "a name like the table's", Job: job(customers, "customer[customer].region"), Files: in, Refused: "no table customer: did you mean customers"},
		{Name: "text for a table", Job: job("tables: {clients: c.csv}", "customer[customer].region"), Files: in, Notes: []string{"bad_content in/a.csv: .*no table: the job's tables are clients"}},
		{Name: "no tables, in set", Job: job("", "customers[customer].region"), Files: in, Changes: files{"o.csv": "customer,region\nC1,\n"},
			Notes: []string{`field_not_found in/a.csv: there is no table or column "customers"`}},
		{Name: "no tables, in by", Job: `steps: [{group: {by: {r: "customers[customer].region"}}}]`, Files: in, Notes: []string{`unknown_column in/a.csv: there is no table or column`}},
		{Name: "a table with no keys", Job: job(customers, "customers[customer].region"), Files: files{"in/a.csv": "customer\nC1\n", "c.csv": "id,region\n,EU\n"}, Refused: "blank in every row"},
		{Name: "no tables", Job: `steps: [{rename: "{names[filename].new}"}]`, Refused: "no table names: .*`tables: "},
		{Name: "a column sends no file away", Job: job(customers, "customers[customer].regoin"), Files: in, Notes: []string{`bad_content in/a.csv: .*did you mean "region"`}},
	})
}
