package codec

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// sheetOf returns the XML of rows in which a cell that starts with a digit is a number.
func sheetOf(rows ...[]string) (xml string) {
	for _, cells := range rows {
		xml += "<row>"
		for _, cell := range cells {
			if cell != "" && strings.Trim(cell, "0123456789.") == "" {
				xml += "<c><v>" + cell + "</v></c>"
			} else {
				xml += `<c t="inlineStr"><is><t>` + html.EscapeString(cell) + "</t></is></c>"
			}
		}
		xml += "</row>"
	}
	return xml
}

// bookWith returns a workbook of one sheet, with each old text in its parts replaced by the new one after it.
func bookWith(rows string, oldNew ...string) string {
	parts := bookParts(rows)
	for name, content := range parts {
		parts[name] = strings.NewReplacer(oldNew...).Replace(content)
	}
	return zipOf(parts)
}

const idRow = `<row><c t="s"><v>0</v></c></row>`

func TestNumberFormats(t *testing.T) {
	var cases []reading
	for _, c := range [][3]string{
		{`00000-0000`, "12340005", `"01234-0005"`}, {`000\-00\-0000`, "1020003", `"001-02-0003"`}, {`"No. "000`, "7", `"No. 007"`},
		{`00000`, "12345", `"12345"`}, {`000`, "12345", `"12345"`}, {`00000`, "7.42E2", `"00742"`}, {`00000`, "0", `"00000"`}, {`00000`, "1.5", "1.5"},
		{`0#" "##" "##`, "12345", `"01 23 45"`}, {`000\.000\-00`, "1234", `"000.012-34"`}, {`00000;;`, "-5", "-5"},
		{`[<=9999999]###\-####;\(###\)\ ###\-####`, "5550100", `"555-0100"`}, {`[<=9999999]###\-####;\(###\)\ ###\-####`, "2025550100", `"(202) 555-0100"`},
		{`#\ ##0`, "12345", "12345"}, {`#,##0`, "12345", "12345"}, {`0" kg"`, "5", "5"}, {`0.00 USD`, "5", "5"}, {`00%`, "1", "1"}, {`# ??/??`, "5", "5"},
		{`_("$"* #,##0_)`, "5", "5"}, {`General" days"`, "5", "5"}, {`0.0E+00`, "50", "50"},
		{`h:mm`, "46082.75", "2026-03-01 18:00:00"}, {`h:mm AM/PM`, "0.75", `"18:00:00"`}, {`h:mm`, "1.25", `"30:00:00"`}, {`[h]:mm`, "400", `"9600:00:00"`},
		{`[mm]:ss`, "-0.0625", `"-01:30:00"`}, {`mm:ss.00`, "0.00071469907407", `"00:01:01.75"`}, {`[ss].0`, "0.00001736111", `"00:00:01.5"`},
		{`[$-409]mmm\-yy;@`, "46082", "2026-03-01"}, {`yyyy-mm-dd`, "-364", "1898-12-31"}, {`yyyy-mm-dd`, "1", "1900-01-01"},
		{`yyyy-mm-dd hh:mm:ss.000`, "46082.00001736111", "2026-03-01 00:00:01.5"},
	} {
		content := bookWith(idRow+`<row><c s="3"><v>`+c[1]+"</v></c></row>", `"00000"`, `"`+html.EscapeString(c[0])+`"`)
		cases = append(cases, reading{about: c[1] + " as " + c[0], name: "a.xlsx", content: content, want: "2:id=" + c[2]})
	}
	check(t, cases)
}

func TestCellsAsTheStandardAllows(t *testing.T) {
	var cases []reading
	for cell, want := range map[string]string{
		`<c t="d"><v>2026-03-01</v></c>`: "2026-03-01", `<c t="d" s="1"><v>2026-03-01T00:00:00</v></c>`: "2026-03-01",
		`<c t="d"><v>2026-03-01T10:30:00.250Z</v></c>`: "2026-03-01 10:30:00.25", `<c t="d"><v>10:30:00</v></c>`: `"10:30:00"`,
		`<c t="d"><v>PT36H5M</v></c>`: `"36:05:00"`, `<c t="d" s="5"><v>1899-12-31T12:00:00</v></c>`: `"36:00:00"`,
		"<c t=\"s\"><v>\n 1 </v></c>": `"東京\r"`, `<c r="a2"><v> +1.50 </v></c>`: "1.5", `<c t="inlineStr"><v>x</v></c>`: `"x"`,
		`<c t="str"><f>A1</f><v> a_x000A_</v></c>`: `" a\n"`, `<c t="inlineStr"><is><t>_xD83D__xDE00_ _x005F_x0041_</t></is></c>`: `"😀 _x0041_"`,
		`<c t="inlineStr"><is><r><t>_x00</t></r><r><rPr><b/></rPr><t>41_</t></r><rPh><t>no</t></rPh></is></c>`: `"_x0041_"`,
	} {
		cases = append(cases, reading{about: cell, name: "a.xlsx", content: book(idRow + "<row>" + cell + "</row>"), want: "2:id=" + want})
	}
	check(t, cases)
}

