package records_test

import (
	"fmt"
	"strings"
	"testing"

	"filemill/internal/jobtest"
)

type files = jobtest.Files

const gone = jobtest.Gone

var orders = files{"in/a.csv": "id,region,amount\n1,EU,0.10\n2,US,5\n3,EU,0.20\n", "in/b.csv": "id,region,amount\n3,EU,0.25\n4,,7\n"}

const show = `{format: {to: "-", as: csv}}`

func TestExtractReadsToTheEnd(t *testing.T) {
	bad := files{"in/a.csv": "n\n1\n", "in/b.csv": "n\n1\nn/a\n", "in/c.csv": "n\n1\n\"2\n"}
	notes := []string{`bad_content in/b.csv: .*"n/a"`, "bad_content in/c.csv: .*quote"}
	const typed = `{extract: {fields: n, types: {n: number}}}`
	jobtest.Run(t, []jobtest.Case{
		{Name: "before a move", Job: `steps: [` + typed + `, {rename: "ok/{n}"}]`, Files: bad, Changes: files{"in/a.csv": gone, "in/ok/1.csv": "n\n1\n"}, Notes: notes},
		{Name: "before a copy", Job: `steps: [` + typed + `, {copy: ../ok/}]`, Files: bad, Changes: files{"ok/a.csv": "n\n1\n"}, Notes: notes},
		{Name: "before a copy, although a limit ends the output", Job: `steps: [` + typed + `, {format: {to: "../{name}.csv", limit: 1}}, {copy: ../ok/}]`,
			Files: bad, Changes: files{"a.csv": "n\n1\n", "ok/a.csv": "n\n1\n"}, Notes: notes},
		{Name: "not for a limit alone", Job: `steps: [` + typed + `, {format: {to: "-", as: csv, limit: 1}}]`, Files: files{"in/b.csv": bad["in/b.csv"]}, Prints: "n\n1\n"},
	})
}

func TestFail(t *testing.T) {
	const check = `{extract: {}}, {format: {to: ../all.csv, mode: append, columns: id}}, {fail: "{id} has no region", when: region == nil`
	jobtest.Run(t, []jobtest.Case{
		{Name: "leaves the file alone, and later checks still see it", Files: orders,
			Job:     `steps: [` + check + `}, {rename: done/}, {fail: "{id} is dear", when: amount > 6}]`,
			Changes: files{"in/a.csv": gone, "in/done/a.csv": orders["in/a.csv"], "all.csv": "id,file\n1,done/a.csv\n2,done/a.csv\n3,done/a.csv\n"},
			Notes:   []string{"failed_check in/b.csv: 4 has no region", "failed_check in/b.csv: 4 is dear"}},
		{Name: "continue only raises the alarm", Files: orders, Job: `steps: [` + check + `, continue: true}]`,
			Changes: files{"all.csv": "id,file\n1,a.csv\n2,a.csv\n3,a.csv\n3,b.csv\n4,b.csv\n"}, Notes: []string{"failed_check in/b.csv"}},
		{Name: "a reported file counts in no total that is written", Files: orders, Prints: "n\n3\n", Notes: []string{"failed_check : many", "failed_check in/b.csv"},
			Job: `steps: [{extract: {}}, {fail: x, when: region == nil}, {group: {set: {n: count()}}}, {fail: many, when: n > 3}, ` + show + `]`},
		{Name: "checks totals", Files: orders, Job: `steps: [{group: region}, {fail: "{region} has {count}", when: count > 2}]`, Notes: []string{"failed_check : EU has 3"}},
	})
}

