// Package encode writes records as JSON, JSON Lines, YAML, text, CSV, TSV,
// Markdown, XLSX or aligned columns. Text stays text in every one of them, and
// the same records always give the same bytes.
package encode

import (
	"context"
	"fmt"
	"io"
	"strings"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
)

// Format is a way of writing records.
type Format string

// The formats.
const (
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	YAML     Format = "yaml"
	Markdown Format = "markdown"
	XLSX     Format = "xlsx"
	Text     Format = "text"
	Aligned  Format = "table" // for a person at a terminal; no extension stands for it
)

// Ext returns the extension, without its dot, of a file in format f.
func (f Format) Ext() string {
	switch f {
	case Markdown:
		return "md"
	case Text, Aligned:
		return "txt"
	default:
		return string(f)
	}
}

// ByExt returns the format that an extension, without its dot, stands for.
func ByExt(ext string) (Format, bool) {
	switch f := Format(strings.ToLower(ext)); f {
	case JSON, JSONL, CSV, TSV, YAML, Markdown, XLSX, Text:
		return f, true
	case "ndjson":
		return JSONL, true
	case "yml":
		return YAML, true
	case "md":
		return Markdown, true
	case "txt", "log":
		return Text, true
	default:
		return "", false
	}
}

// bufferSize is how many bytes are gathered for one write.
const bufferSize = 64 << 10

// Options say how to write.
type Options struct {
	Format Format
	// KeepFormulas leaves CSV and TSV cells that a spreadsheet would run as they are.
	KeepFormulas bool
	// List writes JSON and YAML as a list even if the source is a single object.
	List bool
	// Multiline says that each record is one text, which keeps its line breaks.
	Multiline bool
	// Bar names the column of an Aligned table that has a bar beside it. By
	// default that is one named count, if it holds only whole numbers.
	Bar string

	// Continues says that the records go after others: a table has no header, and
	// a JSON list starts with a comma.
	Continues bool
	// Columns are a table's first columns. They are distinct.
	Columns []string
	// DateStyles numbers the styles of dates and of times in a workbook that is not ours.
	DateStyles [2]int
	Delimiter  byte // of CSV and TSV, if not the usual one
	CRLF       bool // ends the lines of a table
}

// Write reads src once, writes it to w and returns the number of records.
func Write(ctx context.Context, w io.Writer, src stream.Source, space scratch.Space, o Options) (int64, error) {
	switch o.Format {
	case JSON, JSONL, YAML, Text:
		return writeList(ctx, w, src, o)
	case Aligned:
		return writeAligned(ctx, w, src, space, o)
	case CSV, TSV, Markdown, XLSX:
		t, err := gather(ctx, w, src, space, o)
		if err != nil {
			return 0, err
		}
		return t.records, t.Finish(w)
	default:
		return 0, fmt.Errorf("records cannot be written as %q", o.Format)
	}
}
