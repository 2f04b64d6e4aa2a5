package actions

import (
	"errors"
	"io"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/prose"
	"filemill/rules/lang"
)

// tidyStep is `format: tidy`.
type tidyStep struct {
	output *step.Output // nil: in place
	prints *step.Output // for standard input, which has no place
}

func (o *formatOptions) buildTidy(b *step.Builder) step.Step {
	if o.reshapes() || o.Mode == "append" {
		b.Refuse(b.Pos, "tidy keeps a file's meaning: leave out columns, template, sort, count_by, limit and mode, or choose another `as`")
	}
	s := &tidyStep{prints: b.Filter()}
	if !o.To.Given {
		b.Rewrites()
		return s
	}
	if strings.HasSuffix(o.To.Value, "/") {
		o.To.Value += "{filename}"
	}
	s.output = b.Output(o.OutputOptions, "")
	return s
}

func (s *tidyStep) Plan(r *step.Run, files []*step.File) error {
	fill := func(_ *lang.Machine, t *step.Target) error {
		if len(t.Files) > 1 && t.Path != "" {
			return step.Failf("conflict", "tidy does not join files, and several would go to %s: end `to` with /", t.Path)
		}
		for _, f := range t.Files {
			if err := tidy(t.W, f); err != nil {
				r.Drop(f, err)
			}
		}
		return nil
	}
	switch {
	case s.output != nil:
		s.output.Write(r, files, fill)
	case slices.ContainsFunc(files, func(f *step.File) bool { return !f.Source.OnDisk() }):
		s.prints.Write(r, files, fill)
	default:
		return r.Each(files, func(_ *lang.Machine, _ int, f *step.File) error {
			draft := r.Stage.Draft()
			if err := tidy(draft, f); err != nil {
				return err
			}
			content, err := draft.Done()
			if err != nil {
				return err
			}
			return r.Rewrite(f, content)
		})
	}
	return nil
}

func tidy(w io.Writer, f *step.File) error {
	if f.IsDir() {
		return step.Skipf("not_a_file", "tidy works on files, and this is a folder")
	}
	_, err := step.Read(f.Body(), func(body *io.SectionReader) (bool, error) { return true, prose.Tidy(w, body, f.Ext()) })
	if errors.Is(err, prose.ErrBinary) {
		return step.Skipf("not_text", "%v", err)
	}
	return err
}
