package doc

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"filemill/rules/content/page"
	"filemill/rules/content/picture"
)

// pdfTimeLimit is looked at between pages: a runtime that can be stopped inside one
// is four times slower, and what a page can cost is bounded by the memory.
const pdfTimeLimit = 2 * time.Minute

// Cache is what is kept between runs. The caller supplies its parts, since rules touch no files.
type Cache struct {
	// Dir is where compiled PDFium is kept, by Open. With "" it is not.
	Dir  string
	Open func(dir string) (wazero.CompilationCache, error)
	// Pages, if not nil, keeps what was read of PDFs and pictures.
	Pages Store
}

// Store keeps bytes by a key.
type Store interface {
	Get(key string) ([]byte, bool)
	Put(key string, data []byte) error
}

// pdfEngine is PDFium compiled to WebAssembly. It sees no file but the one it is handed.
type pdfEngine struct {
	cache  Cache
	limit  time.Duration
	memory pdfMemory
	start  sync.Once
	pool   pdfium.Pool
	err    error
}

func newPDFEngine(cache Cache) *pdfEngine {
	return &pdfEngine{cache: cache, limit: pdfTimeLimit, memory: newPDFMemory()}
}

func (e *pdfEngine) close() {
	if e.pool != nil {
		_ = e.pool.Close() // It holds nothing but memory.
	}
}

func (e *pdfEngine) open() {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxPDFMemory >> 16).
		WithDebugInfoEnabled(false)
	if e.cache.Dir != "" {
		if cache, err := e.cache.Open(filepath.Join(e.cache.Dir, "pdfium")); err == nil {
			if e.openWith(config.WithCompilationCache(cache)); e.err == nil {
				return
			}
		}
	}
	e.openWith(config) // A cache that is unwritable or damaged only costs time.
}

func (e *pdfEngine) openWith(config wazero.RuntimeConfig) {
	workers := runtime.GOMAXPROCS(0)
	e.pool, e.err = webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(experimental.WithMemoryAllocator(context.Background(), e.memory), workers),
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // Without one, the whole disk is mounted.
		MaxIdle:       workers,
		MaxTotal:      workers,
		ReuseWorkers:  true,
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// openPDF is a PDF that one instance of PDFium has open.
type openPDF struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func (p openPDF) page(index int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: p.document, Index: index}}
}

// with opens f for use, whose context ends at the time limit.
func (e *pdfEngine) with(ctx context.Context, f *io.SectionReader, use func(context.Context, openPDF) error) error {
	switch {
	case f.Size() > maxPDF:
		return tooLarge("the PDF", maxPDF)
	case f.Size() == 0:
		return errors.New("the PDF is an empty file")
	}
	if e.start.Do(e.open); e.err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", e.err)
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("the PDF reader did not start: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.limit, fmt.Errorf("reading the PDF took longer than the limit of %v", e.limit))
	defer cancel()
	opened, err := instance.OpenDocument(&requests.OpenDocument{FileReader: io.NewSectionReader(f, 0, f.Size()), FileReaderSize: f.Size()})
	if err != nil {
		err = pdfError(err)
	} else {
		err = use(ctx, openPDF{instance, opened.Document})
	}
	if err != nil || e.memory.isStrained() {
		_ = instance.Kill() // Its memory may be in any state, or be the large one.
		return err
	}
	return instance.Close()
}

// pages returns the text that is written on each page.
func (e *pdfEngine) pages(ctx context.Context, f *io.SectionReader, exact bool) (pages []page.Page, err error) {
	err = e.with(ctx, f, func(ctx context.Context, p openPDF) error {
		count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: p.document})
		if err != nil {
			return pdfError(err)
		}
		size := 0
		for i := range count.PageCount {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			read, err := readPage(p, p.page(i), exact)
			if err != nil {
				return fmt.Errorf("page %d: %w", i+1, pdfError(err))
			}
			if pages, size = append(pages, read), size+read.Size(); size > maxText {
				return tooLarge("the PDF's text", maxText)
			}
		}
		return nil
	})
	return pages, err
}

// picture draws a page with as many pixels as a sheet of A4 has at 300 dpi, whatever size it claims to have.
func (e *pdfEngine) picture(ctx context.Context, f *io.SectionReader, index int) (drawn *image.Gray, err error) {
	const pixels, longest = 2480 * 3508, 20_000
	err = e.with(ctx, f, func(_ context.Context, p openPDF) error {
		size, err := p.GetPageSize(&requests.GetPageSize{Page: p.page(index)})
		if err != nil {
			return pdfError(err)
		}
		scale := min(math.Sqrt(pixels/(size.Width*size.Height)), longest/max(size.Width, size.Height))
		result, err := p.RenderPageInPixels(&requests.RenderPageInPixels{Page: p.page(index), Width: 1 + int(size.Width*scale), Height: 1 + int(size.Height*scale)})
		if err != nil {
			return pdfError(err)
		}
		defer result.Cleanup()
		drawn = picture.Gray(result.Result.RenderedImage)
		return nil
	})
	return drawn, err
}

func pdfError(err error) error {
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return errors.New("the PDF is encrypted: save a copy without a password")
	case errors.Is(err, pdfiumerrors.ErrFormat):
		return errors.New("the file is not a PDF, or is damaged")
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // A trap comes with a stack.
	return fmt.Errorf("the PDF is damaged, or needs more than the limit of %d MB to read (%s)", maxPDFMemory>>20, cause)
}
