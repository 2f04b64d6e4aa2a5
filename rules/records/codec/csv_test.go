package codec

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"filemill/rules/records/stream"
)

func TestCSV(t *testing.T) {
	cases := []reading{
		{about: "mark before a quoted header", content: "\ufeff\"id\",\"qty\"\n7,2\n", want: `2:id="7" qty="2"`},
		{about: "text stays text", content: "a,b,c,d\n00742,+4412,0x1F,12e345", want: `2:a="00742" b="+4412" c="0x1F" d="12e345"`},
		{about: "semicolons and decimal commas", content: "item;price\r\ntea;1,5\r\njam;2,5\r\n", want: `2:item="tea" price="1,5" | 3:item="jam" price="2,5"`},
		{about: "a comma in every line", content: "item, kind;price\ntea;1,5\n", want: `2:item, kind="tea" price="1,5"`},
		{about: "semicolons in a cell", content: "id,tags\n1,a;b;c\n2,d;e;f\n", want: `2:id="1" tags="a;b;c" | 3:id="2" tags="d;e;f"`},
		{about: "tabs", content: "a\tb\n1,0\t2\n", want: `2:a="1,0" b="2"`},
		{about: "pipes", content: "a|b\n1|2\n", want: `2:a="1" b="2"`},
		{about: "sep line", content: "sep=:\r\na:b\r\n1:2,3\r\n", want: `3:a="1" b="2,3"`},
		{about: "stated delimiter", content: "a:b\n1:2\n", options: Options{Delimiter: ":"}, want: `2:a="1" b="2"`},
		{about: "one column", content: "name\nAnn\nBob; Jr\nCy\n", want: `2:name="Ann" | 3:name="Bob; Jr" | 4:name="Cy"`},
		{about: "title", content: "Sales\n\nid,qty\n7,2\n", warning: "header_unsure", want: `4:id="7" qty="2"`},
		{about: "padded title", content: "Sales,,\n,,\nid,2025,2026\n7,2,3\n", warning: "header_unsure", want: `4:id="7" 2025="2" 2026="3"`},
		{about: "title over words", content: "Friends\nname,town\nAnn,Oslo\n", warning: "header_unsure", want: `3:name="Ann" town="Oslo"`},
		{about: "title over years", content: "Sales,,\n,2025,2026\nTea,1,2\n", warning: "header_unsure", want: `3:column_1="Tea" 2025="1" 2026="2"`},
		{about: "a small table above", content: "a,b\n1,2\n\nx,y,z\n1,2,3\n", warning: "header_unsure", want: `5:x="1" y="2" z="3"`},
		{about: "bank preamble", content: "Account;12\nFrom;May\n\nday;who;sum\n1;Ann;5\n2;Bob;6\n", warning: "header_unsure", want: `5:day="1" who="Ann" sum="5" | 6:day="2" who="Bob" sum="6"`},
		{about: "title with a comma", content: "Sales, May\nid,who,qty\n7,Ann,2\n", warning: "header_unsure", want: `3:id="7" who="Ann" qty="2"`},
		{about: "empty rows", content: "\na,b\n\n1,2\n,\n  \n3,4\n\n", want: `4:a="1" b="2" | 7:a="3" b="4"`},
		{about: "empty first column", content: ",a,b\n,1,2\n", want: `2:a="1" b="2"`},
		{about: "CR", content: "a,b\r1,2\r3,4", want: `2:a="1" b="2" | 3:a="3" b="4"`},
		{about: "CR with LF in a cell", content: "a,b\r1,\"x\ny\"\r3,4", want: `2:a="1" b="x\ny" | 3:a="3" b="4"`},
		{about: "trailing separators", content: "a,b,\n1,2,\n3,4,,\n", want: `2:a="1" b="2" | 3:a="3" b="4"`},
		{about: "short row", content: "a,b,c\n1\n", warning: "ragged_row", want: `2:a="1"`},
		{about: "long row", content: "a,b\n1,2\n3,4,5\n", fault: "line 3: this row has 3 cells and the table 2"},
		{about: "short header", content: "a,b\nx,y,z\nu,v,w\n", fault: "line 2: this row has 3 cells"},
		{about: "a split amount before an empty cell", content: "id,sum,note\na,5,x\nb,1,250,\n", fault: "line 3: this row has 4 cells"},
		{about: "a split name before an empty cell", content: "who,note\nBo,x\nLee, Ann,\n", fault: "line 3: this row has 3 cells"},
		{about: "a stray semicolon after a decimal comma", content: "a;b\nx;1,50\ny;2,50;\n", want: `2:a="x" b="1,50" | 3:a="y" b="2,50"`},
		{about: "a stray comma after a quoted one", content: "a,b\nx,y\nz,\"c, d\",\n", want: `2:a="x" b="y" | 3:a="z" b="c, d"`},
		{about: "a stray comma in a padded file", content: "a, b\nx, 1\ny, 2, \n", want: `2:a="x" b="1" | 3:a="y" b="2"`},
		{about: "a separator after every row", content: "a,b\n1,250,\n3,400,\n", want: `2:a="1" b="250" | 3:a="3" b="400"`},
		{about: "empty and repeated names", content: ",a,a,a_2\n1,2,3,4\n", want: `2:column_1="1" a="2" a_3="3" a_2="4"`},
		{about: "spaces after commas", content: "a, b, c\n1, \"x, y\", 3\n", want: `2:a="1" b="x, y" c="3"`},
		{about: "quotes and lines", warning: unsure, content: "a,b\r\n\"say \"\"hi\"\"\",\"x\r\ny\"\r\n3,4\r\n", want: `2:a="say \"hi\"" b="x\r\ny" | 4:a="3" b="4"`},
		{about: "stray quotes", content: "a,b\n5\" nail,1\n\"Big\" Bob,2\n\"a \"b\" c\",3\n", want: `2:a="5\" nail" b="1" | 3:a="\"Big\" Bob" b="2" | 4:a="a \"b\" c" b="3"`},
		{about: "unclosed quote", content: "a,b\n1,2\n\"x,3\n4,5\n", fault: "line 3: a cell opens a quote"},
		{about: "quote closed by a later cell", content: "a,b\n\"x,3\n4,\"y\"\n", fault: "line 2: a cell opens a quote"},
		{about: "unclosed header", content: "\"a,b\n1,2\n", fault: "line 1: a cell opens a quote"},
		{about: "only a header", content: "a,b\n"},
		{about: "empty", warning: "empty_table"},
		{about: "pasted from Markdown", content: "```csv\na,b\n1,2\n```\n", want: `3:a="1" b="2"`},
		{about: "a stray NUL", content: "name,town\nAnn\x00,Oslo\n", want: `2:name="Ann\x00" town="Oslo"`},
	}
	for i := range cases {
		cases[i].name = "a.csv"
	}
	check(t, cases)
}

