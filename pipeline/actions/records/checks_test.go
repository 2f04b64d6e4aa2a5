package records_test

import (
	"testing"

	"filemill/internal/jobtest"
)

// dropFolder returns a job that books and files what passes its steps, and rejects the rest.
func dropFolder(steps string) string {
	return "steps: [" + steps + ", {format: {to: ../all.csv, mode: append}}, {rename: ../done/}]\non_error: [{rename: ../bad/}]"
}

func TestAMisspeltColumnRejectsNoFile(t *testing.T) {
	const table = "id,price\n1,5\n"
	one, two := jobtest.Files{"in/a.csv": table}, jobtest.Files{"in/a.csv": table, "in/b.json": `[{"id": 2, "price": 6}]`}
	const unchecked = `field_not_found .*nothing is checked, since there is no column "prcie": did you mean "price"`
	jobtest.Run(t, []jobtest.Case{
		{Name: "in a check that all would pass", Files: one, Job: dropFolder(`{extract: {}}, {fail: bad, when: prcie < 0}`), Notes: []string{unchecked}},
		{Name: "in a check that all would fail", Files: two, Job: dropFolder(`{extract: {}}, {fail: bad, when: not (prcie > 0)}`), Notes: []string{unchecked, unchecked}},
		{Name: "in a check of new records", Files: one, Job: dropFolder(`{extract: {new: true}}, {fail: bad, when: prcie == nil}`), Notes: []string{unchecked}},
		{Name: "in where before a check", Files: one, Job: dropFolder(`{extract: {where: prcie < 0, enable_warning: false}}, {fail: bad}`), Notes: []string{"field_not_found .*nothing is checked, since where uses prcie"}},
		{Name: "in where", Files: one, Job: dropFolder(`{extract: {where: prcie > 0, enable_warning: false}}`), Notes: []string{"missing_value .*where uses prcie"}},
		{Name: "in columns", Files: one, Job: dropFolder(`{format: {to: ../o.csv, mode: append, columns: [prcie]}}`), Notes: []string{"unknown_column .*prcie"}},
		{Name: "left out of fields", Files: one, Job: dropFolder(`{extract: [id]}, {fail: bad, when: price < 0}`), Notes: []string{"field_not_found .*extract leaves out the column price: add it to fields"}},
		{Name: "in a key", Files: one, Job: dropFolder(`{format: {to: ../o.csv, mode: append, key: [di]}}`), Notes: []string{"unknown_column .*di"}},
		{Name: "but a file that alone lacks it is at fault", Files: jobtest.Files{"in/a.csv": "id\n2\n", "in/b.csv": table}, Job: dropFolder(`{extract: {}}, {fail: bad, when: price < 0}`),
			Notes:   []string{"field_not_found in/a.csv: the check uses price"},
			Changes: jobtest.Files{"in/a.csv": jobtest.Gone, "in/b.csv": jobtest.Gone, "bad/a.csv": "id\n2\n", "done/b.csv": table, "all.csv": jobtest.Any}},
	})
}

func TestRequired(t *testing.T) {
	const table, log = "id,price\n1,5\n2, \n", "banner\n2026-03-01 10:00:00 INFO up\n2026-03-01 10:00:01 INFO on\n"
	rejected := func(name, content, steps, note string) jobtest.Case {
		return jobtest.Case{Name: note, Files: jobtest.Files{"in/" + name: content}, Job: dropFolder(steps), Notes: []string{note},
			Changes: jobtest.Files{"in/" + name: jobtest.Gone, "bad/" + name: content}}
	}
	warned := func(name, content, options, note string) jobtest.Case {
		return jobtest.Case{Name: note, Files: jobtest.Files{"in/" + name: content}, Job: dropFolder("{extract: {" + options + "}}"), Notes: []string{note},
			Changes: jobtest.Files{"in/" + name: jobtest.Gone, "done/" + name: content, "all.csv": jobtest.Any}}
	}
	jobtest.Run(t, []jobtest.Case{
		warned("a.csv", table, `required: [id, price]`, "blank_field .*line 3: a record has no price"),
		warned("a.json", `[{"user": {}}, {"user": {"id": 1}}]`, `required: [user.id]`, "blank_field .*a record has no user.id"),
		warned("a.csv", table, `types: {price: number}, set: {due: price * 2}, required: [due]`, "blank_field .*a record has no due"),
		rejected("a.csv", "id,price\n1,5\n2,\n", `{extract: {}}, {fail: no price, when: price == nil}`, "failed_check .*no price"),
		rejected("a.csv", "id,price\n1,\n", `{extract: {required: [price]}}`, "missing_value .*lacks the required price"),
		{Name: "only of the records that where keeps", Files: jobtest.Files{"in/a.csv": table},
			Job: `steps: [{extract: {required: [price], where: price != nil}}, {format: {to: "-", as: csv}}]`, Prints: "id,price\n1,5\n"},
		{Name: "of one entry of a log", Files: jobtest.Files{"in/a.log": log}, Job: `steps: [{extract: {required: [level], enable_warning: false}}, {rename: "../{level}/"}]`,
			Changes: jobtest.Files{"in/a.log": jobtest.Gone, "INFO/a.log": log}},
	})
}
