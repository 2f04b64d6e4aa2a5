package jobs

import (
	"regexp"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/charset"
	"filemill/rules/option"
	"filemill/rules/value"
)

const encodingKey = "encoding"

// Reading has the keys that say how files are read. Each holds for a whole run. The command line
// overrides the job, which overrides config.yaml.
type Reading struct{ Encoding, DateOrder, OCR option.Text }

// Declare adds the keys to set.
func (r *Reading) Declare(set *option.Set) {
	set.Text(&r.Encoding, encodingKey, "What a file, or a name in an archive, is in when it is not UTF-8 and names no encoding, such as windows-1252").Config()
	set.Text(&r.DateOrder, "date_order", "How to read a date such as 03/04/2026 where its file does not show that: dmy or mdy").Config()
	set.Text(&r.OCR, "ocr", "Read the text of pictures and scanned pages with tesseract: true for English, or languages such as eng+deu")
}

// over returns r, with what it does not give taken from below.
func (r Reading) over(below Reading) Reading {
	or := func(upper, lower option.Text) option.Text {
		if upper.Given {
			return upper
		}
		return lower
	}
	return Reading{or(r.Encoding, below.Encoding), or(r.DateOrder, below.DateOrder), or(r.OCR, below.OCR)}
}

// applyTo checks the keys, and puts their values into a run's settings.
func (r Reading) applyTo(into *step.Settings) (errs []error) {
	if _, err := charset.Lookup(r.Encoding.Value); err != nil && r.Encoding.Given {
		errs = append(errs, r.Encoding.Pos.Errorf("%v", err))
	}
	order, known := map[string]value.Order{"dmy": value.DayFirst, "mdy": value.MonthFirst}[strings.ToLower(r.DateOrder.Value)]
	if !known && r.DateOrder.Given {
		errs = append(errs, r.DateOrder.Pos.Errorf("date_order is dmy, if the day comes first, or mdy, if the month does"))
	}
	languages, known := Languages(r.OCR.Value)
	if !known && r.OCR.Given {
		errs = append(errs, r.OCR.Pos.Errorf("ocr is true, false, or tesseract's names for languages, such as deu or eng+chi_sim"))
	}
	into.Encoding, into.DateOrder, into.OCR = r.Encoding.Value, order, languages
	return errs
}

// Languages reads a value of `ocr`. It gives "" for false.
func Languages(ocr string) (languages string, ok bool) {
	switch ocr = strings.ToLower(ocr); ocr {
	case "true", "yes", "on":
		return "eng", true
	case "", "false", "no", "off":
		return "", ocr != ""
	}
	ok, _ = regexp.MatchString(`^[a-z]{3}(_[a-z]+)*(\+[a-z]{3}(_[a-z]+)*)*$`, ocr)
	return ocr, ok
}

// setReading settles how the run reads files. A mistake in the job's own keys counts even where the command line overrides them.
func (c Compiler) setReading(b *step.Builder, own Reading) {
	for _, err := range append(own.applyTo(b.Settings), c.Reading.applyTo(b.Settings)...) {
		b.Add(err)
	}
	c.Reading.over(own).over(c.Config.reading).applyTo(b.Settings)
}

// checkUsedReading refuses a used job whose files would be read otherwise than it says.
func (w *compilation) checkUsedReading(used Definition, r Reading, at option.Pos) {
	var its step.Settings
	r.applyTo(&its)
	for _, key := range []struct {
		name        string
		own, forced option.Text
		same        bool
	}{
		{encodingKey, r.Encoding, w.Reading.Encoding, strings.EqualFold(its.Encoding, w.b.Encoding)},
		{"date_order", r.DateOrder, w.Reading.DateOrder, its.DateOrder == w.b.DateOrder},
		{"ocr", r.OCR, w.Reading.OCR, (its.OCR == "") == (w.b.OCR == "")}, // The outer job may name other languages.
	} {
		if key.own.Given && !key.forced.Given && !key.same {
			w.b.Refuse(at, "%s has `%s: %s`, which holds for a whole run: add that line to this job", used.Name, key.name, key.own.Value)
		}
	}
}
