package doc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// pdfTimeLimit is looked at between pages: a runtime that can be stopped inside one
// is four times slower, and what a page can cost is bounded by the memory.
const pdfTimeLimit = 2 * time.Minute

// Cache is where compiled PDFium is kept between runs. The caller supplies
// Open, since rules touch no files. With an empty Dir nothing is kept.
type Cache struct {
	Dir  string
	Open func(dir string) (wazero.CompilationCache, error)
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

// text returns the pages' text, with an empty line between them.
func (e *pdfEngine) text(ctx context.Context, f *io.SectionReader) (string, error) {
	switch {
	case f.Size() > maxPDF:
		return "", tooLarge("the PDF", maxPDF)
	case f.Size() == 0:
		return "", errors.New("the PDF is an empty file")
	}
	if e.start.Do(e.open); e.err != nil {
		return "", fmt.Errorf("the PDF reader did not start: %w", e.err)
	}
	instance, err := e.pool.GetInstanceWithContext(ctx)
	if err != nil {
		return "", fmt.Errorf("the PDF reader did not start: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.limit, fmt.Errorf("reading the PDF took longer than the limit of %v", e.limit))
	defer cancel()
	text, err := readPDF(ctx, instance, f)
	if err != nil || e.memory.isStrained() {
		_ = instance.Kill() // Its memory may be in any state, or be the large one.
		return text, err
	}
	return text, instance.Close()
}

func readPDF(ctx context.Context, p pdfium.Pdfium, f *io.SectionReader) (string, error) {
	opened, err := p.OpenDocument(&requests.OpenDocument{FileReader: f, FileReaderSize: f.Size()})
	if err != nil {
		return "", pdfError(err)
	}
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return "", pdfError(err)
	}
	var out strings.Builder
	for i := range count.PageCount {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		text, err := pageText(p, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return "", fmt.Errorf("page %d: %w", i+1, pdfError(err))
		}
		if text != "" {
			out.WriteString(text)
			out.WriteString("\n\n")
		}
		if out.Len() > maxText {
			return "", tooLarge("the PDF's text", maxText)
		}
	}
	return out.String(), nil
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
