//go:build unix

package fsys

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func TestListAndLstatAgreeWithTheStandardLibrary(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.Mkdir(dir+"/folder", 0o700), os.Symlink("folder", dir+"/link"), unix.Mkfifo(dir+"/fifo", 0o600))
	for i := range 400 { // More than one block of entries.
		err = errors.Join(err, os.WriteFile(fmt.Sprintf("%s/%d\n%s", dir, i, strings.Repeat("x", 250-i%200)), []byte("x"), 0o640))
	}
	standard, readErr := os.ReadDir(dir)
	entries, listErr := List(dir)
	if err := errors.Join(err, readErr, listErr); err != nil {
		t.Fatal(err)
	}
	got, want := map[string]fs.FileMode{}, map[string]fs.FileMode{}
	for _, entry := range entries {
		got[entry.Name] = entry.Type
	}
	for _, entry := range standard {
		want[entry.Name()] = entry.Type()
		info, _ := entry.Info()
		stamp, err := Lstat(filepath.Join(dir, entry.Name()))
		if err != nil || stamp.Mode != info.Mode() || stamp.Size != info.Size() || stamp.Modified != info.ModTime().UnixNano() {
			t.Errorf("%q: %+v, %v", entry.Name(), stamp, err)
		}
	}
	if !maps.Equal(got, want) || len(entries) != len(want) {
		t.Errorf("listed %d entries of %d, or wrong ones", len(entries), len(want))
	}
	for _, name := range []string{"folder", "link", "fifo"} {
		if _, err := OpenRegular(filepath.Join(dir, name)); !errors.Is(err, ErrNotRegular) {
			t.Errorf("opening %s gave %v", name, err)
		}
	}
}

func TestFoldsCaseSaysWhatTheDiskDoes(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/name", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := os.Lstat(dir + "/NAME")
	folds := err == nil
	for range 2 {
		if FoldsCase(dir) != folds || FoldsCase(dir+"/not/made/yet") != folds {
			t.Errorf("want %v", folds)
		}
		_ = os.Link(dir+"/name", dir+"/NAME") // Two names that only look like one.
	}
}

func TestAStamperAgreesWithLstatBorn(t *testing.T) {
	one, other := t.TempDir(), t.TempDir()
	if err := errors.Join(os.WriteFile(one+"/file", []byte("x"), 0o640), os.WriteFile(other+"/file", nil, 0o600), os.Symlink("file", one+"/link")); err != nil {
		t.Fatal(err)
	}
	var stamper Stamper
	visit := func() {
		for _, dir := range []string{one, other, one + "/none", one} {
			for _, name := range []string{"file", "link", "none", "file"} {
				if got, want := fmt.Sprint(stamper.Stamp(dir, name)), fmt.Sprint(LstatBorn(dir+"/"+name)); got != want {
					t.Errorf("%s in %s: got %s, want %s", name, dir, got, want)
				}
				file, stamp, born, err := stamper.Open(dir, name)
				if got, want := fmt.Sprint(stamp, born, err), fmt.Sprint(LstatBorn(dir+"/"+name)); got != want {
					t.Errorf("opening %s in %s: got %s, want %s", name, dir, got, want)
				}
				if file != nil {
					if text, err := io.ReadAll(file); err != nil || name != "file" || int64(len(text)) != stamp.Size {
						t.Errorf("%s in %s has %q, %v", name, dir, text, err)
					}
					file.Close()
				}
			}
		}
	}
	var group sync.WaitGroup
	for range 20 {
		group.Go(visit)
	}
	group.Wait()
	stamper.Close()
	visit()
}

func TestLstatBornAgreesWithLstatAndBorn(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.WriteFile(dir+"/file", []byte("x"), 0o640), os.Link(dir+"/file", dir+"/again"), os.Symlink("file", dir+"/link")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, dir + "/file", dir + "/link", dir + "/none"} {
		want, wantErr := Lstat(path)
		got, born, err := LstatBorn(path)
		if got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Errorf("%s: got %+v, %v; want %+v, %v", path, got, err, want, wantErr)
		}
		if made, _ := Born(path); born != 0 && born != made.UnixNano() {
			t.Errorf("%s was made at %d, not %d", path, made.UnixNano(), born)
		}
	}
}
