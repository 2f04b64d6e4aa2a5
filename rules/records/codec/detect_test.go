package codec

import (
	"io"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

func TestMailAndPagesUnderOtherNames(t *testing.T) {
	const head, mail = "From: a@example.org\nSubject: tea\n", `1:from="a@example.org" to="" cc="" subject="tea" body="hot" attachments=[]`
	check(t, []reading{
		{about: "Maildir", name: "17.M1.box:2,S", content: head + "\nhot\n", want: mail},
		{about: "new in a Maildir", name: "17.M1.box", content: "Return-Path: <a@example.org>\n" + head + "\nhot\n", want: mail},
		{about: "no extension", name: "note", content: head + "Date: soon\n\nhot\n", want: mail},
		{about: "Apple", name: "1.emlx", content: "38   \n" + head + "\nhot\n<?xml version=\"1.0\"?>\n<plist></plist>\n", want: mail},
		{about: "a memo", name: "a.txt", content: head + "Date: soon\n", want: `1:text="From: a@example.org\nSubject: tea\nDate: soon\n"`},
		{about: "XHTML", name: "a.xhtml", content: "<?xml version='1.0' encoding='latin1'?><html><title/><p>th\xe9</p></html>", want: `1:text="thé\n"`},
		{about: "a table as a workbook", name: "a.xls", content: "\n<table><tr><td>a<td>1</table>", want: `1:text="a\t1\n"`},
	})
}

func TestBadBytesInANamedEncoding(t *testing.T) {
	long := "a,b\n" + strings.Repeat("x,1\n", headSize/2)
	for _, c := range [][4]string{
		{"a.csv", "a,b\nx,\x81\n", "windows-1252", "line 2: the text is not valid windows-1252"},
		{"a.csv", "a,\x81\nx,1\n", "windows-1252", "line 1: the text is not valid windows-1252"},
		{"a.csv", long + "th\xe9,2\n", "shift_jis", "line 32770: the text is not valid shift_jis"},
		{"a.txt", "one\nth\xe9\n", "gbk", "line 2: the text is not valid gbk"},
		{"a.json", "[\"th\xe9\"]", "gbk", "the text is not valid gbk"},
		{"a.yaml", "a: th\xe9\n", "gbk", "the text is not valid gbk"},
		{"a.csv", "a,b\nth\xe9,1\n", "utf-16le", "the text is not valid utf-16le"},
		{"a.html", "<meta charset=utf-8>th\xe9", "", "declares UTF-8"},
		{"a.eml", "Content-Type: text/plain; charset=utf-8\n\nth\xe9", "", "declares UTF-8"},
		{"a.eml", "Content-Type: text/plain; charset=gbk\n\nth\xe9 ", "latin1", "declares gbk"},
	} {
		in := input(c[0], c[1])
		in.Fallback = c[2]
		if _, err := records(in, Options{}, stream.Sink{}); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%s %.30q in %s: got %v", c[0], c[1], c[2], err)
		}
		in.Fallback = "utf-8"
		if all, err := records(in, Options{}, stream.Sink{}); err != nil || !strings.Contains(show(all), "\ufffd") {
			t.Errorf("%s %.30q: utf-8 replaces nothing: %v", c[0], c[1], err)
		}
	}
}

func TestFallbackStandsInForAFalseUTF8(t *testing.T) {
	for name, content := range map[string]string{"a.html": "<meta charset=utf-8>th\xe9", "a.eml": "Content-Type: text/plain; charset=utf-8\n\nth\xe9"} {
		in := input(name, content)
		in.Fallback = "windows-1252"
		r, err := OpenText(t.Context(), in, Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(r); string(got) != "thé\n" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
