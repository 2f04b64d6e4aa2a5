package main

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// input is a tree of files that a seed gives.
type input struct {
	name  string
	size  int // files or bytes, at scale 1
	fixed bool
	make  func(add adder, r *rand.Rand, size int)
}

type adder func(path string, content []byte)

// edition is part of a site's name. Raise it when a generator changes.
const edition = 1

// site is the folder of one input: in/ is the input, home/ the tools' home, and out their output.
type site struct {
	input
	dir, cache string
	seed       uint64
	settles    bool // big enough for its times to mean something
	originals  map[mark]string
}

// mark tells a generated file wherever it is moved, since each has a time of its own.
type mark struct{ Modified, Size int64 }

func (s *site) path(parts ...string) string {
	return filepath.Join(append([]string{s.dir}, parts...)...)
}

func (s *site) env() []string {
	return []string{"HOME=" + s.path("home"), "XDG_CACHE_HOME=" + s.cache}
}

// open returns the row's input as generated, making it only if it is not there.
func (b *bench) open(r row, scale float64) (*site, error) {
	s := &site{input: r.input, seed: b.seed, settles: scale >= 0.1, cache: filepath.Join(b.dir, "cache")}
	if !s.fixed {
		s.size = max(int(float64(s.size)*scale), 10)
	}
	s.dir = filepath.Join(b.dir, fmt.Sprintf("%s-%d-seed%d-v%d", s.name, s.size, s.seed, edition))
	if list, err := os.Open(s.path("originals")); err == nil {
		if gob.NewDecoder(list).Decode(&s.originals) != nil {
			s.originals = nil // Cut short, so reset generates it again.
		}
		list.Close()
	}
	err := s.reset()
	for name, text := range r.files {
		err = errors.Join(err, os.WriteFile(s.path(name), []byte(text), 0o644))
	}
	return s, err
}

func (s *site) generate() error {
	_ = os.Remove(s.path("originals"))
	err := os.RemoveAll(s.path("in"))
	s.originals = map[mark]string{}
	modified := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	s.make(func(name string, content []byte) {
		if path := s.path("in", name); err == nil {
			modified = modified.Add(5 * time.Minute)
			s.originals[mark{modified.Unix(), int64(len(content))}] = path[len(s.dir):]
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644), os.Chtimes(path, modified, modified))
		}
	}, rand.New(rand.NewPCG(s.seed, 0)), s.size)
	if err != nil {
		return err
	}
	list, err := os.Create(s.path("originals"))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(list).Encode(s.originals), list.Close())
}

// walk visits the files below the site's folder top, with paths below the site. It returns the folders, deepest first.
func (s *site) walk(top string, visit func(path string, m mark) error) (dirs []string, err error) {
	err = filepath.WalkDir(s.path(top), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			dirs = append(dirs, path)
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(path[len(s.dir):], mark{info.ModTime().Unix(), info.Size()})
	})
	slices.Reverse(dirs)
	return dirs, err
}

// reset puts the input back and clears the home. It moves files back where it
// can, which is cheaper than making them, and keeps the disk's layout the same.
func (s *site) reset() error {
	if err := errors.Join(os.MkdirAll(s.path("in"), 0o755), os.MkdirAll(s.path("home"), 0o700)); err != nil {
		return err
	}
	whole, err := s.moveBack()
	if err == nil && !whole {
		err = s.generate()
	}
	return errors.Join(err, os.RemoveAll(s.path("home")), os.Mkdir(s.path("home"), 0o700), os.RemoveAll(s.path("out")),
		os.RemoveAll(filepath.Join(s.cache, "filemill", "plans")), os.RemoveAll(filepath.Join(s.cache, "filemill", "pages")))
}

func (s *site) moveBack() (whole bool, err error) {
	inPlace, away := map[mark]bool{}, map[string]mark{}
	visit := func(path string, m mark) error {
		switch original, known := s.originals[m]; {
		case !known:
			return os.Remove(s.path(path))
		case original == path:
			inPlace[m] = true
		default:
			away[path] = m
		}
		return nil
	}
	dirs, inErr := s.walk("in", visit)
	_, homeErr := s.walk("home", visit) // The trash is there.
	if err := errors.Join(inErr, homeErr); err != nil {
		return false, err
	}
	for path, m := range away {
		if inPlace[m] { // A copy.
			err = os.Remove(s.path(path))
		} else {
			err = os.Rename(s.path(path), s.path(s.originals[m]))
		}
		if inPlace[m] = true; err != nil {
			return false, err
		}
	}
	for _, dir := range dirs[:len(dirs)-1] {
		_ = os.Remove(dir) // Only the empty ones go.
	}
	return len(inPlace) > 0 && len(inPlace) == len(s.originals), nil
}
