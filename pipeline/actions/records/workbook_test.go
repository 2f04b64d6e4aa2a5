package records_test

import (
	"fmt"
	"strings"
	"testing"

	"filemill/internal/jobtest"
)

// workbook has a sheet, S1 and on, for each text of comma-separated rows. A cell that starts with = is a formula with no saved result.
func workbook(sheets ...string) string {
	parts, list, links := jobtest.Files{}, "", ""
	for i, text := range sheets {
		rows := ""
		for line := range strings.Lines(text) {
			rows += "<row>"
			for cell := range strings.SplitSeq(strings.TrimSpace(line), ",") {
				if formula, ok := strings.CutPrefix(cell, "="); ok {
					rows += "<c><f>" + formula + "</f></c>"
				} else {
					rows += `<c t="inlineStr"><is><t>` + cell + "</t></is></c>"
				}
			}
			rows += "</row>"
		}
		list += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="x/worksheet" Target="s%[1]d.xml"/>`, i+1)
		parts[fmt.Sprintf("xl/s%d.xml", i+1)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r"><sheets>` + list + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	return jobtest.Zip(parts)
}

func TestAnErrorIsNoValue(t *testing.T) {
	const job = "steps:\n- extract: {required: [amount]}\n- format: {to: ../all.csv, columns: [id, amount]}\n"
	some, warned := jobtest.Files{"in/a.xlsx": workbook("id,amount\n1,#DIV/0!\n2,#7\n")}, "bad_content in/a.xlsx: row 2"
	jobtest.Run(t, []jobtest.Case{
		{Name: "in each row", Job: job, Files: jobtest.Files{"in/a.xlsx": workbook("id,amount\n1,#N/A\n")}, Notes: []string{warned, "missing_value"}},
		{Name: "in a CSV file", Job: job, Files: jobtest.Files{"in/a.csv": "id,amount\n1,#N/A\n"}, Notes: []string{"missing_value"}},
		{Name: "in one row", Job: job, Files: some, Notes: []string{warned, "blank_field"}, Changes: jobtest.Files{"all.csv": "id,amount\n1,\n2,#7\n"}},
		{Name: "in a column that is not read", Job: "steps:\n- extract: [id]\n- format: {to: ../all.txt}\n", Files: some, Changes: jobtest.Files{"all.txt": "1\n2\n"}},
	})
}

func TestNoWorkbookLeavesHalfRead(t *testing.T) {
	const (
		book    = "- format: {to: ../all.csv, mode: append}\n"
		away    = "- rename: ../done/\n"
		onError = "on_error:\n- format: {to: ../why.txt, template: '{error}', mode: append}\n- rename: ../rejected/\n"
		sheets  = `only the sheet "S1" is read, not ["S2"]; set extract's sheet to one of them, or to '*' for all`
		formula = `row 2 of the sheet "S1" has a formula with no saved result, read as empty; open the workbook and save it again`
	)
	two := jobtest.Files{"in/a.xlsx": workbook("id\n1\n", "id\n2\n")}
	unsaved := jobtest.Files{"in/a.xlsx": workbook("id,amount\n1,=2*3\n")}
	done := func(rows string) jobtest.Files {
		return jobtest.Files{"in/a.xlsx": jobtest.Gone, "done/a.xlsx": jobtest.Any, "all.txt": rows}
	}
	rejected := func(why string) jobtest.Files {
		return jobtest.Files{"in/a.xlsx": jobtest.Gone, "rejected/a.xlsx": jobtest.Any, "why.txt": why + "\n"}
	}
	lines := strings.Replace(book, "csv", "txt", 1)
	other, noResult := []string{"other_sheets in/a.xlsx: only"}, []string{"unsaved_formula in/a.xlsx: row 2"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "moved", Job: "steps:\n- extract: {}\n" + book + away, Files: two, Notes: other},
		{Name: "converted and trashed", Job: "steps:\n" + book + "- trash: true\n", Files: two, Notes: other},
		{Name: "totalled", Job: "steps:\n- group: [id]\n" + book + away, Files: two, Notes: other},
		{Name: "with warnings off", Job: "steps:\n- extract: {enable_warning: false}\n" + book + away, Files: two, Notes: other},
		{Name: "rejected", Job: "steps:\n- extract: {}\n" + book + away + onError, Files: two, Notes: other, Changes: rejected(sheets)},
		{Name: "it stays", Job: "steps:\n" + book, Files: two, Notes: other, Changes: jobtest.Files{"all.csv": "id,file\n1,a.xlsx\n"}},
		{Name: "one sheet is chosen", Job: "steps:\n- extract: {sheet: 1}\n" + lines + away, Files: two, Changes: done("1\n")},
		{Name: "all are read", Job: "steps:\n- extract: {sheet: '*'}\n" + lines + away, Files: two, Changes: done("1\tS1\n2\tS2\n")},
		{Name: "a formula is read", Job: "steps:\n- extract: {}\n" + book + away, Files: unsaved, Notes: noResult},
		{Name: "a formula is not needed", Job: "steps:\n- extract: [id]\n" + lines + away, Files: unsaved, Notes: noResult, Changes: done("1\n")},
		{Name: "a formula is the cause", Job: "steps:\n- extract: {required: [amount]}\n" + book + away + onError, Files: unsaved,
			Notes: append(noResult, "missing_value"), Changes: rejected(formula + "; it lacks the required amount")},
	})
}
