package doc

import (
	"strings"

	"filemill/rules/content/page"
)

func isDigit(c rune) bool { return c >= '0' && c <= '9' }

// markScripts respells the raised and lowered digits that would join a number. A page tells
// them only by their size and place, which are slow to ask for, so each number's ends are tried first.
func (p *pdfPage) markScripts() {
	for first := 0; first < len(p.chars); first++ {
		if !isDigit(p.chars[first]) {
			continue
		}
		last := first
		for i := first + 1; i < len(p.chars) && (isDigit(p.chars[i]) || strings.ContainsRune(".,-−+", p.chars[i])); i++ {
			if isDigit(p.chars[i]) {
				last = i
			}
		}
		if last > first {
			p.markNumber(first, last)
		}
		first = last
	}
}

func (p *pdfPage) markNumber(first, last int) {
	main, small := p.box(first), p.box(last)
	if small.Height() > main.Height() {
		main, small = small, main
	}
	if scriptBeside(small, main) == onLine {
		return
	}
	for i := first; i <= last; i++ {
		if s := scriptBeside(p.box(i), main); s != onLine {
			p.chars[i] = s.char(p.chars[i])
		}
	}
}

// scriptBeside tells how b stands to the text in main. Small digits on the same line are neither raised nor lowered.
func scriptBeside(b, main page.Box) script {
	switch shift := (b.Bottom - main.Bottom) / main.Height(); {
	case b.Height() > 0.85*main.Height() || b.Bottom > main.Top || b.Top < main.Bottom:
		return onLine
	case shift > 0.2:
		return raised
	case shift < 0:
		return lowered
	}
	return onLine
}
