package value

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"testing"
)

func mustType(t testing.TB, spec string) Type {
	t.Helper()
	typ, err := ParseType(spec)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func wantRead(t *testing.T, spec string, h *Habits, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got, err := mustType(t, spec).Read(OfText(text), h, nil); err != nil || got.String() != want {
			t.Errorf("%q as %s = %q, %v; want %q", text, spec, got, err, want)
		}
	}
}

func wantRefused(t *testing.T, spec string, h *Habits, cause string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		got, err := mustType(t, spec).Read(OfText(text), h, nil)
		if err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), strconv.Quote(text)) ||
			errors.Is(err, ErrAmbiguous) != strings.Contains(err.Error(), "ambiguous") {
			t.Errorf("%q as %s = %q, %v; want an error with %q", text, spec, got, err, cause)
		}
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	wantRead(t, "number", nil, map[string]string{
		"12.50": "12.50", " 00742 ": "742", "+5": "5", ".5": "0.5", "0,125": "0.125", "1234.567": "1234.567", "12,5": "12.5", "": "", "  ": "",
		"1.234,56": "1234.56", "€ 1,234.56": "1234.56", "1,234,567": "1234567", "1.234.567": "1234567", "12,34,567.89": "1234567.89",
		"1 234,56 €": "1234.56", "1\u00a0234": "1234", "1\u202f234,567": "1234.567", "CHF 1'234.50": "1234.50", "1’234": "1234", "Fr. 12.-": "12", "45,- €": "45",
		"US$5": "5", "R$ 1.234,00": "1234.00", "12.00 USD": "12.00", "$12.00 USD": "12.00", "Rs.100": "100", "99 zł": "99", "￥１，２３４．５０": "1234.50", "88元": "88",
		"(1,234.50)": "-1234.50", "($5)": "-5", "$ (5.00)": "-5.00", "(5) EUR": "-5", "-$5": "-5", "$-5": "-5", "12,50-": "-12.50", "−7": "-7", "\u200e–7": "-7",
		"$54.10 cr": "-54.10", "1,200.50CR": "-1200.50", "£7 Cr.": "-7", "9,90 EUR credit": "-9.90", "54.10 DR": "54.10", "5 IDR": "5", "5.00 SCR": "5.00",
		"1.5e3": "1.5e3", "1,23E+15": "1.23E+15", "12345678901234567890.10": "12345678901234567890.10", "12.50.": "12.50",
	})
	wantRefused(t, "number", nil, "not a number",
		"n/a", "-", "5 kg", "$5M", "12%", "100 CR", "₹1.25 Cr", "-5.00 CR", "(5.00) DR", "5.00 kg CR", "ABC 5", "0x1F", "1,23,4", "1.2.3", "1,234.567,8", "12 34", "--5", "(5", "(-5)", "2024-01-05", "1e", "NaN", "5-6", "5 ft")
	wantRefused(t, "number", nil, `"number:,"`, "1.234", "1,234", "$12,345")
	wantRead(t, "number:,", nil, map[string]string{"1.234": "1234", "1,234": "1.234"})
	wantRefused(t, "number:,", nil, "decimal mark", "12.50")
}

func TestHabitsSettleNumbers(t *testing.T) {
	var comma, point, none Habits
	comma.Observe(TypeOf(Number), "9,50")
	point.ObserveText("Shipping $4.99, due soon.")
	none.ObserveText("Version 2.10, v3.14, section 1.2, host 192.168.100.200, 03.04.2024 um 10.30 Uhr, 10:00:01.25, items 1,2 and 5.678")
	wantRead(t, "number", &comma, map[string]string{"1.234": "1234", "1,234": "1.234", "2.5": "2.5"})
	wantRead(t, "number", &point, map[string]string{"1.234": "1.234", "1,234": "1234"})
	wantRefused(t, "number", &none, "ambiguous", "1.234")
	comma.Merge(point)
	wantRefused(t, "number", &comma, "both ways", "1.234")
}

func TestParseTypeRefuses(t *testing.T) {
	for spec, want := range map[string]string{"integer": "use number", "number:x": "decimal mark", "date:DD/MM/YYYY": "%Y", "date:%d/%m": "no year"} {
		if _, err := ParseType(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestFloat(t *testing.T) {
	for text, want := range map[string]float64{"0": 0, "-12.5": -12.5, "  7  ": 7, "+.5": 0.5, "5.": 5, "1e3": 1000, "0.1234567890123456789": 0.1234567890123456789} {
		if got, ok := OfText(text).Float(); !ok || got != want {
			t.Errorf("%q = %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "-", ".", "1,5", "1.2.3", "0x1F", "inf", "NaN", "1_000", "12e345", "e5", "5-"} {
		if got, ok := OfText(text).Float(); ok {
			t.Errorf("%q = %v, want no number", text, got)
		}
	}
	if n := testing.AllocsPerRun(10, func() { OfText("612.50").Float(); OfText("none").Float(); OfText(" 1e3").Float() }); n != 0 {
		t.Errorf("Float allocates %v times", n)
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"(€ 1.234,56)", "-0.000000000000001", "1'000e5", "１２", "999999999999999.9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := OfText(text).Float(); ok {
			if want, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil || got != want {
				t.Fatalf("Float = %v, strconv gives %v, %v", got, want, err)
			}
		}
		if v, err := TypeOf(Number).Read(OfText(text), nil, nil); err == nil && !v.IsMissing() && !json.Valid([]byte(v.String())) {
			t.Fatalf("%q is not a JSON number", v)
		}
	})
}
