package group_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"filemill/rules/lang"
	"filemill/rules/records/group"
	"filemill/rules/records/scratch/scratchtest"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// lines is records of the columns k and x, one a line, read in parallel in
// chunks of about size bytes. A cell that starts with # is a typed number, and ~ is null.
func lines(text string, size int) stream.Source {
	schema := &value.Schema{Names: []string{"k", "x"}}
	parser := func() stream.Parser {
		r := &value.Record{Schema: schema, Values: make([]value.Value, 2)}
		return func(c stream.Chunk, emit stream.Emit) error {
			r.Line = c.Line
			for line := range strings.Lines(c.Text) {
				k, x, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "|")
				r.Values[0], r.Values[1] = cell(k), cell(x)
				if err := emit(r); err != nil {
					return err
				}
				r.Line++
			}
			return nil
		}
	}
	format := stream.Format{ChunkSize: size, Parser: parser, Cut: func(s string) int { return strings.LastIndexByte(s, '\n') + 1 }}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		if err := sink.Begin(stream.Header{Schema: schema}); err != nil {
			return err
		}
		return format.Run(ctx, strings.NewReader(text), sink)
	})
}

func cell(text string) value.Value {
	if literal, ok := strings.CutPrefix(text, "#"); ok {
		return value.OfNumber(literal)
	} else if text == "~" {
		return value.OfNull()
	}
	return value.OfText(text)
}

// rules compiles totals, which are named a, b, c and so on.
func rules(t testing.TB, by []string, totals ...string) *group.Rules {
	t.Helper()
	r, own := &group.Rules{By: by}, slices.Clone(by)
	for i, src := range totals {
		e, err := lang.CompileTotals(src, lang.Config{}, own)
		if err != nil {
			t.Fatal(err)
		}
		name := string('a' + rune(i))
		r.Set, own = append(r.Set, group.Total{Name: name, Expr: e}), append(own, name)
	}
	return r
}

var errFile = errors.New("the file is to blame")

// picked is src as a job hands it to Rows.
func picked(r *group.Rules, src stream.Source) stream.Source {
	var columns []table.Column
	for _, name := range r.By {
		columns = append(columns, table.Column{Name: name, From: name})
	}
	file := table.Pick(src, table.Choice{Columns: append(columns, r.Arguments()...)})
	return table.Concat(1, func(int) (stream.Source, error) { return file, nil }, func(_ int, err error) error { return errors.Join(errFile, err) })
}

func show(src stream.Source) (rows []string, err error) {
	err = stream.Each(context.Background(), src, func(r *value.Record) error {
		var cells []string
		for _, v := range r.Values {
			cells = append(cells, v.String())
		}
		rows = append(rows, strings.Join(cells, "|"))
		return nil
	})
	return rows, err
}

// grouped takes and gives lines that are joined by semicolons.
func grouped(r *group.Rules, text string, chunk int) (string, error) {
	rows, err := show(r.Rows(picked(r, lines(strings.ReplaceAll(text, ";", "\n"), chunk)), scratchtest.Memory{}))
	return strings.Join(rows, ";"), err
}

func column(cells string) string { return "|" + strings.ReplaceAll(cells, ";", ";|") }
