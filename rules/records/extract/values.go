package extract

import (
	"context"
	"strings"

	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/records/workbook"
	"filemill/rules/value"
)

// LackError says that a file has no value for a field that is required.
type LackError struct {
	Names []string
	Cause string // may be empty
}

func (e *LackError) Error() string {
	message := "it lacks the required " + strings.Join(e.Names, ", ")
	if e.Cause != "" {
		message += ": " + e.Cause
	}
	return message
}

// requiresOfEach reports whether every record should have the required fields. Among the
// lines of a log or a text, which differ by nature, one that has a field is enough.
func (p *pass) requiresOfEach() bool {
	return !p.seeking && p.Regex == nil && p.file.Format != codec.Log
}

// isBlank reports whether v is no value. A spreadsheet's error is none, also after an export to CSV.
func isBlank(v value.Value) bool { return v.IsBlank() || workbook.IsError(v) }

// CheckRequired returns a *LackError unless each required field has a value in
// some record, whether or not that record passes the condition.
func (s *Source) CheckRequired(ctx context.Context) error {
	if len(s.rules.Required) == 0 {
		return nil
	}
	unfiltered := *s.rules
	unfiltered.Where = nil
	p := s.newPass(&unfiltered, s.rules.Required)
	p.seeking = true
	values, err := p.values(ctx, First)
	if err != nil {
		return err
	}
	var lacking []string
	for i, v := range values {
		if v.IsMissing() {
			lacking = append(lacking, p.keep[i])
		}
	}
	if lacking == nil {
		return nil
	}
	return &LackError{Names: lacking, Cause: p.trouble(lacking)}
}

// Values returns the first value of each named field, or the last if that is
// the Pick. It reads no further than it must.
func (s *Source) Values(ctx context.Context, names []string) ([]value.Value, error) {
	p := s.newPass(s.rules, names)
	p.narrow(nil)
	p.dated = distinct(p.dated, names)
	values, err := p.values(ctx, s.rules.Pick)
	if err == nil {
		s.report(p)
	}
	return values, err
}

func (p *pass) values(ctx context.Context, pick Pick) ([]value.Value, error) {
	values, lacking := make([]value.Value, len(p.keep)), len(p.keep)
	err := stream.Each(ctx, p, func(r *value.Record) error {
		for i, v := range r.Values {
			if (pick == Last || values[i].IsMissing()) && !isBlank(v) {
				values[i] = v.Clone()
				lacking--
			}
		}
		if lacking == 0 && pick != Last {
			return stream.ErrStop
		}
		return nil
	})
	return values, err
}
