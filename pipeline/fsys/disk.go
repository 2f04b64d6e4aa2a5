package fsys

import (
	"cmp"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"time"

	"filemill/pipeline/plan"
)

// Disk is the real file system, as apply uses it. Nothing that it writes is
// durable before Sync.
type Disk struct{}

// File is an open regular file.
type File interface {
	io.ReadCloser
	io.ReaderAt
}

// Attrs are what Dress gives to an entry.
type Attrs struct {
	Like     string // an entry whose extended attributes to take, or ""
	Owner    bool   // take Like's owner too
	SetMode  bool
	Mode     fs.FileMode
	Modified time.Time // zero: leave the times
	Origin   string    // a mark of coming from the internet, as Origin returns it
}

// Lstat is the package's Lstat.
func (Disk) Lstat(path string) (plan.Stamp, error) { return lstat(path) }

// Born is the package's Born.
func (Disk) Born(path string) (time.Time, bool) { return Born(path) }

// List is the package's List.
func (Disk) List(dir string) ([]Entry, error) { return list(dir) }

// Names yields the names in dir as far as they can be read, without holding them all.
func (Disk) Names(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder, err := os.Open(dir)
		if err != nil {
			return
		}
		defer folder.Close()
		for err == nil {
			var names []string
			names, err = folder.Readdirnames(1024)
			for _, name := range names {
				if !yield(name) {
					return
				}
			}
		}
	}
}

// Writable is the package's Writable.
func (Disk) Writable(dir string) error { return writable(dir) }

// Resolve returns path with every symlink followed.
func (Disk) Resolve(path string) (string, error) { return filepath.EvalSymlinks(path) }

// Readlink returns what a symlink says.
func (Disk) Readlink(path string) (string, error) { return os.Readlink(path) }

// Open is OpenRegular.
func (Disk) Open(path string) (File, error) { return openFile(path) }

// Create makes a file, under the umask, where there is no entry.
func (Disk) Create(path string, mode fs.FileMode) (io.WriteCloser, error) { return create(path, mode) }

// SetTail cuts a file at offset and writes data there.
func (Disk) SetTail(path string, offset int64, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err = file.Truncate(offset); err == nil {
		_, err = file.WriteAt(data, offset)
	}
	return cmp.Or(err, closeWritten(file))
}

// Mkdir makes a folder, under the umask.
func (Disk) Mkdir(path string, mode fs.FileMode) error { return os.Mkdir(path, mode) }

// Symlink makes a symlink at path.
func (Disk) Symlink(target, path string) error { return os.Symlink(target, path) }

// Link gives the entry at from a second name, which must be free.
func (Disk) Link(from, to string) error { return link(from, to) }

// Overwrite renames from to to, whatever is there.
func (Disk) Overwrite(from, to string) error { return os.Rename(from, to) }

// Remove deletes anything but a folder.
func (Disk) Remove(path string) error { return unlink(path) }

// Rmdir deletes an empty folder, and nothing else.
func (Disk) Rmdir(path string) error { return rmdir(path) }

// Dress sets as many of the attributes as it can. Its error names those that
// the disk refused.
func (Disk) Dress(path string, a Attrs) error { return dress(path, a) }

// Sync makes the content of the files, and the entries of the folders, durable.
// A folder that is gone is passed over.
func (Disk) Sync(files, folders []string) error { return syncAll(files, folders) }
