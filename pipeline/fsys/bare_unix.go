//go:build unix

package fsys

import (
	"io"

	"golang.org/x/sys/unix"
)

// Bare is a file that is open for reading at offsets.
type Bare struct {
	fd   int
	path string
}

// OpenBare opens a file that Lstat has shown to be regular, in one system call
// where OpenRegular takes four. Should it be a FIFO by now, reading it fails.
func OpenBare(path string) (*Bare, error) {
	fd, err := open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	return &Bare{fd, path}, nil
}

// ReadAt implements io.ReaderAt.
func (b *Bare) ReadAt(p []byte, at int64) (total int, err error) {
	for total < len(p) {
		var n int
		err := retry(func() (err error) {
			n, err = unix.Pread(b.fd, p[total:], at+int64(total))
			return err
		})
		if err != nil {
			return total, pathError("read", b.path, err)
		}
		if n == 0 {
			return total, io.EOF
		}
		total += n
	}
	return total, nil
}

// Close closes the file. It must be called once.
func (b *Bare) Close() error { return unix.Close(b.fd) }
