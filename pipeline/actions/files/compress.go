package files

import (
	"strings"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/option"
)

// Compress returns the action compress.
func Compress() step.Action {
	return step.Action{
		Name:    "compress",
		Summary: "Replace files by their compressed form",
		Example: "filemill compress logs --as zst --when 'modified < now - days(7)'",
		New:     func() step.Options { return &compressor{as: "gz"} },
	}
}

type compressor struct{ as string }

func (s *compressor) Declare(set *option.Set) {
	set.Choice(&s.as, "as", "The format, which is also the ending that the name gains", "gz", "zst").Short()
}

func (s *compressor) Build(b *step.Builder) step.Step {
	b.Handle(step.Moves)
	return s
}

func (s *compressor) Plan(c *step.Context, b step.Batch) error {
	for _, f := range b.Files {
		if set := b.Sets[f]; set != nil {
			// Under another ending, no program would find a member.
			if set.Whole == "" && !media.IsCompressed(f.Ext()) {
				c.KeepSet(f, set.Files[(set.Lead()+1)%len(set.Files)], "is not compressed")
			}
		} else if err := s.pack(c, f); err != nil {
			c.Drop(f, err)
		}
	}
	return nil
}

func (s *compressor) pack(c *step.Context, f *tree.File) error {
	if f.IsDir() {
		return tree.Failf("not_a_file", "compress takes files: use `recursive: true` for those in a folder")
	}
	if err := c.Movable(f); err != nil || media.IsCompressed(f.Ext()) {
		return err
	}
	stem, ext := f.Split()
	name := naming.Name{Head: stem, Ext: strings.TrimPrefix(ext+"."+s.as, ".")}
	how := plan.Gzip
	if s.as == "zst" {
		how = plan.Zstd
	}
	return c.Pack(f, how, freeName(c, f.Dir, name))
}
