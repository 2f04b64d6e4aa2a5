package step

import (
	"io"
	"strings"
	"time"

	"filemill/pipeline/fsys"
)

// Arrived returns the later of when the file was made and when it was last written.
func (s *Source) Arrived() (time.Time, error) {
	born, err := s.born()
	stamp, _ := s.Stat() // born has read it
	if modified := time.Unix(0, stamp.Modified); modified.After(born) {
		return modified, err
	}
	return born, err
}

// ReaderAt is a file that is open for reading at offsets.
type ReaderAt interface {
	io.ReaderAt
	io.Closer
}

// OpenAt is Open for those who read a little of very many files: it costs less.
func (s *Source) OpenAt() (ReaderAt, error) {
	if stamp, err := s.Stat(); err != nil || !s.OnDisk() || !stamp.Mode.IsRegular() {
		return s.Open()
	}
	f, err := fsys.OpenBare(s.Path())
	if err != nil {
		return nil, err
	}
	return f, nil
}

// FoldsCase reports whether names in d are the same whatever their case.
func (d *Folder) FoldsCase() bool { return d.foldsCase() }

// OnDisk returns what name holds in d before the run, whatever has been planned for it. It may be nothing.
func (r *Run) OnDisk(d *Folder, name string) *Source {
	return r.entry(d, name, false)
}

// Below returns all but the folders in and below d, as planned so far. Hidden
// entries are left out, symlinks are not followed, and a subfolder that cannot
// be read gives a warning.
func (r *Run) Below(d *Folder) ([]*File, error) {
	if err := r.Load(d); err != nil {
		return nil, err
	}
	var files []*File
	for _, name := range r.Names(d) {
		switch f := r.Occupant(d, name); {
		case strings.HasPrefix(name, "."):
		case !f.IsDir():
			files = append(files, f)
		default:
			files = append(files, r.belowIfReadable(f)...)
		}
	}
	return files, nil
}

func (r *Run) belowIfReadable(folder *File) (files []*File) {
	d, err := r.Tree.Folder(folder.Path())
	if err == nil {
		files, err = r.Below(d)
	}
	if err != nil {
		r.Warn(folder, "unreadable", "is not searched: "+err.Error())
	}
	return files
}
