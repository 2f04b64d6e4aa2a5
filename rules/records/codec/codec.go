// Package codec reads the bytes of a log, table, JSON, YAML or XML file, mailbox or
// document as records.
package codec

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"filemill/rules/content/charset"
	"filemill/rules/content/doc"
	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// The formats that can be read.
const (
	Log     = "log"
	CSV     = "csv"
	TSV     = "tsv"
	JSON    = "json"
	JSONL   = "jsonl"
	YAML    = "yaml"
	XML     = "xml"
	XLSX    = "xlsx"
	Email   = "email"
	Text    = "text"
	Invoice = "invoice"
)

// Input is one file.
type Input struct {
	Name      string                        // for its extension
	Open      func() (io.ReadCloser, error) // called any number of times
	Size      int64                         // what lies past it is not read; 0 if unknown
	Modified  time.Time                     // settles the year of a log that has none
	Fallback  string                        // its encoding if it is not UTF-8 and names none
	DateOrder value.Order                   // of the dates that it does not settle itself
}

// Options say how to read. The zero value works everything out.
type Options struct {
	From      string // one of the formats
	Encoding  string // forces one; default UTF-8, what a byte order mark says, or Input.Fallback
	Delimiter string
	Sheet     string // a name, a number, or a pattern with * and ?
	Header    Header
	Loose     bool        // a log's level may stand anywhere in the line
	Docs      *doc.Reader // for PDF, DOCX and HTML; default: one with no cache

	// Each names the records: an XML element, or a list inside a JSON or YAML object.
	Each string
	// Elements says that an XML file gives its elements, not its text. From, Each and Convert say so too.
	Elements bool
	// Lists names the XML children that are lists even where they do not repeat.
	Lists []string
	// Paths are the names that any step uses. XML records take the shape that those ask for.
	Paths []string
	// Outline, if set, is what Survey gave for the same file and options.
	Outline *Outline

	// Convert says that the file is being converted, not searched: text gives
	// records where its structure is plain, and JSON logs keep their own keys.
	Convert bool
	// Names are columns that the caller asks for. A JSON log keeps these keys
	// beside the date, level and message that it makes of them.
	Names []string
	// Kind asks that a log's entries have a KindColumn.
	Kind bool
	// Warn is told, once for each kind of doubt, what a reader should know of the file.
	Warn func(code, message string)
	// Unread is told, perhaps many times, of data in the file that the records lack although the job has not left it out.
	Unread func(code, message string)

	chunkSize int
}

// LineError is a fault at one line of a file.
type LineError = stream.LineError

// Reasons explain the choices of a reader that has to guess, such as that of invoices.
type Reasons struct {
	// Sources says for each column where its value stands, or why it has none.
	Sources map[string]string
	// NoRecords, if not "", says why the file has none.
	NoRecords string
}

// File is an opened Input. It holds nothing that needs closing.
type File struct {
	stream.Source
	Format string
	// Document says that the file is one record, with the column "text" and those of any front matter.
	Document bool
	// Body is where the front matter ends in the Text of that record.
	Body int
	// Converted says that its text took long to make, so the File is worth keeping.
	Converted bool
	// Small says that it holds little memory.
	Small bool
	Reasons
	// UnknownLayout says that a log's levels, if it has any, may not be found.
	UnknownLayout bool
}

// Open works out the file's format and, for a table or log, its layout.
func Open(ctx context.Context, in Input, o Options) (*File, error) {
	f, err := newFile(in, o)
	if err != nil {
		return nil, err
	}
	opened, err := f.open(ctx)
	if err == nil {
		opened.Small = f.head.whole
	}
	return opened, err
}

