package table

import (
	"errors"
	"strings"

	"filemill/rules/lang"
	"filemill/rules/value"
)

// SpansLines reports whether t has line breaks of its own, a last one aside.
func SpansLines(t *lang.Template) bool {
	for i, part := range t.Parts {
		if i == len(t.Parts)-1 {
			part.Text = strings.TrimSuffix(part.Text, "\n")
		}
		if part.Expr == nil && strings.Contains(part.Text, "\n") {
			return true
		}
	}
	return false
}

// OneLine returns s with a space for each line break.
func OneLine(s string) string {
	if strings.IndexByte(s, '\n') < 0 && strings.IndexByte(s, '\r') < 0 {
		return s
	}
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(strings.TrimRight(s, "\r\n"))
}

// render fills in a template. A value that the record lacks is empty, as its
// cell in a table would be.
func (c *Cells) render(t *lang.Template, r *value.Record) (value.Value, error) {
	var b strings.Builder
	b.Grow(len(r.Text) + 32)
	for i := range t.Parts {
		text, err := c.machine.Part(&t.Parts[i], c.Choice.Env, r)
		if _, missing := errors.AsType[*lang.MissingError](err); err != nil && !missing {
			return value.Value{}, err
		}
		b.WriteString(text)
	}
	return value.OfText(strings.TrimSuffix(b.String(), "\n")), nil
}
