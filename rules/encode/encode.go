// Package encode writes records as JSON, JSON Lines, YAML, text, CSV, TSV,
// Markdown or XLSX. Text stays text in every one of them, and the same records
// always give the same bytes.
package encode

import (
	"context"
	"fmt"
	"strings"

	"filemill/rules/scratch"
	"filemill/rules/stream"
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
)

// Ext returns the extension, without its dot, of a file in format f.
func (f Format) Ext() string {
	switch f {
	case Markdown:
		return "md"
	case Text:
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

// Options say how to write.
type Options struct {
	Format Format
	// KeepFormulas leaves CSV and TSV cells that a spreadsheet would run as they are.
	KeepFormulas bool
	// List writes JSON and YAML as a list even if the source is a single object.
	List bool

	// Below, if not nil, is the header of a table that the rows go on from. The
	// names are distinct. No header is written, and other columns come after these.
	Below     []string
	Delimiter byte // of CSV and TSV, if not the usual one
	CRLF      bool // ends the lines of a table
}

// Result is a written output.
type Result struct {
	Content scratch.Content
	Records int64
	Columns []string // of a table
}

// Write reads src once and returns it in the chosen format.
func Write(ctx context.Context, src stream.Source, space scratch.Space, o Options) (Result, error) {
	switch o.Format {
	case JSON, JSONL, YAML, Text:
		return writeList(ctx, src, space, o)
	case CSV, TSV, Markdown:
		return writeTable(ctx, src, space, o)
	case XLSX:
		return writeWorkbook(ctx, src, space, o)
	default:
		return Result{}, fmt.Errorf("records cannot be written as %q", o.Format)
	}
}
