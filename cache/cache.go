// Package cache keeps what was slow to work out, a file for each entry, private
// to the user. An entry that no run has asked for in a while expires.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// Kind is one sort of entry.
type Kind struct {
	folder     string
	keepUnused time.Duration
}

const day = 24 * time.Hour

// Summaries are a model's answers.
func Summaries() Kind { return Kind{"summaries", 90 * day} }

// Pages are the text of PDFs and scans.
func Pages() Kind { return Kind{"pages", 30 * day} }

// Cache holds the entries of one kind. It is safe for many goroutines.
type Cache struct {
	dir     string
	unsaved sync.Map // the entries that could not be written, which last for this run
}

// Open returns the cache of a kind below filemill's cache folder. With "" it lasts for one run.
func Open(root string, kind Kind) *Cache {
	if root == "" {
		return &Cache{}
	}
	return &Cache{dir: filepath.Join(root, kind.folder)}
}

const digestSize = 12 // bytes

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:digestSize])
}

// path names an entry by its key if that is a digest already, and else by the key's.
func (c *Cache) path(key string) string {
	if sum, err := hex.DecodeString(key); err != nil || len(sum) != digestSize {
		key = digest([]byte(key))
	}
	return filepath.Join(c.dir, key[:2], key)
}

// Get returns an entry, and marks it as used. One that fails its checksum counts as missing.
func (c *Cache) Get(key string) ([]byte, bool) {
	if data, ok := c.unsaved.Load(key); ok || c.dir == "" {
		held, _ := data.([]byte)
		return held, ok
	}
	path := c.path(key)
	entry, err := os.ReadFile(path)
	sum, data, _ := bytes.Cut(entry, []byte("\n"))
	if err != nil || string(sum) != digest(data) {
		return nil, false
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // At worst the entry expires early.
	return data, true
}

// Put keeps an entry: on the disk or, if that fails, until the run ends.
func (c *Cache) Put(key string, data []byte) (err error) {
	if c.dir != "" {
		if err = write(c.path(key), data); err == nil {
			return nil
		}
	}
	c.unsaved.Store(key, data)
	return err
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	_, err = f.Write(append([]byte(digest(data)+"\n"), data...))
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name())
	}
	return err
}

// Sweep removes the expired entries below root, as far as it can, and at most once a day.
// Every run calls it, so that a document's text goes even if nothing is ever cached again.
func Sweep(root string, now time.Time) {
	for _, kind := range []Kind{Summaries(), Pages()} {
		dir := filepath.Join(root, kind.folder)
		if info, err := os.Stat(dir); root == "" || err != nil || now.Sub(info.ModTime()).Abs() < day {
			continue
		}
		_ = filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
			if err != nil {
				return fs.SkipDir
			}
			if info, err := e.Info(); err == nil && !e.IsDir() && now.Sub(info.ModTime()) > kind.keepUnused {
				_ = os.Remove(path)
			}
			return nil
		})
		_ = os.Chtimes(dir, now, now) // The folder's time says when it was swept.
	}
}
