package ledger_test

import (
	"archive/zip"
	"encoding/csv"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// office has LibreOffice open each of files, by name, and save it as format.
func office(t *testing.T, profile, format string, files map[string]string, flags ...string) map[string]string {
	t.Helper()
	in, out := t.TempDir(), t.TempDir()
	args := []string{"-env:UserInstallation=file:///" + strings.TrimPrefix(filepath.ToSlash(profile), "/"), "--headless", "--convert-to", format, "--outdir", out}
	args = append(args, flags...)
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(in, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, filepath.Join(in, name))
	}
	said, err := exec.Command("soffice", args...).CombinedOutput()
	saved := map[string]string{}
	for name := range files {
		stem, _, _ := strings.Cut(name, ".")
		ext, _, _ := strings.Cut(format, ":")
		content, readErr := os.ReadFile(filepath.Join(out, stem+"."+ext))
		if err != nil || readErr != nil {
			t.Fatalf("%s: %v, %v: %s", name, err, readErr, said)
		}
		saved[stem] = string(content)
	}
	return saved
}

func hasFormula(t *testing.T, book string) bool {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	if err != nil {
		t.Fatal(err)
	}
	xml, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(string(xml), "</f>")
}

func TestLibreOfficeSeesTheSameValuesAndNoFormula(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil || testing.Short() {
		t.Skip("needs LibreOffice's soffice, and no -short")
	}
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	rows := stream.List{Records: []*value.Record{
		row("text|n|day|file", value.OfText("=1+1"), value.OfNumber("-12.5"), value.OfDate(day), value.OfText("a")),
		row("text|n|day|file", value.OfText("发票 <&> \"é\",\nb"), value.OfNumber("3"), value.OfDate(day), value.OfText("@sam")),
	}}
	must := func(old string, format encode.Format, records int64) string {
		t.Helper()
		book, change, err := add(old, rows, as(format))
		if err != nil || change.Records != records {
			t.Fatalf("added %d rows (%v), want %d", change.Records, err, records)
		}
		return book
	}
	profile := t.TempDir()
	saved := office(t, profile, "xlsx", map[string]string{"table.csv": must("", encode.CSV, 2), "control.csv": "a\n=1+1\n"}, "--infilter=CSV:44,34,76")
	saved["book"] = office(t, profile, "xlsx", map[string]string{"book.xlsx": must("", encode.XLSX, 2)})["book"]
	if hasFormula(t, saved["book"]) || hasFormula(t, saved["table"]) || !hasFormula(t, saved["control"]) {
		t.Error("only the unguarded control should hold a formula")
	}

	rows.Records = append(rows.Records, row("text|at|file", value.OfText("00742"), value.OfDateTime(day.Add(time.Hour)), value.OfText("b")))
	grown := must(saved["book"], encode.XLSX, 1)
	must(grown, encode.XLSX, 0)
	shown := office(t, profile, "csv:Text - txt - csv (StarCalc):44,34,76", map[string]string{"book.xlsx": grown, "table.xlsx": saved["table"]})
	for name, want := range map[string][][]string{
		"book": {{"text", "n", "day", "file", "at"}, {"=1+1", "-12.5", "2026-03-01", "a", ""},
			{"发票 <&> \"é\",\nb", "3", "2026-03-01", "@sam", ""}, {"00742", "", "", "b", "2026-03-01 01:00:00"}},
		"table": {{"text", "n", "day", "file"}, {"'=1+1", "-12.5", "2026-03-01", "a"}, {"发票 <&> \"é\",\nb", "3", "2026-03-01", "@sam"}},
	} {
		if got, err := csv.NewReader(strings.NewReader(shown[name])).ReadAll(); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s shows %q (%v), want %q", name, got, err, want)
		}
	}
	must(shown["table"], encode.CSV, 1)
}

func TestLibreOfficeSumsTheRowsThatAreAdded(t *testing.T) {
	if _, err := exec.LookPath("soffice"); err != nil || testing.Short() {
		t.Skip("needs LibreOffice's soffice, and no -short")
	}
	profile := t.TempDir()
	book := office(t, profile, "xlsx", map[string]string{"book.csv": "n,file,twice,all\n2,a,=A2*2,=SUM(A2:A99)\n"})["book"]
	grown, _, err := add(book, stream.List{Records: []*value.Record{row("n|file", value.OfNumber("5"), value.OfText("b"))}}, as(encode.XLSX))
	if err != nil {
		t.Fatal(err)
	}
	if shown := office(t, profile, "csv", map[string]string{"book.xlsx": grown})["book"]; !strings.Contains(shown, "2,a,4,7") {
		t.Errorf("it shows %q", shown)
	}
	archive, err := zip.NewReader(strings.NewReader(grown), int64(len(grown)))
	if err != nil {
		t.Fatal(err)
	}
	if main, _ := fs.ReadFile(archive, "xl/workbook.xml"); strings.Count(string(main), `fullCalcOnLoad="1"`) != 1 {
		t.Errorf("it does not ask to be calculated: %s", main)
	}
}
