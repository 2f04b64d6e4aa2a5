package codec

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// book returns a workbook whose sheets, S1 and on, hold the given rows.
func book(sheets ...string) string { return zipOf(bookParts(sheets...)) }

func bookParts(sheets ...string) map[string]string {
	parts := map[string]string{
		"xl/sharedStrings.xml": `<sst><si><t>id</t></si><si><r><t>東</t></r><r><t>京_x000D_</t></r><rPh><t>とう</t></rPh></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="d\.m\.yy\ hh:mm"/><numFmt numFmtId="165" formatCode="00000"/>` +
			`<numFmt numFmtId="166" formatCode="[Red]0.0&quot; days&quot;"/></numFmts><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/>` +
			`<xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="46"/></cellXfs></styleSheet>`,
	}
	list, links := "", `<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="/xl/sharedStrings.xml"/>`
	for i, rows := range sheets {
		list += fmt.Sprintf(`<sheet name="S%d" r:id="r%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="x/worksheet" Target="s%[1]d.xml"/>`, i+1)
		parts[fmt.Sprintf("xl/s%d.xml", i+1)] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
	}
	parts["xl/workbook.xml"] = `<workbook xmlns:r="r"><sheets>` + list + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>"
	return parts
}

func zipOf(parts map[string]string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		w, _ := archive.Create(name)
		_, _ = io.WriteString(w, content)
	}
	archive.Close()
	return file.String()
}

func TestXLSX(t *testing.T) {
	const header = `<row><c t="s"><v>0</v></c></row>`
	var cases []reading
	for cell, want := range map[string]string{
		`<c t="s"><v>1</v></c>`: `"東京\r"`, `<c t="inlineStr"><is><t>007</t></is></c>`: `"007"`, `<c t="b"><v>1</v></c>`: "true",
		`<c><v>1234567890123456789</v></c>`: "1234567890123456789", `<c><v>1.23456789012345E+17</v></c>`: "123456789012345000",
		`<c><v>1.1000000000000001</v></c>`: "1.1", `<c s="1"><v>46082</v></c>`: "2026-03-01", `<c s="2"><v>46082.4375</v></c>`: "2026-03-01 10:30:00",
		`<c s="3"><v>742</v></c>`: `"00742"`, `<c s="4"><v>2.5</v></c>`: "2.5", `<c s="5"><v>1.5</v></c>`: `"36:00:00"`,
	} {
		cases = append(cases, reading{about: cell, name: "a.xlsx", content: book(header + "<row>" + cell + "</row>"), want: "2:id=" + want})
	}
	one, two := header+"<row><c><v>1</v></c></row>", header+"<row><c><v>2</v></c></row>"
	titled := `<row r="1"><c r="B1" t="inlineStr"><is><t>Sales</t></is></c></row><row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="s"><v>0</v></c></row>` +
		`<row r="4"><c r="B4"><v>1</v></c></row><row r="5"><c r="C5"><v>2</v></c></row>`
	check(t, append(cases, []reading{
		{about: "title and margin", name: "a.xlsx", content: book(titled), warning: "header_unsure", want: `4:id=1 id_2="" | 5:id="" id_2=2`},
		{about: "an empty sheet first", name: "a.xlsx", content: book("", one), want: "2:id=1"},
		{about: "another sheet", name: "a.xlsx", content: book(one, two), want: "2:id=1", warning: "other_sheets"},
		{about: "chosen sheet", name: "a.xlsx", content: book(one, two), options: Options{Sheet: "s2"}, want: "2:id=2"},
		{about: "sheet by number", name: "a.xlsx", content: book(one, two), options: Options{Sheet: "2"}, want: "2:id=2"},
		{about: "all sheets", name: "a.xlsx", content: book(one, "", two), options: Options{Sheet: "*"}, want: `2:id=1 sheet="S1" | 2:id=2 sheet="S3"`},
		{about: "all of one sheet", name: "a.xlsx", content: book(one), options: Options{Sheet: "*"}, want: `2:id=1 sheet="S1"`},
		{about: "a stated header and an empty sheet", name: "a.xlsx", content: book("", two), options: Options{Sheet: "*", Header: Header{Line: 1}}, want: `2:id=2 sheet="S2"`},
		{about: "some sheets", name: "a.xlsx", content: book(one, two), options: Options{Sheet: "?2"}, want: `2:id=2 sheet="S2"`},
		{about: "sheets that differ", name: "a.xlsx", content: book(one, titled), options: Options{Sheet: "s*"}, warning: "header_unsure",
			want: `2:id=1 sheet="S1" | 4:id=1 id_2="" sheet="S2" | 5:id="" id_2=2 sheet="S2"`},
		{about: "a fault names its sheet", name: "a.xlsx", content: book(one+"<row><c><v>3</v></c></row>", two), options: Options{Sheet: "*", Header: Header{Line: 3}}, fault: `sheet "S2": `},
		{about: "no sheet matches", name: "a.xlsx", content: book(one), options: Options{Sheet: "May*"}, fault: `no sheet "May*"`},
		{about: "a sheet is asked of a table that is text", name: "a.txt", content: "a,b\n1,2\n3,4\n", options: Options{Sheet: "*"}, want: `2:a="1" b="2" | 3:a="3" b="4"`},
		{about: "unknown sheet", name: "a.xlsx", content: book(one), options: Options{Sheet: "May"}, fault: `no sheet "May"; it has ["S1"]`},
		{about: "unsaved formula", name: "a.xlsx", content: book(header + "<row><c><f>1+1</f></c></row>"), warning: "unsaved_formula"},
		{about: "an error", name: "a.xlsx", content: book(header + `<row><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`), warning: "bad_content", want: `2:id="#DIV/0!"`},
		{about: "no name", content: book(one), want: "2:id=1"},
		{about: "text under the name", name: "a.xlsx", content: "a,b\n1,2\n", fault: "from: csv"},
		{about: "lost string", name: "a.xlsx", content: book(`<row><c t="s"><v>9</v></c></row>`), fault: "damaged"},
	}...))
}

func TestWorkbookFromLibreOffice(t *testing.T) {
	office, err := exec.LookPath("soffice")
	if err != nil {
		t.Skip("LibreOffice is not installed")
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.csv"), []byte("城市,day,sum\n北京,2026-03-01,12.5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	convert := exec.CommandContext(t.Context(), office, "-env:UserInstallation=file://"+filepath.ToSlash(dir)+"/profile",
		"--headless", "--infilter=CSV:44,34,76", "--convert-to", "xlsx", "a.csv")
	convert.Dir = dir
	out, _ := convert.CombinedOutput()
	content, err := os.ReadFile(filepath.Join(dir, "a.xlsx"))
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	check(t, []reading{{name: "a.xlsx", content: string(content), want: `2:城市="北京" day=2026-03-01 sum=12.5`}})
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="1"><c r="B1" t="s"><v>0</v></c></row><row><c s="2"><v>1.5</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) { _ = sameInAnyChunks(t, input("a.xlsx", book(rows)), 0) })
}
