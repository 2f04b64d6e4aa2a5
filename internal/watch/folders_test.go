package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/fsnotify/fsnotify"

	"filemill/jobs"
)

func TestOnlyTheJobsFilesWakeIt(t *testing.T) {
	dir := t.TempDir()
	log, state := filepath.Join(dir, "watch.log"), filepath.Join(dir, "state")
	made := errors.Join(os.WriteFile(log, nil, 0o600), os.Mkdir(state, 0o700))
	info, err := os.Stat(log)
	if err := errors.Join(made, err); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"a.pdf": 1, "watch.log": 0, "state": 0, ".filemill-1-0": 0, "a.crdownload": 0, "sub/a.pdf": 0, "../beside": 0} {
		scope := Scope{Selection: jobs.Selection{Hidden: true}, Logs: []fs.FileInfo{info}}
		w := &watcher{folders: &folders{scope: scope, roots: []string{dir}, never: []string{state}}, files: newFiles()}
		w.notice(fsnotify.Event{Name: filepath.Join(dir, name), Op: fsnotify.Write}, second(0))
		if len(w.files.pending) != want {
			t.Errorf("a write to %s left %v pending", name, w.files.pending)
		}
	}
}
