package step

import (
	"strings"
	"time"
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

// FoldsCase reports whether names in d are the same whatever their case.
func (d *Folder) FoldsCase() bool { return d.foldsCase() }

// OnDisk returns what path holds before the run, whatever has been planned for it. It may be nothing.
func (r *Run) OnDisk(d *Folder, name string) *Source {
	src := &Source{}
	r.Init(src, d, d, name, false)
	return src
}

// Below returns all but the folders in and below d, as planned so far. Hidden
// entries are left out, and symlinks are not followed.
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
			sub, err := r.Tree.Folder(d.Join(name))
			if err != nil {
				return nil, err
			}
			below, err := r.Below(sub)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		}
	}
	return files, nil
}
