package invoice_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"filemill/cache"
	"filemill/ocr"
	"filemill/rules/content/doc"
	"filemill/rules/content/invoice"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

var (
	receipts   = flag.String("receipts", "", "a folder of SROIE's scans, each with its answers in a .json file")
	electronic = flag.String("electronic", "", "a folder of PDFs with an e-invoice inside, whose pages are held against that")
	kept       = flag.String("cache", "", "a folder to keep OCR's readings in")
)

// sample is a document with the right answer for some fields. It has no answers if it is no invoice.
type sample struct {
	path    string
	answers map[string]string
}

type tally struct{ stated, found, right int }

// measure reads the samples' pages, and counts by field. Under "none" it counts those that are no invoice.
func measure(t *testing.T, docs *doc.Reader, samples []sample, order value.Order) map[string]*tally {
	counts := map[string]*tally{"none": {}}
	for _, name := range invoice.Names() {
		counts[name] = &tally{}
	}
	read, errs := make([]invoice.Invoice, len(samples)), make([]error, len(samples))
	var readers sync.WaitGroup
	for i, s := range samples {
		data := contentOf(t, s.path)
		readers.Go(func() {
			read[i], errs[i] = invoice.FromPaper(t.Context(), docs, filepath.Ext(s.path)[1:], io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), order)
		})
	}
	readers.Wait()
	for i, s := range samples {
		_, refused := errors.AsType[*invoice.NotOne](errs[i])
		if errs[i] != nil && !refused {
			t.Errorf("%s: %v", s.path, errs[i])
		}
		if s.answers == nil {
			counts["none"].add("x", "x", refused || slices.ContainsFunc(read[i][:invoice.Currency], func(f invoice.Field) bool { return f.Text == "" }))
		}
		for field, name := range invoice.Names() {
			want, known := s.answers[name]
			got := read[i][field].Text
			if right := got == want || name == "vendor" && letters(got) == letters(want); known {
				if counts[name].add(want, got, right); got != "" && !right {
					t.Logf("%s: %s is %q, not %q", s.path, name, got, want)
				}
			}
		}
	}
	for _, name := range append(invoice.Names(), "none") {
		if c := counts[name]; c.stated > 0 {
			t.Logf("%-8s %3d stated, %3d found, %3d right", name, c.stated, c.found, c.right)
		}
	}
	return counts
}

func (c *tally) add(want, got string, right bool) {
	if want != "" {
		c.stated++
	}
	if got != "" {
		if c.found++; right {
			c.right++
		}
	}
}

func letters(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), ""))
}

func contentOf(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// TestMadeUpInvoices reads two sets: the one that the rules were written on, and one that was kept from them.
func TestMadeUpInvoices(t *testing.T) {
	docs := doc.NewReader(doc.Cache{})
	defer docs.Close()
	for set, least := range map[string]struct{ found, right float64 }{"known": {0.9, 0.98}, "unseen": {0.7, 0.93}} {
		t.Run(set, func(t *testing.T) {
			rows, err := csv.NewReader(bytes.NewReader(contentOf(t, filepath.Join("testdata", set, "answers.csv")))).ReadAll()
			if err != nil {
				t.Fatal(err)
			}
			var samples []sample
			for _, row := range rows[1:] {
				s := sample{path: filepath.Join("testdata", set, row[0])}
				for i := 1; i < len(row) && strings.Join(row[1:], "") != ""; i++ {
					if s.answers == nil {
						s.answers = map[string]string{}
					}
					s.answers[rows[0][i]] = row[i]
				}
				samples = append(samples, s)
			}
			counts := measure(t, docs, samples, value.Unsettled)
			for _, name := range append(invoice.Names()[:invoice.Currency], "none") {
				if c := counts[name]; float64(c.right) < least.found*float64(c.stated) || name != "none" && float64(c.right) < least.right*float64(c.found) {
					t.Errorf("%s: %+v", name, *c)
				}
			}
		})
	}
}

func TestPagesOfElectronicInvoices(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*electronic, "*.pdf"))
	if *electronic == "" {
		t.Skip("it measures the folder that -electronic names")
	}
	docs := doc.NewReader(doc.Cache{})
	defer docs.Close()
	var samples []sample
	for _, path := range paths {
		s := sample{path, map[string]string{}}
		file, err := codec.Open(t.Context(), codec.Input{Name: path, Open: func() (io.ReadCloser, error) { return os.Open(path) }}, codec.Options{From: codec.Invoice, Docs: docs})
		if err == nil {
			err = stream.Each(t.Context(), file, func(r *value.Record) error {
				for i, name := range invoice.Names()[:invoice.Due] { // A page often has a due date that the XML leaves in words.
					s.answers[name] = r.Values[i].String()
				}
				return nil
			})
		}
		if samples = append(samples, s); err != nil {
			t.Fatal(err)
		}
	}
	counts := measure(t, docs, samples, value.Unsettled)
	for _, name := range []string{"number", "date", "total"} {
		if c := counts[name]; 10*c.found < 9*c.stated || 100*c.right < 98*c.found {
			t.Errorf("%s: %+v", name, *c)
		}
	}
}

// TestReceipts counts every third receipt apart. The rules were written on the others.
func TestReceipts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(*receipts, "*.jpg"))
	if *receipts == "" {
		t.Skip("it measures the folder that -receipts names")
	}
	docs := doc.NewReader(doc.Cache{Pages: cache.Open(*kept, cache.Pages())}).WithOCR(ocr.New("eng"))
	sets := map[string][]sample{}
	for i, path := range paths {
		var label struct{ Company, Date, Total string }
		if err := json.Unmarshal(contentOf(t, strings.TrimSuffix(path, "jpg")+"json"), &label); err != nil {
			t.Fatal(err)
		}
		date, _ := value.TypeOf(value.Date).Read(value.OfText(strings.Trim(label.Date, "()")), &value.Habits{Otherwise: value.DayFirst}, nil)
		s := sample{path, map[string]string{"vendor": label.Company, "date": date.String()}}
		if total, ok := value.OfText(strings.TrimLeft(label.Total, "RM$ ")).Rat(); ok {
			s.answers["total"] = total.FloatString(2)
		}
		set := map[bool]string{false: "known", true: "unseen"}[i%3 == 2]
		sets[set] = append(sets[set], s)
	}
	for set, samples := range sets {
		t.Run(set, func(t *testing.T) {
			counts := measure(t, docs, samples, value.DayFirst)
			date, total := counts["date"], counts["total"]
			if right := date.right + total.right; 10*right < 7*(date.stated+total.stated) || 100*right < 95*(date.found+total.found) {
				t.Errorf("dates: %+v, totals: %+v", *date, *total)
			}
		})
	}
}
