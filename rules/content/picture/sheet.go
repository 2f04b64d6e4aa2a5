package picture

import (
	"image"
	"math"
	"slices"
)

const (
	// workingPixels is the most that a picture keeps: a sheet of A4 at 400 dpi.
	workingPixels = 16_000_000
	fewestLetters = 4
	// inkPoints is how many of a letter's pixels are kept, to find the slant by.
	inkPoints = 12
)

// Sheet is a page whose letters have been measured.
type Sheet struct {
	gray   *image.Gray
	slant  float64 // of its lines or columns, in radians
	letter float64 // the height of a letter, in pixels
	// Turns lists the quarter turns that may set it upright, the likeliest first.
	Turns [4]int
}

// letter is a patch of ink that has about a letter's shape. In a blurred picture it may be a short word.
type letter struct {
	ink           []point // some of its pixels
	width, height float64
}

func (l letter) size() float64 { return max(l.width, l.height) }

// Find returns the page in a picture, or nil if nothing in it looks like letters.
func Find(g *image.Gray) *Sheet {
	g = shrink(g, int(math.Ceil(math.Sqrt(float64(len(g.Pix))/workingPixels))))
	g = evenLight(invertBars(cutOut(g)))
	letters := findLetters(g)
	if len(letters) < fewestLetters {
		return nil
	}
	s := &Sheet{gray: g, letter: usualSize(letters), Turns: [4]int{0, 2, 1, 3}}
	letters = slices.DeleteFunc(letters, func(l letter) bool { return l.size() < s.letter/2 || l.size() > 2*s.letter })
	s.slant = slantOf(letters, s.letter)
	lying := 0
	for _, l := range letters {
		if l.width > l.height {
			lying++
		}
	}
	if 3*lying > 2*len(letters) { // Upright letters are mostly taller than wide, so this page lies on its side.
		s.Turns = [4]int{1, 3, 0, 2}
	}
	return s
}

func findLetters(g *image.Gray) (letters []letter) {
	ink := inkLevel(g)
	eachPatch(g, func(v uint8) bool { return v <= ink }, func(pixels []int32) {
		var box image.Rectangle
		for _, at := range pixels {
			x, y := placeOf(g, at)
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
		l := letter{width: float64(box.Dx()), height: float64(box.Dy())}
		isSpeck, isDrawing, isStroke := l.size() < 6, l.size() >= 400, l.size() >= 3*min(l.width, l.height)
		if isSpeck || isDrawing || isStroke {
			return
		}
		// The first pixel differs from letter to letter, so that equal letters give different points.
		for i := len(letters) % 7; i < len(pixels); i += len(pixels)/inkPoints + 1 {
			x, y := placeOf(g, pixels[i])
			l.ink = append(l.ink, point{float64(x), float64(y)})
		}
		letters = append(letters, l)
	})
	return letters
}

// usualSize is the median of the letters' sizes, in which a large letter weighs more than a speck.
func usualSize(letters []letter) float64 {
	sizes, sum := make([]float64, len(letters)), 0.0
	for i, l := range letters {
		sizes[i], sum = l.size(), sum+l.size()
	}
	slices.Sort(sizes)
	for _, size := range sizes {
		if sum -= 2 * size; sum <= 0 {
			return size
		}
	}
	return 0
}

// slantOf returns the angle, within 45°, at which the letters line up best, across the page or down it.
// For each angle it counts the ink in narrow bands. Where those run along the lines of text, the counts rise and fall most sharply.
func slantOf(letters []letter, size float64) (best float64) {
	const degree = math.Pi / 180
	const mostPoints = 12_000
	var ink []point
	reach := 0.0 // No point is further from the corner.
	for _, l := range letters[:min(len(letters), mostPoints/inkPoints)] {
		for _, p := range l.ink {
			ink, reach = append(ink, p), max(reach, p.x+p.y)
		}
	}
	band := size / 6
	bands := make([]float64, int(2*reach/band)+2)
	linedUp := func(angle float64) (score float64) {
		sin, cos := math.Sincos(angle)
		clear(bands)
		for _, p := range ink {
			at := (p.y*cos - p.x*sin + reach) / band
			whole, part := math.Modf(at)
			bands[int(whole)] += 1 - part
			bands[int(whole)+1] += part
		}
		for i := 2; i < len(bands); i++ {
			score += (bands[i] - bands[i-2]) * (bands[i] - bands[i-2])
		}
		return score
	}
	highest := 0.0
	for angle := -45 * degree; angle < 45*degree; angle += degree / 5 {
		if score := max(linedUp(angle), linedUp(angle+math.Pi/2)); score > highest {
			best, highest = angle, score
		}
	}
	return best
}

// Upright draws the sheet level, after some quarter turns, with letters that are about so many pixels high.
// soft blurs it, which joins the dots of a till's printer.
func (s *Sheet) Upright(turns int, letterHeight float64, soft bool) *image.Gray {
	sin, cos := math.Sincos(s.slant + float64(turns)*math.Pi/2)
	frame := func(g *image.Gray) (width, height float64) {
		w, h := float64(g.Rect.Dx()), float64(g.Rect.Dy())
		return w*math.Abs(cos) + h*math.Abs(sin), w*math.Abs(sin) + h*math.Abs(cos)
	}
	width, height := frame(s.gray) // That of a long strip is many times the strip, once it is turned.
	scale := min(letterHeight/s.letter, math.Sqrt(workingPixels/max(float64(len(s.gray.Pix)), width*height/3)))
	from := s.gray
	if n := int(1 / scale); n > 1 { // warp alone would skip pixels, and so lose thin strokes.
		from = shrink(from, n)
		scale *= float64(s.gray.Rect.Dx()) / float64(from.Rect.Dx())
	}
	w, h := float64(from.Rect.Dx()), float64(from.Rect.Dy())
	width, height = frame(from)
	width, height = width*scale, height*scale
	level := warp(from, int(width), int(height), func(p point) point {
		x, y := (p.x-width/2)/scale, (p.y-height/2)/scale
		return point{x*cos - y*sin + w/2, x*sin + y*cos + h/2}
	})
	eraseRules(level, int(5*letterHeight))
	if soft {
		level = around(level, mean)
	}
	return level
}

// eraseRules whitens the straight lines that are at least so long, which OCR takes for letters.
func eraseRules(g *image.Gray, length int) {
	ink, before := inkLevel(g), slices.Clone(g.Pix)
	// erase walks count pixels of a row or a column. It also whitens those on both sides of a line, which are across away.
	erase := func(start, step, count, across int) {
		run := 0
		for i := 0; i <= count; i++ {
			if i < count && before[start+i*step] <= ink {
				run++
				continue
			}
			for at := start + (i-run)*step; run >= length && at < start+i*step; at += step {
				g.Pix[max(at-across, 0)], g.Pix[at], g.Pix[min(at+across, len(g.Pix)-1)] = 255, 255, 255
			}
			run = 0
		}
	}
	for y := range g.Rect.Dy() {
		erase(y*g.Stride, 1, g.Rect.Dx(), g.Stride)
	}
	for x := range g.Rect.Dx() {
		erase(x, g.Stride, g.Rect.Dy(), 1)
	}
}
