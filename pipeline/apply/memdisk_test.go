//go:build unix

package apply

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// memDisk is a file system in memory, for one goroutine, that can fail any call
// and lose power. It promises no more than POSIX does: a file's content is
// durable once the file is synced, and a name once its folder is. /b is a second device.
type memDisk struct {
	flavor
	root    *node
	nodes   []*node
	pending []*change
	clock   int64
	calls   int
	before  func(call int) error // may fail a call before it has any effect
}

// flavor is the kind of disk.
type flavor struct {
	noFlag  bool // it refuses RENAME_NOREPLACE, like NFS
	noLinks bool
	folds   bool // it ignores case
}

type node struct {
	inode, device   uint64
	changed         int64
	links           uint32
	live, durable   body
	entries, stored map[string]dirent // of a folder: live and durable
}

type body struct {
	data     []byte // never changed in place
	mode     fs.FileMode
	modified int64
}

type dirent struct {
	name string
	node *node // nil for no entry
}

type place struct {
	dir *node
	dirent
}

func newMemDisk(f flavor) *memDisk {
	d := &memDisk{flavor: f, clock: 1e18}
	d.root = d.newNode(1, fs.ModeDir|0o755)
	d.edit(place{d.root, dirent{"b", d.newNode(2, fs.ModeDir|0o755)}})
	d.syncAll()
	return d
}

func (d *memDisk) tick() int64 { d.clock++; return d.clock }

func (d *memDisk) newNode(device uint64, mode fs.FileMode) *node {
	n := &node{inode: uint64(len(d.nodes) + 1), device: device, live: body{mode: mode, modified: d.tick()}}
	if n.durable = n.live; mode.IsDir() {
		n.entries, n.stored = map[string]dirent{}, map[string]dirent{}
	}
	d.nodes = append(d.nodes, n)
	return n
}

func (d *memDisk) key(name string) string {
	if d.folds {
		return naming.Fold(name)
	}
	return name
}

func (d *memDisk) call() error {
	if d.calls++; d.before != nil {
		return d.before(d.calls)
	}
	return nil
}

// walk finds the place of a path, whether or not it has an entry.
func (d *memDisk) walk(p string) (place, error) {
	at := place{d.root, dirent{node: d.root}}
	for name := range strings.FieldsFuncSeq(p, func(r rune) bool { return r == '/' }) {
		if at.node == nil {
			return at, syscall.ENOENT
		} else if at.node.entries == nil {
			return at, syscall.ENOTDIR
		}
		at = place{at.node, dirent{name, at.node.entries[d.key(name)].node}}
	}
	return at, nil
}

// find counts a call and finds a place that must be filled, or must be free.
func (d *memDisk) find(p string, filled bool) (place, error) {
	if err := d.call(); err != nil {
		return place{}, err
	}
	at, err := d.walk(p)
	switch {
	case err != nil:
	case filled && at.node == nil:
		err = syscall.ENOENT
	case !filled && at.node != nil:
		err = syscall.EEXIST
	}
	return at, err
}

func (d *memDisk) Lstat(p string) (plan.Stamp, error) {
	at, err := d.find(p, true)
	if err != nil {
		return plan.Stamp{}, err
	}
	n := at.node
	return plan.Stamp{
		Size: int64(len(n.live.data)), Modified: n.live.modified, Changed: n.changed,
		Device: n.device, Inode: n.inode, Mode: n.live.mode, Links: n.links,
	}, nil
}

func (d *memDisk) List(p string) (entries []fsys.Entry, err error) {
	at, err := d.find(p, true)
	if err != nil {
		return nil, err
	} else if at.node.entries == nil {
		return nil, syscall.ENOTDIR
	}
	for _, key := range slices.Sorted(maps.Keys(at.node.entries)) {
		e := at.node.entries[key]
		entries = append(entries, fsys.Entry{Name: e.name, Type: e.node.live.mode.Type()})
	}
	return entries, nil
}

func (*memDisk) Writable(string) error { return nil }

func (*memDisk) Born(string) (time.Time, bool) { return time.Time{}, false }

// Resolve has nothing to do: the symlinks here lead nowhere.
func (d *memDisk) Resolve(p string) (string, error) {
	_, err := d.find(p, true)
	return path.Clean(p), err
}

