package doc

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"filemill/rules/content/page"
	"filemill/rules/content/picture"
)

const (
	// pagesVersion is part of each key in the cache. Raise it when a page would be read differently.
	pagesVersion = 1
	// A page with less text than this, such as a scanner's stamp, is read by OCR.
	leastText = 50
	// maxScanned is the most pages of one file that OCR reads.
	maxScanned = 500
)

// Attempts is how many different readings OCR can give of one page.
const Attempts = 3

// OCR reads the text in pictures.
type OCR interface {
	// Languages tells its readings from those of another OCR.
	Languages() string
	// Read draws a page and reads it. Each attempt, from 0, goes about that in its own way,
	// so they seldom make the same mistake. The error wraps ErrNoOCR if no page can be read.
	Read(ctx context.Context, draw func() (*image.Gray, error), attempt int) (page.Page, error)
}

// ErrNoOCR says that a scan cannot be read on this machine.
var ErrNoOCR = errors.New("it is a scan, and OCR is not installed")

// HasPages reports whether ext is that of a PDF or a picture.
func HasPages(ext string) bool { return format(ext) == "pdf" || picture.Is(ext) }

// Manner says how pages are read.
type Manner struct {
	// Exact measures every space in a PDF, which is slower: word processors write a tab as one space.
	Exact bool
	// Attempt says which of OCR's ways to read a scan is used, from 0.
	Attempt int
}

// Pages returns the pages of a PDF or a picture. Those that are scans are empty without OCR.
func (r *Reader) Pages(ctx context.Context, ext string, f *io.SectionReader, how Manner) ([]page.Page, error) {
	key, err := contentKey(f)
	if err != nil {
		return nil, err
	}
	var pages []page.Page
	var draw func(index int) (*image.Gray, error)
	if picture.Is(ext) {
		pages, draw = make([]page.Page, picture.Count(f)), func(i int) (*image.Gray, error) { return picture.Decode(f, i) }
	} else {
		pages, err = r.cached(fmt.Sprint(key, how.Exact), func() ([]page.Page, error) { return r.pdf.pages(ctx, f, how.Exact) })
		draw = func(i int) (*image.Gray, error) { return r.pdf.picture(ctx, f, i) }
	}
	if err != nil || r.ocr == nil {
		return pages, err
	}
	isScan := func(p page.Page) bool { return p.Size() < leastText }
	withText := len(slices.DeleteFunc(slices.Clone(pages), isScan))
	if scans := len(pages) - withText; scans > maxScanned {
		return nil, fmt.Errorf("it has %d pages with no text, and OCR reads at most %d of one file: split it", scans, maxScanned)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, written := range pages {
		if !isScan(written) {
			continue
		}
		group.Go(func() error {
			read, err := r.cached(fmt.Sprint(key, r.ocr.Languages(), i, how.Attempt), func() ([]page.Page, error) {
				read, err := r.ocr.Read(ctx, func() (*image.Gray, error) { return draw(i) }, how.Attempt)
				return []page.Page{read}, err
			})
			if err == nil && read[0].Size() > written.Size()+written.Size()/2 { // Else the page holds no more than was written on it.
				pages[i] = read[0]
			}
			return err
		})
	}
	if err := group.Wait(); err != nil && (!errors.Is(err, ErrNoOCR) || page.Text(pages) == "") {
		return nil, err
	}
	return pages, nil
}

func contentKey(f *io.SectionReader) (string, error) {
	if f.Size() > maxPDF {
		return "", tooLarge("the file", maxPDF)
	}
	sum := sha256.New()
	_, err := io.Copy(sum, io.NewSectionReader(f, 0, f.Size()))
	return fmt.Sprintf("%d %x ", pagesVersion, sum.Sum(nil)), err
}

// cached returns the pages that are kept under key, or else reads and keeps them.
func (r *Reader) cached(key string, read func() ([]page.Page, error)) ([]page.Page, error) {
	store := r.pdf.cache.Pages
	if store == nil {
		return read()
	}
	if data, ok := store.Get(key); ok {
		if pages, ok := page.Unpack(data); ok {
			return pages, nil
		}
	}
	pages, err := read()
	if err == nil {
		_ = store.Put(key, page.Pack(pages)) // A cache that cannot be written only costs time.
	}
	return pages, err
}
