package doc

import (
	"strings"
	"testing"
)

func TestWordRuns(t *testing.T) {
	with := func(properties, text string) string { return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>" }
	run := func(text string) string { return with("", text) }
	in := func(name string, parts ...string) string {
		return "<" + name + ">" + strings.Join(parts, "") + "</" + name + ">"
	}
	mark := func(kind, data string) string {
		return `<r><fldChar fldCharType="` + kind + `">` + data + "</fldChar></r>"
	}
	half := in("f", in("num", run("1")), in("den", run("2")))
	for _, c := range [][2]string{
		{run("10") + with(`<vertAlign val="superscript"/>`, "3") + run(" 1") + with(`<rStyle val="Up"/>`, "st"), "10³ 1st"},
		{run("5") + with(`<rStyle val="Up"/>`, "2") + run(" 11") + with(`<vertAlign val="subscript"/>`, "2"), "5² 11₂"},
		{with(`<rStyle val="Quiet"/>`, "a") + with(`<rStyle val="Secret"/><vanish val="0"/>`, "b"), "b"},
		{`<pPr><pStyle val="Note"/></pPr>` + run("a") + with(`<vanish val="false"/>`, "b"), "b"},
		{run("Name:") + in("sdt", "<sdtPr><showingPlcHdr/></sdtPr>", in("sdtContent", run("Type here"))), "Name:"},
		{`<r><sym font="Wingdings" char="F0FE"/><sym font="Wingdings 2" char="00A3"/><sym font="Symbol" char="F0B1"/><sym font="Webdings" char="F021"/></r>`, "☑☐±\ufffd"},
		{run("5 ") + with(`<rFonts ascii="Symbol"/>`, "m") + run("g"), "5 μg"},
		{mark("begin", `<ffData><checkBox><default val="0"/><checked/></checkBox></ffData>`) + mark("end", "") + run(" yes"), "☑ yes"},
		{mark("begin", `<ffData><ddList><result val="1"/><listEntry val="a"/><listEntry val="b"/></ddList></ffData>`) + mark("end", ""), "b"},
		{mark("begin", "") + mark("begin", "") + mark("separate", "") + run("7") + mark("end", "") + mark("separate", "") + run("many") + mark("end", ""), "many"},
		{in("oMath", half), "1/2"},
		{run("3") + in("oMath", half), "3 1/2"},
		{in("oMath", run("3"), half, run("+"), in("f", in("num", run("a+b")), in("den", run("c")))), "3 1/2+(a+b)/c"},
		{in("oMath", in("sSup", in("e", run("10")), in("sup", run("-3"))), in("sSub", in("e", run("x")), in("sub", run("n+1")))), "10⁻³x_(n+1)"},
		{in("oMath", in("rad", in("deg", run("3")), in("e", run("27"))), in("d", in("e", run("1")), in("e", run("2")))), "³√27(1|2)"},
		{in("oMath", in("m", in("mr", in("e", run("1")), in("e", run("2"))), in("mr", in("e", run("3")), in("e", run("4"))))), "1, 2; 3, 4"},
	} {
		if text, _ := both(t, NewReader(Cache{}), "docx", docxOf(in("p", c[0]))); text != c[1]+"\n" {
			t.Errorf("%s: got %q, want %q", c[0], text, c[1])
		}
	}
}

func TestSymbolFontsHaveACharacterForEachCode(t *testing.T) {
	for _, font := range []string{"Wingdings", "Wingdings 2", "Symbol"} {
		if codes, chars := symbolFont(font); codes == "" || len(codes) != len([]rune(chars)) {
			t.Errorf("%s: %d codes, %d characters", font, len(codes), len([]rune(chars)))
		}
	}
}
