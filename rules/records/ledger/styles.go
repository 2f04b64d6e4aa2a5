package ledger

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"filemill/rules/records/encode"
)

const stylesPart = "xl/styles.xml"

// styleSheet is what dates need of a workbook's styles, and their XML.
type styleSheet struct {
	Formats []numberFormat `xml:"numFmts>numFmt"`
	Cells   []cellStyle    `xml:"cellXfs>xf"`
	text    string
}

type numberFormat struct {
	ID   int    `xml:"numFmtId,attr"`
	Code string `xml:"formatCode,attr"`
}

type cellStyle struct {
	Format int `xml:"numFmtId,attr"`
}

// withDateStyles returns a workbook's styles with one for dates and one for
// times among them, and the numbers of those two.
func withDateStyles(archive fs.FS) (text string, numbers [2]int, err error) {
	data, err := fs.ReadFile(archive, stylesPart) // The workbook's reader has checked its size.
	s := styleSheet{text: string(data)}
	if err != nil || xml.Unmarshal(data, &s) != nil || !strings.Contains(s.text, "</cellXfs>") || !strings.Contains(s.text, "<fonts") {
		return "", numbers, errUnusual
	}
	if !strings.Contains(s.text, "</numFmts>") {
		s.replace(`(?:<numFmts[^>]*/>\s*)?<fonts`, "<numFmts></numFmts><fonts")
	}
	numbers = [2]int{s.style(encode.DateCode), s.style(encode.DateTimeCode)}
	return s.text, numbers, nil
}

// style returns the number of a style that shows numbers as code, adding it if need be.
func (s *styleSheet) style(code string) int {
	at := slices.IndexFunc(s.Formats, func(f numberFormat) bool { return strings.EqualFold(strings.ReplaceAll(f.Code, `\`, ""), code) })
	if at < 0 {
		id := 164 // the first that is not built in
		for _, f := range s.Formats {
			id = max(id, f.ID+1)
		}
		at, s.Formats = len(s.Formats), append(s.Formats, numberFormat{id, code})
		s.add("numFmts", len(s.Formats), fmt.Sprintf(`<numFmt numFmtId="%d" formatCode="%s"/>`, id, code))
	}
	want := cellStyle{s.Formats[at].ID}
	if !slices.Contains(s.Cells, want) {
		s.Cells = append(s.Cells, want)
		s.add("cellXfs", len(s.Cells), fmt.Sprintf(`<xf numFmtId="%d" xfId="0" applyNumberFormat="1"/>`, want.Format))
	}
	return slices.Index(s.Cells, want)
}

func (s *styleSheet) add(list string, count int, item string) {
	s.replace("<"+list+"[^>]*>", fmt.Sprintf(`<%s count="%d">`, list, count))
	s.replace("</"+list+">", item+"</"+list+">")
}

func (s *styleSheet) replace(pattern, with string) {
	s.text = regexp.MustCompile(pattern).ReplaceAllLiteralString(s.text, with)
}
