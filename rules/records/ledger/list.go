package ledger

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"filemill/rules/records/codec"
	"filemill/rules/records/encode"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// lineRecord returns a record to hold one line of text.
func lineRecord() value.Record {
	return value.Record{Schema: &value.Schema{Names: []string{"text"}}, Values: make([]value.Value, 1)}
}

var errNoList = errors.New("it is not a list of records; move it away, or write to another file")

// eachLine visits the ledger's lines, each with its end.
func (e existing) eachLine(visit func(line string) error) error {
	r := bufio.NewReaderSize(e.whole(), 64<<10)
	for {
		line, err := r.ReadString('\n')
		if !utf8.ValidString(line) {
			return errEncoding
		}
		if line != "" {
			if err := visit(line); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// decode runs sink on the records in part of the ledger.
func (e existing) decode(ctx context.Context, part *io.SectionReader, sink stream.Sink) error {
	head := make([]byte, 2)
	if _, err := part.ReadAt(head, 0); err == nil && (head[0] >= 0xfe || head[0] == 0 || head[1] == 0) { // UTF-16
		return errEncoding
	}
	file, err := codec.Open(ctx, codec.Input{
		Name: "ledger." + e.Format.Ext(),
		Size: part.Size(),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(part, 0, part.Size())), nil },
	}, codec.Options{From: string(e.Format), Convert: true})
	if err != nil {
		return err
	}
	return file.Run(ctx, sink)
}

// lines is a ledger of JSON Lines or of text.
type lines struct{ existing }

// Run implements stream.Source.
func (l lines) Run(ctx context.Context, sink stream.Sink) error {
	if l.Format == encode.JSONL {
		return l.decode(ctx, l.whole(), sink)
	}
	return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
		r := lineRecord()
		return l.eachLine(func(line string) error {
			r.Values[0] = value.OfText(strings.TrimRight(strings.TrimPrefix(line, bom), "\r\n"))
			return emit(&r)
		})
	})
}

func (l lines) extend(ctx context.Context, w io.Writer, rows stream.Source, _ []string) (bool, error) {
	return true, l.tail(ctx, w, "", rows)
}

// jsonList is a JSON array, which gains its rows before the last bracket.
type jsonList struct{ existing }

// Run implements stream.Source.
func (j jsonList) Run(ctx context.Context, sink stream.Sink) error {
	return j.decode(ctx, j.whole(), sink)
}

func (j jsonList) extend(ctx context.Context, w io.Writer, rows stream.Source, _ []string) (bool, error) {
	last, err := j.before(j.old.Size(), peekSize)
	if err != nil {
		return false, err
	}
	kept, closed := bytes.CutSuffix(bytes.TrimRight(last, spaces), []byte("]"))
	if kept = bytes.TrimRight(kept, spaces); !closed || len(kept) == 0 {
		return false, &Error{Err: errNoList}
	}
	end := j.old.Size() - int64(len(last)-len(kept))
	if j.Continues = kept[len(kept)-1] != '['; !j.Continues {
		end-- // The list is empty, and Write brings its own [.
	}
	if err := j.copy(w, 0, end); err != nil {
		return false, err
	}
	_, err = encode.Write(ctx, w, rows, j.space, j.Options)
	return false, err
}

// yamlList is a YAML list with its dashes in the first column.
type yamlList struct{ lines }

// yamlPiece is how much of the list is parsed at a time.
const yamlPiece = 128 << 10

// Run implements stream.Source.
func (y yamlList) Run(ctx context.Context, sink stream.Sink) error {
	var cuts []int64
	var at int64
	err := y.eachLine(func(line string) error {
		start := at
		at += int64(len(line))
		line = strings.TrimRight(strings.TrimPrefix(line, bom), spaces)
		text := strings.TrimLeft(line, spaces)
		switch {
		case text == "" || text[0] == '#' || line == "---" && cuts == nil:
		case line == "-" || strings.HasPrefix(line, "- "):
			if cuts == nil {
				cuts = []int64{0}
			} else if start-cuts[len(cuts)-1] > yamlPiece {
				cuts = append(cuts, start)
			}
		case cuts == nil || text == line:
			return errNoList
		}
		return nil
	})
	if err != nil {
		return err
	}
	cuts = append(cuts, at)
	piece := func(i int) (stream.Source, error) {
		return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
			return y.decode(ctx, y.section(cuts[i], cuts[i+1]), sink)
		}), nil
	}
	return table.Concat(len(cuts)-1, piece, func(_ int, err error) error { return err }).Run(ctx, sink)
}
