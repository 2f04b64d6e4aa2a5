package naming

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestFold(t *testing.T) {
	for name, want := range map[string]string{
		"": "", "IMG_1.JPG": "img_1.jpg", "Cafe\u0301": "café", "ΟΔΟΣ": "οδοσ", "οδος": "οδοσ",
		"J\u030c": "ǰ", "Sıra": "sıra", "Straße": "straße", "A\xff\xfe": "a\xff\xfe",
	} {
		if got := Fold(name); got != want {
			t.Errorf("Fold(%q) = %q, want %q", name, got, want)
		}
	}
	if n := testing.AllocsPerRun(10, func() { Fold("report-2.pdf") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestAllSpellingsFoldAlike(t *testing.T) {
	letters, random := []rune("aAjJkKsSſσςΣéÉÅµǰ.中\u0301\u030c\u212a"), rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		name := ""
		for range random.IntN(6) {
			name += string(letters[random.IntN(len(letters))])
		}
		for _, other := range []string{Fold(name), norm.NFD.String(name), strings.ToUpper(name), strings.ToLower(name)} {
			if Fold(other) != Fold(name) {
				t.Fatalf("%+q folds to %+q, but %+q to %+q", name, Fold(name), other, Fold(other))
			}
		}
	}
}
