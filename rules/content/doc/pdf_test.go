package doc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tetratelabs/wazero"
)

// pdfOf returns a page that draws each "x y text" in turn. PDFium rebuilds the missing index.
func pdfOf(texts ...string) []byte {
	var page strings.Builder
	for _, text := range texts {
		words := strings.SplitN(text, " ", 3)
		fmt.Fprintf(&page, "BT /F 10 Tf %s %s Td (%s) Tj ET\n", words[0], words[1], words[2])
	}
	return fmt.Appendf(nil, `%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%sendstream endobj
trailer <</Root 1 0 R>>
`, page.Len(), &page)
}

// The subtests share a Reader, since compiling PDFium takes a second or two.
func TestPDF(t *testing.T) {
	r := NewReader(Cache{Dir: t.TempDir(), Open: wazero.NewCompilationCacheWithDir})
	defer r.Close()
	t.Run("layout", func(t *testing.T) { testLayout(t, r) })
	t.Run("damaged", func(t *testing.T) { testDamaged(t, r) })
	t.Run("attachments", func(t *testing.T) { testAttachments(t, r) })
	t.Run("scans", func(t *testing.T) { testScans(t, r) })
	t.Run("memory", func(t *testing.T) { testMemory(t, r) })
	t.Run("LibreOffice", func(t *testing.T) { testLibreOffice(t, r) })
	t.Run("time limit", func(t *testing.T) {
		r.pdf.limit = 0
		if _, err := r.Text(t.Context(), "pdf", section(pdfOf())); err == nil || !strings.Contains(err.Error(), "longer than the limit") {
			t.Errorf("got %v", err)
		}
	})
}

func testLayout(t *testing.T, r *Reader) {
	const left, right = "a line of prose that fills the left column", "and one that goes on in the column beside it"
	var readers sync.WaitGroup
	for want, page := range map[string][]byte{
		"10³ 11₂ 1250\n":                     pdfOf("50 700 10) Tj /F 6 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts ( 11) Tj /F 6 Tf -2 Ts (2) Tj /F 10 Tf 0 Ts ( 12) Tj /F 7 Tf (50"),
		"":                                   pdfOf(),
		"hy-phen\n":                          pdfOf("50 700 hy-", "50 688 phen"),
		"ab\tc\n":                            pdfOf(`50 700 a\003b`, "300 700 c"),
		"Subtotal\t10.00\nTotal\t12.50\n":    pdfOf("50 700 Subtotal", "50 688 Total", "400 700 10.00", "400 688 12.50"),
		"Client:\tAnn Lee\nRef:\tnone\n":     pdfOf("200 700 Ann Lee", "200 688 none", "50 700 Client:", "50 688 Ref:"),
		"No: 7\tDate: 2024-05-03\n\nBye\n":   pdfOf("50 700 No: 7", "300 700 Date: 2024-05-03", "50 600 Bye"),
		left + "\nend\n\n" + right + "\nz\n": pdfOf("50 700 "+left, "50 688 end", "300 700 "+right, "300 688 z"),
	} {
		readers.Go(func() {
			if got, err := r.Text(t.Context(), "pdf", section(page)); got != want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
	readers.Wait()
}

// testMemory reads pages of so many strokes that they need the large memory, or more, side by side.
func testMemory(t *testing.T, r *Reader) {
	var readers sync.WaitGroup
	for strokes, fault := range map[int]string{300_000: "<nil>", 300_001: "<nil>", 3_000_000: "limit of 384 MB"} {
		readers.Go(func() {
			page := pdfOf("50 700 a) Tj ET " + strings.Repeat("0 0 m 1 1 l S\n", strokes) + "BT (")
			if text, err := r.Text(t.Context(), "pdf", section(page)); !strings.Contains(fmt.Sprint(err), fault) || err == nil && text != "a\n" {
				t.Errorf("%d strokes: got %q, %v", strokes, text, err)
			}
		})
	}
	if readers.Wait(); r.pdf.memory.isStrained() {
		t.Error("the large memory was not given back")
	}
}

func testDamaged(t *testing.T, r *Reader) {
	for _, content := range []string{"<html>Not found</html>", string(pdfOf("1 1 a")[:60])} {
		if _, err := r.Text(t.Context(), "pdf", section([]byte(content))); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

// written returns testdata/invoice.fodt as LibreOffice saves it with filter.
func written(t *testing.T, profile, filter string) []byte {
	t.Helper()
	if _, err := exec.LookPath("soffice"); err != nil {
		t.Skip("needs LibreOffice")
	}
	dir := t.TempDir()
	out, err := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+filepath.ToSlash(profile),
		"--headless", "--convert-to", filter, "--outdir", dir, "testdata/invoice.fodt").CombinedOutput()
	ext, _, _ := strings.Cut(filter, ":")
	b, missing := os.ReadFile(filepath.Join(dir, "invoice."+ext))
	if err != nil || missing != nil {
		t.Fatalf("%v, %v: %s", err, missing, out)
	}
	return b
}

const invoiceText = "Harbour Mills Ltd\n\nInvoice\n\nInvoice No:\tA-0042\tDate: 3 May 2024\n\n" +
	"Café office fittings[1], see the terms.\n\n发票号码：二〇二四\n\nItem\tAmount\nFlour | rye two sacks\t10.00\nTotal\t12.50\n\n" +
	"How to pay\n\n1. Check the goods\n  - Count the sacks\n2. Send the money\n\n[1] Paid in advance.\n\nVAT GB 123 456\n"

func testLibreOffice(t *testing.T, r *Reader) {
	contains := func(got string, wants ...string) {
		t.Helper()
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in:\n%s", want, got)
			}
		}
	}
	profile := t.TempDir()
	text, markdown := both(t, r, "docx", written(t, profile, "docx"))
	if text != invoiceText {
		t.Errorf("got:\n%s", text)
	}
	contains(markdown, "\n# Invoice\n", "\n## How to pay\n", "**office**", "[the terms](https://example.com/terms)",
		"| Item | Amount |\n|---|---|\n| Flour \\| rye two sacks | 10.00 |\n", "\n   - Count the sacks\n2. Send")

	text, markdown = both(t, r, "pdf", written(t, profile, "pdf"))
	contains(text, "\nInvoice No:\tA-0042\tDate: 3 May 2024\n", "Café office fittings1, see the terms.", "发票号码：二〇二四", "\nTotal\t12.50\n")
	contains(markdown, "| Item | Amount |\n")

	locked := written(t, profile, `pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"rye"}}`)
	if _, err := r.Text(t.Context(), "pdf", section(locked)); err == nil || !strings.Contains(err.Error(), "encrypted") {
		t.Errorf("a PDF with a password: %v", err)
	}
}