func TestHeaderLongerThanTheHead(t *testing.T) {
	long := strings.Repeat("n", 2*headSize)
	all, err := records(input("a.csv", long+",b\n1,2\n"), Options{}, stream.Sink{})
	if err != nil || len(all) != 1 || all[0].Get(long).String() != "1" {
		t.Errorf("%d records, %v", len(all), err)
	}
}

func TestARowOfTooManyCellsIsRefusedEarly(t *testing.T) {
	for above, want := range map[string]string{"": "line 1: the row has more than", "a,b\n1,2\n": "line 3: the row has more than"} {
		content, read := above+strings.Repeat(",", 15<<20)+"x\n", 0
		in := input("a.csv", content)
		in.Open = func() (io.ReadCloser, error) {
			return io.NopCloser(countingReader{strings.NewReader(content), &read}), nil
		}
		if _, err := records(in, Options{}, stream.Sink{Serial: true}); err == nil || !strings.Contains(err.Error(), want) || read > 4<<20 {
			t.Errorf("below %q: got %v after %d bytes", above, err, read)
		}
	}
	cell := strings.Repeat("1,", 2*maxCells)
	if all, err := records(input("a.csv", "a,b\nx,\""+cell+"\"\n"), Options{}, stream.Sink{}); err != nil || len(all) != 1 || all[0].Get("b").String() != cell {
		t.Errorf("commas in quotes: %d records, %v", len(all), err)
	}
}

