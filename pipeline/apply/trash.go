package apply

import (
	"bytes"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// Trash says where trashed files go. What it cannot take without crossing
// devices goes to the holding folder, as everything does with the zero value.
type Trash struct {
	Dir string // the user's own trash
	// Freedesktop says that Dir has files/ and info/, and that each other disk
	// may have such a trash for UID at its top.
	Freedesktop bool
	UID         int
}

func userTrash(home string, getenv func(string) string) Trash {
	data := getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		data = filepath.Join(home, ".local", "share")
	}
	switch {
	case runtime.GOOS == "darwin" && filepath.IsAbs(home):
		return Trash{Dir: filepath.Join(home, ".Trash")}
	case runtime.GOOS == "darwin" || runtime.GOOS == "windows" || !filepath.IsAbs(data):
		return Trash{}
	}
	return Trash{Dir: filepath.Join(data, "Trash"), Freedesktop: true, UID: os.Getuid()}
}

// placeTrash chooses where each Trash op puts its file.
func (r *run) placeTrash(folders *folderPlan) {
	trashDirs, reserved := map[uint64]string{}, map[string]bool{}
	for i := range r.ops {
		o := &r.ops[i]
		if o.Kind != plan.Trash || o.failed() != nil {
			continue
		}
		if o.Op = new(*o.Op); o.Delete {
			r.placeDeleted(folders, i)
			continue
		}
		trashDir, known := trashDirs[o.was.Device]
		if !known && !o.Hold {
			trashDir = r.state.findTrash(o.From.Folder(), o.was.Device)
			trashDirs[o.was.Device] = trashDir
		}
		if o.Hold = o.Hold || trashDir == ""; o.Hold {
			o.To = plan.PathOf(r.state.heldPath(r.journal, i))
			o.setFailed(folders.needHolding())
			continue
		}
		name := o.From.Name
		if r.place(o, trashDir, name); len(name) > 240 || reserved[naming.Fold(o.to())] || r.exists(o.to()) || r.exists(o.info()) {
			r.place(o, trashDir, r.token+"-"+shortName(i, name))
		}
		reserved[naming.Fold(o.to())] = true
	}
}

func (r *run) place(o *op, trashDir, name string) {
	if r.state.options.Trash.Freedesktop {
		trashDir, o.needExtra().info = filepath.Join(trashDir, "files"), filepath.Join(trashDir, "info", name+".trashinfo")
	}
	o.To = plan.PathOf(filepath.Join(trashDir, name))
}

func (r *run) exists(path string) bool {
	_, err := r.state.disk.Lstat(path)
	return path != "" && !isAbsent(err)
}

// findTrash returns the trash on the device of dir, making it if need be, or "".
func (s *State) findTrash(dir string, device uint64) string {
	trash := s.options.Trash
	if trash.Dir == "" {
		return ""
	}
	for _, at := range above(trash.Dir) {
		if stamp, err := s.folderStamp(at); err == nil && stamp.Device == device && s.prepareTrash(trash.Dir) {
			return trash.Dir
		} else if !isAbsent(err) {
			break
		}
	}
	top, uid := s.topOf(dir, device), strconv.Itoa(trash.UID)
	if !trash.Freedesktop || top == "" {
		return ""
	}
	trashDirs := []string{filepath.Join(top, ".Trash-"+uid)}
	if shared, err := s.disk.Lstat(filepath.Join(top, ".Trash")); err == nil && shared.Mode.IsDir() && shared.Mode&fs.ModeSticky != 0 {
		trashDirs = []string{filepath.Join(top, ".Trash", uid), trashDirs[0]}
	}
	for _, trashDir := range trashDirs {
		if s.makeFolder(trashDir) != nil {
			continue
		}
		// Someone else may have put a folder or a symlink there first.
		if stamp, err := s.disk.Lstat(trashDir); err == nil && stamp.Mode.IsDir() && int(stamp.Owner) == trash.UID && s.prepareTrash(trashDir) {
			return trashDir
		}
	}
	return ""
}

func (s *State) prepareTrash(trashDir string) bool {
	folders := []string{trashDir}
	if s.options.Trash.Freedesktop {
		folders = []string{filepath.Join(trashDir, "files"), filepath.Join(trashDir, "info")}
	}
	for _, folder := range folders {
		if _, err := s.disk.Lstat(folder); err != nil && (s.makeFolder(folder) != nil || s.sync(nil, above(folder)) != nil) {
			return false
		}
	}
	return true
}

// topOf returns the highest folder above dir that is on the device.
func (s *State) topOf(dir string, device uint64) (top string) {
	dir, err := s.disk.Resolve(dir)
	if err != nil {
		return ""
	}
	for _, at := range above(dir) {
		if stamp, err := s.disk.Lstat(at); err != nil {
			return ""
		} else if stamp.Device != device {
			break
		}
		top = at
	}
	return top
}

func (r *run) stageTrash(w *writer, i int) error {
	o := &r.ops[i]
	if err := r.compareKeeper(w.ctx, i); err != nil || o.info() == "" {
		return err
	}
	if err := r.removeInfo(o); err != nil { // A rename that met another device left it.
		return err
	}
	return w.file(o.info(), 0o600, func(out io.Writer) error {
		_, err := out.Write(r.trashInfo(o))
		return err
	})
}

// trashInfo returns an op's .trashinfo. A disk's own trash gives paths from
// the disk's top, so that they hold wherever it is mounted next.
func (r *run) trashInfo(o *op) []byte {
	path, trashDir := o.from(), folderOf(folderOf(o.info()))
	if trashDir != r.state.options.Trash.Dir {
		top := folderOf(trashDir)
		if filepath.Base(top) == ".Trash" {
			top = folderOf(top)
		}
		path = strings.TrimPrefix(path, strings.TrimSuffix(top, "/")+"/")
	}
	escaped := (&url.URL{Path: path}).EscapedPath()
	return []byte("[Trash Info]\nPath=" + escaped + "\nDeletionDate=" + time.Unix(0, r.time).Format("2006-01-02T15:04:05") + "\n")
}

// removeInfo deletes an op's .trashinfo if its file is not in the trash. One
// that another program has since written for a file of its own stays.
func (r *run) removeInfo(o *op) error {
	if o.info() == "" {
		return nil
	}
	data, err := r.state.readFile(o.info())
	if isAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	want, _, _ := bytes.Cut(r.trashInfo(o), []byte("DeletionDate=")) // The time zone may differ now.
	if data = bytes.TrimRight(data, "\x00"); !bytes.HasPrefix(want, data[:min(len(data), len(want))]) {
		return nil
	}
	if _, err := r.state.disk.Lstat(o.to()); !isAbsent(err) {
		return err
	}
	return r.state.disk.Remove(o.info())
}
