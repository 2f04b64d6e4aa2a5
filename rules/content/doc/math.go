package doc

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// A formula is written on one line, as 1/2, x², √(a+b) and e^(2x), whether Word or a web page holds it.

// operand puts brackets around what is more than one number or one name.
func operand(text string) string {
	isNumber := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) && r != '.' && r != ',' })
	if isNumber || !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return text
	}
	return "(" + text + ")"
}

func fraction(above, below string) string { return operand(above) + "/" + operand(below) }

// index writes an exponent or a subscript.
func (s script) index(text string) string {
	switch {
	case strings.Trim(text, string(onLine)) == "":
		return strings.Map(s.char, text)
	case s == raised:
		return "^" + operand(text)
	}
	return "_" + operand(text)
}

func radical(degree, of string) string { return raised.index(degree) + "√" + operand(of) }

// beside joins two terms of a formula. A fraction gets a space, or 1 and 1/2 would be 11/2.
func beside(left, right string, apart bool) string {
	if apart && left != "" && right != "" && unicode.IsDigit(rune(left[len(left)-1])) && unicode.IsDigit(rune(right[0])) {
		return left + " " + right
	}
	return left + right
}

// officeMath returns the text of a formula in a DOCX, or of a part of one.
func officeMath(n *xmlNode) string {
	if n == nil || isGone(n) {
		return ""
	}
	part := func(name string) string { return officeMath(n.find(name)) }
	setting := func(name, byDefault string) string {
		if found := n.find(n.name+"Pr", name); found != nil {
			return found.attr("val")
		}
		return byDefault
	}
	each := func(name, separator string) string {
		var parts []string
		for _, child := range n.all() {
			if child.name == name {
				parts = append(parts, officeMath(child))
			}
		}
		return strings.Join(parts, separator)
	}
	indices := func() string { return lowered.index(part("sub")) + raised.index(part("sup")) }
	switch n.name {
	case "t":
		return n.text
	case "f":
		if setting("type", "") == "noBar" {
			return part("num") + "; " + part("den")
		}
		return fraction(part("num"), part("den"))
	case "sSup", "sSub", "sSubSup":
		return part("e") + indices()
	case "sPre":
		return indices() + part("e")
	case "nary":
		return setting("chr", "∫") + indices() + " " + part("e")
	case "limLow":
		return part("e") + lowered.index(part("lim"))
	case "limUpp":
		return part("e") + raised.index(part("lim"))
	case "rad":
		return radical(part("deg"), part("e"))
	case "func":
		return part("fName") + " " + part("e")
	case "d":
		return setting("begChr", "(") + each("e", setting("sepChr", "|")) + setting("endChr", ")")
	case "m":
		return each("mr", "; ")
	case "mr":
		return each("e", ", ")
	case "eqArr":
		return each("e", "; ")
	case "oMathPara":
		return each("oMath", "; ")
	}
	text, previous := "", ""
	for _, child := range n.all() {
		text, previous = beside(text, officeMath(child), child.name != "r" || previous != "r"), child.name
	}
	return text
}

// mathML returns the text of an element of MathML whose children are text already.
func mathML(n *html.Node) string {
	var parts []string
	all := ""
	for child := range n.ChildNodes() {
		if text := strings.TrimSpace(plainText(child)); text != "" {
			parts, all = append(parts, text), beside(all, text, true)
		}
	}
	cells := parts
	parts = append(parts, "", "", "")
	switch n.Data {
	case "mfrac":
		return fraction(parts[0], parts[1])
	case "msup", "mover":
		return parts[0] + raised.index(parts[1])
	case "msub", "munder":
		return parts[0] + lowered.index(parts[1])
	case "msubsup", "munderover":
		return parts[0] + lowered.index(parts[1]) + raised.index(parts[2])
	case "msqrt":
		return radical("", all)
	case "mroot":
		return radical(parts[1], parts[0])
	case "mtable":
		return strings.Join(cells, "; ")
	case "mtr":
		return strings.Join(cells, ", ")
	}
	return all
}