type countingReader struct {
	io.Reader
	total *int
}

func (r countingReader) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	*r.total += n
	return n, err
}

func TestWhatTheLibraryWritesIsReadBack(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "7", ",", ";", "\t", "|", `"`, "\n", " ", "é"}
	for range 1000 {
		rows := [][]string{{"id", "left", "right"}}
		for range 1 + r.IntN(6) {
			row := []string{"1", "", ""}
			for range r.IntN(8) {
				row[1+r.IntN(2)] += pieces[r.IntN(len(pieces))]
			}
			rows = append(rows, row)
		}
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma = rune(",;\t|"[r.IntN(4)])
		_ = w.WriteAll(rows)
		all, err := records(input("a.csv", text.String()), Options{chunkSize: r.IntN(20)}, stream.Sink{})
		if err != nil || len(all) != len(rows)-1 {
			t.Fatalf("%q: %s, %v", text.String(), show(all), err)
		}
		for i, record := range all {
			if record.Get("left").String() != rows[i+1][1] || record.Get("right").String() != rows[i+1][2] {
				t.Fatalf("%q: %s", text.String(), show(all))
			}
		}
	}
}

// sameInAnyChunks checks that chunks do not change the records, and returns the file's fault.
func sameInAnyChunks(t *testing.T, in Input, size uint8) error {
	t.Helper()
	whole, err := records(in, Options{}, stream.Sink{})
	cut, cutErr := records(in, Options{chunkSize: 1 + int(size%40)}, stream.Sink{})
	if (err == nil) != (cutErr == nil) || err == nil && show(whole) != show(cut) {
		t.Fatalf("whole: %s, %v\n  cut: %s, %v", show(whole), err, show(cut), cutErr)
	}
	return err
}

func FuzzCSV(f *testing.F) {
	f.Add("a,b\n\"x\n\"\"y\",2\n5\" nail, \"z\" \n", uint8(3))
	f.Add("Title;;\r\n\r\na;b;c\r\n1;2\r\n", uint8(0))
	f.Add("# a,\"b\nx,y\n1,\"5\\\" nail\"\n# c,\"d\nx,y\n", uint8(2))
	f.Fuzz(checkCSV)
}

func checkCSV(t *testing.T, text string, size uint8) {
	_ = sameInAnyChunks(t, input("a.csv", text), size)
	library := csv.NewReader(strings.NewReader(text))
	library.FieldsPerRecord = -1
	want, err := library.ReadAll()
	if err != nil || strings.Contains(text, "\r") || !utf8.ValidString(text) {
		return
	}
	var got [][]string
	for s := (csvScanner{dialect: dialect{comma: ',', newline: '\n'}, text: text + strings.Repeat("\n", int(size))}); s.pos < len(text); {
		line, err := s.row()
		if err != nil {
			t.Fatal(err)
		}
		if line != "" {
			got = append(got, nil)
			for _, cell := range s.cells {
				got[len(got)-1] = append(got[len(got)-1], cell.String())
			}
		}
	}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("got %q, encoding/csv gives %q", got, want)
	}
}

// Near the end of a text, cells are read one by one. They must be the same as elsewhere.
func TestCellsAreTheSameFarFromTheEnd(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var row strings.Builder
		for range r.IntN(20) {
			row.WriteString([]string{",", ",", ",", ";", " ", "a", "é", "-", "\r", `"b,"`, "long cell"}[r.IntN(11)])
		}
		d := dialect{comma: ",; "[r.IntN(3)], newline: '\n', padded: r.IntN(2) == 0, bare: r.IntN(2) == 0}
		near := csvScanner{dialect: d, text: row.String() + "\n"}
		far := csvScanner{dialect: d, text: near.text + strings.Repeat("x,", 100)}
		want, wantErr := near.row()
		got, err := far.row()
		if got != want || (err == nil) != (wantErr == nil) || err == nil && (far.pos != near.pos || !slices.Equal(far.cells, near.cells)) {
			t.Fatalf("%q in %+v: got %q, %v; want %q, %v", near.text, d, texts(far.cells), err, texts(near.cells), wantErr)
		}
	}
}
