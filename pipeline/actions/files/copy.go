package files

import (
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Copy returns the action copy.
func Copy() step.Action {
	return step.Action{
		Name:    "copy",
		Summary: "Copy files to the place that a pattern gives",
		Example: "filemill copy card -r --pattern '~/Pictures/{date:%Y}/'",
		New:     func() step.Options { return &copyOptions{placeOptions: newPlaceOptions()} },
	}
}

type copyOptions struct {
	placeOptions
	against option.Text
}

func (o *copyOptions) Build(b *step.Builder) step.Step {
	if !o.pattern.Given && !o.ext.Given && len(o.replace) == 0 {
		b.Refuse(b.Node.Pos, "copy needs to know where to: write `copy: backup/` in a job, or --pattern backup/ in a command")
	}
	s := copier{o.placer(b, step.Copies), newLibrary(b, o.against)}
	b.Owns(s)
	return s
}

type copier struct {
	*placer
	library *library // nil without against
}

// Claim implements step.Owner: a file that is where its own copy would go is a copy.
func (s copier) Claim(c *step.Context, files []*tree.File) error {
	var root *tree.Folder
	var matches func(dir, name string) bool
	ownFolder := false
	names := s.newNamer(c, new(sync.Map), new(lang.Machine))
	for _, f := range files {
		if s.pattern != nil && f.Root() != root {
			root, ownFolder = f.Root(), s.pattern.HasOwnFolder(f.Root().Path)
			matches, _ = s.pattern.Matcher(root.Path, "")
		}
		switch {
		case f.IsDir() || !f.Source.OnDisk() || ownFolder && f.Dir == root:
		case s.pattern != nil && s.pattern.Has(scope.FromStep):
			if ownFolder && (matches(f.Dir.Path, f.Name) || matches(f.Dir.Path, f.Stem())) {
				c.Presume(f)
			}
		case ownFolder || !c.Node.OfEntries && !c.Node.Rescues && c.Node.MayTake(names.m, f):
			stem, ext := f.Split()
			if to, err := names.destination(f, stem, ext); err == nil && to.stays() { // The step itself will meet an error.
				c.Own(f)
			}
		}
	}
	return c.Ctx.Err()
}

// MayWrite implements step.Owner. A copy is no table.
func (copier) MayWrite(*step.Context, string) bool { return false }

func (s copier) Plan(c *step.Context, b step.Batch) error {
	for _, f := range b.Files {
		if f.IsDir() {
			c.Drop(f, tree.Failf("not_a_file", "copy takes files: use `recursive: true` and a pattern such as backup/{dir}/"))
		}
	}
	// A later step may leave a file in a form that the next run would copy too. Then this one does.
	again := tree.Without(b.Files, func(f *tree.File) bool {
		return !f.WouldBeCopiedAgain() && (b.Sets[f] == nil || !slices.ContainsFunc(b.Sets[f].Files, (*tree.File).WouldBeCopiedAgain))
	})
	if again = withMembers(step.Batch{Files: again, Sets: b.Sets}); len(again) > 0 {
		c.Later(func() error {
			items, err := c.Items(tree.Without(again, func(f *tree.File) bool { return f.Dropped() || c.Fate(f).Leaves }))
			if err != nil {
				return err
			}
			defer c.KeepTogether(items)
			return s.copy(c, items, true)
		})
	}
	return s.copy(c, step.Batch{Files: tree.Remaining(b.Files), Sets: b.Sets}, false)
}

// copy copies the items that have no copy yet. last says that all steps have run.
func (s copier) copy(c *step.Context, b step.Batch, last bool) error {
	destinations, err := s.destinations(c, b, func(f *tree.File) { ownIfUnchanged(c, f) })
	if err != nil {
		return err
	}
	if destinations, err = s.prepare(c, destinations); err != nil {
		return err
	}
	shelf, err := s.library.shelf(c, destinations)
	// Of the items that share a file, one is copied. The next round finds its copy on the shelf.
	for err == nil && len(destinations) > 0 {
		var firsts []*destination
		firsts, destinations = shelf.firsts(shelf.lacking(destinations))
		if firsts, err = s.withoutCopied(shelf, firsts, last); err == nil {
			s.count(c, firsts)
			s.placeAll(c, firsts, shelf.copy, shelf.found)
		}
	}
	return err
}

// withoutCopied leaves out the files whose bytes are in their folder already,
// and copies the members of their sets that those copies lack.
func (s copier) withoutCopied(shelf *shelf, destinations []*destination, byNameOnly bool) ([]*destination, error) {
	c := shelf.c
	files, indexes := make([]*tree.File, len(destinations)), folderIndexes{}
	for i, to := range destinations {
		files[i] = to.file
		indexes.of(c, to.dir)
	}
	copies := make([][]*tree.File, len(destinations))
	err := c.Each(files, func(_ *lang.Machine, i int, f *tree.File) error {
		to := destinations[i]
		same, err := indexes[to.dir].twinsOf(to)
		copies[i] = tree.Without(same, func(other *tree.File) bool {
			return other.Name != to.name && (s.onConflict == "replace" && !to.counts() || !to.couldName(other))
		})
		// A file that the job renames was copied under the name that it had then. A file of the run with another ending is no such copy.
		if len(copies[i]) == 0 && len(same) > 0 && !byNameOnly && f.WillBeRenamed() {
			_, ext := naming.Split(to.name)
			copies[i] = tree.Without(same, func(other *tree.File) bool { return other.Taken() && other.Ext() != strings.ToLower(ext) })
		}
		return err
	})
	for _, copied := range slices.Concat(copies...) {
		ownIfUnchanged(c, copied)
	}
	var fresh []*destination
	for i, to := range destinations {
		if !to.file.Dropped() && !shelf.completes(to, copies[i]) {
			fresh = append(fresh, to)
		}
	}
	return fresh, err
}

// ownIfUnchanged takes f for the work of an earlier run, unless this one has put it where it is.
func ownIfUnchanged(c *step.Context, f *tree.File) {
	if !f.Changes() {
		c.Own(f)
	}
}

// completes reports whether one of copies can serve as the copy of to's file, and copies the members of its
// set that are missing beside it. One that lacks none is preferred. One beside a member that differs cannot serve.
func (s *shelf) completes(to *destination, copies []*tree.File) bool {
	c := s.c
	for _, exact := range []bool{true, false} {
		for _, copied := range copies {
			members := to.members(copied.Name)
			rulesOut := func(m member) bool {
				other := c.Occupant(to.dir, m.name)
				return m.file != to.file && !c.Same(m.file, other) && (exact || other != nil || len(m.name) > naming.MaxBytes)
			}
			if to.inSet() && to.set().KeepsNames() && copied.Name != to.name || slices.ContainsFunc(members, rulesOut) {
				continue
			}
			for _, m := range members {
				if other := c.Occupant(to.dir, m.name); other != nil {
					c.Drop(to.file, s.found(m.file, other))
					ownIfUnchanged(c, other)
				} else {
					c.Drop(to.file, s.copy(m.file, to.dir, m.name))
				}
			}
			return true
		}
	}
	return false
}
