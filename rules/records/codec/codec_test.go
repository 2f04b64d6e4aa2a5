package codec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"filemill/rules/records/stream"
	"filemill/rules/value"
)

func input(name, content string) Input {
	return Input{Name: name, Size: int64(len(content)), Modified: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
}

type keeper struct {
	all     *[]*value.Record
	pending []*value.Record
}

func (k *keeper) Record(r *value.Record) error { k.pending = append(k.pending, r.Clone()); return nil }
func (k *keeper) Flush() error {
	*k.all, k.pending = append(*k.all, k.pending...), nil
	return nil
}

func records(in Input, o Options, sink stream.Sink) (all []*value.Record, err error) {
	file, err := Open(context.Background(), in, o)
	if err != nil {
		return nil, err
	}
	sink.Worker = func() stream.Worker { return &keeper{all: &all} }
	err = file.Run(context.Background(), sink)
	return all, err
}

// show writes records as `line:name=value name=value | ...`. Only text is quoted.
func show(all []*value.Record) string {
	var rows []string
	for _, r := range all {
		var cells []string
		for i, v := range r.Values {
			switch v.Kind() {
			case value.Missing:
			case value.Null:
				cells = append(cells, r.Schema.Names[i]+"=null")
			case value.Text:
				cells = append(cells, fmt.Sprintf("%s=%q", r.Schema.Names[i], v))
			default:
				cells = append(cells, r.Schema.Names[i]+"="+v.String())
			}
		}
		rows = append(rows, fmt.Sprint(r.Line, ":", strings.Join(cells, " ")))
	}
	return strings.Join(rows, " | ")
}

type reading struct {
	about, name, content string
	options              Options
	want                 string // the records
	warning              string // its code
	fault                string // part of the error
}

// check reads each file with several sizes of chunk.
func check(t *testing.T, readings []reading) {
	t.Helper()
	for _, c := range readings {
		for _, c.options.chunkSize = range []int{0, 1, 5, 33} {
			var codes []string
			c.options.Warn = func(code, _ string) { codes = append(codes, code) }
			all, err := records(input(c.name, c.content), c.options, stream.Sink{})
			if c.fault != "" {
				if err == nil || !strings.Contains(err.Error(), c.fault) {
					t.Errorf("%s, chunks of %d: got %v, want the fault %q", c.about, c.options.chunkSize, err, c.fault)
					break
				}
			} else if got := show(all); err != nil || got != c.want || strings.Join(codes, " ") != c.warning {
				t.Errorf("%s, chunks of %d:\n got %s %v %v\nwant %s %s", c.about, c.options.chunkSize, got, codes, err, c.want, c.warning)
				break
			}
		}
	}
}

func gzipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

func TestBytes(t *testing.T) {
	const table, want = "id,town\n1,Köln\n", `2:id="1" town="Köln"`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(table)
	packer, _ := zstd.NewWriter(nil)
	check(t, []reading{
		{about: "UTF-16", name: "a.csv", content: utf16, want: want},
		{about: "UTF-16 with no mark", name: "a.csv", content: utf16[2:], fault: "encoding: utf-16le"},
		{about: "named encoding", name: "a.csv", content: "id,town\n1,K\xf6ln\n", options: Options{Encoding: "windows-1252"}, want: want},
		{about: "unnamed encoding", name: "a.csv", content: "id,town\n1,K\xf6ln\n", fault: "line 2: the text is not valid UTF-8; set encoding"},
		{about: "bad header", name: "a.csv", content: "id,n\xe4me\n1,x\n", fault: "line 1: the text is not valid UTF-8"},
		{about: "bad document", name: "a.txt", content: "a\nb\nK\xf6ln\n", fault: "line 3: the text is not valid UTF-8"},
		{about: "gzip", name: "a.csv.gz", content: gzipped(table), want: want},
		{about: "zstd", name: "a.csv.zst", content: string(packer.EncodeAll([]byte(table), nil)), want: want},
		{about: "gzip with no name", content: gzipped(utf16), want: want},
		{about: "cut gzip", name: "a.csv.gz", content: gzipped(table)[:25], fault: "damaged or cut short"},
		{about: "old Excel", name: "a.xls", content: oleMagic + "\x00", fault: "old format"},
	})
}

func TestFormatOf(t *testing.T) {
	const jsonLog = `{"ts":"2026-03-01T10:00:00Z","severity":"warn","msg":"low"}` + "\n"
	for _, c := range [][3]string{
		{"app.log.2.gz", "", Log}, {"APP.LOG.1", "", Log}, {"app.log-20260301", "", Log}, {"app.log.2026-03-01", "", Log},
		{"a.ndjson", "", JSONL}, {"a.yml", "", YAML}, {"notes.md", "a,b\n1,2\n", Text},
		{"syslog.1", appLog, Log}, {"out.txt", appLog, Log}, {"a.jsonl", jsonLog, Log},
		{"a.jsonl", `{"date":"2026-03-01","level":3,"message":"won"}`, JSONL},
		{"", "a;b\n1;2\n", CSV}, {"a.txt", "a\tb\n1\t2\n", CSV}, {"", "time,level,text\n2026-03-01 10:00:00,INFO,up\n", CSV},
		{"", "[1, 2]", JSON}, {"", "{\n\"a\": 1,", JSON}, {"", "{}\n{}\n", JSONL}, {"", "- a: 1\n  b: 2\n", YAML},
		{"inbox", "From ann Mon Mar  2 10:00:00 2026\nFrom: ann@example.org\n\nHi\n", Email},
		{"a.txt", "Dear Ann, hello.\nYours, Bob\n", Text}, {"a.txt", "[draft] plan\n", Text}, {"a.txt", "Total:\t12\nTax:\t2\n", Text},
	} {
		if got, err := FormatOf(input(c[0], c[1]), Options{}); got != c[2] || err != nil {
			t.Errorf("%q holding %q: got %s, %v, want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestOnlyTheStatedSizeIsRead(t *testing.T) {
	for _, rows := range []int{3, 40_000} {
		known := "n\n" + strings.Repeat("x\n", rows)
		in := input("a.csv", known+"grown\n")
		in.Size = int64(len(known))
		if all, err := records(in, Options{}, stream.Sink{}); len(all) != rows || err != nil {
			t.Errorf("got %d rows, %v, want %d", len(all), err, rows)
		}
	}
}

func TestOpenText(t *testing.T) {
	long := strings.Repeat("line\n", 20_000)
	for _, c := range [][3]string{
		{"a.txt", "\ufeffhello\n", "hello\n"}, {"a.log.gz", gzipped("\ufeff" + long), long},
		{"a.txt", "a\rb\r", "a\nb\n"}, {"a.html", "<p>Hi <b>you</b></p>", "Hi you\n"},
	} {
		r, err := OpenText(t.Context(), input(c[0], c[1]), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); string(got) != c[2] || err != nil {
			t.Errorf("%s: got %.40q, %v", c[0], got, err)
		}
	}
	if _, err := OpenText(t.Context(), input("a.bin", "a\x00b"), Options{}); !errors.Is(err, ErrBinary) {
		t.Errorf("got %v, want ErrBinary", err)
	}
}

func TestConvertFindsRecordsInPlainText(t *testing.T) {
	const table = "| id | town |\n|----|------|\n| 1  | Oslo |\n"
	check(t, []reading{
		{about: "converted", name: "a.md", content: table, options: Options{Convert: true}, want: `3:id="1" town="Oslo"`},
		{about: "searched", name: "a.md", content: table, want: fmt.Sprintf("1:text=%q", table)},
	})
}

func TestEmail(t *testing.T) {
	const mail = "From: Ann <ann@example.org>\nTo: bob@example.org\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\nDate: Mon, 2 Mar 2026 10:00:00 +0100\n\nHello\n"
	const separator = "From ann@example.org Mon Mar  2 10:00:00 2026\n"
	all, err := records(input("a.mbox", separator+mail+"\n"+separator+mail), Options{}, stream.Sink{})
	if err != nil || len(all) != 2 || all[1].Line != 9 {
		t.Fatalf("got %s, %v", show(all), err)
	}
	one, _ := records(input("a.eml", mail), Options{}, stream.Sink{})
	for _, r := range slices.Concat(all, one) {
		if got := fmt.Sprint(r.Get("subject"), r.Get("date"), r.Get("attachments")); got != "Grüße 2026-03-02T10:00:00+01:00 []" {
			t.Errorf("got %s", got)
		}
	}
}
