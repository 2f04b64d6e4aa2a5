package qrcode

import (
	"bytes"
	"fmt"
	"image/png"
	"regexp"
	"strings"
	"testing"
)

func TestLongestText(t *testing.T) {
	if _, err := New(strings.Repeat("é", 2330/2)); err != nil {
		t.Error(err)
	}
	if _, err := New(strings.Repeat("a", 2400)); err == nil || !strings.Contains(err.Error(), "2400 bytes") {
		t.Errorf("got %v", err)
	}
}

// A script has zbarimg read the PNG, so this vouches for the SVG.
func TestSVGAndPNGShowTheSameModules(t *testing.T) {
	code, err := New("https://example.com/报告")
	if err != nil {
		t.Fatal(err)
	}
	var drawing, bitmap bytes.Buffer
	_, _ = code.SVG(&drawing), code.PNG(&bitmap)
	picture, err := png.Decode(&bitmap)
	if err != nil {
		t.Fatal(err)
	}
	dark := map[[2]int]bool{}
	for _, run := range regexp.MustCompile(`M\d+ \d+h\d+`).FindAllString(drawing.String(), -1) {
		var x, y, n int
		_, _ = fmt.Sscanf(run, "M%d %dh%d", &x, &y, &n)
		for i := range n {
			dark[[2]int{x + i, y}] = true
		}
	}
	side := picture.Bounds().Dx() / scale
	for i := range side * side {
		if red, _, _, _ := picture.At(i%side*scale, i/side*scale).RGBA(); (red == 0) != dark[[2]int{i % side, i / side}] {
			t.Fatalf("they differ at %d, %d", i%side, i/side)
		}
	}
}
