package output

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/prose"
	"filemill/rules/option"
)

// mostPage is the limit on a file that has a section, and on the section's text.
const mostPage = 64 << 20

// DeclareSection declares `section`.
func (o *Options) DeclareSection(set *option.Set) {
	set.Text(&o.Section, "section", "Write only between the comments that have this name, in the file of yours that `to` names")
}

func (o *Options) checkSection(b *step.Builder) {
	switch name := o.Section.Value; {
	case !o.Section.Given:
	case name == "" || name != strings.TrimSpace(name) || name[0] == '/' || strings.ContainsAny(name, "<>\r\n"):
		b.Refuse(o.Section.Pos, "section takes the name in its markers: index, for <!-- index --> and <!-- /index -->")
	case !o.To.Given || o.To.Value == "-":
		b.Refuse(o.Section.Pos, "section needs the file that has it: set `to`, such as README.md")
	case o.Mode == "append":
		b.Refuse(o.Section.Pos, "a section is written anew each time: leave out `mode: append`, or append to a file of its own")
	}
}

// Held returns what the output holds in f, the file at its path: all of that, or the text of its section.
// It is nil if f has no such section.
func (o *Output) Held(f *tree.File) *facts.Content {
	held, _ := o.held(f) // Write reports it.
	return held
}

func (o *Output) held(f *tree.File) (*facts.Content, error) {
	if !o.Section.Given {
		return f.Body(), nil
	}
	return o.sections.Get(step.KeyOf(f.Body().ID), func() (*facts.Content, error) {
		section, err := o.findSection(f)
		if err != nil {
			return nil, err
		}
		content, err := contentOf(section.Text())
		return facts.Staged(content, time.Time{}), err
	})
}

func (o *Output) findSection(f *tree.File) (section prose.Section, err error) {
	page, err := textOf(f.Body())
	if err == nil {
		section, err = prose.FindSection(page, o.Section.Value, isMarkdown(f))
	}
	return section, sectionProblem(f.Path(), err)
}

// isMarkdown takes all but a web page for Markdown, since an indented line is no code there.
func isMarkdown(f *tree.File) bool {
	return !slices.Contains([]string{"html", "htm", "xhtml", "xml", "svg"}, f.Ext())
}

// sectionProblem returns err as the fault of the file at path, so that it is said once, however many files feed that.
func sectionProblem(path string, err error) error {
	if _, ofSystem := errors.AsType[*fs.PathError](err); err == nil || ofSystem {
		return err
	}
	return &tree.Problem{Code: "bad_output", Path: path, Message: err.Error()}
}

var errNoPage = errors.New("there is no such file, and `section` makes none: write it, with the two markers")

func textOf(c *facts.Content) (string, error) {
	return facts.Read(c, func(r *io.SectionReader) (string, error) {
		if r.Size() > mostPage {
			return "", errors.New("a file with a section is limited to 64 MB")
		}
		text, err := io.ReadAll(r)
		return string(text), err
	})
}

func contentOf(text string) (*plan.Content, error) {
	return plan.ContentAt(strings.NewReader(text), int64(len(text)))
}

// landSection plans that old, a file of the user's, gets a filled target as its section.
func (o *Output) landSection(c *step.Context, t *Target, old *tree.File) error {
	section, err := o.findSection(old)
	if err != nil {
		return err
	}
	page, err := textOf(t.staged())
	if err == nil {
		page, err = section.With(page)
	}
	if err == nil {
		err = o.keepsOthers(c, old, page)
	}
	if err != nil {
		return sectionProblem(t.Path, err)
	}
	content, err := contentOf(page)
	if err != nil {
		return err
	}
	switch same, err := old.Body().Same(facts.Staged(content, time.Time{})); {
	case same || err != nil:
		return err
	case t.feeds(old) && o.InPlace:
		return c.Rewrite(old, content)
	case t.feeds(old):
		return tree.Failf("own_source", "its section would be made from this file itself: set `to` to another, or with format, `in_place: true` if that is meant")
	case !old.Planned() && (old.Moved() || old.Rewritten()):
		return tree.Failf("conflict", "%s is changed by another step of this run: exclude it", t.Path)
	default:
		return c.Replace(old, content, false, t.Files...)
	}
}

// keepsOthers notes the section's text in page, which is old's new content, and makes sure
// that page still has what other steps have written there. Otherwise they would overwrite each other in every run.
func (o *Output) keepsOthers(c *step.Context, old *tree.File, page string) error {
	written := c.Sections(old.Path())
	for name, text := range written {
		if section, err := prose.FindSection(page, name, isMarkdown(old)); err != nil || section.Text() != text {
			return errors.New("two steps write the section " + name + ", or one inside the other: give each a section of its own")
		}
	}
	section, err := prose.FindSection(page, o.Section.Value, isMarkdown(old))
	if err == nil {
		written[o.Section.Value] = section.Text()
	}
	return err
}
