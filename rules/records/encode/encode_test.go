package encode_test

import (
	"bytes"
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"filemill/rules/records/codec"
	"filemill/rules/records/encode"
	"filemill/rules/records/encode/display"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func read(t testing.TB, format, text string) stream.Source {
	t.Helper()
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	file, err := codec.Open(context.Background(), codec.Input{Name: "x." + format, Open: open, Size: int64(len(text))}, codec.Options{From: format, Convert: true})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func write(t testing.TB, src stream.Source, o encode.Options) string {
	t.Helper()
	var out bytes.Buffer
	if _, err := encode.Write(context.Background(), &out, src, scratchtest.Memory{}, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// rows returns records of the comma-separated names.
func rows(names string, values ...value.Value) stream.List {
	list := stream.List{Header: stream.Header{Schema: &value.Schema{Names: strings.Split(names, ",")}}}
	for width := len(list.Header.Schema.Names); len(values) > 0; values = values[width:] {
		list.Records = append(list.Records, &value.Record{Schema: list.Header.Schema, Values: values[:width]})
	}
	return list
}

func TestFormats(t *testing.T) {
	const nested = `{"z":12345678901234567890.10,"a":{"b":[1, {"c":null}],"e":{}},"t":"x\ny"}` + "\n" + `{"t":"no","n":true}` + "\n"
	for _, c := range []struct {
		format encode.Format
		want   string
	}{
		{encode.JSONL, `{"z":12345678901234567890.10,"a":{"b":[1,{"c":null}],"e":{}},"t":"x\ny"}` + "\n" + `{"t":"no","n":true}` + "\n"},
		{encode.JSON, `[
  {
    "z": 12345678901234567890.10,
    "a": {
      "b": [
        1,
        {
          "c": null
        }
      ],
      "e": {}
    },
    "t": "x\ny"
  },
  {
    "t": "no",
    "n": true
  }
]
`},
		{encode.YAML, `- z: 12345678901234567890.10
  a:
    b:
      - 1
      - c: null
    e: {}
  t: "x\ny"
- t: "no"
  "n": true
`},
		{encode.CSV, "z,a.b,a.e,t,n\n12345678901234567890.10,\"[1,{\"\"c\"\":null}]\",{},\"x\ny\",\n,,,no,true\n"},
		{encode.TSV, "z\ta.b\ta.e\tt\tn\n12345678901234567890.10\t\"[1,{\"\"c\"\":null}]\"\t{}\t\"x\ny\"\t\n\t\t\tno\ttrue\n"},
		{encode.Markdown, `| z | a.b | a.e | t | n |
| --- | --- | --- | --- | --- |
| 12345678901234567890.10 | \[1,{"c":null}\] | {} | x<br>y |  |
|  |  |  | no | true |
`},
		{encode.Text, "12345678901234567890.10\t{\"b\":[1,{\"c\":null}],\"e\":{}}\tx y\nno\ttrue\n"},
	} {
		if got := write(t, read(t, "jsonl", nested), encode.Options{Format: c.format}); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", c.format, got, c.want)
		}
	}
}

func TestNoRecords(t *testing.T) {
	for format, want := range map[encode.Format]string{
		encode.JSON: "[]\n", encode.YAML: "[]\n", encode.JSONL: "", encode.Text: "",
		encode.CSV: "a,b\n", encode.Markdown: "| a | b |\n| --- | --- |\n",
	} {
		for _, flat := range []bool{false, true} {
			src := rows("a,b")
			src.Header.Flat = flat
			if got := write(t, src, encode.Options{Format: format}); got != want {
				t.Errorf("%s: %q, want %q", format, got, want)
			}
		}
	}
}

func TestSingleObject(t *testing.T) {
	for _, c := range []struct {
		o    encode.Options
		want string
	}{
		{encode.Options{Format: encode.JSON}, "{\n  \"a\": {\n    \"b\": 1\n  }\n}\n"},
		{encode.Options{Format: encode.YAML}, "a:\n  b: 1\n"},
		{encode.Options{Format: encode.YAML, List: true}, "- a:\n    b: 1\n"},
	} {
		if got := write(t, read(t, "json", `{"a":{"b":1}}`), c.o); got != c.want {
			t.Errorf("%+v: %q, want %q", c.o, got, c.want)
		}
	}
}

func TestCellsOfOneNameAreAllKept(t *testing.T) {
	got := write(t, read(t, "jsonl", `{"a.b":1,"a":{"b":2}}`+"\n"), encode.Options{Format: encode.CSV})
	if want := "a.b,a.b_2\n1,2\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestFormulaGuard(t *testing.T) {
	run := []string{"=1+1", "=A1", " =1+1", "\t=1+1", "+1+1", "-2+3", "-2*3", "@SUM(1,2)", "+SUM(A1:A9)", "-SUM (1)", "+A1", "-$B$2", "-1-A1",
		"-2+3+cmd|' /C calc'!A0", "+cmd|x!y", `+HYPERLINK("http://example.com")`, "+Sheet2!A1", "+=1", "-(1+2)", `+"a"&"b"`}
	inert := []string{"-5", "@sam", "+1 (555) 0100", "+4412", "-1e+5", "-1,234.50", "-5%", "+02:00", "+1-555-0100", "+49 30/123456", "-", "=",
		"--verbose", "- a point", "@sam thanks!", "@scope/pkg", "@bob1", "a=b", "'=1", "-5 °C"}
	for i, cell := range append(run, inert...) {
		if got := encode.IsFormula(cell); got != (i < len(run)) {
			t.Errorf("IsFormula(%q) = %v", cell, got)
		}
	}
	src := rows("=h,n", value.OfText("=1,2"), value.OfNumber("-1e+5"), value.OfText("a;=1"), value.OfText("@sam"))
	if got, want := write(t, src, encode.Options{Format: encode.CSV}), "'=h,n\n\"'=1,2\",-1e+5\n\"a;=1\",@sam\n"; got != want {
		t.Errorf("guarded: %q, want %q", got, want)
	}
	if got, want := write(t, src, encode.Options{Format: encode.CSV, KeepFormulas: true}), "=h,n\n\"=1,2\",-1e+5\na;=1,@sam\n"; got != want {
		t.Errorf("kept: %q, want %q", got, want)
	}
}

func TestMarkdownCellsStayText(t *testing.T) {
	for cell, want := range map[string]string{
		"a|b": `a\|b`, `a\`: `a\\`, "<script>": "&lt;script&gt;", "![x](y)": `!\[x\](y)`, "*a* `b` ~c~": "\\*a\\* \\`b\\` \\~c\\~",
		"snake_case _x_": `snake_case \_x\_`, "R&D &amp;": "R&D &amp;amp;", "a\r\nb": "a<br>b", "\x1b[0m": `&#27;\[0m`,
	} {
		if got := string(display.AppendMarkdown(nil, cell)); got != want {
			t.Errorf("%q: %q, want %q", cell, got, want)
		}
	}
}

func TestStrayBytesAreSpelledOut(t *testing.T) {
	if got, want := write(t, rows("a", value.OfText("x\xffy")), encode.Options{Format: encode.JSONL}), `{"a":"x\\xffy"}`+"\n"; got != want {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestSheetTypes(t *testing.T) {
	day := time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 7200))
	src := rows("code,n,long,day,old,at,ok", value.OfText("00742"), value.OfNumber("12.50"), value.OfNumber("12345678901234567890"),
		value.OfDate(day), value.OfDate(day.AddDate(-200, 0, 0)), value.OfDateTime(day.Add(90*time.Minute)), value.OfBool(true))
	book := write(t, src, encode.Options{Format: encode.XLSX})
	if book != write(t, src, encode.Options{Format: encode.XLSX}) {
		t.Error("the same records gave other bytes")
	}
	want := `{"code":"00742","n":12.5,"long":"12345678901234567890","day":"2026-03-01","old":"1826-03-01","at":"2026-03-01 01:30:00","ok":true}` + "\n"
	if got := write(t, read(t, "xlsx", book), encode.Options{Format: encode.JSONL}); got != want {
		t.Errorf("%s\nwant %s", got, want)
	}
}

func TestSheetLimits(t *testing.T) {
	tall := rows("a", value.Value{})
	for len(tall.Records) < 1<<20 {
		tall.Records = append(tall.Records, tall.Records...)
	}
	for want, src := range map[string]stream.List{
		"at most 32767":        rows("a", value.OfText(strings.Repeat("😀", 16384))),
		"at most 1048576 rows": tall,
	} {
		_, err := encode.Write(context.Background(), io.Discard, src, scratchtest.Memory{}, encode.Options{Format: encode.XLSX})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}
