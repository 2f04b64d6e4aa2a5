//go:build linux

package cron_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// rotator does to one log what logrotate does, a system call at a time.
type rotator struct {
	*writer
	how                     string // create, nocreate, copytruncate, copy or renamecopy
	dated, oldDir           bool
	compress, delay         bool
	ending                  string   // logrotate's addextension
	kept                    []string // the newest first
	rotations               int
	calls                   []func()
	locked, seenSinceOldest bool // the writer must wait; a whole run has come since the last rotation
}

const mostKept = 3

func newRotator(w *writer) *rotator {
	r := &rotator{writer: w, how: []string{"create", "nocreate", "copytruncate", "copy", "renamecopy"}[w.IntN(5)],
		dated: w.chance(30), oldDir: w.chance(30), compress: w.chance(60), delay: w.chance(50)}
	if !r.dated && !r.oldDir && w.chance(20) {
		r.ending = ".old"
	}
	w.tell("%s rotates by %s %+v", w.name, r.how, []bool{r.dated, r.oldDir, r.compress, r.delay})
	return r
}

func (r *rotator) call(what string, do func()) {
	r.calls = append(r.calls, func() { r.tell("logrotate: %s", what); do() })
}

// next makes the next system call.
func (r *rotator) next() {
	call := r.calls[0]
	r.calls = r.calls[1:]
	call()
}

func (r *rotator) rotatedName(nth int) string {
	name := r.name
	if r.oldDir {
		name = filepath.Join(filepath.Dir(name), "old", filepath.Base(name))
	}
	if r.dated {
		return fmt.Sprintf("%s-202603%02d", name, r.rotations)
	}
	return fmt.Sprintf("%s.%d%s", name, nth, r.ending)
}

func (r *rotator) rename(from, to string) {
	r.call("rename "+from+" "+to, func() {
		r.must(os.MkdirAll(filepath.Dir(r.path(to)), 0o777))
		r.must(os.Rename(r.path(from), r.path(to)))
	})
}

func (r *rotator) remove(name string) {
	r.call("remove "+name, func() { r.must(os.Remove(r.path(name))) })
}

// begin lists the calls of one rotation.
func (r *rotator) begin() {
	r.rotations++
	if r.compress && r.delay && len(r.kept) > 0 {
		r.pack(0)
	}
	if len(r.kept) >= mostKept && r.seenSinceOldest {
		r.remove(r.kept[len(r.kept)-1])
		r.kept = r.kept[:len(r.kept)-1]
	}
	for i, name := range slices.Backward(r.kept) {
		if !r.dated {
			if r.kept[i] = r.rotatedName(i + 2); filepath.Ext(name) == ".gz" {
				r.kept[i] += ".gz"
			}
			r.rename(name, r.kept[i])
		}
	}
	r.kept, r.seenSinceOldest = slices.Insert(r.kept, 0, r.rotatedName(1)), false
	switch r.how {
	case "copy", "copytruncate":
		r.copy(r.name, r.kept[0], func(data []byte) []byte { return data })
		r.call("truncate", func() {
			if r.locked = false; r.how == "copytruncate" {
				r.must(os.Truncate(r.path(r.name), 0))
				r.must(os.Chtimes(r.path(r.name), r.now, r.now))
			}
		})
	case "renamecopy":
		r.moveAway(r.name + ".tmp")
		r.copy(r.name+".tmp", r.kept[0], func(data []byte) []byte { return data })
		r.remove(r.name + ".tmp")
	default:
		r.moveAway(r.kept[0])
	}
	if r.compress && !r.delay {
		r.pack(0)
	}
	r.call("done", func() { r.locked = false })
}

// moveAway renames the log. A program that holds it goes on writing there until it is told.
func (r *rotator) moveAway(to string) {
	r.call("wait", func() {
		if !r.holds {
			r.finish()
			r.locked = true
		}
	})
	r.rename(r.name, to)
	if r.how != "nocreate" {
		r.call("create", func() {
			file, err := os.OpenFile(r.path(r.name), os.O_CREATE, 0o666)
			r.must(err)
			r.must(file.Close())
		})
	}
	r.call("signal", func() {
		r.finish()
		r.close()
		r.locked = false
	})
}

// copy writes a file in two pieces, and keeps it open meanwhile. What is written
// after the last piece is read would be lost by logrotate itself, so the writer waits.
func (r *rotator) copy(from, to string, change func([]byte) []byte) {
	var out *os.File
	written := 0
	piece := func(last bool) {
		if last && from == r.name {
			r.finish()
			r.locked = true
		}
		data, err := os.ReadFile(r.path(from))
		r.must(err)
		if data = change(data); !last {
			data = data[:r.IntN(len(data)+1)]
		}
		_, err = out.Write(data[written:])
		r.must(err)
		r.stamp(out)
		written = len(data)
	}
	r.call("create "+to, func() {
		r.must(os.MkdirAll(filepath.Dir(r.path(to)), 0o777))
		var err error
		out, err = os.Create(r.path(to))
		r.must(err)
	})
	r.call("write some", func() { piece(false) })
	r.call("write the rest", func() { piece(true) })
	r.call("close", func() { r.must(out.Close()) })
}

func (r *rotator) pack(i int) {
	name := r.kept[i]
	r.kept[i] += ".gz"
	r.copy(name, name+".gz", func(data []byte) []byte {
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		_, _ = z.Write(data) // Writing to memory cannot fail.
		_ = z.Close()
		return packed.Bytes()
	})
	r.remove(name)
}
