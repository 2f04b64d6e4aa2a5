// Package scratch lets the packages in rules, which open no files, keep temporary
// data that may be too large for memory. The caller provides the Space.
package scratch

import "io"

// Space hands out drafts. Several may be open at once.
type Space interface {
	Draft() Draft
}

// Draft is bytes being written.
type Draft interface {
	io.Writer
	Done() (Content, error)
}

// Content is a finished draft. Each Open reads it from the start. It may be
// read by several goroutines at once.
type Content interface {
	io.ReaderAt
	Open() io.Reader
}

// Fill returns the content that write produces.
func Fill(space Space, write func(io.Writer) error) (Content, error) {
	draft := space.Draft()
	if err := write(draft); err != nil {
		return nil, err
	}
	return draft.Done()
}

// Keeper is a writer that can take over finished content, which spares copying it.
type Keeper interface {
	// Keep reports whether c now counts as written. Nothing is written after that.
	Keep(c Content) bool
}

// Copy writes c to w, which may keep it instead. Nothing may be written to w afterwards.
func Copy(w io.Writer, c Content) error {
	if k, ok := w.(Keeper); ok && k.Keep(c) {
		return nil
	}
	_, err := io.Copy(w, c.Open())
	return err
}
