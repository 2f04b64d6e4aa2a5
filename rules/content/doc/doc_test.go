package doc

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
)

func section(b []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(b), 0, int64(len(b)))
}

// both returns a document's text and Markdown.
func both(t *testing.T, r *Reader, ext string, b []byte) (text, markdown string) {
	t.Helper()
	text, err := r.Text(t.Context(), ext, section(b))
	if err == nil {
		markdown, err = r.Markdown(t.Context(), ext, section(b))
	}
	if err != nil {
		t.Fatal(err)
	}
	return text, markdown
}

func TestHTML(t *testing.T) {
	late := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, c := range []struct{ html, text, markdown string }{
		{"<title>T</title><style>p{}</style><h2>Hi</h2><p>one\n <b>two</b><br>three<script>x()</script>", "Hi\n\none two\nthree\n", "## Hi\n\none **two**  \nthree\n"},
		{"<table><tr><th>Item<th>Sum<tr><td><p>Total</p><p>due</p><td>12.50</table>", "Item\tSum\nTotal due\t12.50\n", "| Item | Sum |\n|---|---|\n| Total due | 12.50 |\n"},
		{"<table><tr><td><h1>Bill</h1><table><tr><td>Total<td>5</table></table>", "Bill\n\nTotal\t5\n", "# Bill\n\n| Total | 5 |\n|---|---|\n"},
		{"<ol start=3><li><p>a<li>b</ol><pre>x\n  y</pre>", "3. a\n4. b\n\nx\n  y\n", "3. a\n4. b\n\n```\nx\n  y\n```\n"},
		{"<a href=' javascript:x()'>go</a> &lt;img src=x&gt;", "go <img src=x>\n", "go &lt;img src=x&gt;\n"},
		{"<meta charset=gbk><p>\xb1\xa8\xb8\xe6", "报告\n", "报告\n"},
		{late + "<meta charset='latin1'><p>caf\xe9", "café\n", "café\n"},
		{"10<sup>-3</sup> 1<sup>st</sup> 101<sub>2</sub> $9<span style='vertical-align: super'>99</span>", "10⁻³ 1st 101₂ $9⁹⁹\n", "10⁻³ 1st 101₂ $9⁹⁹\n"},
		{"<p hidden>a<p style='color:red; DISPLAY: none'>b<p><input type=checkbox checked> c", "☑ c\n", "☑ c\n"},
		{"<math><mn>1</mn><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac><annotation>tex</annotation></math>", "1 1/(x²)\n", "1 1/(x²)\n"},
		{late + "<p>café", "café\n", "café\n"},
		{"\xff\xfea\x00", "a\n", "a\n"},
		{"", "", ""},
	} {
		if text, markdown := both(t, NewReader(Cache{}), "html", []byte(c.html)); text != c.text || markdown != c.markdown {
			t.Errorf("%.80q:\ngot  %q, %q\nwant %q, %q", c.html, text, markdown, c.text, c.markdown)
		}
	}
}

// docxOf returns a DOCX with the character styles Secret, Quiet and Up, and the paragraph style Note.
func docxOf(body string) []byte {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for name, content := range map[string]string{
		"word/document.xml":            "<document><body>" + body + "</body></document>",
		"word/_rels/document.xml.rels": `<Relationships><Relationship Type="x/styles" Target="styles.xml"/></Relationships>`,
		"word/styles.xml": `<styles><style styleId="Secret"><rPr><vanish/></rPr></style><style styleId="Quiet"><basedOn val="Secret"/></style>` +
			`<style styleId="Note"><rPr><vanish/></rPr></style><style styleId="Up"><rPr><vertAlign val="superscript"/></rPr></style></styles>`,
	} {
		w, _ := z.Create(name)
		_, _ = io.WriteString(w, content)
	}
	_ = z.Close()
	return b.Bytes()
}

func TestDOCXShowsWhatWordShows(t *testing.T) {
	run := func(text string) string { return "<r><t>" + text + "</t></r>" }
	textBox := "<txbxContent><p>" + run("boxed") + "</p></txbxContent>"
	for body, want := range map[string]string{
		"<p>" + run("Total: ") + "<del><r><delText>9</delText><tab/></r></del><ins>" + run("12") + "</ins></p>":          "Total: 12\n",
		"<p><r><rPr><strike/></rPr><t>9</t></r>" + run("12") + "</p>":                                                    "12\n",
		"<p><moveFrom>" + run("a") + "</moveFrom>" + run("b") + "<moveTo>" + run("a") + "</moveTo></p>":                  "ba\n",
		"<p><pPr><tabs><tab/></tabs></pPr><r><instrText>PAGE</instrText></r>" + run("1") + "</p>":                        "1\n",
		"<p><r><rPr><vanish/></rPr><t>hidden</t></r>" + run("shown") + "</p>":                                            "shown\n",
		"<p>" + run("a") + "<r><Choice>" + textBox + "</Choice><Fallback>" + textBox + "</Fallback></r></p>":             "a\n\nboxed\n",
		"<sdt><sdtContent><tbl><tr><trPr><del/></trPr><tc><p>" + run("gone") + "</p></tc></tr></tbl></sdtContent></sdt>": "",
	} {
		if text, _ := both(t, NewReader(Cache{}), "docx", docxOf(body)); text != want {
			t.Errorf("%s: got %q, want %q", body, text, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	_, _ = z.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 30})
	_ = z.Close()
	for _, c := range []struct{ ext, content, want string }{
		{"docx", bomb.String(), "limit of 64 MB"},
		{"docx", string(docxOf("<p>")), "damaged in word/document.xml"},
		{"docx", string(docxOf(strings.Repeat("<p>", 1000))), "nested more than"},
		{"docx", "\xd0\xcf\x11\xe0....", "password"},
		{"docx", "plain words", "not a DOCX"},
		{"html", strings.Repeat("<div>", 100_000), "HTML cannot be read"},
		{"html", "<p>caf\xe9", "set encoding"},
		{"html", strings.Repeat("<td>1</td>", maxElements+1), "limit of 500000 elements"},
		{"eml", "Dear Sam, hello", "not an email"},
		{"pdf", "", "empty"},
	} {
		if _, err := NewReader(Cache{}).Text(t.Context(), c.ext, section([]byte(c.content))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.ext, err, c.want)
		}
	}
}

func FuzzDOCX(f *testing.F) {
	f.Add(`<p><pPr><pStyle val="Heading1"/><numPr><ilvl val="1"/></numPr></pPr><r><t>a</t></r></p><tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p/></tc></tr></tbl>`)
	f.Fuzz(func(t *testing.T, body string) { fuzzBoth(t, "docx", docxOf(body)) })
}

func FuzzHTML(f *testing.F) {
	f.Add("<table><tr><td colspan=2><ul><li>a</ul><table><tr><td>b</table></table><pre>c</pre>")
	f.Fuzz(func(t *testing.T, page string) { fuzzBoth(t, "html", []byte(page)) })
}

func fuzzBoth(t *testing.T, ext string, b []byte) {
	text, err := NewReader(Cache{}).Text(t.Context(), ext, section(b))
	if text != "" && (err != nil || !strings.HasSuffix(text, "\n")) {
		t.Errorf("got %q, %v", text, err)
	}
	_, _ = NewReader(Cache{}).Markdown(t.Context(), ext, section(b))
}
