package ledger

import (
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/klauspost/compress/zip"
)

// A workbook saves each formula's result beside it, and new rows put those results out of date.
// LibreOffice works out a formula that has none, and Excel all of them if the workbook asks it to.

// result is the saved result of a formula.
type result struct {
	span
	reaches bool // beyond single cells of its own sheet, and so perhaps to the new rows
}

// outlines returns the outline of each sheet that changes, by its part's name, with only the results that may go out of date.
func (s *sheet) outlines(archive *zip.Reader) (all map[string]outline, anyResult bool, err error) {
	all = map[string]outline{}
	for _, part := range archive.File {
		if !slices.ContainsFunc(s.book.Sheets(), func(name string) bool { return s.book.Part(name) == part.Name }) {
			continue
		}
		o, err := outlineOf(part, s.top)
		if err != nil {
			return nil, false, err
		}
		isOwn := part.Name == s.book.Part(s.name)
		o.results = slices.DeleteFunc(o.results, func(r result) bool { return isOwn && !r.reaches })
		if isOwn || len(o.results) > 0 {
			all[part.Name], anyResult = o, anyResult || len(o.results) > 0
		}
	}
	return all, anyResult, nil
}

// copyWithout copies a sheet and leaves out some saved results.
func copyWithout(w io.Writer, part *zip.File, results []result) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	e := &editor{w: w, r: r, drops: results}
	if e.replace(span{from: results[len(results)-1].to, to: results[len(results)-1].to}, ""); e.err != nil {
		return e.err
	}
	_, err = io.Copy(w, r)
	return err
}

var calculation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<calcPr\b(?:([^>]*?) fullCalcOnLoad="\w*")?`) })

// copyAskingToCalculate copies a workbook's main part, so that it asks to be calculated when it is opened.
func copyAskingToCalculate(w io.Writer, part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	// With no calcPr, Excel takes the workbook for an older program's, and calculates it anyway.
	_, err = io.WriteString(w, calculation().ReplaceAllString(string(data), `<calcPr fullCalcOnLoad="1"$1`))
	return err
}
