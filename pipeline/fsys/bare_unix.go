//go:build unix

package fsys

import (
	"errors"
	"io"

	"golang.org/x/sys/unix"
)

// Bare is an open file, without the system calls that an os.File spends on being ready for pipes and sockets.
type Bare struct {
	fd   int
	path string
	at   int64 // where Read goes on
}

// OpenBare opens a file that Lstat has shown to be regular, in one system call
// where OpenRegular takes four. Should it be a FIFO by now, reading it fails.
func OpenBare(path string) (*Bare, error) {
	fd, err := open(path, readFlags, 0)
	if err != nil {
		return nil, err
	}
	return &Bare{fd: fd, path: path}, nil
}

// openFile refuses what OpenRegular does.
func openFile(path string) (File, error) {
	file, err := OpenBare(path)
	if errors.Is(err, unix.ELOOP) {
		return nil, pathError("open", path, ErrNotRegular)
	} else if err != nil {
		return nil, err
	}
	var st unix.Stat_t
	if err = retry(func() error { return unix.Fstat(file.fd, &st) }); err == nil && st.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotRegular
	}
	if err != nil {
		file.Close()
		return nil, pathError("open", path, err)
	}
	return file, nil
}

// Read implements io.Reader.
func (b *Bare) Read(p []byte) (int, error) {
	n, err := b.ReadAt(p, b.at)
	b.at += int64(n)
	return n, err
}

// Write implements io.Writer.
func (b *Bare) Write(p []byte) (total int, err error) {
	for total < len(p) {
		var n int
		err := retry(func() (err error) {
			n, err = unix.Write(b.fd, p[total:])
			return err
		})
		if err == nil && n == 0 {
			err = io.ErrShortWrite
		}
		if err != nil {
			return total, pathError("write", b.path, err)
		}
		total += n
	}
	return total, nil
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
func (b *Bare) Close() error { return pathError("close", b.path, unix.Close(b.fd)) }
