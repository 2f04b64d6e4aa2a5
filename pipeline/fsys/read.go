// Package fsys is filemill's system calls: cheap, careful reads for planning,
// and the few writes that apply is made of.
package fsys

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/djherbis/times"

	"filemill/pipeline/plan"
)

// ErrNotRegular is the cause when a link, FIFO, device or folder is opened as a file.
var ErrNotRegular = errors.New("not a regular file")

// Entry is a name in a folder.
type Entry struct {
	Name   string
	Type   fs.FileMode // the type bits only
	Hidden bool        // Windows marks it hidden or system
}

// Lstat stamps the entry at path, without following a last symlink.
func Lstat(path string) (plan.Stamp, error) { return lstat(path) }

// LstatBorn is Lstat. Where the same call tells when the entry was made, born
// is that in nanoseconds since 1970. Otherwise it is 0, and Born may still know.
func LstatBorn(path string) (stamp plan.Stamp, born int64, err error) { return lstatBorn(path) }

// List returns the entries of dir, unsorted.
func List(dir string) ([]Entry, error) { return list(dir) }

// OpenRegular opens a regular file for reading. It never follows a last
// symlink, and never waits on a FIFO.
func OpenRegular(path string) (*os.File, error) {
	file, err := openNoFollow(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && info.Mode().Type()&^fs.ModeIrregular != 0 { // Only Windows calls a file that, and openNoFollow has judged it.
		err = &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// Born returns when the entry at path was made, if its disk records that.
func Born(path string) (time.Time, bool) {
	spec, err := times.Lstat(path)
	if err != nil || !spec.HasBirthTime() || spec.BirthTime().Unix() <= 0 {
		return time.Time{}, false
	}
	return spec.BirthTime(), true
}

// Origin returns the mark that a browser gives a file from the internet, in the system's own form, or "".
func Origin(path string) string { return origin(path) }

// ErrInCloud is the cause when a file is not read because of InCloud.
var ErrInCloud = errors.New("it is kept in the cloud, and is not downloaded just to be read: make it available offline")

// InCloud reports whether reading the file at path would first download it.
func InCloud(path string) bool { return inCloud(path) }

// FoldsCase reports whether names in dir, which need not exist yet, are the
// same whatever their case. It writes nothing: it asks for an entry by another
// spelling. An empty folder is judged by the nearest one above on its disk, and
// an empty disk by its kind.
// listed, some of dir's entries, saves it looking for one.
func FoldsCase(dir string, listed ...Entry) bool {
	for _, entry := range listed {
		if folds, known := probeName(dir, entry.Name); known {
			return folds
		}
	}
	var device uint64
	top := dir
	for at, seen := dir, false; ; at = filepath.Dir(at) {
		if stamp, err := lstat(at + string(filepath.Separator) + "."); err == nil {
			if seen && stamp.Device != device {
				break
			}
			device, top, seen = stamp.Device, at, true
			if folds, known := probeCase(at); known {
				return folds
			}
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || kindFoldsCase(top)
}

func probeCase(dir string) (folds, known bool) {
	folder, err := os.Open(dir)
	if err != nil {
		return false, false
	}
	defer folder.Close()
	for {
		names, err := folder.Readdirnames(16)
		for _, name := range names {
			if folds, known = probeName(dir, name); known {
				return folds, true
			}
		}
		if err != nil {
			return false, false
		}
	}
}

func probeName(dir, name string) (folds, known bool) {
	other := strings.Map(flipCase, name)
	if other == name || !utf8.ValidString(name) {
		return false, false
	}
	_, err := lstat(filepath.Join(dir, other))
	return err == nil && !isListed(dir, other), true
}

func isListed(dir, name string) bool {
	entries, _ := list(dir) // An unreadable folder lists nothing.
	return slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Name == name })
}

func flipCase(r rune) rune {
	if lower := r | 0x20; 'a' <= lower && lower <= 'z' {
		return r ^ 0x20
	}
	return r
}
