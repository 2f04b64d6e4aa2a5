package cache

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestEntriesArePrivateAndExpire(t *testing.T) {
	root := t.TempDir()
	c := Open(root, Pages())
	for _, key := range []string{"used", "unused", "damaged"} {
		if err := c.Put(key, []byte("text of "+key)); err != nil {
			t.Fatal(err)
		}
	}
	for _, path := range []string{c.path("used"), filepath.Dir(c.path("used")), c.dir} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("others can read %s: %v", path, err)
		}
	}
	if err := os.Truncate(c.path("damaged"), 30); err != nil {
		t.Fatal(err)
	}
	later := time.Now().Add(31 * day)
	if err := os.Chtimes(c.path("used"), later, later.Add(-day)); err != nil {
		t.Fatal(err)
	}
	if _, ok := c.Get("damaged"); ok {
		t.Error("a damaged entry was returned")
	}
	Sweep(root, later)
	if data, _ := c.Get("used"); string(data) != "text of used" {
		t.Errorf("the entry in use is %q", data)
	}
	if _, ok := c.Get("unused"); ok {
		t.Error("an entry outlived its time")
	}
}

func TestAnUnwritableCacheLastsForTheRun(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{"", file} {
		c := Open(root, Pages())
		err := c.Put("key", []byte("text"))
		if data, _ := c.Get("key"); string(data) != "text" || (err != nil) != (root != "") {
			t.Errorf("in %q: got %q, %v", root, data, err)
		}
	}
}
