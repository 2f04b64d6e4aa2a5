package picture

import (
	"image"
	"math"
	"slices"
)

// cutOut returns the sheet of paper that a photo shows on a darker ground, as if seen
// from straight above. A picture that shows no whole sheet is returned as it is.
func cutOut(photo *image.Gray) *image.Gray {
	n := max(photo.Rect.Dx(), photo.Rect.Dy())/400 + 1            // The sheet is looked for in a copy of at most 400 pixels a side.
	small := around(around(shrink(photo, n), brightest), darkest) // The text is gone from it.
	ground := threshold(small)
	var paper []int32
	eachPatch(small, func(v uint8) bool { return v > ground }, func(pixels []int32) {
		if len(pixels) > len(paper) {
			paper = slices.Clone(pixels)
		}
	})
	if len(paper)*10 < len(small.Pix) || len(paper)*10 > 9*len(small.Pix) { // It is too small for a sheet, or no ground shows.
		return photo
	}
	corners := cornersOf(small, paper)
	fill := float64(len(paper)) / area(corners)
	if fill < 0.9 || fill > 1.04 || touchesEdge(corners, small.Rect) {
		return photo // What is bright is no whole four-sided shape, as where a shadow falls on the page.
	}
	for i, c := range corners {
		corners[i] = point{c.x * float64(n), c.y * float64(n)}
	}
	side := func(a, b int) float64 { return math.Hypot(corners[a].x-corners[b].x, corners[a].y-corners[b].y) }
	width, height := max(side(0, 1), side(3, 2)), max(side(0, 3), side(1, 2))
	project := perspective(corners)
	return warp(photo, int(width), int(height), func(p point) point { return project(p.x/width, p.y/height) })
}

// cornersOf returns the pixels that lie furthest to the top left, top right, bottom right and bottom left.
func cornersOf(g *image.Gray, pixels []int32) (corners [4]point) {
	for i, toward := range [4]point{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
		furthest := math.Inf(-1)
		for _, at := range pixels {
			x, y := placeOf(g, at)
			p := point{float64(x) + 0.5, float64(y) + 0.5}
			if far := p.x*toward.x + p.y*toward.y; far > furthest {
				corners[i], furthest = p, far
			}
		}
	}
	return corners
}

// area returns that of a four-sided shape, by its diagonals.
func area(c [4]point) float64 {
	return math.Abs((c[2].x-c[0].x)*(c[3].y-c[1].y)-(c[3].x-c[1].x)*(c[2].y-c[0].y)) / 2
}

func touchesEdge(corners [4]point, frame image.Rectangle) bool {
	return slices.ContainsFunc(corners[:], func(p point) bool { return !image.Pt(int(p.x), int(p.y)).In(frame.Inset(1)) })
}

// perspective returns the projection that takes the unit square to the four corners.
func perspective(c [4]point) func(u, v float64) point {
	sx, sy := c[0].x-c[1].x+c[2].x-c[3].x, c[0].y-c[1].y+c[2].y-c[3].y
	dx1, dy1, dx2, dy2 := c[1].x-c[2].x, c[1].y-c[2].y, c[3].x-c[2].x, c[3].y-c[2].y
	det := dx1*dy2 - dx2*dy1
	g, h := (sx*dy2-dx2*sy)/det, (dx1*sy-sx*dy1)/det
	return func(u, v float64) point {
		w0, w1, w3, w := 1-u-v, u*(1+g), v*(1+h), 1+g*u+h*v
		return point{(w0*c[0].x + w1*c[1].x + w3*c[3].x) / w, (w0*c[0].y + w1*c[1].y + w3*c[3].y) / w}
	}
}

// evenLight makes the paper white everywhere, in shadow too: it divides each pixel by the brightness of the paper around it.
func evenLight(g *image.Gray) *image.Gray {
	n := min(g.Rect.Dx(), g.Rect.Dy())/200 + 1
	paper := shrink(g, n)
	for _, merge := range []func(a, b, c uint8) uint8{brightest, brightest, brightest, darkest, darkest, darkest, mean} {
		paper = around(paper, merge) // Ink is thinner than this wipes out, and a shadow is wider.
	}
	return divide(g, paper, n)
}

// divide returns how bright each pixel is beside the paper there, whose picture is n times smaller.
func divide(g, paper *image.Gray, n int) *image.Gray {
	even := newGray(g.Rect.Dx(), g.Rect.Dy())
	for y := range g.Rect.Dy() {
		for x := range g.Rect.Dx() {
			white := sample(paper, point{(float64(x) + 0.5) / float64(n), (float64(y) + 0.5) / float64(n)})
			even.Pix[y*even.Stride+x] = uint8(min(255, 255*(float64(g.Pix[y*g.Stride+x])+16)/(white+16)))
		}
	}
	return even
}
