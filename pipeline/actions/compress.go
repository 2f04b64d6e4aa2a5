package actions

import (
	"strings"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/option"
)

func compressAction() step.Action {
	return step.Action{
		Name:    "compress",
		Summary: "Replace files by their compressed form",
		Example: "filemill compress logs --as zst --when 'age > days(7)'",
		New:     func() step.Options { return &compressor{as: "gz"} },
	}
}

type compressor struct{ as string }

func (c *compressor) Declare(set *option.Set) {
	set.Choice(&c.as, "as", "The format, which is also the ending that the name gains", "gz", "zst").Short()
}

func (c *compressor) Build(b *step.Builder) step.Step {
	b.Renames(true)
	return c
}

func (c *compressor) Plan(run *step.Run, files []*step.File) error {
	for _, f := range files {
		if err := c.pack(run, f); err != nil {
			run.Drop(f, err)
		}
	}
	return nil
}

func (c *compressor) pack(run *step.Run, f *step.File) error {
	if f.IsDir() {
		return step.Failf("not_a_file", "compress takes files: use `recursive: true` for those in a folder")
	}
	if err := run.Movable(f); err != nil || media.IsCompressed(f.Ext()) {
		return err
	}
	stem, ext := f.Split()
	name, nth := naming.Name{Head: stem, Ext: strings.TrimPrefix(ext+"."+c.as, ".")}, 1
	for run.Taken(f.Dir, name.Numbered(nth)) {
		nth++
	}
	how := plan.Gzip
	if c.as == "zst" {
		how = plan.Zstd
	}
	return run.Pack(f, how, name.Numbered(nth))
}
