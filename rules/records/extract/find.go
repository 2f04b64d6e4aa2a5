package extract

import (
	"errors"
	"slices"
	"strings"

	"filemill/rules/content/prose"
	"filemill/rules/records/match"
	"filemill/rules/value"
)

// find returns a field's value from the record's text, or none.
func (w *worker) find(s *search, r *value.Record) (value.Value, error) {
	if s.patterns == nil {
		return w.findByName(s, r)
	}
	for _, p := range s.patterns {
		if text, ok := w.matched(p, r.Text); ok {
			return value.OfText(w.narrowed(s, text)), nil
		}
	}
	return value.Value{}, nil
}

// matched returns the first group that took part in p's match, else the match.
func (w *worker) matched(p *match.Pattern, in string) (string, bool) {
	text, at := w.firstMatch(p, in)
	if at == nil {
		return "", false
	}
	if w.Pick == Last {
		at = p.Last(text)
	}
	for group := 2; group < len(at); group += 2 {
		if at[group] >= 0 {
			return strings.TrimSpace(text[at[group]:at[group+1]]), true
		}
	}
	return strings.TrimSpace(text[at[0]:at[1]]), true
}

// narrowed cuts a find down to the date that it starts with, where a date is
// wanted: a document's line often goes on to another column.
func (w *worker) narrowed(s *search, found string) string {
	if s.typed.Type.Kind() == value.Date && w.isProse() {
		if dates := value.FindDates(found); len(dates) > 0 && strings.HasPrefix(found, dates[0]) {
			return dates[0]
		}
	}
	return found
}

func (w *worker) findByName(s *search, r *value.Record) (value.Value, error) {
	var texts []string
	body := r.Text[w.file.Body:]
	if w.isProse() {
		texts = prose.Labelled(body, s.name)
	}
	if len(texts) == 0 {
		texts, _ = prose.OfKind(body, strings.ToLower(s.name))
	}
	finds, err := w.readFinds(s, texts, r.Text)
	if len(finds) == 0 {
		return value.Value{}, err
	}
	if i := slices.IndexFunc(finds, func(v value.Value) bool { return w.differ(s, v, finds[0]) }); i > 0 {
		w.local.addClash(s.name, finds[0], finds[i])
		return value.Value{}, nil
	}
	return finds[0], nil
}

// readFinds types the finds, or with a Pick, only the one it picks. One
// that is not of the type is passed over, but one with two readings is
// not: it may be the one that is meant.
func (w *worker) readFinds(s *search, texts []string, document string) (finds []value.Value, firstErr error) {
	if w.Pick == Last {
		slices.Reverse(texts)
	}
	for _, text := range texts {
		v, err := w.read(s.typed, value.OfText(w.narrowed(s, text)), document)
		switch {
		case errors.Is(err, value.ErrAmbiguous):
			return nil, err
		case err != nil && firstErr == nil:
			firstErr = err
		case err == nil && w.Pick != "":
			return []value.Value{v}, nil
		case err == nil:
			finds = append(finds, v)
		}
	}
	return finds, firstErr
}

func (w *worker) differ(s *search, a, b value.Value) bool {
	if s.typed.Type.Kind() == value.Missing {
		return a.String() != b.String()
	}
	return value.Compare(a, b, w.Zone) != 0
}
