package files

import (
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/archive"
)

// contents is what one archive holds. Its bytes are unpacked, all at once, only
// when something needs them.
type contents struct {
	*archive.Archive
	arrived time.Time
	origin  string           // its mark of coming from the internet
	chosen  []archive.File   // by `entries`
	bodies  []*facts.Content // one for each of those
	stage   func() (map[int]*plan.Content, error)
}

func (u *unpacker) list(c *step.Context, a *unpacking) (_ *contents, err error) {
	if a.attached {
		return u.listAttached(c, a.file)
	}
	all := &contents{origin: a.file.Source.Content().Origin()}
	if all.arrived, err = a.file.Source.Content().Arrived(); err != nil {
		return nil, err
	}
	how := archive.Options{Zone: c.Zone, FoldsCase: a.parent.FoldsCase(), Encoding: u.encoding}
	// A link holds only while all stays in its place. Off a Mac, a disk that ignores case is Windows' or a FAT, and takes none.
	how.Links = u.isWhole() && (runtime.GOOS == "darwin" || !how.FoldsCase)
	volumes := a.volumes
	err = volumes.read(func(v archive.Volumes) (err error) {
		all.Archive, err = archive.List(c.Ctx, v, how)
		return err
	})
	if err != nil {
		return nil, err
	}
	all.chosen = slices.DeleteFunc(slices.Clone(all.Files), func(member archive.File) bool {
		dir, name := path.Split(member.Path)
		return len(u.entries) > 0 && !u.entries.Matches(strings.TrimSuffix(dir, "/"), name)
	})
	all.stage = sync.OnceValues(func() (map[int]*plan.Content, error) { return all.read(c, volumes, u.encoding) })
	for _, member := range all.chosen {
		if !filepath.IsLocal(member.Path) { // as CON and a:b are not on Windows
			return nil, tree.Failf("bad_content", "the archive is refused: %q cannot be a name on this system", member.Path)
		}
		all.bodies = append(all.bodies, all.body(member))
	}
	if u.then != nil { // Damage is the archive's fault, and must show before a step reads an entry.
		if _, err := all.stage(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all *contents) body(member archive.File) *facts.Content {
	if member.Link != "" {
		return facts.NewLink(member.Link)
	}
	modified, number := member.Modified, member.Content
	if modified.IsZero() || modified.After(all.arrived) {
		modified = all.arrived // A later time would pass for an edit.
	}
	return facts.Deferred(func() (*plan.Content, error) {
		staged, err := all.stage()
		return staged[number], err
	}, member.Size, modeOf(member.Mode), modified, time.Now()).WithOrigin(all.origin)
}

type unpackBuffer [256 << 10]byte

var unpackBuffers = sync.Pool{New: func() any { return new(unpackBuffer) }}

// read unpacks the chosen entries onto the stage, by their archive.File.Content.
func (all *contents) read(c *step.Context, from volumes, encoding string) (map[int]*plan.Content, error) {
	staged, wanted := make(map[int]*plan.Content, len(all.chosen)), make(map[int]bool, len(all.chosen))
	for _, member := range all.chosen {
		wanted[member.Content] = true
	}
	var mu sync.Mutex
	return staged, from.read(func(v archive.Volumes) error {
		return archive.Read(c.Ctx, v, encoding, func(number int, r io.Reader) error {
			if !wanted[number] {
				return nil
			}
			buffer := unpackBuffers.Get().(*unpackBuffer)
			defer unpackBuffers.Put(buffer)
			content, err := c.Stage.Fill(func(draft io.Writer) error {
				return step.Guarded(func() error { _, err := io.CopyBuffer(draft, r, buffer[:]); return err })
			})
			mu.Lock()
			defer mu.Unlock()
			staged[number] = content
			return err
		})
	})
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
