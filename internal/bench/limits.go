package main

import (
	"bufio"
	"errors"
	"os"
	"strings"
	"sync"
	"syscall"

	"filemill/pipeline/fsys"
)

// The limits do the least that listing or renaming the tree of photos can cost.

func namesIn(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(-1)
}

func listAndPrint() error {
	dirs, err := namesIn(".")
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(os.Stdout, 1<<16)
	for _, dir := range dirs {
		names, err := namesIn(dir)
		if err != nil {
			return err
		}
		for _, name := range names {
			for _, part := range [...]string{dir, "/", name, " -> ", dir, "/PIC", name[len("IMG"):], "\n"} {
				_, _ = w.WriteString(part) // Flush has the error.
			}
		}
	}
	return w.Flush()
}

// listAndStat asks for each file's size and dates, by its open folder, and does nothing with them.
func listAndStat() error {
	var stamper fsys.Stamper
	return inEachFolder(func(dir string) error {
		entries, err := fsys.List(dir)
		for i := 0; err == nil && i < len(entries); i++ {
			_, _, err = stamper.Stamp(dir, entries[i].Name)
		}
		return err
	})
}

func statAndRename() error { return inEachFolder(renameIn) }

// inEachFolder shares the folders between two threads.
func inEachFolder(work func(dir string) error) error {
	dirs, err := namesIn(".")
	if err != nil {
		return err
	}
	var threads sync.WaitGroup
	var errs [2]error
	for t := range errs {
		threads.Go(func() {
			for i := t; i < len(dirs) && errs[t] == nil; i += len(errs) {
				errs[t] = work(dirs[i])
			}
		})
	}
	threads.Wait()
	return errors.Join(errs[:]...)
}

func renameIn(dir string) error {
	names, err := namesIn(dir)
	for _, name := range names {
		from := dir + "/" + name
		if _, err := os.Lstat(from); err != nil {
			return err
		}
		// os.Rename would look at the target too.
		if err := syscall.Rename(from, dir+"/PIC"+strings.TrimPrefix(name, "IMG")); err != nil {
			return err
		}
	}
	return err
}
