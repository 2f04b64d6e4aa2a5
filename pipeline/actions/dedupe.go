package actions

import (
	"fmt"
	"slices"

	"filemill/pipeline/step"
	"filemill/rules/files/twins"
	"filemill/rules/lang"
	"filemill/rules/option"
)

func dedupeAction() step.Action {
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
	b.Removes()
	d := &deduper{keep: twins.Rule(o.keep)}
	if o.against.Value != "" {
		o.against.Value += "/"
	}
	if d.against = b.Pattern(o.against); d.against != nil && d.against.Has(step.OfFile) {
		b.Refuse(o.against.Pos, "against is one folder for all files: make it of text and vars only")
	}
	return d
}

type deduper struct {
	keep    twins.Rule
	against *step.Pattern
}

// pool is the files that one dedupe step compares.
type pool struct {
	files     []*step.File
	ownCount  int // the first of files are the step's own
	protected map[*step.File]bool
}

func (d *deduper) Plan(run *step.Run, files []*step.File) error {
	if files = slices.DeleteFunc(slices.Clone(files), func(f *step.File) bool { return !run.Dedupes(f) }); len(files) == 0 {
		return nil
	}
	p, err := d.pool(run, files)
	if err != nil {
		return err
	}
	sizes, err := p.sizes(run)
	if err != nil {
		return err
	}
	groups, faults, err := twins.Find(run.Ctx, sizes, func(i int) (twins.Content, error) { return p.files[i].Body().OpenAt() })
	for _, fault := range faults {
		p.fail(run, fault.Index, fault.Err)
	}
	for _, indexes := range groups {
		group := make([]*step.File, len(indexes))
		for i, index := range indexes {
			group[i] = p.files[index]
		}
		d.settle(run, group, p.protected)
	}
	return err
}

// pool returns files together with what is in and below the against folder.
func (d *deduper) pool(run *step.Run, files []*step.File) (*pool, error) {
	p := &pool{files: slices.Clip(files), ownCount: len(files), protected: map[*step.File]bool{}}
	if d.against == nil {
		return p, nil
	}
	dir, err := d.folder(run, files[0])
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if _, below := f.Dir.Below(dir); below {
			p.protected[f] = true
		}
	}
	others, err := run.Below(dir)
	if err != nil {
		return nil, d.against.Pos.Errorf("the folder to compare with cannot be read: %v", err)
	}
	if len(others) == 0 && !dir.Exists() && run.Effects().Renames == 0 {
		return nil, d.against.Pos.Errorf("there is no folder %s to compare with", dir.Path)
	}
	for _, f := range others {
		if !p.protected[f] && run.Dedupes(f) {
			p.protected[f], p.files = true, append(p.files, f)
		}
	}
	return p, nil
}

// folder resolves against, as a shared output is resolved.
func (d *deduper) folder(run *step.Run, f *step.File) (*step.Folder, error) {
	var path step.Rendered
	if err := d.against.Render(new(lang.Machine), f, &path); err != nil {
		return nil, d.against.Pos.Errorf("%v", err)
	}
	base := run.First.Path
	if run.OneStep {
		base = run.WorkDir
	}
	return run.Tree.Folder(run.Abs(path.Dir, base))
}

// sizes gives 0, which keeps a file out of every group, to all but regular files.
func (p *pool) sizes(run *step.Run) ([]int64, error) {
	sizes := make([]int64, len(p.files))
	run.Progress.Begin(run.Step, len(sizes))
	return sizes, run.Parallel(len(sizes), func(_ *lang.Machine, i int) {
		switch stamp, err := p.files[i].Body().Stat(); {
		case err != nil:
			p.fail(run, i, err)
		case stamp.Mode.IsRegular():
			sizes[i] = stamp.Size
		case stamp.Mode.IsDir() && i < p.ownCount:
			p.fail(run, i, step.Failf("not_a_file", "dedupe compares files: use `recursive: true` for those in a folder"))
		}
	})
}

func (p *pool) fail(run *step.Run, i int, err error) {
	if i < p.ownCount {
		run.Drop(p.files[i], err)
	} else {
		run.Warn(p.files[i], "unreadable", fmt.Sprintf("is left out of the comparison: %v", err))
	}
}

// settle trashes all of a group but its keeper and its protected files.
func (d *deduper) settle(run *step.Run, group []*step.File, protected map[*step.File]bool) {
	keepers := slices.DeleteFunc(slices.Clone(group), func(f *step.File) bool { return !protected[f] })
	if len(keepers) == 0 {
		keepers = group
	}
	keeper := keepers[twins.Keeper(asTwins(keepers), d.keep)]
	for _, f := range group {
		if f == keeper || protected[f] || areLinked(f, keeper) {
			continue
		}
		witness := keeper
		if f.Body() != f.Source { // It equals the keeper only as an earlier step would rewrite it.
			witness = nil
		}
		if err := run.Trash(f, witness); err != nil {
			run.Drop(f, err)
		}
	}
}

func asTwins(files []*step.File) []twins.Twin {
	out := make([]twins.Twin, len(files))
	for i, f := range files {
		stamp, _ := f.Source.Stat() // It has been read.
		out[i] = twins.Twin{Path: f.Path(), Modified: stamp.Modified}
	}
	return out
}

// areLinked reports whether both are names of one file, so that trashing one
// would free nothing, or with a folder mounted twice, would take both.
func areLinked(f, keeper *step.File) bool {
	a, _ := f.Source.Stat() // Both have been read.
	b, _ := keeper.Source.Stat()
	return !keeper.Planned() && a.Inode != 0 && a.Inode == b.Inode && a.Device == b.Device
}
