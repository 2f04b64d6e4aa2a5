package doc

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"sync"
	"testing"

	"filemill/rules/content/page"
)

// fakeOCR sees one long line on every page, and counts the pages.
type fakeOCR struct {
	languages string
	err       error
	reads     int
}

func (o *fakeOCR) Languages() string { return o.languages }

func (o *fakeOCR) Read(_ context.Context, draw func() (*image.Gray, error), _ int) (page.Page, error) {
	o.reads++
	drawn, err := draw()
	if err != nil || o.err != nil {
		return page.Page{}, errors.Join(err, o.err)
	}
	return page.Page{Scanned: true, Pieces: []page.Piece{{Text: fmt.Sprintf("a page of %d million pixels", len(drawn.Pix)/1e6)}}}, nil
}

type memoryStore struct{ sync.Map }

func (s *memoryStore) Get(key string) ([]byte, bool) {
	data, _ := s.Load(key)
	held, ok := data.([]byte)
	return held, ok
}

func (s *memoryStore) Put(key string, data []byte) error {
	s.Store(key, data)
	return nil
}

func testScans(t *testing.T, r *Reader) {
	r.pdf.cache.Pages = &memoryStore{}
	defer func() { r.pdf.cache.Pages = nil }()
	const written = "This page has text of its own, and enough of it to need no OCR."
	english := &fakeOCR{languages: "eng"}
	for _, c := range []struct {
		name  string
		ocr   *fakeOCR
		pdf   []byte
		want  string
		reads int
	}{
		{"a page with text", english, pdfOf("50 700 " + written), written, 0},
		{"a scanner's stamp", english, pdfOf("50 10 Scanned"), "a page of 8 million pixels", 1},
		{"the same again", english, pdfOf("50 10 Scanned"), "a page of 8 million pixels", 1},
		{"in other languages", &fakeOCR{languages: "deu"}, pdfOf("50 10 Scanned"), "a page of 8 million pixels", 1},
		{"not installed", &fakeOCR{err: ErrNoOCR}, pdfOf(), ErrNoOCR.Error(), 1},
	} {
		text, err := r.WithOCR(c.ocr).Text(t.Context(), "pdf", section(c.pdf))
		if err != nil {
			text = err.Error()
		}
		if strings.TrimSpace(text) != c.want || c.ocr.reads != c.reads {
			t.Errorf("%s: got %q after %d readings, want %q after %d", c.name, text, c.ocr.reads, c.want, c.reads)
		}
	}
}
