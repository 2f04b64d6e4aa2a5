//go:build unix

package apply

import (
	"errors"
	"io/fs"
	"syscall"
	"testing"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// The sweep is worth only as much as the memory disk is like a real one.
func TestDiskContract(t *testing.T) {
	inMemory := func(t testing.TB) *world { w, _ := memWorld(t, flavor{}); return w }
	for name, open := range map[string]func(testing.TB) *world{"memory": inMemory, "real": realWorld} {
		t.Run(name+"/refusals", func(t *testing.T) { contractRefusals(open(t)) })
		t.Run(name+"/effects", func(t *testing.T) { contractEffects(open(t)) })
	}
}

func second[T any](_ T, err error) error { return err }

func contractRefusals(w *world) {
	w.write("a/file", "f", "a/dir/inner", "i")
	d, c := w.disk, textCursor{w.disk.cursor()}
	defer c.Close()
	file, dir, link, free := w.abs("a/file"), w.abs("a/dir"), w.abs("a/link"), w.abs("a/free")
	w.check(d.Symlink("nowhere", link))
	start := w.tree()
	for name, got := range map[string][2]error{
		"stat of nothing":       {second(c.Lstat(free)), fs.ErrNotExist},
		"stat below a file":     {second(c.Lstat(file + "/x")), syscall.ENOTDIR},
		"list of a file":        {second(d.List(file)), syscall.ENOTDIR},
		"open of a folder":      {second(d.Open(dir)), fsys.ErrNotRegular},
		"open of a symlink":     {second(d.Open(link)), fsys.ErrNotRegular},
		"create on a file":      {second(d.Create(file, 0o600)), fs.ErrExist},
		"create on a symlink":   {second(d.Create(link, 0o600)), fs.ErrExist},
		"create in nothing":     {second(d.Create(free+"/x", 0o600)), fs.ErrNotExist},
		"mkdir on a file":       {d.Mkdir(file, 0o700), fs.ErrExist},
		"link onto a symlink":   {d.Link(file, link), fs.ErrExist},
		"link of a folder":      {d.Link(dir, free), fs.ErrPermission},
		"rename of nothing":     {c.Rename(free, free+"2"), fs.ErrNotExist},
		"rename onto a file":    {c.Rename(link, file), fs.ErrExist},
		"rename onto a symlink": {c.Rename(file, link), fs.ErrExist},
		"rename into nothing":   {c.Rename(file, free+"/x"), fs.ErrNotExist},
		"rmdir of a file":       {d.Rmdir(file), syscall.ENOTDIR},
		"rmdir of a full one":   {d.Rmdir(dir), fs.ErrExist},
		"sync of no file":       {d.Sync([]string{free}, nil), fs.ErrNotExist},
		"sync of no folder":     {d.Sync([]string{file}, []string{free, dir}), nil},
	} {
		w.want(errors.Is(got[0], got[1]), "%s gave %v, want %v", name, got[0], got[1])
	}
	w.want(d.Remove(dir) != nil, "Remove took a folder")
	here, _ := d.Lstat(file)
	if there, _ := d.Lstat(w.abs("b")); here.Device != there.Device {
		w.want(fsys.CrossesDevices(c.Rename(file, w.abs("b/x"))) && fsys.CrossesDevices(d.Link(file, w.abs("b/x"))), "it crossed devices")
	}
	w.wantTree(start)
}

func contractEffects(w *world) {
	w.write("a/1", "12345", "a/2", "2", "a/dir/inner", "i")
	d, c := w.disk, textCursor{w.disk.cursor()}
	defer c.Close()
	was, _ := d.Lstat(w.abs("a/1"))
	w.check(c.Rename(w.abs("a/1"), w.abs("a/dir/\xff")))
	w.check(d.Link(w.abs("a/dir/\xff"), w.abs("a/twin")))
	now, err := c.Lstat(w.abs("a/twin"))
	w.want(err == nil && alike(was, now) && sameInode(was, now) && was.Links == 1 && now.Links == 2, "%+v became %+v", was, now)
	w.check(d.SetTail(w.abs("a/twin"), 2, []byte("x")))
	w.check(d.Overwrite(w.abs("a/2"), w.abs("a/twin")))
	was, _ = d.Lstat(w.abs("a/dir"))
	w.check(c.Rename(w.abs("a/dir"), w.abs("a/moved")))
	now, _ = d.Lstat(w.abs("a/moved"))
	w.want(alike(was, now), "a folder's move changed it from %+v to %+v", was, now)
	w.check(d.Remove(w.abs("a/moved/inner")))
	w.check(d.Dress(w.abs("a/twin"), fsys.Attrs{SetMode: true, Mode: 0o751, Modified: w.now}))
	w.want(w.tree()["a/twin"] == item{"2", 0o751, w.now.UnixNano()}, "dressed as %+v", w.tree()["a/twin"])
	w.wantFiles("a/moved/\xff", "12x", "a/twin", "2")
}

func TestTheMemoryDiskForgetsWhatIsNotSynced(t *testing.T) {
	w, mem := memWorld(t, flavor{})
	w.write("a/named/x", "x", "a/whole/y", "y", "a/filled/z", "z")
	w.check(mem.Sync(nil, above(w.abs("a"))))
	w.check(mem.Sync(nil, above(w.abs("b"))))
	w.check(mem.Sync([]string{w.abs("a/whole/y"), w.abs("a/filled/z")}, []string{w.abs("a/named"), w.abs("a/whole")}))
	mem.losePower(nil)
	w.wantFiles("a/named/x", "", "a/whole/y", "y")
}

// textCursor is a cursor that takes its paths as text.
type textCursor struct{ cursor }

func (c textCursor) Lstat(path string) (plan.Stamp, error) { return c.cursor.Lstat(plan.PathOf(path)) }
func (c textCursor) Rename(from, to string) error {
	return c.cursor.Rename(plan.PathOf(from), plan.PathOf(to))
}
