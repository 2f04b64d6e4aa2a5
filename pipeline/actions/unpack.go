package actions

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"sync"
	"time"

	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/content/archive"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

func unpackAction() step.Action {
	return step.Action{
		Name:    "unpack",
		Summary: "Unpack zip and tar archives into new folders",
		Example: "filemill unpack ~/Downloads --pattern 'Unpacked/{name}/'",
		New:     func() step.Options { return &unpackOptions{option.Text{Value: "{name}/"}} },
	}
}

type unpackOptions struct{ pattern option.Text }

func (o *unpackOptions) Declare(set *option.Set) {
	set.Text(&o.pattern, "pattern", "The new folder. One that is the same for all archives gets a folder for each").Short()
}

func (o *unpackOptions) Build(b *step.Builder) step.Step {
	b.Creates()
	o.pattern.Given = true
	return &unpacker{pattern: b.Pattern(o.pattern)}
}

type unpacker struct {
	pattern *step.Pattern
	staged  sync.Map // *step.Source to its contents, kept for another pass
}

// parcel is one archive on its way.
type parcel struct {
	*archive.Archive
	file     *step.File
	parent   *step.Folder
	name     naming.Name // of its folder in parent
	arrived  time.Time
	unpacked bool                  // by an earlier run
	contents map[int]*plan.Content // by archive.File.Content
}

func (u *unpacker) Plan(run *step.Run, files []*step.File) error {
	if run.Effects().Renames == 0 {
		return u.unpack(run, files)
	}
	run.Later(files, func(files []*step.File) error { return u.unpack(run, files) })
	return nil
}

func (u *unpacker) unpack(run *step.Run, files []*step.File) error {
	parcels := make(map[*step.File]*parcel)
	var archives []*step.File
	for _, f := range files {
		if p, err := u.address(run, f); err != nil {
			run.Drop(f, err)
		} else if p != nil {
			parcels[f], archives = p, append(archives, f)
		}
	}
	if err := run.Each(archives, func(_ *lang.Machine, _ int, f *step.File) error { return parcels[f].list(run) }); err != nil {
		return err
	}
	for _, f := range step.Kept(archives) {
		parcels[f].findEarlier(run)
	}
	if err := run.Each(step.Kept(archives), func(_ *lang.Machine, _ int, f *step.File) error { return u.stage(run, parcels[f]) }); err != nil {
		return err
	}
	for _, f := range step.Kept(archives) {
		if err := parcels[f].deliver(run); err != nil {
			run.Drop(f, err)
		}
	}
	return nil
}

// address says where f is unpacked, or returns nil for a file that is no archive. A
// job that may go on to trash what it has unpacked must not be handed such a file.
func (u *unpacker) address(run *step.Run, f *step.File) (*parcel, error) {
	switch {
	case archive.Is(f.Ext()) && !f.IsDir():
	case media.Type(f.Ext()) == "archives":
		return nil, step.Skipf("not_an_archive", "only zip and tar archives can be unpacked")
	case run.Effects().Trashes:
		return nil, step.Skipf("not_an_archive", "is no archive: to pass it on to later steps, give unpack `when: type == \"archives\"`")
	default:
		return nil, nil
	}
	dir, name, err := u.pattern.Path(run, new(lang.Machine), f)
	switch perFile := u.pattern.Has(step.OfFile); {
	case err != nil:
		return nil, err
	case !perFile && name != "":
		dir, err = run.Tree.Folder(dir.Join(name))
		name = f.Stem()
	case !perFile, name == "" && (dir == f.Root() || dir == f.Dir || dir.Parent() == nil):
		name = f.Stem()
	case name == "":
		dir, name = dir.Parent(), filepath.Base(dir.Path)
	}
	if err != nil {
		return nil, err
	}
	return &parcel{file: f, parent: dir, name: naming.Name{Head: naming.SafePart(name)}}, run.Load(dir)
}

func (p *parcel) list(run *step.Run) (err error) {
	if p.arrived, err = p.file.Source.Arrived(); err != nil {
		return err
	}
	p.Archive, err = step.Read(p.file.Body(), func(r *io.SectionReader) (*archive.Archive, error) {
		return archive.List(run.Ctx, r, archive.Options{Zone: run.Zone, FoldsCase: p.parent.FoldsCase()})
	})
	return err
}

func (u *unpacker) stage(run *step.Run, p *parcel) (err error) {
	if kept, ok := u.staged.Load(p.file.Source); ok || p.unpacked {
		p.contents, _ = kept.(map[int]*plan.Content)
		return nil
	}
	p.contents, err = step.Read(p.file.Body(), func(r *io.SectionReader) (map[int]*plan.Content, error) {
		contents, buffer := make(map[int]*plan.Content), make([]byte, min(r.Size()*4+1, 256<<10))
		return contents, archive.Read(run.Ctx, r, func(number int, r io.Reader) (err error) {
			draft := run.Stage.Draft()
			if _, err = io.CopyBuffer(draft, r, buffer); err == nil {
				contents[number], err = draft.Done()
			}
			return err
		})
	})
	if err == nil {
		u.staged.Store(p.file.Source, p.contents)
	}
	return err
}

// deliver plans the archive's folder under the first free number, and all that goes in it.
func (p *parcel) deliver(run *step.Run) error {
	if p.unpacked {
		return nil
	}
	nth := 1
	for run.Taken(p.parent, p.name.Numbered(nth)) {
		nth++
	}
	top := p.parent.Join(p.name.Numbered(nth))
	for _, member := range p.Files {
		dir, name, err := placeOf(run, top, member.Path)
		if err != nil {
			return err
		}
		content := *p.contents[member.Content]
		if content.Mode, content.Modified = modeOf(member.Mode), member.Modified; content.Modified.After(p.arrived) {
			content.Modified = p.arrived // A later time would pass for an edit.
		}
		if err := run.Create(dir, name, &content, p.file); err != nil {
			return err
		}
	}
	for _, folder := range append(p.Folders, ".") {
		dir, _, err := placeOf(run, top, path.Join(folder, "_"))
		if err == nil && len(run.Names(dir)) == 0 {
			err = run.MakeFolder(dir, p.file)
		}
		if err != nil {
			return err
		}
	}
	for _, note := range p.Notes {
		run.Warn(p.file, "archive_entry", note)
	}
	return nil
}

// placeOf returns the loaded folder and the name of an archive's member below top.
func placeOf(run *step.Run, top, member string) (*step.Folder, string, error) {
	if !filepath.IsLocal(member) { // as CON and a:b are not on Windows
		return nil, "", step.Failf("bad_content", "the archive is refused: %q cannot be a name on this system", member)
	}
	return run.Locate(filepath.Join(top, member))
}

// modeOf keeps of a member's mode whether it runs and whether it is private. 0 is the default mode.
func modeOf(m fs.FileMode) fs.FileMode {
	switch runs, private := m&0o100 != 0, m&0o077 == 0 && m.Perm() != 0; {
	case runs && private:
		return 0o700
	case private:
		return 0o600
	case runs:
		return 0o755
	}
	return 0
}
