package codec

import (
	"fmt"
	"strings"

	"github.com/gabriel-vasile/mimetype"
)

const oleMagic = "\xd0\xcf\x11\xe0"

// notText explains why a binary file cannot be read.
func (f *file) notText() error {
	switch what := f.binaryKind(); {
	case what != "":
		return fmt.Errorf("%w: it is %s", ErrBinary, what)
	case mayBeUTF16(f.head.text):
		return fmt.Errorf("%w: it holds NUL bytes (for UTF-16 with no byte order mark, set encoding: utf-16le, or utf-16be)", ErrBinary)
	}
	return fmt.Errorf("%w: it holds NUL bytes, as an image or an archive does", ErrBinary)
}

// binaryKind names the format that the file's first bytes show, with what to do about it, or returns "".
func (f *file) binaryKind() string {
	raw, found := string(f.head.raw), mimetype.Detect(f.head.raw)
	kind := strings.TrimPrefix(found.Extension(), ".")
	isZip, isOLE := strings.HasPrefix(raw, zipMagic), strings.HasPrefix(raw, oleMagic)
	switch {
	case isOLE && (kind == "msg" || f.ext == "msg"):
		return "an Outlook message (MSG); save it as EML"
	case isOLE && kind != "msi":
		return "an Office file in the old format, or locked by a password; save it as XLSX or DOCX without one"
	case kind == "pptx" || isZip && strings.Contains(raw, "ppt/slides/"):
		return "a PowerPoint presentation (PPTX); save it as PDF"
	case kind == "xlsx":
		return "a workbook (XLSX); set from: xlsx"
	case kind == "docx":
		return "a Word document (DOCX); give it the extension .docx"
	case kind == "ods":
		return "an OpenDocument spreadsheet (ODS); save it as XLSX"
	case kind == "odt":
		return "an OpenDocument text (ODT); save it as DOCX"
	case kind == "epub":
		return "an EPUB book; save it as PDF"
	case kind == "zip" || kind == "tar":
		return "a " + kind + " archive; unpack it first"
	case kind == "" || isText(found) || mayBeUTF16(raw):
		return ""
	}
	return fmt.Sprintf("in the format %s (%s)", strings.ToUpper(kind), found)
}

func isText(m *mimetype.MIME) bool { return m != nil && (m.Is("text/plain") || isText(m.Parent())) }

// mayBeUTF16 reports whether text has NULs as the halves of characters do: often, and never in pairs.
func mayBeUTF16(text string) bool {
	return strings.Count(text, "\x00")*8 >= len(text) && !strings.Contains(text, "\x00\x00\x00")
}
