package flow

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Meeting reports of each file whether it has a record that meets when. It
// reads no further than the first that does. A file that cannot be read is dropped.
func Meeting(c *step.Context, when *lang.Expr, files []*tree.File) ([]bool, error) {
	parts := Parts(c, step.Batch{Files: files})
	unknown := Expect(when.Unknown(), c.Node.Names, len(parts)).For(parts, when)
	met, errs := make([]bool, len(parts)), make([]error, len(parts))
	err := c.Each(parts, func(m *lang.Machine, i int, part *tree.File) (err error) {
		if !hasRecordsFor(part, when) {
			met[i], err = m.Test(when, part, nil)
			return err
		}
		errs[i] = stream.Each(c.Ctx, table.Filter(unknown.Watch(For(c, Of(c, part), when)), when, part), func(*value.Record) error {
			met[i] = true
			return stream.ErrStop
		})
		return nil
	})
	c.DropAll(parts, unknown.Fault())
	meets := map[*tree.File]bool{}
	for i, part := range parts {
		c.DropAll(parts[i:i+1], errs[i])
		for _, f := range part.Members() {
			meets[f] = met[i]
		}
	}
	if unseen := unknown.Unseen(); len(unseen) > 0 && unknown.Fault() == nil && !slices.Contains(met, true) {
		unknown.Warn(c, parts)
		c.Later(func() error { // The name may be misspelt, so no file may leave with its records untaken.
			c.DropAll(tree.Without(files, func(f *tree.File) bool { return !c.Fate(f).Leaves }),
				step.Mistake(tree.Skipf("missing_value", "when uses %s, which no record has", strings.Join(unseen, ", "))))
			return nil
		})
	}
	all := make([]bool, len(files))
	for i, f := range files {
		all[i] = meets[f] && !f.Dropped()
	}
	return all, err
}
