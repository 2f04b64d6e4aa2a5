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
	g = evenLight(cutOut(shrink(g, int(math.Ceil(math.Sqrt(float64(len(g.Pix))/workingPixels))))))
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
	if 3*lying > 2*len(letters) { // Most letters are taller than wide.
		s.Turns = [4]int{1, 3, 0, 2}
	}
	return s
}

func findLetters(g *image.Gray) (letters []letter) {
	ink := min(threshold(g), 215)
	eachPatch(g, func(v uint8) bool { return v <= ink }, func(pixels []int32) {
		var box image.Rectangle
		for _, at := range pixels {
			x, y := int(at)%g.Stride, int(at)/g.Stride
			box = box.Union(image.Rect(x, y, x+1, y+1))
		}
		l := letter{width: float64(box.Dx()), height: float64(box.Dy())}
		if l.size() >= 6 && l.size() < 400 && l.size() < 3*min(l.width, l.height) {
			for i := len(letters) % 7; i < len(pixels); i += len(pixels)/12 + 1 {
				l.ink = append(l.ink, point{float64(int(pixels[i]) % g.Stride), float64(int(pixels[i]) / g.Stride)})
			}
			letters = append(letters, l)
		}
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
func slantOf(letters []letter, size float64) (best float64) {
	const degree = math.Pi / 180
	const mostPoints = 12_000
	var ink []point
	reach := 0.0
	for _, l := range letters[:min(len(letters), mostPoints/12)] {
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
// Soft blurs it, which joins the dots of a till's printer.
func (s *Sheet) Upright(turns int, letterHeight float64, soft bool) *image.Gray {
	scale := min(letterHeight/s.letter, math.Sqrt(workingPixels/float64(len(s.gray.Pix))))
	from := s.gray
	if n := int(1 / scale); n > 1 {
		from = shrink(from, n)
		scale *= float64(s.gray.Rect.Dx()) / float64(from.Rect.Dx())
	}
	sin, cos := math.Sincos(s.slant + float64(turns)*math.Pi/2)
	w, h := float64(from.Rect.Dx()), float64(from.Rect.Dy())
	width, height := (w*math.Abs(cos)+h*math.Abs(sin))*scale, (w*math.Abs(sin)+h*math.Abs(cos))*scale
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
	ink, before := min(threshold(g), 215), slices.Clone(g.Pix)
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
