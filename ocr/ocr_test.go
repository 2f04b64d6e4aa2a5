package ocr

import (
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"filemill/rules/content/doc"
	"filemill/rules/content/page"
	"filemill/rules/content/picture"
)

func word(left, confidence int, text string) string {
	return fmt.Sprintf("5\t1\t1\t1\t1\t1\t%d\t10\t50\t20\t%d\t%s\r\n", left, confidence, text)
}

func TestReadTable(t *testing.T) {
	r := readTable("level\n" + word(0, 96, "Grand") + word(60, 91, "total") + word(200, 20, "|") + word(400, 40, "9.00") + "4\t\n" + word(0, 90, "合") + word(55, 90, "计"))
	if got := fmt.Sprint(r.pieces); r.sure != 12 || len(r.pieces) != 3 || r.pieces[0].Text != "Grand total" || r.pieces[2].Text != "合计" || r.pieces[1].Doubtful[0] != "9.00" {
		t.Errorf("got %s, with %d sure letters", got, r.sure)
	}
}

func FuzzReadTable(f *testing.F) {
	f.Add(word(0, 96, "Total") + word(300, 96, "9.00"))
	f.Fuzz(func(t *testing.T, table string) {
		r := readTable(table)
		if (page.Page{Pieces: r.pieces}).Rows(); r.sure > r.letters {
			t.Errorf("%d of %d letters are sure", r.sure, r.letters)
		}
	})
}

func drawScan() (*image.Gray, error) {
	data, err := os.ReadFile("../examples/scans/scan.jpg")
	if err != nil {
		return nil, err
	}
	return picture.Decode(io.NewSectionReader(strings.NewReader(string(data)), 0, int64(len(data))), 0)
}

func TestATesseractThatFails(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	const lists = `[ "$1" = --list-langs ] && echo eng && exit; `
	for _, c := range []struct{ languages, script, want string }{
		{"eng", "", "needs the program tesseract"},
		{"eng+chi_sim", lists, "language chi_sim"},
		{"eng", lists + "echo out of luck >&2; exit 1", "out of luck"},
		{"eng", lists + "while :; do :; done", "longer than the limit"},
	} {
		dir := t.TempDir()
		if t.Setenv("PATH", dir); c.script != "" {
			if err := os.WriteFile(filepath.Join(dir, program), []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		ocr := New(c.languages)
		if strings.Contains(c.want, "limit") {
			ocr.limit = time.Second
		}
		_, err := ocr.Read(t.Context(), drawScan, 0)
		if errors.Is(err, doc.ErrNoOCR) {
			err = ocr.Lack()
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
