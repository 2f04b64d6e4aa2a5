package picture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

func white(width, height int) *image.Gray {
	g := newGray(width, height)
	copy(g.Pix, bytes.Repeat([]byte{255}, len(g.Pix)))
	return g
}

// typed returns a page of 900 by 600 pixels with twelve lines of text.
func typed() *image.Gray {
	small := white(300, 200)
	for line := range 12 {
		d := font.Drawer{Dst: small, Src: image.Black, Face: basicfont.Face7x13, Dot: fixed.P(15+line%3*2, 20+15*line)}
		d.DrawString("HARD BREAD 0" + strings.Repeat("8", line%4) + " AND THE SALT FOR 2946")
	}
	return around(warp(small, 900, 600, func(p point) point { return point{p.x / 3, p.y / 3} }), darkest)
}

func turned(g *image.Gray, degrees float64) *image.Gray {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return warp(g, 1100, 1100, func(p point) point {
		x, y := p.x-550, p.y-550
		return point{x*cos + y*sin + 450, y*cos - x*sin + 300}
	})
}

func TestFindMeasuresTheSlant(t *testing.T) {
	for _, c := range []struct {
		degrees, slant float64
	}{{0, 0}, {4, 4}, {-11, -11}, {183, 3}, {88, -2}, {-90, 0}} {
		s := Find(turned(typed(), c.degrees))
		if slant := s.slant * 180 / math.Pi; math.Abs(slant-c.slant) > 0.3 {
			t.Errorf("turned by %v°: found a slant of %.1f°", c.degrees, slant)
		}
	}
	if Find(white(500, 500)) != nil {
		t.Error("a blank page has letters")
	}
}

func TestAPhotoIsCutOutAndEvenlyLit(t *testing.T) {
	page, project := typed(), perspective([4]point{{-200, -100}, {1130, -170}, {1050, 720}, {-120, 700}})
	photo := warp(page, 1200, 900, func(p point) point { return project(p.x/1200, p.y/900) })
	for i := range photo.Pix {
		x, y := float64(i%1200), float64(i/1200)
		if p := project(x/1200, y/900); p.x < 0 || p.y < 0 || p.x > 900 || p.y > 600 {
			photo.Pix[i] = 60 // the table
		}
		photo.Pix[i] = uint8(float64(photo.Pix[i]) * (0.65 + x/4000))
	}
	s := Find(photo)
	size, paper := s.gray.Rect.Size(), slices.Sorted(slices.Values(s.gray.Pix))[len(s.gray.Pix)/2]
	if size.X > 950 || size.Y > 750 || math.Abs(s.slant) > 0.01 || paper < 245 {
		t.Errorf("the sheet has %v pixels, a slant of %.3f, and paper as bright as %d", size, s.slant, paper)
	}
}

func TestWhiteLettersOnABarTurnBlack(t *testing.T) {
	page, barred := typed(), typed()
	if !bytes.Equal(invertBars(page).Pix, page.Pix) {
		t.Error("a page with no bar was changed")
	}
	bar := image.Rect(20, 75, 880, 200)
	for y := bar.Min.Y; y < bar.Max.Y; y++ {
		for x := bar.Min.X; x < bar.Max.X; x++ {
			barred.Pix[y*barred.Stride+x] = 255 - uint8(0.8*float64(page.GrayAt(x, y).Y))
		}
	}
	differ := 0
	for i, v := range invertBars(barred).Pix {
		if v < 128 != (page.Pix[i] < 128) {
			differ++
		}
	}
	if differ > bar.Dx()*bar.Dy()/20 {
		t.Errorf("%d pixels differ from the page without its bar", differ)
	}
}

func TestATurnedStripStaysSmall(t *testing.T) {
	s := Sheet{gray: white(30_000, 20), slant: math.Pi / 4, letter: 10}
	if level := s.Upright(0, 30, false); len(level.Pix) > 3*workingPixels {
		t.Errorf("it has %v pixels", level.Rect.Size())
	}
}

// tiffOf returns a TIFF with a page of one pixel for each brightness.
func tiffOf(pages ...byte) []byte {
	file := []byte("II*\x00\x08\x00\x00\x00")
	for i, brightness := range pages {
		const size = 2 + 7*12 + 4
		end := uint32(len(file) + size)
		file = append(file, 7, 0)
		for _, tag := range [7][2]uint32{{256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, end}, {278, 1}, {279, 1}} {
			file, _ = binary.Append(file, binary.LittleEndian, [3]uint32{tag[0] | 4<<16, 1, tag[1]})
		}
		next := end + 2
		if i == len(pages)-1 {
			next = 0
		}
		file = append(binary.LittleEndian.AppendUint32(file, next), brightness, 0)
	}
	return file
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func TestDecode(t *testing.T) {
	f := section(tiffOf(10, 20, 30))
	var got []byte
	for i := range Count(f) {
		g, err := Decode(f, i)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, g.Pix...)
	}
	if !bytes.Equal(got, []byte{10, 20, 30}) {
		t.Errorf("the TIFF's pages are %v", got)
	}
	var glass bytes.Buffer
	if err := png.Encode(&glass, image.NewNRGBA(image.Rect(0, 0, 2, 1))); err != nil {
		t.Fatal(err)
	}
	if g, err := Decode(section(glass.Bytes()), 0); err != nil || g.Pix[0] != 255 {
		t.Errorf("a transparent picture is not white: %v, %v", g, err)
	}
	if _, err := Decode(section([]byte("/etc/passwd\n")), 0); !errors.Is(err, ErrFormat) {
		t.Errorf("a list of files gives %v", err)
	}
	if _, err := Decode(section([]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")), 0); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("a picture of four billion pixels gives %v", err)
	}
}

func FuzzTIFF(f *testing.F) {
	f.Add(tiffOf(1, 2))
	f.Fuzz(func(t *testing.T, data []byte) {
		pages := Count(section(data))
		if pages < 1 || pages > max(1, len(data)) {
			t.Fatalf("%d pages in %d bytes", pages, len(data))
		}
		if g, err := Decode(section(data), pages-1); err == nil && len(g.Pix) < 1e5 {
			Find(g)
		}
	})
}