func TestRecordsChooseTheirOutput(t *testing.T) {
	a := files{"in/a.csv": orders["in/a.csv"]}
	var wide strings.Builder
	for n := range 10_001 {
		fmt.Fprintln(&wide, n)
	}
	jobtest.Run(t, []jobtest.Case{
		{Name: "to splits", Files: orders, Job: `steps: [{extract: [id, region]}, {format: {to: "../by/{region}.csv"}}]`,
			Changes: files{"by/EU.csv": "id,region\n1,EU\n3,EU\n", "by/US.csv": "id,region\n2,US\n"}, Notes: []string{"missing_value in/b.csv: region is empty"}},
		{Name: "with no extract, and beside the file's name", Files: a, Job: `steps: [{format: {to: "../{name}-{lower(region)}.csv", columns: id}}]`,
			Changes: files{"a-eu.csv": "id\n1\n3\n", "a-us.csv": "id\n2\n"}},
		{Name: "a value names no folder", Files: files{"in/a.csv": "k\n../x\n"}, Job: `steps: [{format: {to: "../by/{k}/a.csv"}}]`, Changes: files{"by/_x/a.csv": "k\n../x\n"}},
		{Name: "when filters", Files: orders, Job: `steps: [{extract: [id, region]}, {format: {to: ../us.csv}, when: region == "US"}, {format: {to: ../no.csv}, when: id > 9}]`,
			Changes: files{"us.csv": "id,region\n2,US\n"}},
		{Name: "name is the file", Files: files{"in/a.csv": "name\nAnn\n"}, Job: `steps: [{extract: {}}, {format: {to: "../{name}.csv"}, when: name == "a"}]`,
			Changes: files{"a.csv": "name\nAnn\n"}, Notes: []string{`unknown_column .*record\.name`}},
		{Name: "unless the job names it", Files: files{"in/a.csv": "name\nAnn\nBo\n"}, Job: `steps: [{extract: [name]}, {format: {to: "../{file.name}/{name}.csv"}}]`,
			Changes: files{"a/Ann.csv": "name\nAnn\n", "a/Bo.csv": "name\nBo\n"}},
		{Name: "a type names it too", Files: files{"in/a.csv": "date\n2020-01-05\n2021-01-05\n"}, Job: `steps: [{extract: {types: {date: date}}}, {format: {to: "../{date:%Y}.csv"}}]`,
			Changes: files{"2020.csv": "date\n2020-01-05\n", "2021.csv": "date\n2021-01-05\n"}},
		{Name: "a slip in when costs no file", Files: a, Job: `steps: [{format: {to: ../x.csv, mode: append}, when: regoin == "EU"}, trash]`,
			Notes: []string{`unknown_column in/a.csv: .*did you mean "region"`}},
		{Name: "nor among JSON records", Files: files{"in/a.jsonl": `{"region":"EU"}`}, Job: `steps: [{format: {to: ../x.csv, mode: append}, when: regoin == "EU"}, {rename: done/}]`,
			Notes: []string{`unknown_column in/a.jsonl`, "missing_value in/a.jsonl: when uses regoin"}},
		{Name: "a slip in to", Files: a, Job: `steps: [{format: {to: "../{naem}.json"}}]`, Notes: []string{`unknown_column in/a.csv: .*did you mean "name"`}},
		{Name: "too many", Files: files{"in/a.csv": "n\n" + wide.String()}, Job: `steps: [{format: {to: "../{n}.csv"}}]`, Notes: []string{"too_large in/a.csv: .*10000 outputs"}},
		{Name: "two steps add to one ledger", Files: a,
			Job:     `steps: [{format: {to: ../l.csv, mode: append, columns: id}, when: region == "US"}, {format: {to: ../l.csv, mode: append, columns: id}, when: id == 1}]`,
			Changes: files{"l.csv": "id,file\n2,a.csv\n1,a.csv\n"}},
	})
}

func TestAppendByKey(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "against the ledger and itself", Files: files{"in/a.csv": "id,n\n1,a\n1,a\n,b\n"}, Job: `steps: [{format: {to: ../l.csv, mode: append, key: id}}, trash]`,
			Changes: files{"in/a.csv": gone, "l.csv": "id,n,file\n1,a,a.csv\n,b,a.csv\n"},
			Then: &jobtest.Case{Files: files{"in/b.csv": "id,n\n1,other\n2,c\n,b\n"}, Notes: []string{`differing_record l.csv: 1 row is not added.*"1"`},
				Changes: files{"in/b.csv": gone, "l.csv": "id,n,file\n1,a,a.csv\n,b,a.csv\n2,c,b.csv\n,b,b.csv\n"}}},
		{Name: "needs append", Job: `steps: [{format: {to: l.csv, key: id}}]`, Refused: "set `mode: append`"},
	})
}

