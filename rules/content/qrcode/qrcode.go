// Package qrcode draws text as a QR code.
package qrcode

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"strings"
	"sync"
	"unicode"

	"rsc.io/qr/coding"
)

const (
	margin = 4 // modules; scanners need it
	scale  = 8 // pixels to a module
)

// Code is a square of dark and light modules.
type Code struct{ *coding.Code }

// New returns the smallest code for text that survives 15% damage.
func New(text string) (Code, error) {
	segments := []coding.Encoding{coding.String(text)}
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		segments = []coding.Encoding{utf8Mark{}, segments[0]}
	}
	for v := coding.Version(coding.MinVersion); v <= coding.MaxVersion; v++ {
		bits := 0
		for _, s := range segments {
			bits += s.Bits(v)
		}
		if bits > 8*v.DataBytes(coding.M) {
			continue
		}
		layout, err := coding.NewPlan(v, coding.M, 0)
		if err != nil {
			return Code{}, err
		}
		code, err := layout.Encode(segments...)
		return Code{code}, err
	}
	return Code{}, fmt.Errorf("the text is %d bytes long, and a QR code holds 2,330: encode a link to it instead", len(text))
}

// utf8Mark says that the bytes after it are UTF-8. Without it, scanners guess.
type utf8Mark struct{}

func (utf8Mark) Check() error            { return nil }
func (utf8Mark) Bits(coding.Version) int { return 12 }
func (utf8Mark) Encode(b *coding.Bits, _ coding.Version) {
	const modeECI, assignedToUTF8 = 7, 26
	b.Write(modeECI, 4)
	b.Write(assignedToUTF8, 8)
}

// PNG writes the code as a black and white picture.
func (c Code) PNG(w io.Writer) error {
	side := (c.Size + 2*margin) * scale
	picture := image.NewPaletted(image.Rect(0, 0, side, side), color.Palette{color.White, color.Black})
	for y := range c.Size {
		row := picture.Pix[(y+margin)*scale*side:][:side]
		for x := range c.Size * scale {
			if c.Black(x/scale, y) {
				row[margin*scale+x] = 1
			}
		}
		for below := 1; below < scale; below++ {
			copy(picture.Pix[((y+margin)*scale+below)*side:], row)
		}
	}
	return (&png.Encoder{BufferPool: &spareBuffers}).Encode(w, picture)
}

// spareBuffers are kept because making a compressor costs more than a code's picture.
var spareBuffers bufferPool

type bufferPool struct{ spares sync.Pool }

func (p *bufferPool) Put(b *png.EncoderBuffer) { p.spares.Put(b) }

func (p *bufferPool) Get() *png.EncoderBuffer {
	b, _ := p.spares.Get().(*png.EncoderBuffer)
	return b
}

// SVG writes the code as one path on a white square.
func (c Code) SVG(w io.Writer) error {
	var path bytes.Buffer
	for y := range c.Size {
		for x := 0; x < c.Size; x++ {
			start := x
			for c.Black(x, y) {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %dh%dv1h%dz", start+margin, y+margin, x-start, start-x)
			}
		}
	}
	side := c.Size + 2*margin
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[1]d" viewBox="0 0 %[2]d %[2]d" shape-rendering="crispEdges">
<rect width="%[2]d" height="%[2]d" fill="#fff"/>
<path d="%[3]s"/>
</svg>
`, side*scale, side, &path)
	return err
}
