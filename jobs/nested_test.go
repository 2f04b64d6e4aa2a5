package jobs_test

import (
	"testing"

	"filemill/internal/jobtest"
)

type files = jobtest.Files

const gone = jobtest.Gone

func TestStepsInsideAStep(t *testing.T) {
	orders := files{"in/a.csv": "region,n\nEU,1\nUS,2\n", "in/b.csv": "region,n\nUS,4\n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "records stay inside", Files: orders, Job: `steps:
- extract: {}
- steps: [{group: {set: {total: sum(n)}}}, {format: {to: ../total.csv}}]
- format: {to: ../all.csv}`,
			Changes: files{"total.csv": "total\n7\n", "all.csv": "region,n\nEU,1\nUS,2\nUS,4\n"}},
		{Name: "one when for records", Files: orders, Job: `steps:
- extract: {}
- when: region == "EU"
  steps: [{format: {to: ../eu.csv}}, {copy: ../eu/}]
- format: {to: ../all.csv}`,
			Changes: files{"eu.csv": "region,n\nEU,1\n", "eu/a.csv": orders["in/a.csv"], "all.csv": "region,n\nEU,1\nUS,2\nUS,4\n"}},
		{Name: "stop ends the whole job", Files: files{"in/a.txt": "a"}, Job: `steps: [{steps: [{rename: x/, stop: true}], when: size > 0}, trash]`,
			Changes: files{"in/a.txt": gone, "in/x/a.txt": "a"}},
		{Name: "fields stay inside", Job: `steps: [{steps: [{extract: [id]}]}, {rename: "{id}"}]`, Refused: "id is a field .* `steps`, and fields stay inside"},
		{Name: "on_error beside an action", Job: `steps: [{rename: x/, on_error: [trash]}]`, Refused: "at the job's top"},
		{Name: "on_error as a step", Job: `steps: [dedupe, {on_error: [trash]}]`, Refused: "at the job's top"},
		{Name: "none", Job: `steps: [{steps: []}]`, Refused: "no steps here"},
	})
}

func TestUse(t *testing.T) {
	const other = "include: '*.txt'\nwhen: size > 1\nvars: {to: texts}\nsteps: [{rename: '{to}/', stop: true}]\n"
	jobtest.Run(t, []jobtest.Case{
		{Name: "on the files that it would take, with its vars", Job: `vars: {top: docs}
steps: [{use: sub/other.yaml, with: {to: "{top}/t"}}, {rename: "x_{name}"}]`,
			Files:   files{"sub/other.yaml": other, "in/a.txt": "aa", "in/b.txt": "b", "in/c.md": "cc"},
			Changes: files{"in/a.txt": gone, "in/b.txt": gone, "in/c.md": gone, "in/docs/t/x_a.txt": "aa", "in/x_b.txt": "b", "in/x_c.md": "cc"}},
		{Name: "by name", Job: `steps: [{use: clean-names}]`, Files: files{"in/A B.TXT": "a"}, Changes: files{"in/A B.TXT": gone, "in/a-b.txt": "a"}},
		{Name: "with its own tables and on_error", Job: "steps: [{use: sub/other.yaml}]\non_error: [{rename: outer/}]",
			Files: files{"sub/other.yaml": "tables: {t: t.csv}\nsteps: [{rename: '{t[name].to}/'}]\non_error: [{rename: inner/}]", "sub/t.csv": "name,to\na,x\n",
				"in/a.txt": "a", "in/b.txt": "b"},
			Changes: files{"in/a.txt": gone, "in/x/a.txt": "a", "in/b.txt": gone, "in/inner/b.txt": "b"}, Notes: []string{"missing_value in/b.txt"}},
		{Name: "its file is no input", Job: `steps: [{use: in/other.yaml}]`, Files: files{"in/other.yaml": "steps: [trash]", "in/a": "a"}, Changes: files{"in/a": gone}},
		{Name: "its fields stay inside", Job: `steps: [{use: a.yaml}, {rename: "{id}"}]`, Files: files{"a.yaml": "steps: [{extract: [id]}, {copy: '{id}/'}]"},
			Refused: "id is a field .* `use`, and fields stay inside"},
		{Name: "a fact with a format in with", Job: `steps: [{use: photos, with: {to: "{modified:%Y}"}}]`, Refused: `^[^\n]*\{modified:%Y\} has no value here[^\n]*$`},
		{Name: "a fact in with is refused once", Job: `steps: [{use: photos, with: {to: "{ext}"}}]`, Refused: `^[^\n]*\{ext\} has no value here[^\n]*$`},
		{Name: "a loop", Job: `steps: [{use: a.yaml}]`, Files: files{"a.yaml": "steps: [{use: b}]", "b.yaml": "steps: [{use: a.yaml}]"}, Refused: "a uses b uses a"},
		{Name: "a var that it lacks", Job: `steps: [{use: photos, with: {too: x}}]`, Refused: `unknown var "too".*"to"`},
		{Name: "a mistake in it", Job: `steps: [{use: a.yaml}]`, Files: files{"a.yaml": "steps: [{rename: '{naem}'}]"}, Refused: `a.yaml:1:\d+: unknown variable naem`},
		{Name: "a built-in name never replaces a person's file", Job: `steps: [{use: inventory}]`,
			Files: files{"in/a.txt": "a", "in/b.txt": "b", "in/inventory.csv": "mine\n"}, Notes: []string{"not_ours in/inventory.csv: .*--set to="}},
		{Name: "a name that the user gives does", Job: `steps: [{use: inventory, with: {to: inventory.csv}}]`,
			Files: files{"in/a.txt": "a", "in/inventory.csv": "mine\n"}, Changes: files{"in/inventory.csv": "path,type,size,modified\na.txt,documents,1,2026-03-01T12:00:00Z\n"}},
	})
}

func TestAFilterMustHaveAnEffect(t *testing.T) {
	const idle = "can have no effect"
	table := files{"in/a.csv": "n\n1\n2\n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "before a second extract", Job: `steps: [{extract: {fields: n, where: n > 1}}, {extract: [n]}, {format: {to: "-", columns: n}}]`, Refused: idle},
		{Name: "before a step for files", Job: `steps: [{extract: {where: n > 1}}, trash]`, Refused: idle},
		{Name: "at the end of inner steps", Job: `steps: [{steps: [{unique: n}]}, {format: json}]`, Refused: idle},
		{Name: "a group that nothing writes", Job: `steps: [{group: n}, {rename: x/}]`, Refused: idle},
		{Name: "count uses it", Job: `steps: [{extract: {where: n > 5}}, {trash: true, when: count == 0}]`, Files: table, Changes: files{"in/a.csv": gone}},
		{Name: "a field uses it", Job: `steps: [{extract: {fields: n, where: n > 1}}, {rename: "{n}"}]`, Files: table, Changes: files{"in/a.csv": gone, "in/2.csv": "n\n1\n2\n"}},
		{Name: "the second extract passes files by", Files: table, Prints: "n\n2\n",
			Job: `steps: [{extract: {where: n > 1}}, {extract: {}, when: ext == "log"}, {format: {to: "-", as: csv}}]`},
	})
}
