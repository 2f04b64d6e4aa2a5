package records_test

import (
	"fmt"
	"testing"

	"filemill/internal/jobtest"
)

// Small files are opened in lots, side by side. Each must keep its place, and a bad one must spoil no other.
func TestManySmallFiles(t *testing.T) {
	tables, pages := files{}, files{}
	rows, text := "n\n", ""
	for i := 100; i < 400; i++ {
		table, page := fmt.Sprintf("in/%d.csv", i), fmt.Sprintf("in/%d.html", i)
		if i == 250 {
			tables[table], pages[page] = "\"n\n1\n", "<p></p>"
			continue
		}
		tables[table], pages[page] = fmt.Sprintf("n\n%d\n", i), fmt.Sprintf("<p>page %d</p>", i)
		rows += fmt.Sprintln(i)
		text += fmt.Sprintf("\n==> %d.html <==\npage %[1]d\n", i)
	}
	jobtest.Run(t, []jobtest.Case{
		{Name: "tables", Job: `steps: [extract, {format: {to: ../all.csv}}]`, Files: tables, Changes: files{"all.csv": rows}, Notes: []string{`\w+ in/250.csv`}},
		{Name: "pages", Job: `steps: [{format: {to: ../all.txt}}]`, Files: pages, Changes: files{"all.txt": text[1:]}, Notes: []string{`no_text in/250.html`}},
	})
}
