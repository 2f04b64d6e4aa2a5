package files

import (
	"io"
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/archive"
)

// isArchive reports whether f is an archive to open: one by itself, or a first volume.
func isArchive(f *tree.File) bool {
	name, ok := archive.Named(f.Name)
	return ok && !name.Later && !f.IsDir()
}

// isLaterVolume also knows a number 1 that follows a number 0.
func isLaterVolume(c *step.Context, f *tree.File) bool {
	name, _ := archive.Named(f.Name)
	return !f.IsDir() && (name.Later || name.Volume != nil && c.Load(f.Dir) == nil && c.Taken(f.Dir, name.Volume(-1)))
}

// asOneFile returns an archive under the name that it would have without volumes.
func asOneFile(f *tree.File) *tree.File {
	if name, ok := archive.Named(f.Name); ok {
		f = f.Frozen()
		f.Name = name.Whole
	}
	return f
}

// volumes are the bytes of an archive's files.
type volumes struct {
	bodies []*facts.Content
	next   string // as in archive.Volumes
}

// findVolumes looks beside the archive for the files that continue it, whether or not the job takes them.
func (a *unpacking) findVolumes(c *step.Context) error {
	a.volumes.bodies = []*facts.Content{a.file.Body()}
	name, _ := archive.Named(a.file.Name)
	if name.Volume == nil {
		return nil
	}
	if err := c.Load(a.file.Dir); err != nil {
		return err
	}
	for {
		a.volumes.next = name.Volume(len(a.volumes.bodies))
		f := c.Occupant(a.file.Dir, a.volumes.next)
		if f == nil {
			return nil
		}
		if f.Source.Type != 0 {
			return tree.Failf("not_regular", "its volume %q is not a regular file", f.Name)
		}
		if f.Source.OnDisk() {
			if err := c.Settings.Permit(f.Source.Path()); err != nil {
				return err
			}
		}
		a.later, a.volumes.bodies = append(a.later, f), append(a.volumes.bodies, f.Body())
	}
}

// isArriving reports whether a later volume is still being written, so that the archive would seem damaged.
func (a *unpacking) isArriving(c *step.Context) bool {
	return !c.Rehearsing() && slices.ContainsFunc(a.later, c.IsWriting)
}

// key stands for the bytes of all the volumes.
func (v volumes) key() (key uint64) {
	for _, body := range v.bodies {
		key = step.KeyOf([2]uint64{key, body.ID})
	}
	return key
}

// read opens the volumes for the time of a call.
func (v volumes) read(use func(archive.Volumes) error) error {
	open := archive.Volumes{Next: v.next}
	for _, body := range v.bodies {
		f, err := body.OpenAt()
		if err != nil {
			return err
		}
		defer f.Close()
		stamp, err := body.Stat()
		if err != nil {
			return err
		}
		open.Files = append(open.Files, io.NewSectionReader(f, 0, stamp.Size))
	}
	return use(open)
}
