package encode

import (
	"filemill/rules/records/encode/display"
	"filemill/rules/value"
)

func appendMarkdownCells(dst []byte, row []value.Value) ([]byte, error) {
	for i, v := range row {
		if i > 0 {
			dst = append(dst, " | "...)
		}
		dst = display.AppendMarkdown(dst, Cell(v))
	}
	return dst, nil
}