func TestGroup(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "exact totals over all files", Files: orders, Job: `steps: [{group: {by: region, set: {total: sum(amount), n: count(), mean: total / n}}}, ` + show + `]`,
			Prints: "region,total,n,mean\nEU,0.55,3,0.183333333333333\nUS,5,1,5\n,7,1,7\n"},
		{Name: "by an expression, of some records", Files: orders, Job: `steps: [{group: {by: [{big: amount > 1}]}, when: id != 2}, ` + show + `]`, Prints: "big,count\nfalse,3\ntrue,1\n"},
		{Name: "of no records", Files: orders, Job: `steps: [{group: {set: {n: count()}}, when: id > 9}, ` + show + `]`, Prints: "n\n0\n"},
		{Name: "of files", Files: files{"in/a.txt": "123", "in/b.txt": "4", "in/c.bin": "\x00"}, Job: `steps: [{group: {by: ext, set: {bytes: sum(size)}}}, ` + show + `]`,
			Prints: "ext,bytes\nbin,1\ntxt,4\n"},
		{Name: "a bad file counts for nothing", Files: files{"in/a.csv": "n\n1\n", "in/b.csv": "n\n2\nn/a\n"}, Job: `steps: [{group: {set: {n: sum(n)}}}, ` + show + `]`,
			Prints: "n\n1\n", Notes: []string{`bad_content in/b.csv: .*"n/a"`}},
		{Name: "decimal commas are not misread in an expression", Files: files{"in/a.csv": "price;qty\n1.234;2\n9,50;1\n"},
			Job: `steps: [{group: {set: {n: sum(price * qty)}}}, ` + show + `]`, Notes: []string{`bad_content in/a.csv: .*1\.234`}},
		{Name: "rows are filtered and split", Files: orders, Job: `steps: [{group: region}, {format: {to: "../{region}.csv"}, when: count > 1}]`, Changes: files{"EU.csv": "region,count\nEU,3\n"}},
		{Name: "a bar beside a count", Files: orders, Job: `steps: [{group: {by: region, set: {n: count()}}, when: region != nil}, {format: {to: "-", as: table}}]`,
			Prints: "region  n\n------  -\nEU      3  " + strings.Repeat("█", 30) + "\nUS      1  " + strings.Repeat("█", 10) + "\n"},
		{Name: "totals of files that leave are appended whole", Files: files{"in/a.csv": "n\n1\n"}, Job: `steps: [{group: {set: {n: sum(n)}}}, {format: {to: ../l.csv, mode: append}}, trash]`,
			Changes: files{"in/a.csv": gone, "l.csv": "n\n1\n"},
			Then:    &jobtest.Case{Files: files{"in/b.csv": "n\n1\n"}, Changes: files{"in/b.csv": gone, "l.csv": "n\n1\n1\n"}}},
		{Name: "no total outside it", Files: orders, Job: `steps: [{extract: {types: {amount: number}, set: {total: sum(amount)}}}]`,
			Notes: []string{"bad_content in/a.csv: .*group", "bad_content in/b.csv: .*group"}, Prints: "[]\n"},
		{Name: "no count outside it", Job: `steps: [{format: {columns: [{n: count()}]}}]`, Refused: "group"},
		{Name: "no fact outside a call", Job: `steps: [{group: {set: {n: size + count()}}}]`, Refused: `first\(size\)`},
		{Name: "no output for each file", Job: `steps: [{group: region}, {format: json}]`, Refused: "belongs to no one file"},
	})
}

func TestUnique(t *testing.T) {
	const ids = `{format: {to: "-", as: csv, columns: [id, amount, filename]}}`
	jobtest.Run(t, []jobtest.Case{
		{Name: "the first", Files: orders, Job: `steps: [{unique: id}, ` + ids + `]`, Prints: "id,amount,filename\n1,0.10,a.csv\n2,5,a.csv\n3,0.20,a.csv\n4,7,b.csv\n",
			Notes: []string{"differing_record in/b.csv: .*line 4 of a.csv"}},
		{Name: "the last", Files: orders, Job: `steps: [{unique: {key: id, keep: last}}, ` + ids + `]`, Prints: "id,amount,filename\n1,0.10,a.csv\n2,5,a.csv\n3,0.25,b.csv\n4,7,b.csv\n",
			Notes: []string{"differing_record in/a.csv"}},
		{Name: "whole records", Files: files{"in/a.csv": "x,y\n1,2\n1,3\n", "in/b.csv": "y,x\n2,1\n"}, Job: `steps: [unique, ` + show + `]`, Prints: "x,y\n1,2\n1,3\n"},
		{Name: "a missing key equals no other", Files: files{"in/a.csv": "k,n\n,1\n,1\n"}, Job: `steps: [{unique: k}, ` + show + `]`, Prints: "k,n\n,1\n,1\n"},
		{Name: "only among some records", Files: files{"in/a.csv": "k\n1\n1\n2\n2\n"}, Job: `steps: [{unique: k, when: k > 1}, ` + show + `]`, Prints: "k\n1\n1\n2\n"},
		{Name: "a file that fails later takes no record with it", Files: files{"in/a.csv": "k\n1\n", "in/b.csv": "k\n1\n"},
			Job: `steps: [{unique: k}, ` + show + `, {rename: "{taken}", when: name == "a"}]`, Prints: "k\n1\n", Notes: []string{"missing_value in/a.csv"}},
		{Name: "a slip in the key", Files: files{"in/a.csv": "id\n1\n"}, Job: `steps: [{unique: idd}, ` + show + `]`, Notes: []string{`unknown_column in/a.csv: .*"id"`}},
	})
}

func TestAListingOfManyFiles(t *testing.T) {
	many, rows := files{}, "path,size\n"
	for i := range 4200 { // More than one batch.
		many[fmt.Sprintf("in/%d.bin", i)] = strings.Repeat("x", i%7)
		rows += fmt.Sprintf("%d.bin,%d\n", i, i%7)
	}
	three := files{"in/1.bin": "x", "in/b.bin": "xxx", "in/3.bin": "xx"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "keeps their order", Job: `steps: [{format: {to: "-", as: csv, columns: [path, size]}}]`, Files: many, Prints: rows},
		{Name: "is sorted and cut short", Job: `steps: [{format: {to: "-", template: "{path}", sort: -size, limit: 2}}]`, Files: three, Prints: "b.bin\n3.bin\n"},
		{Name: "goes on past a file that fails", Job: `steps: [{format: {to: "-", template: "{path} {name * 2}"}}]`, Files: three,
			Prints: "1.bin 2\n3.bin 6\n", Notes: []string{"bad_content in/b.bin"}},
	})
}
