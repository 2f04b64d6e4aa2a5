// Package doc reads PDF, DOCX, HTML, email and, with OCR, pictures as text or Markdown.
//
// In text, a table's row is one line and a tab stands between its cells, so
// that a value can be found by the label beside it.
package doc

import (
	"context"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html"

	"filemill/rules/content/page"
)

// The limits on one document.
const (
	maxPDF    = 512 << 20 // the file
	maxMarkup = 64 << 20  // an HTML file, or the XML in a DOCX once unpacked
	maxMail   = 128 << 20 // one message with its attachments
	maxText   = 64 << 20  // the text of a PDF
)

// Reader reads documents. It is safe for use by several goroutines.
type Reader struct {
	pdf      *pdfEngine
	encoding string
	ocr      OCR // nil if pictures are not read
}

// NewReader returns a Reader that, at the first PDF, compiles PDFium or loads it from cache.
func NewReader(cache Cache) *Reader { return &Reader{pdf: newPDFEngine(cache)} }

// WithEncoding returns r for pages and mail that, where they are not UTF-8 and
// name no encoding, are in the given one. Closing either closes both.
func (r *Reader) WithEncoding(name string) *Reader { return &Reader{r.pdf, name, r.ocr} }

// WithOCR returns r for pictures too, and for the pages of a PDF that have no text.
func (r *Reader) WithOCR(ocr OCR) *Reader { return &Reader{r.pdf, r.encoding, ocr} }

// HasOCR reports whether r, which may be nil, reads pictures.
func (r *Reader) HasOCR() bool { return r != nil && r.ocr != nil }

// Close frees what reading PDFs took. No read may be under way.
func (r *Reader) Close() { r.pdf.close() }

// Is reports whether ext, in lower case and with no dot, is that of a document.
func Is(ext string) bool { return format(ext) != "" }

func format(ext string) string {
	switch ext = ext[strings.LastIndexByte(ext, '.')+1:]; ext {
	case "pdf", "docx", "html", "eml":
		return ext
	case "docm", "dotx":
		return "docx"
	case "emlx":
		return "eml"
	case "htm", "xhtml":
		return "html"
	}
	return ""
}

// Text returns the document's text, which without OCR is empty for a scan.
func (r *Reader) Text(ctx context.Context, ext string, f *io.SectionReader) (string, error) {
	tree, err := r.read(ctx, ext, f)
	if err != nil {
		return "", err
	}
	return plainText(tree), nil
}

// Markdown returns the document as Markdown, which without OCR is empty for a scan.
func (r *Reader) Markdown(ctx context.Context, ext string, f *io.SectionReader) (string, error) {
	tree, err := r.read(ctx, ext, f)
	if err != nil {
		return "", err
	}
	return markdown(tree)
}

// read gives every format as an HTML tree, so that text and Markdown are each written once.
func (r *Reader) read(ctx context.Context, ext string, f *io.SectionReader) (*html.Node, error) {
	f = io.NewSectionReader(f, 0, f.Size())
	if HasPages(ext) {
		pages, err := r.Pages(ctx, ext, f, Manner{})
		return lines(page.Text(pages)), err
	}
	switch format(ext) {
	case "docx":
		return readDOCX(f)
	case "html":
		return readHTML(f, r.encoding)
	case "eml":
		m, err := ReadMail(f, r.encoding)
		if err != nil {
			return nil, err
		}
		return m.page(), nil
	}
	return nil, fmt.Errorf("a .%s file is not a document: PDF, DOCX, HTML and email are", ext)
}

func tooLarge(what string, limit int) error {
	return fmt.Errorf("%s is over the limit of %d MB", what, limit>>20)
}

// readAtMost returns all of r, or refuses what is longer than limit.
func readAtMost(r io.Reader, what string, limit int) ([]byte, error) {
	if sized, ok := r.(interface{ Size() int64 }); ok && sized.Size() > int64(limit) {
		return nil, tooLarge(what, limit)
	}
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(what, limit)
	}
	return data, err
}
