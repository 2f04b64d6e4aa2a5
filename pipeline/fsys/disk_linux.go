package fsys

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"filemill/pipeline/plan"
)

const originAttribute = "user.xdg.origin.url"

// Cursor stats and renames for one goroutine. It keeps the last few folders
// open, which must not move meanwhile. The zero value is ready.
type Cursor struct {
	folders [16]openFolder // the latest first
}

type openFolder struct {
	dir plan.Dir // zero if the slot is empty
	fd  int
}

// Lstat is the package's Lstat.
func (c *Cursor) Lstat(path plan.Path) (plan.Stamp, error) {
	stamp, err := statAt(c.at(path))
	if err == nil {
		return stamp, nil
	}
	return stamp, pathError("lstat", path.String(), err)
}

// Rename renames, but never onto an entry. Where the disk cannot promise that,
// it does nothing and its error is errors.ErrUnsupported.
func (c *Cursor) Rename(from, to plan.Path) error {
	fromDir, fromName := c.at(from)
	toDir, toName := c.at(to)
	err := retry(func() error { return unix.Renameat2(fromDir, fromName, toDir, toName, unix.RENAME_NOREPLACE) })
	if err == nil {
		return nil
	}
	return renameError(to.String(), err)
}

// Close closes the open folders.
func (c *Cursor) Close() {
	for _, folder := range c.folders {
		folder.close()
	}
	*c = Cursor{}
}

func (f openFolder) close() {
	if f.dir != (plan.Dir{}) {
		unix.Close(f.fd)
	}
}

func (c *Cursor) at(path plan.Path) (dir int, name string) {
	if path.Dir == (plan.Dir{}) {
		return unix.AT_FDCWD, path.Name
	}
	i := slices.IndexFunc(c.folders[:], func(f openFolder) bool { return f.dir == path.Dir })
	if i < 0 {
		fd, err := open(path.Dir.String(), unix.O_PATH|unix.O_DIRECTORY, 0)
		if err != nil {
			return unix.AT_FDCWD, path.String() // The call itself will say why.
		}
		i = len(c.folders) - 1
		c.folders[i].close()
		c.folders[i] = openFolder{path.Dir, fd}
	}
	found := c.folders[i]
	copy(c.folders[1:], c.folders[:i])
	c.folders[0] = found
	return found.fd, path.Name
}

// Past these counts one syncfs is cheaper than an fsync each, although it also
// waits for what other programs have written.
const (
	manyFiles   = 64
	manyFolders = 512
)

func syncAll(files, folders []string) error {
	if len(files) <= manyFiles && len(folders) <= manyFolders {
		return syncEach(files, folders, unix.Fsync)
	}
	disks := wholeDisks{covered: map[string]bool{}, devices: map[uint64]bool{}}
	var otherFiles, otherFolders []string
	for _, file := range files {
		if !disks.cover(filepath.Dir(file)) {
			otherFiles = append(otherFiles, file)
		}
	}
	for _, folder := range folders {
		if !disks.cover(folder) {
			otherFolders = append(otherFolders, folder)
		}
	}
	if err := syncEach(nil, disks.folders, unix.Syncfs); err != nil {
		return err
	}
	return syncEach(otherFiles, otherFolders, unix.Fsync)
}

// wholeDisks gathers one folder of each disk that syncfs can serve.
type wholeDisks struct {
	folders []string
	covered map[string]bool
	devices map[uint64]bool
}

func (w *wholeDisks) cover(folder string) bool {
	covered, seen := w.covered[folder]
	if seen {
		return covered
	}
	if stamp, err := lstat(folder + "/."); err == nil {
		if covered, seen = w.devices[stamp.Device]; !seen {
			var st unix.Statfs_t
			// FUSE does not pass syncfs on.
			if covered = unix.Statfs(folder, &st) == nil && st.Type != unix.FUSE_SUPER_MAGIC; covered {
				w.folders = append(w.folders, folder)
			}
			w.devices[stamp.Device] = covered
		}
	}
	w.covered[folder] = covered
	return covered
}

func syncEverything() { unix.Sync() }
