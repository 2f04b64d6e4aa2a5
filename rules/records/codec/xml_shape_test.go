package codec

import (
	"io"
	"strings"
	"testing"
)

func TestOutlineShape(t *testing.T) {
	shape := func(text string) string {
		in := Input{Name: "a.xml", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
		return Survey(t.Context(), in, Options{Elements: true}).Shape()
	}
	usual := shape(`<rows><row><a>1</a></row><row><b>2</b></row></rows>`)
	if other := shape(`<rows><row><a>7</a><b>8</b></row><row><a>9</a></row><row><a>0</a></row></rows>`); other != usual {
		t.Errorf("other values gave another shape: %q and %q", usual, other)
	}
	for about, text := range map[string]string{
		"a list":       `<rows><row><a>1</a><a>1</a></row><row><b>2</b></row></rows>`,
		"an attribute": `<rows><row a="1"/><row><b>2</b></row></rows>`,
		"the order":    `<rows><row><b>2</b></row><row><a>1</a></row></rows>`,
		"a namespace":  `<rows xmlns="x"><row><a>1</a></row><row><b>2</b></row></rows>`,
		"no text":      `<rows><row><a/></row><row><b>2</b></row></rows>`,
	} {
		if shape(text) == usual {
			t.Errorf("%s does not change the shape", about)
		}
	}
	if got := shape(`<rows><row>`); got != "" {
		t.Errorf("a broken file has the shape %q", got)
	}
}
