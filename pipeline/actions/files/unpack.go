package files

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/charset"
	"filemill/rules/content/media"
	"filemill/rules/files/glob"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Unpack returns the action unpack.
func Unpack() step.Action {
	return step.Action{
		Name:    "unpack",
		Summary: "Unpack zip, 7z, rar and tar archives into new folders, or take the attachments out of mail",
		Example: "filemill unpack ~/Downloads --pattern 'Unpacked/{name}/'",
		New:     func() step.Options { return &unpackOptions{pattern: option.Text{Value: "{name}/"}} },
	}
}

type unpackOptions struct {
	pattern  option.Text
	entries  []option.Text
	encoding option.Text
	then     *option.Node
}

func (o *unpackOptions) Declare(set *option.Set) {
	set.Text(&o.pattern, "pattern", "The new folder. One that is the same for all archives gets a folder for each").Short()
	set.List(&o.entries, "entries", "Unpack only the entries that these globs match, ignoring case. With it, mail and PDFs give their attachments too").Beside()
	set.Text(&o.encoding, "encoding", "What the archives' names are in when they are not UTF-8, such as cp437, if not the job's encoding").Beside()
	set.Steps(&o.then, "then", "Steps for the files that come out. Each is written once, to its last place").Beside()
}

func (o *unpackOptions) Build(b *step.Builder) step.Step {
	o.pattern.Given = true
	u := &unpacker{pattern: output.NewPattern(b, o.pattern, scope.OfFiles), entries: b.Globs(o.entries)}
	u.encoding = cmp.Or(o.encoding.Value, b.Encoding)
	if o.encoding.Given {
		if _, err := charset.Lookup(u.encoding); err != nil {
			b.Refuse(o.encoding.Pos, "%v", err)
		}
	}
	b.Does.Write, b.Does.Unpack = true, true
	b.Owns(u)
	if o.then != nil {
		u.then = b.Entries(o.then)
	}
	return u
}

type unpacker struct {
	pattern  *output.Pattern
	entries  glob.List // empty: all
	encoding string    // of the names that are not UTF-8
	then     []*step.Node
	machine  lang.Machine             // of the goroutine that plans
	opened   step.Memo[*contents]     // by the archive's bytes
	sources  step.Memo[[]tree.Source] // of its entries, by the archive's own source
}

// unpacking is one archive on its way.
type unpacking struct {
	*contents
	file    *tree.File   // frozen
	later   []*tree.File // its other volumes
	volumes volumes
	parent  *tree.Folder
	name    naming.Name  // of its folder in parent
	top     *tree.Folder // apart: where its entries are until a step moves them, or they are delivered
	entries []*tree.File // one for each of contents.chosen
	earlier *tree.Folder // that an earlier run unpacked it into, or nil
	// attached says that file is no archive: its entries are its attachments, if it is a mail, a mailbox or a PDF.
	attached bool
}

func (u *unpacker) Plan(c *step.Context, b step.Batch) error {
	var archives []*tree.File
	for _, f := range b.Files {
		switch {
		case isLaterVolume(c, f):
			f.Spare(tree.Skipf("archive_entry", "is not trashed, because it is a volume of an archive that is not wholly unpacked"))
		case isArchive(f):
			archives = append(archives, f)
		case media.Type(f.Ext()) == "archives":
			c.Drop(f, tree.Skipf("not_an_archive", "only zip, 7z, rar and tar archives can be unpacked"))
		default:
			f.Spare(tree.Skipf("not_an_archive", "is no archive, so it is not trashed as one: to trash it, give unpack `when: type == \"archives\"`"))
			if u.mayHaveAttachments(f) {
				archives = append(archives, f)
			}
		}
	}
	all, err := u.open(c, archives, func(a *unpacking, err error) {
		if !errors.Is(err, errArriving) {
			c.Drop(a.file.Final(), err)
			return
		}
		for _, f := range append(a.later, a.file.Final()) {
			if f.Taken() {
				c.Postpone(f)
			}
		}
	})
	if all = withAttachments(c, all); err != nil || len(all) == 0 {
		return err
	}
	var entries []*tree.File
	for _, a := range all {
		if len(a.chosen) == 0 && len(a.Files) > 0 {
			c.Warn(a.file, "archive_entry", "`entries` matches nothing in it: its first entry is "+a.Files[0].Path)
		}
		entries = append(entries, u.layOut(c, a)...)
	}
	c.WillWrite()
	c.Later(func() error { return u.deliverAll(c, all) })
	if err := c.Steps(u.then, entries); err != nil {
		return err
	}
	for _, a := range all {
		a.spareIfPartial(c)
	}
	return nil
}

var errArriving = errors.New("a volume is still being written")

