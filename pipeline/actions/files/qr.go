package files

import (
	"cmp"
	"path/filepath"
	"strings"

	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/qrcode"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// QR returns the action qr.
func QR() step.Action {
	return step.Action{
		Name:    "qr",
		Summary: "Write a QR code as PNG or SVG",
		Example: "filemill qr --text https://example.com --to site.png",
		New:     func() step.Options { return &qrOptions{text: option.Text{Value: "{trim(text)}"}} },
	}
}

type qrOptions struct {
	text   option.Text
	as     string
	output output.Options
}

func (o *qrOptions) Declare(set *option.Set) {
	set.Text(&o.text, "text", "A template for what the code says").Short()
	o.output.DeclareTo(set, "Where the picture goes. Default: beside the file, with its name")
	set.Choice(&o.as, "as", "The picture's format. Default: from `to`, else png", "png", "svg")
}

func (o *qrOptions) Build(b *step.Builder) step.Step {
	o.text.Given = true
	switch ending := strings.ToLower(filepath.Ext(o.output.To.Value)); {
	case ending == ".png" || ending == ".svg":
		if o.as = cmp.Or(o.as, ending[1:]); o.as != ending[1:] {
			b.Refuse(o.output.To.Pos, "`to` ends in %s, but `as` is %s: leave one of them out", ending, o.as)
		}
	case len(ending) > 1 && !strings.ContainsAny(ending, "/{}"):
		b.Refuse(o.output.To.Pos, "a QR code is written as PNG or SVG: end `to` in .png or .svg")
	}
	as := cmp.Or(o.as, "png")
	return &qrStep{text: b.Template(o.text, scope.OfFiles), as: as, output: output.New(b, o.output, as)}
}

type qrStep struct {
	text   *lang.Template
	as     string
	output *output.Output
}

func (q *qrStep) Plan(c *step.Context, b step.Batch) error {
	err := c.Each(b.Files, func(m *lang.Machine, _ int, f *tree.File) error {
		text, err := m.Render(q.text, f, nil)
		if err == nil && text == "" {
			return tree.Skipf("missing_value", "the text of its QR code would be empty")
		}
		return err
	})
	q.output.Write(c, tree.Frozen(tree.Remaining(b.Files)), q.draw)
	return err
}

func (q *qrStep) draw(m *lang.Machine, t *output.Target) error {
	var text string
	for i, f := range t.Files {
		own, err := m.Render(q.text, f, nil)
		if err != nil {
			return err
		}
		if i > 0 && own != text {
			return tree.Failf("conflict", "%s and %s give different codes for one picture: put {name} in `to`", t.Files[0].Name, f.Name)
		}
		text = own
	}
	code, err := qrcode.New(text)
	if err != nil {
		return err
	}
	if q.as == "svg" {
		return code.SVG(t.W)
	}
	return code.PNG(t.W)
}
