package codec

import (
	"path"
	"slices"
	"strings"

	"filemill/rules/content/doc"
	"filemill/rules/value"
)

// extension returns a name's extension without what compression and rotation
// add: "log" for app.log.2.gz and for app.log-20260301.
func extension(name string) (ext string) {
	name = strings.ToLower(name)
	for {
		ext = path.Ext(name)
		name = strings.TrimSuffix(name, ext)
		ext = strings.TrimPrefix(ext, ".")
		switch bare := strings.TrimRight(ext, "0123456789-_"); {
		case ext == "":
			return ""
		case bare == "", ext == "gz", ext == "zst", ext == "bz2", ext == "xz": // The one before it counts.
		case strings.Contains(ext, "-"):
			return bare
		default:
			return ext
		}
	}
}

func formatOfExtension(ext string) string {
	switch ext {
	case "log", "csv", "tsv", "json", "jsonl", "yaml", "xlsx":
		return ext
	case "tab":
		return TSV
	case "psv":
		return CSV
	case "ndjson":
		return JSONL
	case "yml":
		return YAML
	case "xlsm":
		return XLSX
	case "eml", "emlx", "mbox":
		return Email
	}
	if isMarkdownExtension(ext) || isDocumentExtension(ext) {
		return Text
	}
	return ""
}

func isMarkdownExtension(ext string) bool {
	return slices.Contains([]string{"md", "markdown", "mdx", "qmd", "rmd"}, ext)
}

// isDocumentExtension reports whether such a file's text must be converted.
func isDocumentExtension(ext string) bool {
	return slices.Contains([]string{"pdf", "docx", "html", "htm", "xhtml"}, ext)
}

func (f *file) format() string {
	if f.From != "" {
		return f.From
	}
	format := formatOfExtension(f.ext)
	switch {
	case format == "" && (f.Elements || f.Convert || f.Each != "") && f.isXML():
		format = XML
	case format == "":
		format = f.sniff()
	case format == Log && f.Convert && isJSONLines(f.head.text):
		format = JSONL
	}
	if (format == JSONL || format == JSON) && !f.Convert && f.Each == "" && f.isJSONLog() {
		return Log
	}
	return format
}

// sniff tells the format from the content. The surest signs come first.
func (f *file) sniff() string {
	text := strings.TrimSpace(f.head.text)
	switch {
	case strings.HasPrefix(text, zipMagic) && (f.Sheet != "" || strings.Contains(text, "xl/")):
		return XLSX
	case f.Delimiter != "":
		return CSV
	case f.documentKind() != "" || f.isBinaryAs(Log):
		return Text
	case f.isBinary() || w3cFields(f.head.text) != nil:
		return Log
	case isJSONLines(text):
		return JSONL
	case f.looksLikeJSON(text):
		return JSON
	case isMbox(text) || f.looksLikeMail():
		return Email
	case f.looksLikeTable():
		return CSV
	case f.looksLikeLog():
		return Log
	case f.ext == "" && isOneColumn(text):
		return CSV
	case f.ext == "" && looksLikeYAML(text):
		return YAML
	}
	return Text
}

func isJSONLines(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.HasPrefix(first, "{") && startsWithJSONLine(first) && rest != ""
}

// looksLikeJSON takes broken JSON for JSON too, so that its fault is reported.
func (f *file) looksLikeJSON(text string) bool {
	s := jsonScanner{text: text}
	if c := s.at(0); c != '[' && c != '{' {
		return false
	}
	next := s.at(s.space(1))
	if text[0] == '{' && next == '"' || text[0] == '[' && next == '{' {
		return true
	}
	end := s.skip(0, 0)
	return end == len(text) || end < 0 && !f.head.whole && s.faultAt > len(text)-8
}

// looksLikeTable reports whether the file has column names over rows of the same width. Prose with
// a comma on each line has a space after it, which a table seldom has.
func (f *file) looksLikeTable() bool {
	s, err := f.sampleCSV(CSV)
	if err != nil || len(s.rows) < 2 {
		return false
	}
	if f.Header.Stated() && s.isRegular(0) && !f.holdsOnlyProse(s) && !f.looksLikeLog() {
		return true
	}
	header := headerIndex(s.rows)
	names, below := s.rows[header], s.rows[header+1:]
	if header > 3 || len(below) == 0 || names.width() < 2 || !readsAsNames(names) {
		return false
	}
	if slices.ContainsFunc(names.cells, func(v value.Value) bool {
		name := v.String()
		return len(name) > 60 || strings.HasPrefix(name, " ") || strings.ContainsAny(name, ":={}")
	}) {
		return false
	}
	return count(below, func(r row) bool { return len(r.cells) != len(names.cells) })*10 <= len(below)
}

// isOneColumn reports whether text is a name over numbers, codes or addresses. Over plain words,
// the name could as well be the first item of a list.
func isOneColumn(text string) bool {
	name, cells, ok := strings.Cut(strings.ReplaceAll(text, "\r", ""), "\n")
	isData := func(cell string) bool { return strings.ContainsAny(cell, "0123456789@") }
	if !ok || isData(name) || strings.ContainsAny(text, " \t,;|:") {
		return false
	}
	whole := max(cutAtLine(cells), len(firstLine(cells))) // The head may end within a line.
	return every(strings.Fields(cells[:whole]), isData)
}

// looksLikeYAML recognises only a list of mappings. One mapping is read as a document with labels.
func looksLikeYAML(text string) bool {
	text = strings.TrimSpace(strings.TrimPrefix(text, "---"))
	item, isItem := strings.CutPrefix(firstLine(text), "- ")
	key, _, isPair := strings.Cut(item, ":")
	return isItem && isPair && !strings.Contains(key, " ") && strings.Contains(text, "\n  ")
}

const zipMagic = "PK\x03\x04"

// documentKind returns the extension of a file whose text must be converted,
// and "" for any other.
func (f *file) documentKind() string {
	switch text := f.head.text; {
	case isDocumentExtension(f.ext):
		return f.ext
	case strings.HasPrefix(text, "%PDF-"):
		return "pdf"
	case f.Docs.HasOCR() && doc.HasPages(f.ext):
		return f.ext
	case (f.ext == "" || f.ext == "xls" || f.ext == "doc") && looksLikeHTML(text, f.ext != ""):
		return "html"
	case f.ext != "":
		return ""
	case strings.HasPrefix(text, zipMagic) && strings.Contains(text, "word/"):
		return "docx"
	}
	return ""
}

// looksLikeHTML recognises a page by its start. With mayBePart a bare table will do,
// as web sites export one under the name of an Office file.
func looksLikeHTML(text string, mayBePart bool) bool {
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 8<<10)]))
	if !strings.HasPrefix(start, "<") || strings.Contains(start, "<workbook") {
		return false
	}
	if mayBePart {
		return strings.Contains(start, "<html") || strings.Contains(start, "<table")
	}
	if strings.HasPrefix(start, "<?xml") {
		_, start, _ = strings.Cut(start, ">")
		start = strings.TrimSpace(start)
	}
	return strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")
}
