// Package ledger adds to an existing output the rows that it lacks. What is
// there stays as it is, however a spreadsheet or an editor has saved it since.
//
// The rows that Append is given are called offered, and those that the ledger
// already has are called held. Both are hashed, and the hashes are compared.
package ledger

import (
	"bytes"
	"context"
	"errors"
	"io"

	"filemill/rules/records/encode"
	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
)

// FileColumn is the column that says which file a row came from.
const FileColumn = "file"

// Options say how to append.
type Options struct {
	encode.Options
	// Ignore names the columns that do not tell one row from another.
	Ignore []string
	// Key names the columns that alone tell one row from another. Text has none.
	Key []string
	// Repeats has the files, as rows name them, whose rows were offered before just as they are. Such a row never counts as differing.
	Repeats map[string]bool
	// Amend replaces cells in the rows that the ledger already has.
	Amend []Amendment
	// PartRows is how many rows are compared in memory at once; 0 for the default.
	PartRows int
}

// Change is what Append wrote.
type Change struct {
	Tail    bool // it goes after what is there, not in its place
	Records int64
	Added   Tally
	// Differing counts the rows that were left out for their key, although they
	// differ from the row that has it. Examples say how, for the first few.
	Differing int64
	Examples  []string
}

// Error says that the existing ledger, not a row, is at fault.
type Error struct{ Err error }

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// document is an existing ledger in one format. Its Run gives the rows that it
// holds, and comes before extend.
type document interface {
	stream.Source
	dialect() encode.Options // as Run found it
	// extend adds rows, whose columns are among names. It writes either a tail
	// or the whole ledger.
	extend(ctx context.Context, w io.Writer, rows stream.Source, names []string) (tail bool, err error)
}

// existing is what the documents of all formats have.
type existing struct {
	encode.Options
	old   *io.SectionReader
	space scratch.Space
}

func (e existing) dialect() encode.Options { return e.Options }

// Append writes to w what old lacks, or all of old with that in it. old is nil
// if there is no ledger yet. If it lacks nothing, the tail is empty.
//
// Each of rows ends in a mark that is not written: Always, IfLacking or Formerly.
// With a key, a row is added if neither the ledger nor an earlier row has its
// key, and the mark counts only for a row that lacks part of its key.
func Append(ctx context.Context, w io.Writer, rows stream.Source, old *io.SectionReader, space scratch.Space, o Options) (Change, error) {
	amended, err := amend(ctx, old, space, o)
	if err != nil {
		return Change{}, err
	}
	if amended == nil {
		return add(ctx, w, rows, old, space, o)
	}
	var added bytes.Buffer
	change, err := add(ctx, &added, rows, io.NewSectionReader(bytes.NewReader(amended), 0, int64(len(amended))), space, o)
	if !change.Tail {
		amended = nil // added is the whole ledger.
	}
	change.Tail = false
	if err == nil {
		_, err = io.Copy(w, io.MultiReader(bytes.NewReader(amended), &added))
	}
	return change, err
}

func add(ctx context.Context, w io.Writer, rows stream.Source, old *io.SectionReader, space scratch.Space, o Options) (Change, error) {
	o.List = true
	isNew := isBlank(old, o.Format)
	if isNew && len(o.Key) == 0 {
		added := Tally{}
		records, err := encode.Write(ctx, w, added.of(unmarked(rows), o.Format), space, o.Options)
		return Change{Records: records, Added: added}, err
	}
	offered, err := readOffer(ctx, rows, space, o)
	if err != nil {
		return Change{Tail: !isNew}, err
	}
	var doc document = unwritten{existing{Options: o.Options, space: space}}
	if !isNew {
		doc = open(existing{Options: o.Options, old: old, space: space})
	}
	change, err := offered.compareWith(ctx, doc)
	if err != nil || change.Records == 0 && !isNew {
		change.Tail = true
		return change, err
	}
	change.Added = Tally{}
	change.Tail, err = doc.extend(ctx, w, change.Added.of(offered, o.Format), offered.columns.Names())
	return change, err
}

// unwritten is a ledger that does not exist yet.
type unwritten struct{ existing }

// Run implements stream.Source.
func (unwritten) Run(_ context.Context, sink stream.Sink) error { return sink.Begin(stream.Header{}) }

func (u unwritten) extend(ctx context.Context, w io.Writer, rows stream.Source, _ []string) (bool, error) {
	_, err := encode.Write(ctx, w, rows, u.space, u.Options)
	return false, err
}

// ledgerError marks err as a fault of the existing ledger, unless the run was cancelled.
func ledgerError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return &Error{Err: err}
}

func open(e existing) document {
	switch e.Format {
	case encode.CSV, encode.TSV:
		return &separated{grid: grid{existing: e}}
	case encode.Markdown:
		return &markdown{grid: grid{existing: e}}
	case encode.XLSX:
		return &sheet{existing: e}
	case encode.JSON:
		return jsonList{e}
	case encode.YAML:
		return yamlList{lines{e}}
	default:
		return lines{e}
	}
}

const (
	bom      = "\ufeff"
	spaces   = " \t\r\n"
	peekSize = 4 << 10 // how much of a ledger's start or end is read to see what it is like
)

var errEncoding = errors.New("it is not UTF-8 any more; save it again as UTF-8")

// isBlank reports whether there is no ledger, or one with nothing but spaces or an empty list.
func isBlank(old *io.SectionReader, format encode.Format) bool {
	if old == nil {
		return true
	}
	if old.Size() > peekSize {
		return false
	}
	all, err := io.ReadAll(io.NewSectionReader(old, 0, old.Size()))
	text := string(bytes.Trim(all, spaces+bom))
	return err == nil && (text == "" || text == "[]" && (format == encode.JSON || format == encode.YAML))
}

func (e existing) section(from, to int64) *io.SectionReader {
	return io.NewSectionReader(e.old, from, to-from)
}

func (e existing) whole() *io.SectionReader { return e.section(0, e.old.Size()) }

// before returns up to n bytes that end at offset end.
func (e existing) before(end, n int64) ([]byte, error) {
	return io.ReadAll(e.section(max(0, end-n), end))
}

// endLine writes what the ledger lacks for a new line to start after it.
func (e existing) endLine(w io.Writer) error {
	last, err := e.before(e.old.Size(), 1)
	switch {
	case err != nil || string(last) == "\n":
	case e.CRLF && string(last) != "\r":
		_, err = io.WriteString(w, "\r\n")
	default:
		_, err = io.WriteString(w, "\n")
	}
	return err
}

// tail writes rows as what follows the ledger, on a line of their own and after gap.
func (e existing) tail(ctx context.Context, w io.Writer, gap string, rows stream.Source) error {
	if err := e.endLine(w); err != nil {
		return err
	}
	if _, err := io.WriteString(w, gap); err != nil {
		return err
	}
	_, err := encode.Write(ctx, w, rows, e.space, e.Options)
	return err
}

func (e existing) copy(w io.Writer, from, to int64) error {
	_, err := io.Copy(w, e.section(from, to))
	return err
}
