package ledger

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
)

// separated is a CSV or TSV ledger. It is read here, not by the reader of
// inputs, since writing needs to know where its header is, to the byte.
type separated struct{ grid }

// titleRows is how far down the header is looked for.
const titleRows = 20

func (s *separated) reader(from int64, delimiter byte) *csv.Reader {
	r := csv.NewReader(s.section(from, s.old.Size()))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = rune(delimiter), -1, true
	return r
}

// findHeader settles the header and the delimiter. It is the first row with a
// file column or, failing that, the first row, cut the way that gives most cells.
func (s *separated) findHeader() error {
	head, err := io.ReadAll(s.section(0, peekSize))
	if err != nil {
		return err
	}
	if bytes.HasPrefix(head, []byte{0xff, 0xfe}) || bytes.HasPrefix(head, []byte{0xfe, 0xff}) {
		return errEncoding
	}
	if bytes.ContainsRune(head, '\r') && !bytes.ContainsRune(head[:len(head)-1], '\n') && bytes.Count(head, []byte("\r")) > 1 {
		return errors.New("its lines end in a lone carriage return; save it again with Unix or Windows line ends")
	}
	top := int64(len(head) - len(bytes.TrimPrefix(head, []byte(bom))))
	delimiters := []byte(",;\t")
	if s.Format == encode.TSV {
		slices.Reverse(delimiters)
	}
	best := 0
	for _, delimiter := range delimiters {
		r := s.reader(top, delimiter)
		for n := range titleRows {
			start := top + r.InputOffset()
			row, err := r.Read()
			if err != nil {
				break
			}
			score := len(row) // A file column outweighs any width, and an earlier row a later one.
			if hasFileColumn(row) {
				score = (titleRows-n)*table.MaxColumns + len(row)
			} else if n > 0 {
				continue
			}
			if score > best {
				best, s.Delimiter, s.start, s.body = score, delimiter, start, top+r.InputOffset()
				s.setHeader(row)
			}
		}
	}
	if best == 0 {
		return errors.New("its first line is not a header: a quote is out of place")
	}
	eol, err := s.before(s.body, 2)
	s.CRLF, s.end = string(eol) == "\r\n", s.old.Size()
	return err
}

// Run implements stream.Source.
func (s *separated) Run(ctx context.Context, sink stream.Sink) error {
	if err := s.findHeader(); err != nil {
		return err
	}
	above, err := io.ReadAll(s.section(0, s.body))
	if err != nil {
		return err
	}
	if !utf8.Valid(above) {
		return errEncoding
	}
	return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
		r := s.reader(s.body, s.Delimiter)
		for {
			row, err := r.Read()
			if err != nil {
				return readFault(err, bytes.Count(above, []byte("\n")))
			}
			for _, cell := range row {
				if !utf8.ValidString(cell) {
					return errEncoding
				}
			}
			if err := s.emitRow(row, emit); err != nil {
				return err
			}
		}
	})
}

func readFault(err error, linesAbove int) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("line %d: a quote is out of place or never closed; mend that line", fault.StartLine+linesAbove)
	}
	return err
}
