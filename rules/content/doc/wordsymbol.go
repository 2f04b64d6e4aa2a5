package doc

import (
	"strconv"
	"strings"
)

func tickBox(ticked bool) string {
	if ticked {
		return "☑"
	}
	return "☐"
}

// symbolFont returns the characters of a font that has pictures in the places of letters, by their codes.
func symbolFont(name string) (codes, chars string) {
	switch strings.ToLower(name) {
	case "wingdings":
		return "\xfe\xfd\xfc\xfb\xa8opqrx\xa7\x9fln\xa1JL(*\xab\xdf\xe0\xe8\xd8",
			"☑☒✓✗☐☐☐☐☐☒▪•●■○☺☹☎✉★←→➔➢"
	case "wingdings 2":
		return "OPQRST\xa3*", "✗✓☒☑☒☒☐☐"
	case "symbol":
		return "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-\xa0\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb0\xb1\xb2\xb3\xb4\xb6\xb7\xb8\xb9\xba\xbb\xc6\xd2\xd3\xd4\xd6\xd7\xde\xe2\xe3\xe4\xe5\xf2",
			"αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ−€′≤∞↔←↑→↓°±″≥×∂•÷≠≡≈∅®©™√⋅⇒®©™∑∫"
	}
	return "", ""
}

// inFont returns the character that a symbol font shows for c, which Word may have
// moved to the private area at F000. A picture that is not known is U+FFFD.
func inFont(font string, c rune) rune {
	code := c
	if c>>8 == 0xf0 {
		code = c & 0xff
	}
	codes, chars := symbolFont(font)
	if i := strings.IndexByte(codes, byte(code)); i >= 0 && code <= 0xff {
		return []rune(chars)[i]
	}
	isPicture := strings.Contains(strings.ToLower(font), "dings") && code != ' ' || codes != "" && code > '~'
	if isPicture && code <= 0xff {
		return '\ufffd'
	}
	if codes == "" {
		return c
	}
	return code
}

// symbol returns the character of a sym element.
func symbol(n *xmlNode) string {
	code, err := strconv.ParseUint(n.attr("char"), 16, 16)
	if err != nil {
		return ""
	}
	return string(inFont(n.attr("font"), rune(code)))
}

// formField returns what a box or a list among Word's older form fields shows.
func formField(data *xmlNode) string {
	if box := data.find("checkBox"); box != nil {
		return tickBox(box.on("checked") || box.find("checked") == nil && box.on("default"))
	}
	list := data.find("ddList")
	chosen, _ := strconv.Atoi(list.val("result"))
	for _, entry := range list.all() {
		if entry.name == "listEntry" {
			if chosen--; chosen < 0 {
				return entry.attr("val")
			}
		}
	}
	return ""
}
