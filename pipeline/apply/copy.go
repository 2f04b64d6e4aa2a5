package apply

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// writer writes the entries of one op and remembers what must be synced.
type writer struct {
	state          *State
	ctx            context.Context
	files, folders []string
	warning        error
}

func (w *writer) file(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	w.files, w.folders = append(w.files, path), append(w.folders, folderOf(path))
	return w.state.writeFile(path, mode, fill)
}

// link makes a symlink, and returns its digest.
func (w *writer) link(path string, content *plan.Content) (plan.Sum, error) {
	target, err := io.ReadAll(content.Open())
	if err != nil {
		return plan.Sum{}, err
	}
	if xxh3.Hash128(target).Bytes() != content.Sum {
		return plan.Sum{}, errContent
	}
	w.folders = append(w.folders, folderOf(path))
	return linkSum(string(target)), w.state.disk.Symlink(string(target), path)
}

func (w *writer) dress(path string, attrs fsys.Attrs) {
	if err := w.state.disk.Dress(path, attrs); err != nil {
		w.warning = err
	}
}

// copying is how to copy.
type copying struct {
	owner  bool
	pack   plan.Packing
	unpack bool
	as     *plan.Stamp // the mode and time to give, if not the source's
}

// copy copies a file, symlink or folder with its attributes, and returns the
// digest of what it read, unpacked.
func (w *writer) copy(from, to string, how copying) (sum plan.Sum, err error) {
	stamp, err := w.state.disk.Lstat(from)
	if err != nil {
		return sum, err
	}
	switch stamp.Mode.Type() {
	case 0:
		sum, err = w.copyFile(from, to, how)
	case fs.ModeDir:
		sum, err = w.copyFolder(from, to, how.owner)
	case fs.ModeSymlink:
		sum, err = w.copyLink(from, to)
	default:
		err = fmt.Errorf("%s cannot be copied: %w", from, fsys.ErrNotRegular)
	}
	if err != nil {
		return sum, err
	}
	if how.as != nil {
		stamp = *how.as
	}
	w.folders = append(w.folders, folderOf(to))
	w.dress(to, fsys.Attrs{
		Like: from, Owner: how.owner, SetMode: stamp.Mode&fs.ModeSymlink == 0,
		Mode: stamp.Mode, Modified: time.Unix(0, stamp.Modified),
	})
	return sum, nil
}

func (w *writer) copyFile(from, to string, how copying) (sum plan.Sum, err error) {
	err = w.file(to, 0o600, func(out io.Writer) (err error) {
		sum, err = plan.SumWritten(func(hash io.Writer) error { return w.copyBytes(from, how, out, hash) })
		return err
	})
	return sum, err
}

// copyBytes writes the copy to out, and the bytes as they are when not packed to hash.
func (w *writer) copyBytes(from string, how copying, out, hash io.Writer) error {
	switch {
	case how.unpack:
		return w.state.readUnpacked(w.ctx, from, how.pack, io.MultiWriter(out, hash))
	case how.pack == plan.Plain:
		return w.state.read(w.ctx, from, io.MultiWriter(out, hash))
	}
	packer, err := how.pack.Writer(out)
	if err != nil {
		return err
	}
	if err := w.state.read(w.ctx, from, io.MultiWriter(packer, hash)); err != nil {
		packer.Close()
		return err
	}
	return packer.Close()
}

func (w *writer) copyFolder(from, to string, owner bool) (plan.Sum, error) {
	if err := w.state.disk.Mkdir(to, 0o700); err != nil {
		return plan.Sum{}, err
	}
	w.folders = append(w.folders, to)
	return w.state.sumEntries(from, func(name string) (plan.Sum, error) {
		return w.copy(filepath.Join(from, name), filepath.Join(to, name), copying{owner: owner})
	})
}

func (w *writer) copyLink(from, to string) (plan.Sum, error) {
	target, err := w.state.disk.Readlink(from)
	if err == nil {
		err = w.state.disk.Symlink(target, to)
	}
	return linkSum(target), err
}

func (s *State) readUnpacked(ctx context.Context, path string, pack plan.Packing, w io.Writer) error {
	file, err := s.disk.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := pack.Reader(file)
	if err != nil {
		return err
	}
	defer unpacked.Close()
	return copyUntilDone(ctx, w, unpacked)
}
