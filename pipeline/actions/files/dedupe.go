package files

import (
	"fmt"
	"maps"
	"slices"

	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/twins"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Dedupe returns the action dedupe.
func Dedupe() step.Action {
	return step.Action{
		Name:    "dedupe",
		Summary: "Trash copies that have the same bytes as another file",
		Example: "filemill dedupe ~/Downloads --against ~/Documents",
		New:     func() step.Options { return &dedupeOptions{keep: string(twins.Oldest)} },
	}
}

type dedupeOptions struct {
	keep    string
	against option.Text
}

func (o *dedupeOptions) Declare(set *option.Set) {
	set.Choice(&o.keep, "keep", "Which copy stays: by the time of its last change, or the one with the shortest path",
		string(twins.Oldest), string(twins.Newest), string(twins.Shortest)).Short()
	set.Text(&o.against, "against", "A folder to compare with as well. Nothing in or below it is trashed")
}

func (o *dedupeOptions) Build(b *step.Builder) step.Step {
	b.Handle(step.Moves)
	d := newDeduper(b, o.against)
	d.keep = twins.Rule(o.keep)
	return d
}

func newDeduper(b *step.Builder, against option.Text) *deduper {
	d := &deduper{}
	if against.Value != "" {
		against.Value += "/"
	}
	if d.against = output.NewPattern(b, against, scope.OfFiles); d.against != nil && d.against.Has(scope.OfFile) {
		b.Refuse(against.Pos, "against is one folder for all files: make it of text and vars only")
	}
	return d
}

type deduper struct {
	keep    twins.Rule
	against *output.Pattern
	// compared has the group of each content that was compared last, or 0 for one that has no twin.
	compared map[uint64]int
}

// pool is the files that one dedupe step compares.
type pool struct {
	files     []*tree.File
	ownCount  int // the first of files are the step's own
	against   *tree.Folder
	protected map[*tree.File]bool // in or below the against folder
	failed    []bool
	sets      step.Sets
}

func (d *deduper) Plan(c *step.Context, b step.Batch) error {
	files := tree.Without(withMembers(b), func(f *tree.File) bool { return !c.MayDedupe(f) })
	if len(files) == 0 {
		return nil
	}
	p, err := d.pool(c, files)
	if err == nil {
		err = d.compare(c, p)
	}
	if err != nil {
		return err
	}
	var groups [][]*tree.File
	at := map[int]int{} // each group's place in groups, from 1
	for _, f := range p.files {
		if group := d.compared[f.Body().ID]; group > 0 {
			if at[group] == 0 {
				groups = append(groups, nil)
				at[group] = len(groups)
			}
			groups[at[group]-1] = append(groups[at[group]-1], f)
		}
	}
	// A file that is only compared with may be in a set too.
	p.sets, err = c.SetsOf(tree.Without(slices.Concat(groups...), func(f *tree.File) bool { return !p.protected[f] }))
	maps.Copy(p.sets, b.Sets)
	for _, group := range groups {
		d.thin(c, group, p)
	}
	return err
}

// withMembers returns a batch's files with all the chosen ones of each set.
func withMembers(b step.Batch) (files []*tree.File) {
	if len(b.Sets) == 0 {
		return b.Files
	}
	for _, f := range b.Files {
		set := b.Sets[f]
		if set == nil {
			files = append(files, f)
			continue
		}
		for i, member := range set.Files {
			if set.Chosen[i] {
				files = append(files, member)
			}
		}
	}
	return files
}

// compare finds the twins among a pool's files. A file that fails stays unknown, so that another pass meets its error too.
func (d *deduper) compare(c *step.Context, p *pool) error {
	if !slices.ContainsFunc(p.files, func(f *tree.File) bool { _, known := d.compared[f.Body().ID]; return !known }) {
		return nil // An earlier pass has compared them all.
	}
	p.failed = make([]bool, len(p.files))
	sizes, err := p.sizes(c)
	if err != nil {
		return err
	}
	groups, faults, err := twins.Find(c.Ctx, sizes, func(i int) (twins.Content, error) { return p.files[i].Body().OpenAt() })
	for _, fault := range faults {
		p.fail(c, fault.Index, fault.Err)
	}
	d.compared = make(map[uint64]int, len(p.files))
	for i, f := range p.files {
		if !p.failed[i] {
			d.compared[f.Body().ID] = 0
		}
	}
	for n, group := range groups {
		for _, i := range group {
			d.compared[p.files[i].Body().ID] = n + 1
		}
	}
	return err
}

// pool returns files together with what is in and below the against folder.
func (d *deduper) pool(c *step.Context, files []*tree.File) (*pool, error) {
	p := &pool{files: slices.Clip(files), ownCount: len(files), protected: map[*tree.File]bool{}}
	if d.against == nil {
		return p, nil
	}
	dir, err := d.folder(c, files[0])
	if err != nil {
		return nil, err
	}
	p.against = dir
	for _, f := range files {
		if f.Dir.IsIn(dir) {
			p.protected[f] = true
		}
	}
	others, err := c.Below(dir, func(folder *tree.File, err error) { c.Warn(folder, "unreadable", "is not searched: "+err.Error()) })
	if err != nil {
		return nil, d.against.Pos.Errorf("the folder to compare with cannot be read: %v", err)
	}
	c.Later(func() error { return d.checkExists(c, dir) })
	for _, f := range others {
		if !p.protected[f] && c.MayDedupe(f) {
			p.protected[f], p.files = true, append(p.files, f)
		}
	}
	return p, nil
}

// checkExists refuses a folder to compare with that is not there, such as one on
// an unplugged disk. One that the run makes will do, and so will one that a job may yet make in its input.
func (d *deduper) checkExists(c *step.Context, dir *tree.Folder) error {
	switch {
	case dir.Exists() || c.Makes(dir):
	case dir.IsIn(c.First) && !c.OneStep:
		c.Remark("", 0, "not_found", fmt.Sprintf("there is no folder %s to compare with", dir.Path))
	default:
		return d.against.Pos.Errorf("there is no folder %s to compare with", dir.Path)
	}
	return nil
}

// folder resolves against, as a shared output is resolved.
func (d *deduper) folder(c *step.Context, f *tree.File) (*tree.Folder, error) {
	var path output.Rendered
	if err := d.against.Render(new(lang.Machine), f, &path); err != nil {
		return nil, d.against.Pos.Errorf("%v", err)
	}
	return c.Folder(c.Abs(path.Dir, c.SharedBase()))
}

// sizes gives 0, which keeps a file out of every group, to all but regular files.
func (p *pool) sizes(c *step.Context) ([]int64, error) {
	sizes := make([]int64, len(p.files))
	c.Begin(len(sizes))
	return sizes, c.Parallel(len(sizes), func(_ *lang.Machine, i int) {
		switch stamp, err := p.files[i].Body().Stat(); {
		case err != nil:
			p.fail(c, i, err)
		case stamp.Mode.IsRegular():
			sizes[i] = stamp.Size
		case stamp.Mode.IsDir() && i < p.ownCount:
			p.fail(c, i, tree.Failf("not_a_file", "dedupe compares files: use `recursive: true` for those in a folder"))
		}
	})
}

func (p *pool) fail(c *step.Context, i int, err error) {
	p.failed[i] = true
	if i < p.ownCount {
		c.Drop(p.files[i], err)
	} else {
		c.Warn(p.files[i], "unreadable", fmt.Sprintf("is left out of the comparison: %v", err))
	}
}
