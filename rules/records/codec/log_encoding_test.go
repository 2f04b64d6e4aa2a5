package codec

import (
	"io"
	"strings"
	"testing"

	"filemill/rules/records/stream"
)

func TestALogIsDecodedByLine(t *testing.T) {
	const at = "2026-03-01 10:00:00 "
	for _, c := range []struct{ fallback, content, want string }{
		{"windows-1252", lines(at+"ERROR Grüße", at+"INFO Gr\xfc\xdfe"), lines(at+"ERROR Grüße", at+"INFO Grüße")},
		{"gbk", lines(at+"INFO 好", "[\xb4\xed\xce\xf3] 2026-03-01 10:00:01 \xba\xc3", "  \xba\xc3", at+"INFO cut \xba", at+"INFO up"),
			lines(at+"INFO 好", "[错误] 2026-03-01 10:00:01 好", "  好", at+"INFO cut \ufffd", at+"INFO up")},
		{"iso-2022-jp", lines(at + "INFO \x1b$B$\"\x1b(B"), lines(at + "INFO あ")},
		{"utf-16le", strings.Join(strings.Split(at+"INFO up\n", ""), "\x00") + "\x00", at + "INFO up\n"},
	} {
		for _, name := range []string{"a.log", "messages"} {
			in := input(name, c.content)
			in.Fallback = c.fallback
			want, _ := records(input(name, c.want), Options{}, stream.Sink{})
			for _, size := range []int{0, 1, 33} {
				warned := false
				got, err := records(in, Options{chunkSize: size, Warn: func(string, string) { warned = true }}, stream.Sink{})
				if err != nil || warned != strings.Contains(c.want, "\ufffd") || len(got) == 0 || show(got) != show(want) {
					t.Errorf("%s in %s: got %s, %v", name, c.fallback, show(got), err)
				}
			}
			r, err := OpenText(t.Context(), in, Options{})
			if err != nil {
				t.Fatal(err)
			}
			if text, err := io.ReadAll(r); string(text) != c.want || err != nil {
				t.Errorf("%s in %s: the text is %q, %v", name, c.fallback, text, err)
			}
		}
	}
}

func TestADecodedLogKeepsItsOffsets(t *testing.T) {
	// The no-break space makes an entry of the line only once it is decoded.
	above, last := strings.Repeat("2026-03-01 10:00:00 INFO Gr\xfc\xdfe\n", 99), "2026-03-01\xa010:00:01\xa0ERROR no link\n"+strings.Repeat("  \xfc\n", 999)
	in := input("a.log", above+last)
	in.Fallback = "latin1"
	g, err := OpenGrowing(in, Options{}, false)
	if err != nil {
		t.Fatal(err)
	}
	ends, err := g.Ends(t.Context(), Place{}, false)
	if err != nil || ends.Entry.Offset != int64(len(above)) || ends.All.Offset != int64(len(above+last)) {
		t.Errorf("got %+v, %v", ends, err)
	}
}
