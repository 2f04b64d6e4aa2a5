package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/nwaples/rardecode/v2"
)

const (
	rarMagic      = "Rar!\x1a\x07" // and then a 0 before RAR 5
	maxDictionary = 1 << 30
)

// volumeFS hands the library a rar's volumes, one after another, whatever it calls them.
type volumeFS struct {
	files  []*io.SectionReader
	opened int
	ranOut bool
}

func (v *volumeFS) Open(string) (fs.File, error) {
	if v.ranOut = v.opened == len(v.files); v.ranOut {
		return nil, fs.ErrNotExist
	}
	f := v.files[v.opened]
	v.opened++
	return volumeFile{io.NewSectionReader(f, 0, f.Size())}, nil
}

type volumeFile struct{ *io.SectionReader }

func (volumeFile) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }
func (volumeFile) Close() error               { return nil }

// rarMember is the library's reader, with its errors in our words.
type rarMember struct {
	io.Reader
	explain func(error) error
}

func (m rarMember) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // Only a bare EOF is the end.
		err = m.explain(err)
	}
	return n, err
}

// rarWalker sets unused to the number of files at the end of v that prove to be no part of the archive.
func rarWalker(v Volumes, isOld bool, o Options, unused *int) walker {
	return func(visit func(entry, opener) error) error {
		volumes := &volumeFS{files: v.apart()}
		explain := func(err error) error { return explainRar(err, v, volumes.ranOut) }
		members, err := rardecode.OpenReader("a.rar", rardecode.FileSystem(volumes), rardecode.MaxDictionarySize(maxDictionary))
		if err != nil {
			return explain(err)
		}
		defer members.Close()
		open := func() (io.ReadCloser, error) { return io.NopCloser(rarMember{members, explain}), nil }
		for {
			h, err := members.Next()
			if errors.Is(err, io.EOF) {
				*unused = len(volumes.files) - volumes.opened
				return nil
			} else if err != nil {
				return explain(err)
			}
			e, err := rarEntry(h, open, o.Encoding)
			if err != nil {
				return err
			}
			if isOld && !e.Modified.IsZero() {
				e.Modified = clockIn(e.Modified, o.Zone)
			}
			if err := visit(e, open); err != nil {
				return err
			}
		}
	}
}

func explainRar(err error, v Volumes, ranOut bool) error {
	switch {
	case errors.Is(err, rardecode.ErrArchiveEncrypted), errors.Is(err, rardecode.ErrArchivedFileEncrypted):
		return errEncrypted
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return refusal{fmt.Errorf("the archive needs more than the limit of %d MB of memory: try unrar", maxDictionary>>20)}
	case ranOut && v.Next != "":
		return v.missing()
	}
	return damaged(err)
}

func rarEntry(h *rardecode.FileHeader, open opener, encoding string) (e entry, err error) {
	e.File = File{Size: h.UnPackedSize, Mode: h.Mode(), Modified: h.ModificationTime}
	if e.Path, err = textOf(h.Name, encoding); err != nil {
		return e, err
	}
	switch e.target = h.LinkTarget; {
	case h.Encrypted:
		err = errEncrypted
	case h.UnKnownSize:
		err = fmt.Errorf("the archive does not say how large %q is: try unrar", e.Path)
	case h.LinkType == rardecode.LinkTypeHardLink, h.LinkType == rardecode.LinkTypeFileCopy:
		e.kind = hardLink
	case h.LinkType == rardecode.LinkTypeUnixSymlink:
		e.kind = symlink
	case h.LinkType != rardecode.LinkTypeNone:
		e.kind, e.target = symlink, strings.ReplaceAll(e.target, `\`, "/")
	default:
		err = e.classify(open, encoding)
	}
	return e, err
}