func TestWorkbookLayouts(t *testing.T) {
	const day, want = idRow + `<row><c s="1"><v>46082</v></c></row>`, "2:id=2026-03-01"
	prefixed, moved, wide := bookParts(day), map[string]string{}, bookParts(day)
	for name, content := range bookParts(day) {
		prefixed[name] = strings.Replace(regexp.MustCompile(`</?`).ReplaceAllString(content, "${0}x:"), ">", ` xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main">`, 1)
		moved[strings.NewReplacer("xl/s1", "Data/a b", "xl/", "book/", "workbook", "main").Replace(name)] =
			strings.NewReplacer("/xl/", "/book/", "s1.xml", "../data/a%20b.xml").Replace(content)
		wide[name], _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + content)
	}
	moved["_rels/.rels"] = `<Relationships><Relationship Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="/book/main.xml"/></Relationships>`
	merged := func(refs string, rows ...[]string) string {
		list := `<mergeCell ref="` + strings.ReplaceAll(refs, " ", `"/><mergeCell ref="`) + `"/>`
		return bookWith(sheetOf(rows...), "</sheetData>", "</sheetData><mergeCells>"+list+"</mergeCells>")
	}
	afresh := func(rows string) string {
		return bookWith(idRow+rows, "</sheets>", `</sheets><calcPr fullCalcOnLoad="1"/>`)
	}
	pets := sheetOf([]string{"Pets"}, []string{"Tom", "cat"}, []string{"Rex", "dog"})
	cases := []reading{
		{about: "prefixes and the strict namespace", content: zipOf(prefixed), want: want},
		{about: "other names of parts", content: zipOf(moved), want: want},
		{about: "UTF-16", content: zipOf(wide), want: want},
		{about: "1904", content: bookWith(day, "<sheets>", `<workbookPr date1904="true"/><sheets>`, "46082", "44620"), want: want},
		{about: "the row of a control", content: bookWith(day, "</sheetData>", "</sheetData><from><row><c><v>3</v></c></row></from>"), want: want},
		{about: "no styles", content: bookWith(day, `"styles.xml"`, `"gone.xml"`), want: "2:id=46082"},
		{about: "cells in any order", content: book(sheetOf([]string{"a", "b", "c"}) + `<row><c r="C7"><v>3</v></c><c r="A7"><v>1</v></c><c><v>2</v></c></row>`), want: "7:a=1 b=2 c=3"},
		{about: "merged down", content: merged("A2:A3 A5:A6 B5:B6", []string{"town", "pet"}, []string{"Oslo", "Tom"}, []string{"", "Rex"}, []string{"", "Bo"}, []string{"Rome", "Kit"}, nil),
			want: `2:town="Oslo" pet="Tom" | 3:town="Oslo" pet="Rex" | 4:town="" pet="Bo" | 5:town="Rome" pet="Kit"`},
		{about: "merged in a header", content: merged("A1:A2 B1:C1", []string{"Day", "Cats"}, []string{"", "In", "Out"}, []string{"Mon", "1", "2"}, []string{"Tue", "3", "4"}), warning: unsure,
			want: `3:Day="Mon" Cats In=1 Cats Out=2 | 4:Day="Tue" Cats In=3 Cats Out=4`},
		{about: "a 0 for a result", content: afresh(`<row><c><f>1+1</f><v>0</v></c></row>`), warning: "unsaved_formula"},
		{about: "zeros for an array", content: afresh(`<row><c><f t="array" ref="A2:A3">B1:B2</f><v>0</v></c></row><row><c><v>0</v></c></row><row><c><v>0</v></c></row>`),
			warning: "unsaved_formula", want: "4:id=0"},
		{about: "a result in doubt", content: afresh(`<row><c><f>1+1</f><v>2</v></c></row>`), warning: "unsaved_formula", want: "2:id=2"},
		{about: "a result of 0", content: book(idRow + `<row><c><f>1-1</f><v>0</v></c></row>`), want: "2:id=0"},
		{about: "a stated row", content: book(pets), options: Options{Header: Header{Line: 2}}, want: `3:Tom="Rex" cat="dog"`},
		{about: "stated names", content: book(pets), options: Options{Header: Header{None: true, Names: []string{"a", "b"}}},
			want: `1:a="Pets" b="" | 2:a="Tom" b="cat" | 3:a="Rex" b="dog"`},
		{about: "a row past the end", content: book(pets), options: Options{Header: Header{Line: 9}}, fault: "header is 9"},
	}
	for i := range cases {
		cases[i].name = "a.xlsx"
	}
	check(t, cases)
}

func FuzzNumberFormat(f *testing.F) {
	f.Add(`[<=99]"a"00\-#;[h]:mm:ss.0`, 12.0)
	f.Fuzz(func(t *testing.T, code string, n float64) {
		rows := fmt.Sprintf(`%s<row><c s="3"><v>%v</v></c></row>`, idRow, n)
		_ = sameInAnyChunks(t, input("a.xlsx", bookWith(rows, `"00000"`, `"`+html.EscapeString(code)+`"`)), 0)
	})
}
