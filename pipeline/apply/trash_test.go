//go:build unix

package apply

import (
	"strings"
	"testing"
)

func TestTrashFollowsFreedesktop(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	w.write("a/50% é\xff", "1", "a/d/x", "2", "a/e/x", "3", "b/y", "4")
	start := w.tree()
	w.run(trash("a/50% é\xff"), trash("a/d/x"), trash("a/e/x"), trash("b/y"))
	for info, path := range map[string]string{
		"/home/Trash/info/50% é\xff.trashinfo": "/home/a/50%25%20%C3%A9%FF",
		"/home/Trash/info/x.trashinfo":         "/home/a/d/x",
		"/b/.Trash-0/info/y.trashinfo":         "files/y",
	} {
		text := w.text(info)
		w.want(strings.HasPrefix(text, "[Trash Info]\nPath="+path+"\nDeletionDate=2030-0"), "%s is %q", info, text)
	}
	w.undoAll()
	w.wantTree(start)
	for _, dir := range []string{"/home/Trash/info", "/home/Trash/files", "/b/.Trash-0/info"} {
		entries, err := w.disk.List(dir)
		w.want(err == nil && len(entries) == 0, "%s has %v, %v", dir, entries, err)
	}
}

func TestWithoutATrashOfOnesOwnFilesAreHeld(t *testing.T) {
	for name, prepare := range map[string]func(*world){
		"none":           func(w *world) { w.options.Trash = Trash{} },
		"macOS":          func(w *world) { w.options.Trash = Trash{Dir: "/home/.Trash"} },
		"someone else's": func(w *world) { w.options.Trash.UID = 7 },
		"a symlink":      func(w *world) { w.check(w.disk.Symlink("/elsewhere", "/b/.Trash-0")) },
	} {
		w, _ := memWorld(t, flavor{})
		w.about = name + ": "
		prepare(w)
		w.write("b/x", "x")
		w.want(w.text(w.path(heldDir, w.run(trash("b/x")), "0_x")) == "x", "not held")
		w.undoAll()
		w.wantFiles("b/x", "x")
	}
}
