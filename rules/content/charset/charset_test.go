package charset

import (
	"errors"
	"testing"
)

func TestText(t *testing.T) {
	for _, c := range [][3]string{
		{"café", "gbk", "café"},
		{"\ufeffcafé", "", "café"},
		{"caf\xe9 \x80", "Latin-1", "café €"},
		{"\x9abung", "cp437", "Übung"},
		{"\x95\x5c", "cp932", "表"},
		{"\xb1\xa8", "cp936", "报"},
		{"a\x00b\x00", "utf-16le", "ab"},
		{"ab", "utf-16le", "ab"},
		{"\xfe\xff\x00a", "", "a"},
		{"\xfe\xff\x00a", "gbk", "a"},
		{"\x1b$BI=\x1b(B", "iso-2022-jp", "表"},
		{"a\xffb", "utf-8", "a\ufffdb"},
	} {
		if got, err := Text([]byte(c[0]), c[1]); got != c[2] || err != nil {
			t.Errorf("%q in %q: got %q, %v", c[0], c[1], got, err)
		}
	}
	if got, err := Text([]byte("caf\xe9"), ""); got != "caf\ufffd" || !errors.Is(err, ErrUnnamed) {
		t.Errorf("with no fallback: got %q, %v", got, err)
	}
	for _, name := range []string{"", "klingon", "iso-2022-kr"} {
		if _, err := Lookup(name); err == nil {
			t.Errorf("%q is known", name)
		}
	}
}
