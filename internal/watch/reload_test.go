package watch

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// hastyJob's file is saved once more right after it was first read, and it ends the watch at the second reading.
type hastyJob struct {
	file  string
	reads int
	stop  func()
}

func (j *hastyJob) Scope() (Scope, error) {
	if j.reads++; j.reads > 1 {
		j.stop()
		return Scope{File: j.file}, nil
	}
	return Scope{File: j.file}, os.WriteFile(j.file, []byte("edited"), 0o600)
}

func (*hastyJob) Run(*Round)         {}
func (*hastyJob) Warn(string, error) {}

func TestAnEditBeforeTheJobsFolderIsWatchedIsRead(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	job := &hastyJob{file: filepath.Join(t.TempDir(), "job.yaml"), stop: stop}
	if err := Watch(ctx, job); job.reads != 2 {
		t.Errorf("the job was read %d times, and the watch ended with %v", job.reads, err)
	}
}
