package records_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestSections(t *testing.T) {
	type files = jobtest.Files
	section := func(name, text string) string { return "<!-- " + name + " -->\n" + text + "<!-- /" + name + " -->\n" }
	write := func(name, template string) string {
		return "\n- format: {to: README.md, section: " + name + ", template: '" + template + "'}"
	}
	tree := func(readme string) files { return files{"in/a.md": "A\n", "in/b.md": "B\n", "in/README.md": readme} }
	index, empty := "steps:"+write("x", "{name}"), section("x", "")
	jobtest.Run(t, []jobtest.Case{
		{Name: "the rest stays", Job: index, Files: tree("\ufeffMine \r\n<!-- x -->\r\nold\r\n<!-- /x -->\r\n\nend"),
			Changes: files{"in/README.md": "\ufeffMine \r\n<!-- x -->\r\na\r\nb\r\n<!-- /x -->\r\n\nend"},
			Then:    &jobtest.Case{Files: files{"in/c.md": "", "in/README.md": "Edited\n" + empty}, Changes: files{"in/README.md": "Edited\n" + section("x", "a\nb\nc\n")}}},
		{Name: "a table", Job: "include: '*.csv'\nsteps: [{format: {to: README.md, section: x}}]", Files: files{"in/a.csv": "id\n1\n", "in/README.md": empty},
			Changes: files{"in/README.md": section("x", "| id |\n| --- |\n| 1 |\n")}},
		{Name: "several", Job: index + write("y", "{size}") + write("z", "{ext}"), Files: tree(section("y", "2\n2\n") + empty + section("z", "")),
			Changes: files{"in/README.md": section("y", "2\n2\n") + section("x", "a\nb\n") + section("z", "md\nmd\n")}},
		{Name: "one twice", Job: index + write("x", "{size}"), Files: tree(empty), Notes: []string{"bad_output in/README.md: two steps write the section x"}},
		{Name: "one inside another", Job: index + write("y", "{size}"), Files: tree(section("y", empty)), Notes: []string{"bad_output in/README.md: two steps write the section x"}},
		{Name: "after a step that writes it all", Job: "steps:\n- format: {to: README.md, template: x}" + write("x", "{name}"), Files: tree(empty),
			Notes: []string{"conflict in/a.md: in/README.md is written by another step", "conflict in/b.md"}},
		{Name: "no markers", Job: index, Files: tree("Mine\n"), Notes: []string{"bad_output in/README.md: it has no line <!-- x -->"}},
		{Name: "no file", Job: index, Files: files{"in/a.md": "", "in/b.md": ""}, Notes: []string{"bad_output in/README.md: there is no such file"}},
		{Name: "text with the marker", Job: "steps:" + write("x", "<!-- /x -->"), Files: tree(empty), Notes: []string{"bad_output in/README.md: the text for the section x is not written"}},
		{Name: "one in each folder", Job: "recursive: true\nsteps: [{format: {to: '{dir}/README.md', section: x, template: '{name}'}}]",
			Files:   files{"in/p/a.md": "", "in/p/README.md": empty, "in/q/b.md": "", "in/q/README.md": empty, "in/r/README.md": empty},
			Changes: files{"in/p/README.md": section("x", "a\n"), "in/q/README.md": section("x", "b\n")}},
		{Name: "one in each file", Job: "steps: [{format: {to: '{filename}', in_place: true, section: x, template: '{name}'}}, {rename: ../out/}]",
			Files: files{"in/a.md": empty}, Changes: files{"in/a.md": jobtest.Gone, "out/a.md": section("x", "a\n")}},
		{Name: "in a web page", Job: "steps: [{format: {to: ../a.html, section: x, template: '{name}'}}]", Files: files{"in/a.md": "", "a.html": "\n\t" + empty},
			Changes: files{"a.html": "\n\t" + section("x", "a\n")}},
		{Name: "needs to", Job: "steps: [{format: {section: x}}]", Refused: "section needs the file"},
		{Name: "is not appended to", Job: "steps: [{format: {section: x, to: a.md, mode: append}}]", Refused: "written anew"},
	})
}
