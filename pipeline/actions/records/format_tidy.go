package records

import (
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/output"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/prose"
	"filemill/rules/lang"
)

// tidyStep is `format: tidy`.
type tidyStep struct {
	output *output.Output // nil: in place
	tidied step.Memo[*plan.Content]
}

func (o *formatOptions) buildTidy(b *step.Builder) step.Step {
	if o.reshapes() || o.Mode == "append" || len(o.key) > 0 || o.Section.Given {
		b.Refuse(b.Node.Pos, "tidy keeps a file's meaning: leave out columns, template, sort, count_by, limit, mode, key and section, or choose another `as`")
	}
	s := &tidyStep{}
	b.Does.Filter = true
	if !o.To.Given {
		b.Does.Write, b.Does.Move, b.Node.Rewrites = true, true, true
		return s
	}
	if strings.HasSuffix(o.To.Value, "/") {
		o.To.Value += "{filename}"
	}
	s.output = output.New(b, o.Options, "")
	return s
}

func (s *tidyStep) Plan(c *step.Context, b step.Batch) error {
	files := b.Files
	fill := func(_ *lang.Machine, t *output.Target) error {
		if len(t.Files) > 1 && t.Path != "" {
			return tree.Failf("conflict", "tidy does not join files, and several would go to %s: end `to` with /", t.Path)
		}
		for _, f := range t.Files {
			if err := tidy(t.W, f); err != nil {
				c.Drop(f, err)
			}
		}
		return nil
	}
	switch {
	case s.output != nil:
		s.output.Write(c, tree.Frozen(files), fill)
	case slices.ContainsFunc(files, (*tree.File).IsText): // Standard input has no place.
		output.Printed().Write(c, tree.Frozen(files), fill)
	default:
		return c.Each(files, func(_ *lang.Machine, _ int, f *tree.File) error {
			content, err := s.tidied.Get(step.KeyOf([2]uint64{f.Body().ID, step.KeyOf(f.Ext())}), func() (*plan.Content, error) {
				return c.Stage.Fill(func(w io.Writer) error { return tidy(w, f) })
			})
			if err != nil {
				return err
			}
			return c.Rewrite(f, content)
		})
	}
	return nil
}

func tidy(w io.Writer, f *tree.File) error {
	if f.IsDir() {
		return tree.Skipf("not_a_file", "tidy works on files, and this is a folder")
	}
	_, err := facts.Read(f.Body(), func(body *io.SectionReader) (bool, error) {
		return true, prose.Tidy(w, body, f.Ext(), f.Opener().Encoding)
	})
	if errors.Is(err, prose.ErrBinary) {
		return tree.Skipf("not_text", "%v", err)
	}
	return err
}
