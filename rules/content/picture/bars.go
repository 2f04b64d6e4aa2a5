package picture

import (
	"image"
	"slices"
)

const (
	// barLevel is the brightness, where the paper's is 255, at or below which a ground is dark enough for white letters.
	barLevel = 165
	// fewestHoles is how many letters a bar has at least. A black letter has at most two holes.
	fewestHoles = 3
)

// invertBars turns light letters on a dark ground, as in a table's head or the box
// around a total, into dark ones on paper. A bar is a solid dark patch with small holes in it.
func invertBars(g *image.Gray) *image.Gray {
	side := min(g.Rect.Dx(), g.Rect.Dy())
	n := side/50 + 1
	paper := shrink(g, n)
	for range 8 { // This reaches the paper from the middle of a broad bar.
		paper = around(paper, brightest)
	}
	level := divide(g, paper, n)

	// Each pixel of a bar gets the bar's number, from 1.
	numbers := newGray(g.Rect.Dx(), g.Rect.Dy())
	bars := []bar{{}}
	eachPatch(level, func(v uint8) bool { return v <= barLevel }, func(pixels []int32) {
		if len(bars) < 256 && len(pixels) > side*side/600 && isSolid(level, pixels, max(4, side/300)) {
			for _, at := range pixels {
				numbers.Pix[at] = uint8(len(bars))
			}
			bars = append(bars, bar{ground: slices.Clone(pixels)})
		}
	})
	if len(bars) == 1 {
		return g
	}
	eachPatch(numbers, func(number uint8) bool { return number == 0 }, func(pixels []int32) {
		// A patch starts with its topmost pixel, so the one above that is of the bar around it.
		if above := int(pixels[0]) - numbers.Stride; above >= 0 && len(pixels) > 8 && len(pixels) < side*side/400 {
			b := &bars[numbers.Pix[above]]
			b.letters, b.holes = append(b.letters, pixels...), b.holes+1
		}
	})
	inverted := &image.Gray{Pix: slices.Clone(g.Pix), Stride: g.Stride, Rect: g.Rect}
	for _, b := range bars {
		if b.holes >= fewestHoles {
			b.invert(inverted, level, func(x, y int) float64 { return sample(paper, point{float64(x) / float64(n), float64(y) / float64(n)}) })
		}
	}
	return inverted
}

// bar has the pixels of a dark ground and of the letters on it, as indexes in a picture's Pix.
type bar struct {
	ground, letters []int32
	holes           int
}

// isSolid reports whether a dark patch is no mesh of strokes: from a third of its pixels, it goes on for reach to all four sides.
func isSolid(level *image.Gray, pixels []int32, reach int) bool {
	isLight := func(at int) bool { return at < 0 || at >= len(level.Pix) || level.Pix[at] > barLevel }
	inner := 0
	for _, pixel := range pixels {
		if at := int(pixel); !isLight(at-reach) && !isLight(at+reach) && !isLight(at-reach*level.Stride) && !isLight(at+reach*level.Stride) {
			inner++
		}
	}
	return 3*inner >= len(pixels)
}

// invert draws the bar anew in g, with its ground as bright as the paper there and its letters black.
func (b bar) invert(g, level *image.Gray, paperAt func(x, y int) float64) {
	sum := 0
	for _, at := range b.ground {
		sum += int(level.Pix[at])
	}
	shade := float64(sum)/float64(len(b.ground)) + 12 // A little more than the mean, so that its grain is white too.
	for _, at := range slices.Concat(b.ground, b.letters) {
		ink := max(0, float64(level.Pix[at])-shade) / (255 - shade)
		g.Pix[at] = uint8(paperAt(placeOf(g, at)) * (1 - ink))
	}
}
