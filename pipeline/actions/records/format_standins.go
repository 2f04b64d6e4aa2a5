package records

import (
	"context"
	"io"
	"slices"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/encode"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
	"filemill/summarize"
)

// amendments returns, for a ledger, each stand-in that a model's summary can now replace.
func (r *rows) amendments(format encode.Format) (list []ledger.Amendment) {
	if !r.summarized {
		return nil
	}
	standIns := step.Shared[summarize.StandIns](r.c.Session)
	for _, f := range r.target.Files {
		summary := r.summaryOf(f).String()
		for _, standIn := range standIns.For(summary) {
			a := ledger.Amendment{File: r.label(f).String(), Old: standIn, New: summary}
			if format == encode.Text {
				a.Old, a.New = table.OneLine(a.Old), table.OneLine(a.New)
			}
			list = append(list, a)
		}
	}
	return list
}

// readEarlier reads the summaries in a table that is about to be replaced, if a stand-in might take the place of one.
func (r *rows) readEarlier(o encode.Options) {
	if r.target.Old == nil || len(r.groups) > 0 || !slices.ContainsFunc(r.target.Files, r.mayKeepSummary) {
		return
	}
	r.earlier, _ = facts.Read(r.target.Old, func(old *io.SectionReader) (*ledger.Earlier, error) { // Replacing it meets the error again.
		return ledger.ReadEarlier(r.c.Ctx, old, flow.Scratch(r.c), ledger.Options{Options: o, Ignore: r.volatile()}), nil
	})
}

// mayKeepSummary reports whether f has a stand-in, and has not changed since the table was written.
func (r *rows) mayKeepSummary(f *tree.File) bool {
	if !summarize.IsStandIn(r.summaryOf(f).String()) {
		return false
	}
	written, err := r.target.Old.Stat()
	return err == nil && !slices.ContainsFunc(f.Members(), func(member *tree.File) bool {
		content := member.Outermost().Source.Content()
		stamp, errStat := content.Stat()
		born, errBorn := content.Born()
		return errStat != nil || errBorn != nil || stamp.Modified > written.Modified || born.After(time.Unix(0, written.Modified))
	})
}

// keepSummary returns f's rows with the model's summary that the table has, in place of a stand-in.
func (r *rows) keepSummary(f *tree.File, src stream.Source) stream.Source {
	if r.earlier == nil || !r.mayKeepSummary(f) {
		return src
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{}, func(emit stream.Emit) error {
			return stream.Each(ctx, src, func(row *value.Record) error {
				kept := *row
				kept.Values = slices.Clone(row.Values)
				for i, v := range row.Values {
					if !summarize.IsStandIn(v.String()) {
						continue
					}
					if old := r.earlier.Cell(row, row.Schema.Names[i]); old != "" && !summarize.IsStandIn(old) {
						kept.Values[i] = value.OfText(old)
					}
				}
				return emit(&kept)
			})
		})
	})
}
