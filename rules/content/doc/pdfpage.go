package doc

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"filemill/rules/content/page"
)

// hyphenMark is what PDFium puts for a hyphen at which it joined two lines.
const hyphenMark = 2

// pdfPage is the characters of one page, in the order in which they are drawn.
// The first fault stays in err.
type pdfPage struct {
	pdfium.Pdfium
	ref   references.FPDF_TEXTPAGE
	chars []rune
	exact bool // see Manner
	err   error
}

func readPage(p pdfium.Pdfium, which requests.Page, exact bool) (page.Page, error) {
	loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return page.Page{}, err
	}
	pg := &pdfPage{Pdfium: p, ref: loaded.TextPage, exact: exact}
	if err := pg.load(); err != nil {
		return page.Page{}, err
	}
	pg.markScripts()
	read := page.Page{Pieces: pg.pieces()}
	_, err = p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: pg.ref})
	return read, cmp.Or(pg.err, err)
}

func (p *pdfPage) load() error {
	count, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.ref})
	if err != nil {
		return err
	}
	if count.Count <= 0 {
		return nil
	}
	// The page's text takes one call, but it leaves some characters out, and has marks for others.
	text, err := p.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.ref, Count: count.Count})
	if err != nil {
		return err
	}
	if p.chars = []rune(text.Text); len(p.chars) != count.Count {
		p.chars = make([]rune, count.Count)
	}
	request := &requests.FPDFText_GetUnicode{TextPage: p.ref}
	for request.Index = range p.chars {
		if c := p.chars[request.Index]; c >= ' ' && c < unicode.ReplacementChar || c == '\r' || c == '\n' {
			continue
		}
		char, err := p.FPDFText_GetUnicode(request)
		if err != nil {
			return err
		}
		p.chars[request.Index] = rune(char.Unicode)
	}
	return nil
}

// pieces cuts the page at line ends and at gaps that are wider than a space.
func (p *pdfPage) pieces() []page.Piece {
	var pieces []page.Piece
	start, last := -1, -1 // the first and the latest visible character of the current piece
	end := func() {
		if start >= 0 {
			pieces = append(pieces, page.Piece{Text: spell(p.chars[start : last+1]), Box: p.box(start).Through(p.box(last))})
		}
		start = -1
	}
	for i, c := range p.chars {
		switch {
		case c == '\n' || c == '\r':
			end()
		case c == 0 || unicode.IsSpace(c):
		default:
			if start >= 0 && last < i-1 && p.isGap(last, i) {
				end()
			}
			if last = i; start < 0 {
				start = i
			}
		}
	}
	end()
	return pieces
}

// isGap reports whether more than a word's space lies between two characters.
func (p *pdfPage) isGap(left, right int) bool {
	if !p.exact && right-left == 2 && !p.isMadeUp(left+1) {
		return false
	}
	a, b := p.box(left), p.box(right)
	return a.IsLevelWith(b) && (a.SpaceBefore(b) == "\t" || b.SpaceBefore(a) == "\t")
}

// isMadeUp reports whether PDFium put in the space at i, where the page only leaves room.
func (p *pdfPage) isMadeUp(i int) bool {
	found, err := p.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: p.ref, Index: i})
	return err != nil || found.IsGenerated
}

func (p *pdfPage) box(i int) page.Box {
	found, err := p.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.ref, Index: i})
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return page.Box{}
	}
	r := found.Rect
	return page.Box{Left: float64(r.Left), Right: float64(r.Right), Bottom: float64(r.Bottom), Top: float64(r.Top)}
}

// spell returns chars as text: surrogate pairs joined, and control characters out.
func spell(chars []rune) string {
	var s strings.Builder
	for i := 0; i < len(chars); i++ {
		switch c := chars[i]; {
		case c == hyphenMark || c == 0xfffe:
			s.WriteByte('-')
		case unicode.IsSpace(c):
			s.WriteByte(' ')
		case utf16.IsSurrogate(c) && i+1 < len(chars):
			i++
			s.WriteRune(utf16.DecodeRune(c, chars[i]))
		case !unicode.IsControl(c):
			s.WriteRune(c)
		}
	}
	return s.String()
}