func (d *memDisk) Readlink(p string) (string, error) {
	at, err := d.find(p, true)
	if err != nil {
		return "", err
	}
	return string(at.node.live.data), nil
}

type memReader struct{ *bytes.Reader }

func (memReader) Close() error { return nil }

func (d *memDisk) Open(p string) (fsys.File, error) {
	at, err := d.find(p, true)
	if err != nil {
		return nil, err
	} else if !at.node.live.mode.IsRegular() {
		return nil, fsys.ErrNotRegular
	}
	return memReader{bytes.NewReader(at.node.live.data)}, nil
}

type memWriter struct {
	disk *memDisk
	node *node
}

func (w memWriter) Write(p []byte) (int, error) {
	if err := w.disk.write(w.node, len(w.node.live.data), p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w memWriter) Close() error { return w.disk.call() }

// write is two calls, so that a fault can leave half of it.
func (d *memDisk) write(n *node, offset int, data []byte) error {
	for _, end := range []int{len(data) / 2, len(data)} {
		if err := d.call(); err != nil {
			return err
		}
		n.live.data, n.live.modified, n.changed = slices.Concat(n.live.data[:offset], data[:end]), d.tick(), d.tick()
	}
	return nil
}

func (d *memDisk) make(p string, mode fs.FileMode) (*node, error) {
	at, err := d.find(p, false)
	if err != nil {
		return nil, err
	}
	at.node = d.newNode(at.dir.device, mode)
	d.edit(at)
	return at.node, nil
}

func (d *memDisk) Create(p string, mode fs.FileMode) (io.WriteCloser, error) {
	n, err := d.make(p, mode.Perm()&^0o022)
	return memWriter{d, n}, err
}

func (d *memDisk) SetTail(p string, offset int64, data []byte) error {
	at, err := d.find(p, true)
	if err != nil {
		return err
	}
	return d.write(at.node, int(offset), data)
}

func (d *memDisk) Mkdir(p string, mode fs.FileMode) error {
	_, err := d.make(p, fs.ModeDir|mode&^0o022)
	return err
}

func (d *memDisk) Symlink(target, p string) error {
	n, err := d.make(p, fs.ModeSymlink|0o777)
	if err == nil {
		n.live.data, n.durable.data = []byte(target), []byte(target)
	}
	return err
}

// ends finds both places of a link or rename.
func (d *memDisk) ends(from, to string, replace bool) (source, target place, err error) {
	if source, err = d.find(from, true); err == nil {
		target, err = d.walk(to)
	}
	switch {
	case err != nil:
	case source.dir.device != target.dir.device:
		err = syscall.EXDEV
	case target.node != nil && !replace:
		err = syscall.EEXIST
	}
	target.node = source.node
	return source, target, err
}

func (d *memDisk) Link(from, to string) error {
	source, target, err := d.ends(from, to, false)
	if err == nil && (d.noLinks || source.node.entries != nil) {
		err = syscall.EPERM
	}
	if err == nil {
		d.edit(target)
	}
	return err
}

func (d *memDisk) move(from, to string, replace bool) error {
	source, target, err := d.ends(from, to, replace)
	if err == nil && d.noFlag && !replace {
		err = errors.ErrUnsupported
	}
	if err == nil {
		source.node = nil
		d.edit(source, target)
	}
	return err
}

func (d *memDisk) Overwrite(from, to string) error { return d.move(from, to, true) }
func (d *memDisk) Remove(p string) error           { return d.delete(p, false) }
func (d *memDisk) Rmdir(p string) error            { return d.delete(p, true) }
func (d *memDisk) cursor() cursor                  { return memCursor{d} }

type memCursor struct{ disk *memDisk }

func (c memCursor) Lstat(path plan.Path) (plan.Stamp, error) { return c.disk.Lstat(path.String()) }
func (c memCursor) Rename(from, to plan.Path) error {
	return c.disk.move(from.String(), to.String(), false)
}
func (memCursor) Close() {}

func (d *memDisk) delete(p string, folder bool) error {
	at, err := d.find(p, true)
	switch {
	case err != nil:
		return err
	case folder && at.node.entries == nil:
		return syscall.ENOTDIR
	case !folder && at.node.entries != nil:
		return syscall.EISDIR
	case len(at.node.entries) > 0:
		return syscall.ENOTEMPTY
	}
	at.node = nil
	d.edit(at)
	return nil
}

func (d *memDisk) Dress(p string, a fsys.Attrs) error {
	at, err := d.find(p, true)
	if err != nil {
		return err
	}
	n := at.node
	if a.SetMode {
		n.live.mode = n.live.mode.Type() | a.Mode&^fs.ModeType
	}
	if !a.Modified.IsZero() {
		n.live.modified = a.Modified.UnixNano()
	}
	return nil
}

// Sync is a call for each path, so that a fault can leave some unsynced.
func (d *memDisk) Sync(files, folders []string) error {
	for i, p := range slices.Concat(files, folders) {
		at, err := d.find(p, true)
		if i >= len(files) && isAbsent(err) {
			continue
		} else if err != nil {
			return err
		}
		at.node.durable = at.node.live
		d.store(func(c *change) bool {
			return slices.ContainsFunc(c.places, func(edited place) bool { return edited.dir == at.node })
		})
	}
	return nil
}

// change is an atomic edit of names that is not yet durable.
type change struct {
	places []place
	nodes  []*node // those that gain or lose a name
	needs  []*change
	keep   bool
}

func (d *memDisk) edit(places ...place) {
	c := &change{places: places}
	for _, at := range places {
		if old := at.dir.entries[d.key(at.name)].node; old != nil {
			old.links--
			c.nodes = append(c.nodes, old)
		}
		if d.put(at.dir.entries, at.dirent); at.node != nil {
			at.node.links++
			c.nodes = append(c.nodes, at.node)
		}
		at.dir.live.modified = d.tick()
	}
	for _, n := range c.nodes {
		n.changed = d.tick()
	}
	for _, earlier := range d.pending {
		if d.depends(c, earlier) {
			c.needs = append(c.needs, earlier)
		}
	}
	d.pending = append(d.pending, c)
}

// depends reports whether c makes no sense without earlier: they edit one name,
// or one edits in a folder that the other makes, moves or removes. Where
// renames are made of link and unlink, those two keep their order as well.
func (d *memDisk) depends(c, earlier *change) bool {
	for _, a := range c.places {
		for _, b := range earlier.places {
			if a.dir == b.dir && d.key(a.name) == d.key(b.name) || a.dir == b.node || slices.Contains(c.nodes, b.dir) ||
				d.noFlag && slices.Contains(c.nodes, b.node) {
				return true
			}
		}
	}
	return false
}

func (d *memDisk) put(entries map[string]dirent, e dirent) {
	if entries[d.key(e.name)] = e; e.node == nil {
		delete(entries, d.key(e.name))
	}
}

// store makes the chosen changes durable, with those that they need.
func (d *memDisk) store(choose func(*change) bool) {
	for _, c := range slices.Backward(d.pending) {
		c.keep = c.keep || choose(c)
		for _, need := range c.needs {
			need.keep = need.keep || c.keep
		}
	}
	d.pending = slices.DeleteFunc(d.pending, func(c *change) bool {
		for i := 0; c.keep && i < len(c.places); i++ {
			d.put(c.places[i].dir.stored, c.places[i].dirent)
		}
		return c.keep
	})
}

func (d *memDisk) syncAll() {
	d.store(func(*change) bool { return true })
	for _, n := range d.nodes {
		n.durable = n.live
	}
}

// losePower drops what is not durable: all of it, or with luck, a random part.
func (d *memDisk) losePower(luck *rand.Rand) {
	d.store(func(*change) bool { return luck != nil && luck.IntN(3) == 0 })
	d.pending = nil
	for _, n := range d.nodes {
		n.links, n.entries = 0, maps.Clone(n.stored)
		if !n.live.mode.IsRegular() {
			continue
		}
		if grown := len(n.live.data) - len(n.durable.data); luck != nil && grown > 0 && luck.IntN(2) == 0 {
			kept := len(n.durable.data) + luck.IntN(grown+1)
			n.durable.data = slices.Concat(n.live.data[:kept], make([]byte, luck.IntN(len(n.live.data)-kept+1)))
		}
		n.live = n.durable
	}
	for _, n := range d.nodes {
		for _, e := range n.entries {
			e.node.links++
		}
	}
}

func (d *memDisk) Names(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		entries, _ := d.List(dir)
		for _, entry := range entries {
			if !yield(entry.Name) {
				return
			}
		}
	}
}