// open lists archives, and tells failed of those that it cannot.
func (u *unpacker) open(c *step.Context, archives []*tree.File, failed func(*unpacking, error)) ([]*unpacking, error) {
	all, errs := make([]*unpacking, len(archives)), make([]error, len(archives))
	for i, f := range archives {
		all[i] = &unpacking{file: f.Frozen(), attached: !isArchive(f)}
		errs[i] = all[i].findVolumes(c)
		if !all[i].attached {
			errs[i] = cmp.Or(u.address(c, all[i]), errs[i])
		}
	}
	c.Begin(len(all))
	err := c.Parallel(len(all), func(_ *lang.Machine, i int) {
		if a := all[i]; errs[i] == nil {
			errs[i] = step.Guarded(func() (err error) {
				if a.isArriving(c) {
					return errArriving
				}
				a.contents, err = u.opened.Get(a.volumes.key(), func() (*contents, error) { return u.list(c, a) })
				return err
			})
		}
	})
	for i, a := range all {
		if a.attached && a.contents != nil && len(a.chosen) > 0 { // The pattern need not suit a file that has none.
			errs[i] = u.address(c, a)
		}
		if errs[i] != nil {
			a.contents = nil
			failed(a, errs[i])
		} else if a.contents != nil {
			a.later = a.later[:len(a.later)-a.Unused]
		}
	}
	return slices.DeleteFunc(all, func(a *unpacking) bool { return a.contents == nil }), err
}

// address sets a.parent and a.name: the folder that the archive's file, as it now is, unpacks into.
func (u *unpacker) address(c *step.Context, a *unpacking) error {
	f := asOneFile(a.file)
	if a.attached {
		f = namingItsFolder(f)
	}
	dir, name, err := u.pattern.Path(c, &u.machine, f)
	switch perFile := u.pattern.Has(scope.OfFile); {
	case err != nil:
		return err
	case !perFile && name != "" && dir.IsApart():
		dir, name = dir.Apart(name), f.Stem()
	case !perFile && name != "":
		dir, err = c.Folder(dir.Join(name))
		name = f.Stem()
	case !perFile, name == "" && (dir == f.Root() || dir == f.Dir || dir.Parent() == nil):
		name = f.Stem()
	case name == "":
		dir, name = dir.Parent(), filepath.Base(dir.Path)
	}
	if err != nil {
		return err
	}
	a.parent, a.name = dir, naming.Name{Head: naming.SafePart(name)}
	return c.Load(dir)
}

// layOut makes a file of each chosen entry, in folders that are apart from the tree.
func (u *unpacker) layOut(c *step.Context, a *unpacking) []*tree.File {
	type key struct {
		source *tree.Source
		body   uint64
	}
	sources, _ := u.sources.Get(step.KeyOf(key{a.file.Source, a.volumes.key()}), func() ([]tree.Source, error) {
		paths := make([]string, len(a.chosen))
		for i, member := range a.chosen {
			paths[i] = member.Path
		}
		return a.file.Source.Entries(paths, a.bodies), nil
	})
	a.top = a.parent.Apart(a.name.Numbered(1))
	folders := map[string]*tree.Folder{".": a.top}
	var folder func(string) *tree.Folder
	folder = func(dir string) *tree.Folder {
		if folders[dir] == nil && a.attached { // Namesakes keep their name, each in a folder of the same path.
			folders[dir] = a.parent.Apart(a.name.Numbered(1))
		} else if folders[dir] == nil {
			folders[dir] = folder(path.Dir(dir)).Apart(path.Base(dir))
		}
		return folders[dir]
	}
	for i, member := range a.chosen {
		a.entries = append(a.entries, c.Unpack(a.file, &sources[i], folder(path.Dir(member.Path)), a.later...))
	}
	return a.entries
}

// spareIfPartial keeps an archive from the trash while it has anything that is nowhere else. Otherwise its volumes may go too.
func (a *unpacking) spareIfPartial(c *step.Context) {
	if a.attached {
		a.file.Final().Spare(tree.Failf("archive_entry", "is not trashed, because it holds more than its attachments"))
		return
	}
	lacking := len(a.Files) - len(a.chosen) + a.LeftOut
	for _, entry := range a.entries {
		if entry.Dropped() && !c.WillRescue(entry) || entry.Reported() || entry.Final().Trashed() && entry.Final().Spared() != nil {
			lacking++
		}
	}
	if lacking > 0 {
		a.file.Final().Spare(tree.Failf("archive_entry", "is not trashed, because %d of its entries are not unpacked", lacking))
		return
	}
	for _, volume := range a.later {
		volume.Spare(nil)
	}
}

// Claim implements step.Owner: the files in a folder that an archive was unpacked into are the job's.
func (u *unpacker) Claim(c *step.Context, files []*tree.File) error {
	if u.then != nil || c.Node.OfEntries || u.pattern.Has(scope.FromStep) || !slices.ContainsFunc(files, func(f *tree.File) bool { return f.Dir != f.Root() }) {
		return nil // Where those went shows when the step has run.
	}
	var m lang.Machine
	archives := tree.Without(files, func(f *tree.File) bool { return !isArchive(f) || !c.Node.MayTake(&m, f) })
	all, err := u.open(c, archives, func(*unpacking, error) {}) // The step itself will meet the error.
	for _, a := range all {
		members := make([]entryAt, len(a.chosen))
		for i, member := range a.chosen {
			members[i] = entryAt{a.unwrapped(member.Path), a.bodies[i], &a.chosen[i]}
		}
		a.findEarlier(c, members, false)
	}
	return err
}

// MayWrite implements step.Owner. What comes out of an archive is no table.
func (*unpacker) MayWrite(*step.Context, string) bool { return false }
