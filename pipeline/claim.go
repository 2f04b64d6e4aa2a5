package pipeline

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
)

// claim takes the job's own outputs out of the run, once, before any step has read them.
func (r *run) claim(c *step.Context) error {
	if r.claimed {
		return nil
	}
	r.claimed = true
	var rewriters []*step.Node
	owners := 0
	// An output in place goes last: it would claim the files that the others' outputs are made from.
	for _, inPlace := range []bool{false, true} {
		for _, n := range r.job.Nodes {
			if n.Rewrites != inPlace {
				continue
			}
			if inPlace && !n.OfEntries {
				rewriters = append(rewriters, n)
			}
			for _, owner := range n.Owners {
				c.Node, owners = n, owners+1
				if err := owner.Claim(c, tree.Remaining(c.Files())); err != nil {
					return err
				}
			}
		}
	}
	c.Node = r.job.Root
	if owners == 0 || r.job.OneStep {
		return nil
	}
	return claimRecorded(c, rewriters)
}

// claimRecorded takes out what the index of outputs says that the job has
// written, such as an output whose source is gone. An index from release 0.1.0
// says so of a file that was rewritten in place too, so those stay in.
func claimRecorded(c *step.Context, rewriters []*step.Node) error {
	return c.Each(tree.Remaining(c.Files()), func(m *lang.Machine, _ int, f *tree.File) error {
		written, known, intact := c.Wrote(f)
		if known && written.Generated && written.Job == c.Job && intact() &&
			!slices.ContainsFunc(rewriters, func(n *step.Node) bool { return n.MayTake(m, f) }) {
			c.Own(f)
		}
		return nil
	})
}
