package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestRenameByATable(t *testing.T) {
	job := func(key, pattern string) string {
		return "tables: {t: t.csv}\nwhen: " + key + " in t\nsteps: [{rename: '" + pattern + "'}]"
	}
	typo := []string{`unused_row t.csv: no file has the filename "scan88.pdf": did you mean "scan8.pdf"`}
	jobtest.Run(t, []jobtest.Case{
		{Name: "a row with a typo is reported, and one that is done is not", Job: job("filename", "{t[filename].new}"),
			Files:   files{"t.csv": "old,new\na.pdf,2024/Tax\nb.pdf,B.pdf\nscan88.pdf,C\n", "in/a.pdf": "a", "in/b.pdf": "b", "in/scan8.pdf": "c"},
			Changes: files{"in/a.pdf": gone, "in/b.pdf": gone, "in/2024/Tax.pdf": "a", "in/B.pdf": "b"}, Notes: typo, Then: &jobtest.Case{Notes: typo}},
		{Name: "keys that lack the extension", Job: job("filename", "{t[filename].new}"), Files: files{"t.csv": "old,new\na,X\n", "in/a.pdf": "a"},
			Notes: []string{`unused_row t.csv: no file has the filename "a"`}},
		{Name: "by name, into another folder", Job: job("name", "../out/x {t[name].new}"), Files: files{"t.csv": "old,new\nv1.2,One\nb,Two.pdf\n", "in/v1.2.pdf": "a", "in/b.pdf": "b"},
			Changes: files{"in/v1.2.pdf": gone, "in/b.pdf": gone, "out/x One.pdf": "a", "out/x Two.pdf": "b"}, Then: &jobtest.Case{}},
		{Name: "by path", Job: deep + job("path", "{t[path].new}"), Files: files{"t.csv": "old,new\ns/a.pdf,One\ns/b.pdf,Two\n", "in/s/a.pdf": "a"},
			Changes: files{"in/s/a.pdf": gone, "in/s/One.pdf": "a"}, Notes: []string{`unused_row t.csv: no file has the path "s/b.pdf"`}},
		{Name: "a pattern that needs the file", Job: job("filename", "{date}_{t[filename].new}"), Files: files{"t.csv": "old,new\na.pdf,A\nzzz.pdf,Z\n", "in/a.pdf": "a"},
			Changes: files{"in/a.pdf": gone, "in/2026-03-01_A.pdf": "a"}, Notes: []string{`unused_row t.csv: .*"zzz.pdf"`}, Then: &jobtest.Case{}},
		{Name: "a name that an earlier step gives", Job: "tables: {t: t.csv}\n" + `steps: [{rename: "{lower(name)}"}, {rename: "../out/{t[filename].new}"}]`,
			Files: files{"t.csv": "old,new\na.pdf,X\nzzz.pdf,Z\n", "in/A.pdf": "a"}, Changes: files{"in/A.pdf": gone, "out/X.pdf": "a"}, Notes: []string{`unused_row t.csv: .*"zzz.pdf"`}},
		{Name: "a table of other things is no list of files", Job: job("ext", "{t[ext].to}/"), Files: files{"t.csv": "ext,to\npdf,docs\njpg,pics\n", "in/a.pdf": "a"},
			Changes: files{"in/a.pdf": gone, "in/docs/a.pdf": "a"}},
		{Name: "an error is no name", Job: job("filename", "{t[filename].new}"), Files: files{"t.csv": "old;new\na;#N/A\nb;#WERT!\nc;#1\n#NV;x\n#NV;y\n", "in/a": "a", "in/b": "b", "in/c": "c"},
			Changes: files{"in/c": gone, "in/#1": "c"}, Notes: []string{"missing_value in/a", "missing_value in/b"}},
		{Name: "a row that a set overrides", Job: job("filename", "{t[filename].new}"),
			Files:   files{"t.csv": "old,new\na.jpg,X\na.mov,Y\nb.jpg,Z\nb.mov,Z.mov\n", "in/a.jpg": "1", "in/a.mov": "2", "in/b.jpg": "3", "in/b.mov": "4"},
			Changes: files{"in/a.jpg": gone, "in/a.mov": gone, "in/b.jpg": gone, "in/b.mov": gone, "in/X.jpg": "1", "in/X.mov": "2", "in/Z.jpg": "3", "in/Z.mov": "4"},
			Notes:   []string{"unused_row t.csv: a.mov belongs with a.jpg"}},
		{Name: "a swap is left to the command", Job: job("filename", "{t[filename].new}"), Files: files{"t.csv": "old,new\nx,y\ny,x\n", "in/x": "1", "in/y": "2"},
			Notes: []string{"unstable in/x: .*--tables", "unstable in/y: .*--tables"}},
		{Name: "a word in place of a date", Job: `steps: [{rename: '{taken ?? "Undated":%Y/%m}/{taken ?? "undated":%Y}_{name}'}]` + "\n" + deep, Files: files{"in/a.txt": "1"},
			Changes: files{"in/a.txt": gone, "in/Undated/undated_a.txt": "1"}},
	})
}
