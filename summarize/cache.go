package summarize

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// keepUnused is how long a summary that no run asks for stays cached, so that a
// job on a growing log does not fill the disk.
const keepUnused = 90 * 24 * time.Hour

// Cache holds a model's summaries by key, a file each, private to the user.
type Cache struct {
	dir   string
	mu    sync.Mutex
	fresh map[string]string // this run's, which hold even where dir cannot be written
}

// NewCache returns the cache below filemill's cache folder. With "" it lasts for one run.
func NewCache(dir string) *Cache {
	if dir != "" {
		dir = filepath.Join(dir, "summaries")
	}
	return &Cache{dir: dir, fresh: map[string]string{}}
}

func (c *Cache) path(key string) string { return filepath.Join(c.dir, key[:2], key) }

// get takes an entry that fails its checksum for a missing one.
func (c *Cache) get(key string) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if text, ok := c.fresh[key]; ok || c.dir == "" {
		return text, ok
	}
	data, err := os.ReadFile(c.path(key))
	sum, text, _ := strings.Cut(string(data), "\n")
	if err != nil || sum != digest(text) {
		return "", false
	}
	now := time.Now()
	_ = os.Chtimes(c.path(key), now, now) // At worst the entry expires early.
	return text, true
}

func (c *Cache) put(key, text string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fresh[key] = text; c.dir == "" {
		return nil
	}
	dir := filepath.Dir(c.path(key))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	sweep(dir)
	f, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return err
	}
	_, err = f.WriteString(digest(text) + "\n" + text)
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), c.path(key))
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// sweep removes a folder's expired entries, as far as it can.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > keepUnused {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
