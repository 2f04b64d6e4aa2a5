package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

type buffer [128 << 10]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// copyUntilDone is io.Copy that stops when ctx does.
func copyUntilDone(ctx context.Context, w io.Writer, r io.Reader) error {
	b := buffers.Get().(*buffer)
	defer buffers.Put(b)
	for ctx.Err() == nil {
		n, err := r.Read(b[:])
		if n > 0 {
			if _, err := w.Write(b[:n]); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *State) read(ctx context.Context, path string, w io.Writer) error {
	file, err := s.disk.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return copyUntilDone(ctx, w, file)
}

// digest returns the Sum of a file's bytes, or one that stands for a symlink or a whole folder.
func (s *State) digest(ctx context.Context, path string) (plan.Sum, error) {
	stamp, err := s.disk.Lstat(path)
	if err != nil {
		return plan.Sum{}, err
	}
	return s.digestOf(ctx, path, stamp.Mode)
}

// digestOf is digest for an entry whose mode is known.
func (s *State) digestOf(ctx context.Context, path string, mode fs.FileMode) (plan.Sum, error) {
	switch mode.Type() {
	case fs.ModeDir:
		return s.sumEntries(path, func(name string) (plan.Sum, error) { return s.digest(ctx, filepath.Join(path, name)) })
	case fs.ModeSymlink:
		target, err := s.disk.Readlink(path)
		return linkSum(target), err
	}
	return plan.SumWritten(func(hash io.Writer) error { return s.read(ctx, path, hash) })
}

func (s *State) unpackedSum(ctx context.Context, path string, pack plan.Packing) (plan.Sum, error) {
	return plan.SumWritten(func(hash io.Writer) error { return s.readUnpacked(ctx, path, pack, hash) })
}

func linkSum(target string) plan.Sum { return xxh3.HashString128("\x00link\x00" + target).Bytes() }

// outline returns a sum of the names, sizes and times at and below path.
func (s *State) outline(path string) (plan.Sum, error) {
	stamp, err := s.disk.Lstat(path)
	if err != nil || !stamp.Mode.IsDir() {
		return xxh3.Hash128(fmt.Append(nil, stamp.Size, stamp.Modified)).Bytes(), err
	}
	return s.sumEntries(path, func(name string) (plan.Sum, error) { return s.outline(filepath.Join(path, name)) })
}

// sumEntries combines a folder's names, in order, with a sum for each.
func (s *State) sumEntries(dir string, sumOf func(name string) (plan.Sum, error)) (plan.Sum, error) {
	entries, err := s.disk.List(dir)
	slices.SortFunc(entries, func(a, b fsys.Entry) int { return strings.Compare(a.Name, b.Name) })
	all := []byte("\x00folder\x00")
	for i := 0; err == nil && i < len(entries); i++ {
		var sum plan.Sum
		sum, err = sumOf(entries[i].Name)
		all = append(append(append(all, entries[i].Name...), 0), sum[:]...)
	}
	return xxh3.Hash128(all).Bytes(), err
}
