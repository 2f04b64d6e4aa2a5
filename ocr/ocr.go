// Package ocr reads the text in pictures through the installed program tesseract.
package ocr

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"filemill/rules/content/doc"
	"filemill/rules/content/page"
	"filemill/rules/content/picture"
)

const (
	program = "tesseract"
	// timeLimit is what tesseract may take over one page.
	timeLimit = 2 * time.Minute
)

// attempt is one way to show a page to tesseract.
type attempt struct {
	letterHeight float64 // in pixels
	soft         bool    // it is blurred a little
	layout       string  // its --psm: 6 is one block of text, and 4 a column of text in several sizes
}

func attempts() [doc.Attempts]attempt {
	return [...]attempt{{26, false, "6"}, {34, true, "6"}, {20, true, "4"}}
}

// Tesseract implements doc.OCR.
type Tesseract struct {
	languages string
	limit     time.Duration
	slots     chan struct{} // holds one for each page that is being read
	check     sync.Once
	lack      atomic.Pointer[error] // nil unless a page had to be read, and could not
}

// New returns the OCR for languages, which are tesseract's names for them, as in eng+deu. It starts nothing yet.
func New(languages string) *Tesseract {
	return &Tesseract{languages: languages, limit: timeLimit, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// Languages implements doc.OCR.
func (t *Tesseract) Languages() string { return t.languages }

// Lack says what must be installed, if a page has been asked for and could not be read without it.
func (t *Tesseract) Lack() error {
	if lack := t.lack.Load(); lack != nil {
		return *lack
	}
	return nil
}

// Read implements doc.OCR.
func (t *Tesseract) Read(ctx context.Context, draw func() (*image.Gray, error), n int) (page.Page, error) {
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-ctx.Done():
		return page.Page{}, context.Cause(ctx)
	}
	if t.Lack() != nil {
		return page.Page{}, doc.ErrNoOCR
	}
	gray, err := draw()
	if err != nil {
		return page.Page{}, err
	}
	sheet := picture.Find(gray)
	if sheet == nil { // A picture with no letters needs no tesseract, so that is looked for only after this.
		return page.Page{}, nil
	}
	t.check.Do(func() {
		if lack := t.findLack(context.WithoutCancel(ctx)); lack != nil {
			t.lack.Store(&lack)
		}
	})
	if t.Lack() != nil {
		return page.Page{}, doc.ErrNoOCR
	}
	ctx, cancel := context.WithTimeoutCause(ctx, t.limit, fmt.Errorf("OCR took longer than the limit of %v for one page", t.limit))
	defer cancel()
	return t.readSheet(ctx, sheet, attempts()[n])
}

// readSheet tries each quarter turn of a sheet until one reads as upright, and returns the best reading.
func (t *Tesseract) readSheet(ctx context.Context, sheet *picture.Sheet, how attempt) (page.Page, error) {
	var best reading
	for _, turns := range sheet.Turns {
		read, err := t.run(ctx, sheet.Upright(turns, how.letterHeight, how.soft), how.layout)
		if err == nil && read.isUpright() && read.letterHeight() < 0.6*how.letterHeight {
			// The letters came out too small: they ran together, so that whole words were measured as letters.
			larger := how.letterHeight * how.letterHeight / read.letterHeight()
			read, err = t.run(ctx, sheet.Upright(turns, larger, how.soft), how.layout)
		}
		if err != nil {
			return page.Page{}, err
		}
		if read.sure > best.sure {
			best = read
		}
		if read.isUpright() {
			break
		}
	}
	if !best.isText() {
		return page.Page{}, nil
	}
	return page.Page{Pieces: best.pieces, Scanned: true}, nil
}

// run hands tesseract the pixels, and never the user's file: it would take one that is no picture for a list of files to open.
func (t *Tesseract) run(ctx context.Context, g *image.Gray, layout string) (reading, error) {
	cmd := exec.CommandContext(ctx, program, "stdin", "stdout", "-l", t.languages, "--psm", layout, "--dpi", "300", "-c", "tessedit_create_tsv=1")
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")              // Pages are read side by side, which is faster.
	header := fmt.Sprintf("P5 %d %d 255\n", g.Rect.Dx(), g.Rect.Dy()) // of the PGM format
	cmd.Stdin = io.MultiReader(strings.NewReader(header), bytes.NewReader(g.Pix))
	cmd.WaitDelay = time.Second
	table, err := cmd.Output()
	if ctx.Err() != nil {
		return reading{}, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return reading{}, fmt.Errorf("%s failed (%w): %s", program, err, cause)
	}
	return readTable(string(table)), err
}

// findLack says what must be installed, or returns nil. It asks for the list of
// languages, because tesseract would go on without one that it does not have.
func (t *Tesseract) findLack(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	listed, err := exec.CommandContext(ctx, program, "--list-langs").Output()
	if err != nil {
		return fmt.Errorf("OCR needs the program %s: %s", program, advice("tesseract-ocr", "tesseract", ""))
	}
	for language := range strings.SplitSeq(t.languages, "+") {
		if !slices.Contains(strings.Fields(string(listed)), language) {
			debian := "tesseract-ocr-" + strings.ReplaceAll(language, "_", "-")
			return fmt.Errorf("OCR needs %s's language %s: %s", program, language, advice(debian, "tesseract-lang", ", and tick the language"))
		}
	}
	return nil
}

// advice says how to install a package on this system, by its names for Debian and Homebrew. windows is a step to add there.
func advice(debian, brew, windows string) string {
	switch runtime.GOOS {
	case "darwin":
		return "run `brew install " + brew + "`"
	case "windows":
		return "run `winget install --interactive UB-Mannheim.TesseractOCR`" + windows + ", then add its folder to PATH"
	default:
		return "install it, on Debian and Ubuntu with `sudo apt install " + debian + "`"
	}
}
