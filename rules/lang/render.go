package lang

import (
	"strings"

	"filemill/rules/value"
)

// MissingError says that a placeholder has no value.
type MissingError struct {
	Name string // the name that lacks one, or else the whole expression
}

func (e *MissingError) Error() string { return e.Name + " has no value" }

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
	if v.IsMissing() || p.Format != "" && isBlank(v) {
		if m.lacking != nil {
			return "", &MissingError{m.lacking.name}
		}
		return "", &MissingError{p.Expr.source}
	}
	text, err := Format(v, p.Format, p.Expr.zone)
	if err != nil {
		return "", p.Expr.failure(err)
	}
	return text, nil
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
