package ledger

import (
	"context"
	"errors"
	"strings"

	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// A mark is text, and no two marks print the same.
const (
	always    = "always"
	ifLacking = "if lacking"
	formerly  = "formerly " // and then a name
)

// Always marks a row that is added whatever the ledger holds.
func Always() value.Value { return value.OfText(always) }

// IfLacking marks a row that, if it is offered n times, is added until the
// ledger has it n times.
func IfLacking() value.Value { return value.OfText(ifLacking) }

// Formerly is IfLacking for a row whose file had another name until now, under
// which the ledger may have it too.
func Formerly(name string) value.Value { return table.Printable(formerly + name) }

var errNoMark = errors.New("a row for a ledger does not end in a mark")

// unmarker takes the mark off the rows that Append is given.
type unmarker struct {
	schemas value.Memo[*value.Schema]
	out     value.Record
}

func withoutMark(s *value.Schema) *value.Schema {
	if s == nil {
		return nil
	}
	return &value.Schema{Names: s.Names[:len(s.Names)-1]}
}

func (u *unmarker) unmark(r *value.Record) (row *value.Record, mark string, err error) {
	last := len(r.Values) - 1
	if last >= 0 {
		mark = r.Values[last].String()
	}
	if mark != ifLacking && mark != always && !strings.HasPrefix(mark, formerly) {
		return nil, "", errNoMark
	}
	u.out.Schema, u.out.Values = u.schemas.Get(r.Schema, withoutMark), r.Values[:last]
	return &u.out, mark, nil
}

// unmarked returns src without its marks.
func unmarked(src stream.Source) stream.Source {
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return src.Run(ctx, stream.Sink{
			Start: func(h stream.Header) error {
				h.Schema = withoutMark(h.Schema)
				return sink.Begin(h)
			},
			Worker: func() stream.Worker { return &unmarkWorker{Worker: sink.Worker()} },
		})
	})
}

type unmarkWorker struct {
	stream.Worker
	unmarker
}

func (w *unmarkWorker) Record(r *value.Record) error {
	r, _, err := w.unmark(r)
	if err != nil {
		return err
	}
	return w.Worker.Record(r)
}
