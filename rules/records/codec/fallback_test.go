package codec

import (
	"errors"
	"io"
	"strings"
	"testing"
)

func TestFallbackEncoding(t *testing.T) {
	long := strings.Repeat("plain words\n", headSize/4)
	wide := "a" + strings.Repeat("é€", headSize) // Characters lie across the ends of blocks.
	for _, c := range []struct{ name, content, fallback, forced, want string }{
		{"a.txt", "thé", "windows-1252", "", "thé"},
		{"a.txt", "th\xe9", "windows-1252", "", "thé"},
		{"a.txt", long + "th\xe9", "windows-1252", "", long + "thé"},
		{"a.txt", wide, "windows-1252", "", wide},
		{"a.txt", "", "gbk", "", ""},
		{"a.txt", "a\x00b\x00", "utf-16le", "", "ab"},
		{"a.txt", "\xff\xfe\xe9\x00", "gbk", "", "é"},
		{"a.txt", "é", "gbk", "latin1", "Ã©"},
		{"a.html", "<p>th\xe9", "latin1", "", "thé\n"},
		{"a.html", "<meta charset=latin1>th\xe9", "gbk", "", "thé\n"},
		{"a.eml", "Subject: th\xe9\n\n", "latin1", "", "Subject: thé\n"},
	} {
		in := input(c.name, c.content)
		in.Fallback = c.fallback
		r, err := OpenText(t.Context(), in, Options{Encoding: c.forced})
		if err != nil {
			t.Fatalf("%.40q: %v", c.content, err)
		}
		if got, err := io.ReadAll(r); string(got) != c.want || err != nil {
			t.Errorf("%.40q in %s: got %.40q, %v", c.content, c.fallback, got, err)
		}
	}
}

func TestFallbackMakesNoTextOfAPicture(t *testing.T) {
	in := input("a.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"+strings.Repeat("\xe9\xf0", 99))
	for _, in.Fallback = range []string{"windows-1252", "utf-16le"} {
		if _, err := OpenText(t.Context(), in, Options{}); !errors.Is(err, ErrBinary) {
			t.Errorf("%s: got %v", in.Fallback, err)
		}
	}
}

func TestABadMessageLeavesItsMailboxReadable(t *testing.T) {
	const mark = "From a Fri May  3 10:00:00 2024\n"
	record := func(line, subject, body string) string {
		return line + `:from="" to="" cc="" subject="` + subject + `" body="` + body + `" attachments=[]`
	}
	check(t, []reading{
		{about: "no boundary", name: "a.mbox", content: mark + "Content-Type: multipart/mixed\n\none\n" + mark + "Subject: b\n\ntwo\n",
			want: record("1", "", "one") + " | " + record("5", "b", "two")},
		{about: "a bad byte", name: "a.mbox", content: mark + "Subject: \xe9\n\none\n" + mark + "Subject: b\n\ntwo\n",
			want: record("1", "\ufffd", "one") + " | " + record("5", "b", "two"), warning: "bad_content"},
	})
}
