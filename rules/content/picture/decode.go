// Package picture makes a scan or a photo of a page fit for OCR: it finds the
// sheet, evens out the light, and turns the lines of text level.
package picture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // Each of these adds its format to image.Decode.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"slices"

	_ "golang.org/x/image/bmp" // And these.
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

const maxPixels = 120_000_000

// Is reports whether ext, in lower case and with no dot, is that of a picture that may show a page.
func Is(ext string) bool {
	return slices.Contains([]string{"jpg", "jpeg", "jfif", "png", "tif", "tiff", "webp", "bmp", "gif", "heic", "heif"}, ext)
}

// ErrFormat says that a picture is of a kind that cannot be decoded.
var ErrFormat = errors.New("OCR reads JPEG, PNG, TIFF, WebP, BMP and GIF, and this is none of them: save a copy as JPEG or PDF")

// Count returns how many pages a picture has. Only a TIFF has more than one.
func Count(f *io.SectionReader) int { return max(1, len(tiffPages(f))) }

// Decode returns one page of a picture.
func Decode(f *io.SectionReader, index int) (*image.Gray, error) {
	var file io.ReaderAt = f
	if index > 0 {
		file = tiffFrom{f, tiffPages(f)[index]}
	}
	size, _, err := image.DecodeConfig(io.NewSectionReader(file, 0, f.Size()))
	if err == nil && size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("the picture is over the limit of %d million pixels", maxPixels/1_000_000)
	}
	decoded, _, err := image.Decode(io.NewSectionReader(file, 0, f.Size()))
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, ErrFormat
	case err != nil:
		return nil, fmt.Errorf("the picture cannot be read: %w", err)
	}
	return Gray(decoded), nil
}

// Gray returns the brightness of a picture that lies on white paper.
func Gray(from image.Image) *image.Gray {
	size := from.Bounds().Size()
	gray := image.NewGray(image.Rectangle{Max: size})
	if photo, ok := from.(*image.YCbCr); ok { // A JPEG has its brightness ready.
		for y := range size.Y {
			copy(gray.Pix[y*size.X:][:size.X], photo.Y[y*photo.YStride:])
		}
		return gray
	}
	row := image.NewRGBA(image.Rect(0, 0, size.X, 1))
	for y := range size.Y {
		draw.Draw(row, row.Rect, from, from.Bounds().Min.Add(image.Pt(0, y)), draw.Src)
		for x := range size.X {
			p := row.Pix[4*x:][:4]
			brightness := (77*int(p[0]) + 150*int(p[1]) + 29*int(p[2])) >> 8
			paper := 255 - int(p[3]) // It shows through a transparent pixel.
			gray.Pix[y*size.X+x] = uint8(brightness + paper)
		}
	}
	return gray
}

// tiffPages returns, for each page of a TIFF, the four bytes that say where its directory is.
func tiffPages(f *io.SectionReader) (pages [][4]byte) {
	var head [4]byte
	var order binary.ByteOrder
	_, _ = f.ReadAt(head[:], 0) // A file that is shorter is no TIFF.
	switch string(head[:]) {
	case "II*\x00":
		order = binary.LittleEndian
	case "MM\x00*":
		order = binary.BigEndian
	default:
		return nil
	}
	// A directory is a count, so many entries of 12 bytes, and the place of the next directory.
	for link := int64(4); len(pages) < 10_000; {
		var place [4]byte
		var entries [2]byte
		if _, err := f.ReadAt(place[:], link); err != nil || place == [4]byte{} || slices.Contains(pages, place) {
			break
		}
		at := int64(order.Uint32(place[:]))
		_, _ = f.ReadAt(entries[:], at) // Decoding reports a directory that is not there.
		pages, link = append(pages, place), at+2+12*int64(order.Uint16(entries[:]))
	}
	return pages
}

// tiffFrom is a TIFF whose header points at a later page, since the decoder reads only the first.
type tiffFrom struct {
	file  io.ReaderAt
	place [4]byte
}

func (t tiffFrom) ReadAt(b []byte, offset int64) (int, error) {
	n, err := t.file.ReadAt(b, offset)
	for at := max(offset, 4); at < min(offset+int64(n), 8); at++ {
		b[at-offset] = t.place[at-4]
	}
	return n, err
}
