package jobs

import (
	"path"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

// Narrowing takes fewer of a job's files, for one run. It never takes more.
type Narrowing struct {
	Include, Exclude []option.Text
	When             option.Text
}

// node returns the conditions as those of a step, or nil if there are none.
// They are compiled where the job's own are, so they know its vars and no step's fields.
func (n Narrowing) node(b *step.Builder, recursive bool) *step.Node {
	if len(n.Include)+len(n.Exclude) == 0 && !n.When.Given {
		return nil
	}
	s := newSelection(b, &keys{include: n.Include, exclude: n.Exclude}, recursive)
	outer := b.Node
	defer func() { b.Node = outer }()
	b.Node = &step.Node{Name: "--when", Pos: outer.Pos, Admits: s.matches}
	b.Node.When = b.Condition(n.When, scope.OfFiles)
	return b.Node
}

// matches reports whether the globs alone let f through.
func (s Selection) matches(f *tree.File) bool {
	dir := f.RelDir()
	return !s.excludesFolder(dir) && !s.exclude.Matches(dir, f.Name) && (len(s.include) == 0 || s.include.Matches(dir, f.Name))
}

// excludesFolder reports whether exclude matches dir, or a folder above it.
func (s Selection) excludesFolder(dir string) bool {
	for ; dir != "" && dir != "/" && dir != "."; dir = path.Dir(dir) {
		if parent, name := path.Split(dir); s.exclude.Matches(parent[:max(len(parent)-1, 0)], name) {
			return true
		}
	}
	return false
}
