package lang

import (
	"strings"

	"filemill/rules/value"
)

// MissingError says that a placeholder has no value.
type MissingError struct {
	Name string      // the name that lacks one, or else the whole expression
	Key  value.Value // if Name is a table, the key that it lacks
}

func (e *MissingError) Error() string {
	if !e.Key.IsMissing() {
		return "the table " + e.Name + " has no key " + shown(e.Key)
	}
	return e.Name + " has no value"
}

// Part returns the text of one part of a template. The error is a
// *MissingError where it has no value; the Env's errors come back as they are.
func (m *Machine) Part(p *Part, env Env, rec *value.Record) (string, error) {
	if p.Expr == nil {
		return p.Text, nil
	}
	v, err := m.Eval(p.Expr, env, rec)
	if err != nil {
		return "", err
	}
	isFallback := p.Expr.fallback != nil && v.Kind() == value.Text && v.String() == *p.Expr.fallback
	if v.IsMissing() || p.Format != "" && v.IsBlank() && !isFallback {
		return "", m.missing(p.Expr)
	}
	text, err := formatted(v, p.Format, p.Expr.dates)
	if isFallback && (err != nil || v.IsBlank()) { // The format is not meant for the word in {taken ?? "undated":%Y}.
		text, err = v.String(), nil
	}
	if err != nil {
		return "", p.Expr.failure(err)
	}
	return text, nil
}

// missing says why the run of e that has just ended gave no value.
func (m *Machine) missing(e *Expr) *MissingError {
	switch {
	case m.lacking == nil:
		return &MissingError{Name: e.source}
	case m.lacking.isTable():
		return &MissingError{Name: m.lacking.name, Key: m.key.Clone()}
	case strings.HasSuffix(e.source, "?? "+m.lacking.name): // The last fallback alone would not say what was tried.
		return &MissingError{Name: e.source}
	default:
		return &MissingError{Name: m.lacking.name}
	}
}

// Render returns the text of a whole template, with the errors of Part.
func (m *Machine) Render(t *Template, env Env, rec *value.Record) (string, error) {
	if len(t.Parts) == 1 {
		return m.Part(&t.Parts[0], env, rec)
	}
	var text strings.Builder
	for i := range t.Parts {
		part, err := m.Part(&t.Parts[i], env, rec)
		if err != nil {
			return "", err
		}
		text.WriteString(part)
	}
	return text.String(), nil
}
