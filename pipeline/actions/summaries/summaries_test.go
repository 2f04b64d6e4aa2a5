package summaries_test

import (
	"testing"

	"filemill/internal/jobtest"
)

type files = jobtest.Files

func TestSummarize(t *testing.T) {
	const line, said = `{summarize: {model: none, skill: one-line`, "Key sentence (chosen by rules, not a model): "
	notes := files{"in/a.txt": "The pump failed.", "in/b.txt": "The gate is open."}
	table := files{"in/a.csv": "region,n\nEU,1\nUS,2\nEU,3\n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "is printed unless a later step uses it", Files: notes, Job: `steps: [` + line + `}}, {format: {to: ../a.csv, columns: summary}, when: name == "a"}]`,
			Changes: files{"a.csv": "summary\n\"" + said + "The pump failed.\"\n"}, Prints: said + "The gate is open.\n"},
		{Name: "gives no column to files that it passes by", Files: table, Job: `steps: [` + line + `}, when: ext == "txt"}, {format: {to: ../a.csv}}]`,
			Changes: files{"a.csv": table["in/a.csv"]}},
		{Name: "of some records", Files: table, Job: `steps: [{extract: {}}, ` + line + `}, when: region == "EU"}]`, Prints: said + "2 rows with the columns region, n\n"},
		{Name: "for each place that records go to", Files: table, Job: `steps: [{extract: {}}, ` + line + `, to: "../{region}.md"}}]`,
			Changes: files{"EU.md": jobtest.Any, "US.md": jobtest.Any}},
		{Name: "of totals", Files: table, Job: `steps: [{group: region}, ` + line + `}}]`, Prints: said + "2 rows with the columns region, count\n"},
		{Name: "follows its file to a new name", Files: files{"in/a.txt": notes["in/a.txt"]}, Job: `steps: [` + line + `, to: ../d.md}}, {rename: "x_{name}"}]`,
			Changes: files{"in/a.txt": jobtest.Gone, "in/x_a.txt": notes["in/a.txt"], "d.md": jobtest.Any}},
		{Name: "decides no total", Job: `steps: [` + line + `}}, {group: summary}]`, Refused: "a model's words never decide"},
		{Name: "decides no key", Job: `steps: [` + line + `}}, {unique: summary}]`, Refused: "a model's words never decide"},
		{Name: "the built-in digest never replaces a person's", Files: files{"in/a.txt": "The pump failed.", "in/digest.md": "Mine.\n"}, Job: `steps: [{use: digest}]`,
			Notes: []string{"stand_in ", "not_ours in/digest.md"}},
	})
}