func (f *file) open(ctx context.Context) (_ *File, err error) {
	format := f.format()
	if format == Invoice {
		return f.openInvoice(ctx)
	}
	if format != XLSX && format != Text && f.isBinaryAs(format) {
		return nil, f.notText()
	}
	var src stream.Source
	switch format {
	case CSV, TSV:
		src, err = f.openCSV(format)
	case JSON, JSONL:
		src, err = f.openJSON(format)
	case Log:
		src, err = f.openLog()
		if f.Kind {
			src = f.withKind(src)
		}
	case YAML:
		if IsMarkdown(f.Name) {
			src, err = f.openFrontMatter(ctx)
		} else {
			src, err = f.openYAML()
		}
	case XML:
		src = f.openXML()
	case XLSX:
		src, err = f.openXLSX(ctx)
	case Email:
		src = f.openEmail()
	case Text:
		return f.openDocument(ctx)
	default:
		err = fmt.Errorf("from: %q is not a format that can be read", format)
	}
	if err != nil {
		return nil, err
	}
	if f.Each != "" && (format == JSON || format == JSONL || format == YAML) {
		src = f.itemsOf(src)
	}
	return &File{Source: src, Format: format, UnknownLayout: format == Log && !f.log.reader.known}, nil
}

// FormatOf returns the Format that Open would give. With no Fallback, it reads only the file's start.
func FormatOf(in Input, o Options) (string, error) {
	f, err := newFile(in, o)
	if err != nil {
		return "", err
	}
	return f.format(), nil
}

// file is an Input with what has been learned of it.
type file struct {
	Input
	Options
	ext  string // lower case, without compression and rotation
	head head
	log  logState
	book *workbook.Book // if it is small and lies wholly in head, and so can stay open

	mu     sync.Mutex
	warned []string
}

func newFile(in Input, o Options) (*file, error) {
	f := &file{Input: in, Options: o}
	f.ext = extension(in.Name)
	if err := f.readHead(headSize); err != nil {
		return nil, err
	}
	if err := f.settleEncoding(); err != nil || f.Encoding == "" || !f.isBareText() {
		return f, err
	}
	return f, charset.CheckStart(f.head.raw, f.Encoding)
}

// warn gives only the first warning of each code. It may be called from any worker.
func (f *file) warn(code, format string, args ...any) { f.warnOnce(code, code, format, args...) }

// warnPerCause is warn for a code that has several causes, each with its own format.
func (f *file) warnPerCause(code, format string, args ...any) {
	f.warnOnce(format, code, format, args...)
}

func (f *file) warnOnce(key, code, format string, args ...any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.Warn != nil && !slices.Contains(f.warned, key) {
		f.warned = append(f.warned, key)
		f.Warn(code, fmt.Sprintf(format, args...))
	}
}

func (f *file) unread(code, message string) {
	if f.Unread != nil {
		f.Unread(code, message)
	}
}

// drive runs the chunk driver on the file's text from the given offset, or on the part of that which the sink asks for.
func (f *file) drive(ctx context.Context, sink stream.Sink, h stream.Header, offset int, format stream.Format) error {
	if err := sink.Begin(h); err != nil {
		return err
	}
	start := int64(offset)
	if span := sink.Span; span != nil && span.From.Offset > start {
		start, format.Line = span.From.Offset, span.From.Lines+1
	}
	text, err := f.textFrom(start)
	if err != nil {
		return err
	}
	defer text.Close()
	var r io.Reader = text
	if sink.Span != nil {
		r = &exactly{io.LimitedReader{R: text, N: sink.Span.To.Offset - start}}
	}
	format.ChunkSize = f.chunkSize
	parser := format.Parser
	if !f.log.mends {
		format.Parser = func() stream.Parser { return validated(parser(), format.Newline) }
	}
	return f.namingEncoding(format.Run(ctx, r, sink))
}

// cutAtLine is the Cut of formats that have a record on each line.
func cutAtLine(text string) int { return strings.LastIndexByte(text, '\n') + 1 }

func atLine(line int, format string, args ...any) error {
	return &LineError{Line: line, Err: fmt.Errorf(format, args...)}
}
