package picture

import "image"

// point is a place in a picture, in pixels from its top left corner.
type point struct{ x, y float64 }

func newGray(width, height int) *image.Gray {
	return image.NewGray(image.Rect(0, 0, max(width, 1), max(height, 1)))
}

// placeOf returns the column and the row of a pixel, by its index in g.Pix.
func placeOf(g *image.Gray, index int32) (x, y int) {
	return int(index) % g.Stride, int(index) / g.Stride
}

// shrink makes one pixel of each square of n by n, with their mean.
func shrink(from *image.Gray, n int) *image.Gray {
	if n = min(n, from.Rect.Dx(), from.Rect.Dy()); n <= 1 {
		return from
	}
	to := newGray(from.Rect.Dx()/n, from.Rect.Dy()/n)
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			sum := 0
			for row := y * n; row < (y+1)*n; row++ {
				for _, v := range from.Pix[row*from.Stride+x*n:][:n] {
					sum += int(v)
				}
			}
			to.Pix[y*to.Stride+x] = uint8(sum / (n * n))
		}
	}
	return to
}

// sample returns the brightness at a place that may lie between pixels. Outside the picture, it is that of the nearest edge.
func sample(g *image.Gray, p point) float64 {
	lastX, lastY := g.Rect.Dx()-1, g.Rect.Dy()-1
	x, y := min(max(p.x-0.5, 0), float64(lastX)), min(max(p.y-0.5, 0), float64(lastY))
	left, top := int(x), int(y)
	right, fx, fy := min(left+1, lastX), x-float64(left), y-float64(top)
	above, below := g.Pix[top*g.Stride:], g.Pix[min(top+1, lastY)*g.Stride:]
	return (float64(above[left])*(1-fx)+float64(above[right])*fx)*(1-fy) + (float64(below[left])*(1-fx)+float64(below[right])*fx)*fy
}

// warp draws a new picture, taking each pixel from the place that source names. Outside the old one lies white.
func warp(from *image.Gray, width, height int, source func(point) point) *image.Gray {
	to, right, bottom := newGray(width, height), float64(from.Rect.Dx()), float64(from.Rect.Dy())
	for y := range to.Rect.Dy() {
		for x := range to.Rect.Dx() {
			v := uint8(255)
			if p := source(point{float64(x) + 0.5, float64(y) + 0.5}); p.x >= 0 && p.y >= 0 && p.x <= right && p.y <= bottom {
				v = uint8(sample(from, p) + 0.5)
			}
			to.Pix[y*to.Stride+x] = v
		}
	}
	return to
}

// around makes each pixel from the nine around it: it merges three in each row, and then three in each column.
// With mean that blurs, with brightest it thins the ink, and with darkest it thickens it.
func around(from *image.Gray, merge func(before, own, after uint8) uint8) *image.Gray {
	width, height := from.Rect.Dx(), from.Rect.Dy()
	rows, to := newGray(width, height), newGray(width, height)
	for y := range height {
		row := from.Pix[y*width:][:width]
		for x, v := range row {
			rows.Pix[y*width+x] = merge(row[max(x-1, 0)], v, row[min(x+1, width-1)])
		}
	}
	for y := range height {
		above, below := rows.Pix[max(y-1, 0)*width:], rows.Pix[min(y+1, height-1)*width:]
		for x, v := range rows.Pix[y*width:][:width] {
			to.Pix[y*width+x] = merge(above[x], v, below[x])
		}
	}
	return to
}

func mean(a, b, c uint8) uint8      { return uint8((int(a) + int(b) + int(c) + 1) / 3) }
func brightest(a, b, c uint8) uint8 { return max(a, b, c) }
func darkest(a, b, c uint8) uint8   { return min(a, b, c) }

// threshold returns the brightness that best parts dark from light, by Otsu's method. Dark pixels are at or below it.
func threshold(g *image.Gray) (best uint8) {
	var counts [256]float64
	var all, sum, dark, darkSum, widest float64
	for _, v := range g.Pix {
		counts[v]++
	}
	for v, n := range counts {
		all, sum = all+n, sum+n*float64(v)
	}
	for v, n := range counts {
		if dark, darkSum = dark+n, darkSum+n*float64(v); dark == 0 || dark == all {
			continue
		}
		apart := (sum-darkSum)/(all-dark) - darkSum/dark
		if spread := dark * (all - dark) * apart * apart; spread > widest {
			best, widest = uint8(v), spread
		}
	}
	return best
}

// inkLevel returns the brightness at or below which a pixel is ink. On a nearly
// blank page the threshold would part shades of the paper, so it has an upper limit.
func inkLevel(g *image.Gray) uint8 { return min(threshold(g), 215) }

// eachPatch calls found with each connected patch of the pixels whose brightness belongs.
// They are given as indexes in g.Pix, which hold only during the call.
func eachPatch(g *image.Gray, belongs func(uint8) bool, found func(pixels []int32)) {
	width, seen := int32(g.Stride), make([]bool, len(g.Pix))
	var patch []int32
	add := func(i int32) {
		if i >= 0 && int(i) < len(seen) && !seen[i] && belongs(g.Pix[i]) {
			seen[i], patch = true, append(patch, i)
		}
	}
	for start := range g.Pix {
		patch = patch[:0]
		add(int32(start))
		for next := 0; next < len(patch); next++ {
			i := patch[next]
			add(i - width)
			add(i + width)
			if i%width > 0 {
				add(i - 1)
			}
			if i%width < width-1 {
				add(i + 1)
			}
		}
		if len(patch) > 0 {
			found(patch)
		}
	}
}
