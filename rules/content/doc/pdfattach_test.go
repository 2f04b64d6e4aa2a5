package doc

import (
	"bytes"
	"fmt"
	"testing"
)

func testAttachments(t *testing.T, r *Reader) {
	plain := pdfOf("50 700 Invoice")
	attached := bytes.Replace(plain, []byte("/Pages 2 0 R>> endobj"), []byte(`/Pages 2 0 R/Names<</EmbeddedFiles<</Names[
(a) <</Type/Filespec/UF<FEFF00E4002E0078006D006C>/EF<</UF 5 0 R>>>>
(b) <</Type/Filespec/F(elsewhere.txt)>>
(c) <</Type/Filespec/F(b.xml)/EF<</F 5 0 R>>>>]>>>>>> endobj
5 0 obj <</Length 9/Filter/ASCIIHexDecode>> stream
3C612F3E>
endstream endobj`), 1)
	for _, c := range []struct {
		pdf  []byte
		want string
	}{
		{plain, `[] <nil>`},
		{attached, `[{"ä.xml" "<a/>"} {"b.xml" "<a/>"}] <nil>`},
		{[]byte("no PDF"), `[] the file is not a PDF, or is damaged`},
		{nil, `[] the PDF is an empty file`},
	} {
		files, err := r.PDFAttachments(t.Context(), section(c.pdf))
		if got := fmt.Sprintf("%q %v", files, err); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
