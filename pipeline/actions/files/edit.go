package files

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/output"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/edit"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Edit returns the action edit.
func Edit() step.Action {
	return step.Action{
		Name:    "edit",
		Summary: "Replace text inside files",
		Example: "filemill edit src -r --replace 'old=new'",
		New:     func() step.Options { return &editOptions{} },
	}
}

type editOptions struct{ replace []option.Entry }

func (o *editOptions) Declare(set *option.Set) {
	set.Entries(&o.replace, "replace", "Text to replace in each line, in order. A key written /like this/ is a regex").Whole()
}

func (o *editOptions) Build(b *step.Builder) step.Step {
	if len(o.replace) == 0 {
		b.Refuse(b.Node.Pos, "edit needs replace: write `edit: {replace: {old: new}}`, or --replace 'old=new'")
	}
	rules, encoding := make([]edit.Rule, len(o.replace)), b.Encoding
	for i, e := range o.replace {
		var err error
		if rules[i], err = edit.NewRule(e.Key.Value, e.Values[0].Value); err != nil {
			b.Refuse(e.Key.Pos, "%v", err)
		}
	}
	b.Does.Filter, b.Does.Write, b.Does.Move, b.Node.Rewrites = true, true, true, true
	return &editor{editors: sync.Pool{New: func() any { return &edit.Editor{Rules: rules, Encoding: encoding} }}}
}

type editor struct {
	editors sync.Pool
	edited  step.Memo[*plan.Content] // by a file's content; nil if it stays as it is
}

func (s *editor) Plan(c *step.Context, b step.Batch) error {
	files := tree.Without(b.Files, (*tree.File).IsText)
	if len(files) < len(b.Files) { // Standard input has no place, so it is printed.
		texts := tree.Without(b.Files, func(f *tree.File) bool { return !f.IsText() })
		output.Printed().Write(c, tree.Frozen(texts), func(_ *lang.Machine, t *output.Target) error {
			return s.print(c, t.W, t.Files[0])
		})
	}
	return c.Each(files, func(_ *lang.Machine, _ int, f *tree.File) error {
		content, err := s.edit(c, f)
		if content == nil {
			return err
		}
		return c.Rewrite(f, content)
	})
}

func (s *editor) print(c *step.Context, w io.Writer, f *tree.File) error {
	content, err := s.edit(c, f)
	if content != nil {
		_, err = io.Copy(w, content.Open())
	} else if err == nil {
		_, err = facts.Read(f.Body(), func(r *io.SectionReader) (int64, error) { return io.Copy(w, r) })
	}
	return err
}

// edit returns f's new bytes, or nil. A file is read once, however many passes and rehearsals meet it.
func (s *editor) edit(c *step.Context, f *tree.File) (*plan.Content, error) {
	if f.IsDir() {
		return nil, tree.Skipf("not_a_file", "edit works on files: use `recursive: true` for those in a folder")
	}
	return s.edited.Get(f.Body().ID, func() (*plan.Content, error) {
		e := s.editors.Get().(*edit.Editor)
		defer s.editors.Put(e)
		edited, err := facts.Read(f.Body(), e.Edit)
		if errors.Is(err, edit.ErrTooLarge) {
			return nil, tree.Failf("too_large", "%v", err)
		} else if edited == nil {
			return nil, err
		}
		return c.Stage.Copy(bytes.NewReader(edited))
	})
}
