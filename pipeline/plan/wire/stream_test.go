package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// manyPaths fill several blocks, and one is longer than a block.
func manyPaths() (paths []string) {
	for i := range 60_000 {
		paths = append(paths, filepath.Join("photos", fmt.Sprint(i%7), fmt.Sprint("IMG_", i*i)))
	}
	return slices.Insert(paths, 30_000, "", strings.Repeat("long", blockSize))
}

func framed(t *testing.T, paths []string) []byte {
	var file bytes.Buffer
	size, err := WriteFrame(&file, []byte("start"), func(c *Coder) { List(c, &paths, c.Path) })
	if err != nil || size != int64(file.Len()) {
		t.Fatalf("wrote %d bytes of %d: %v", size, file.Len(), err)
	}
	return file.Bytes()
}

func TestAFrameIsTheSameInBlocksAsWhole(t *testing.T) {
	paths := manyPaths()
	var whole Coder
	List(&whole, &paths, whole.Path)
	file := framed(t, paths)
	if !bytes.Equal(file, AppendFrame([]byte("start"), whole.Bytes())) {
		t.Fatal("the bytes differ")
	}
	c, end, err := FrameAt(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), 5)
	if c == nil || end != int64(len(file)) {
		t.Fatalf("it ends at %d of %d: %v", end, len(file), err)
	}
	var read []string
	List(c, &read, func(path *string) {
		var dir, name string
		c.SplitPath(&dir, &name)
		if *path = dir + name; strings.ContainsRune(name, filepath.Separator) {
			t.Fatalf("%q is no name", name)
		}
	})
	if c.Err() != nil || !slices.Equal(read, paths) {
		t.Errorf("%d paths came back as %d: %v", len(paths), len(read), c.Err())
	}
}

// failing is a file whose reads fail after so many.
type failing struct {
	io.ReaderAt
	reads int
}

func (f *failing) ReadAt(p []byte, at int64) (int, error) {
	if f.reads--; f.reads < 0 {
		return 0, io.ErrClosedPipe
	}
	return f.ReaderAt.ReadAt(p, at)
}

func TestAFailedReadIsNotTakenForDamage(t *testing.T) {
	file := framed(t, manyPaths())
	for reads := 0; ; reads++ {
		disk := &failing{bytes.NewReader(file), reads}
		c, _, err := FrameAt(io.NewSectionReader(disk, 0, int64(len(file))), 5)
		if c != nil {
			List(c, new([]string), c.Path)
			err = c.Err()
		}
		if disk.reads >= 0 && c != nil && err == nil {
			return
		} else if !errors.Is(err, io.ErrClosedPipe) {
			t.Fatalf("after %d reads: %v", reads, err)
		}
	}
}
