package tree

import (
	"io/fs"
	"path"
	"path/filepath"
	"sync/atomic"

	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// Source is a file as the run finds it, or content that the run has staged. It
// outlasts the passes, and holds what one pass has learned for the next.
type Source struct {
	*origin
	name     string
	content  atomic.Pointer[facts.Content]
	standing atomic.Uint32
	learned  learned
}

// Origin says where some sources were found.
type Origin struct {
	Root *Folder     // the input
	Dir  *Folder     // nil for staged content
	Type fs.FileMode // the type bits of their mode
	// Given is the place of their input among the paths, as those were given.
	Given int
	// Link, if not "", is the symlink through which the file was named.
	Link string
}

type origin struct {
	Origin
	tree     *Tree
	archive  *Source                       // of an entry
	sidecars map[string]map[string]*Source // of an entry: those in the archive, by folder
}

// Standing says whether a source is still in the run.
type Standing uint32

// The standings.
const (
	In        Standing = iota
	Left               // it failed or was skipped, and only on_error steps may take it
	LeftAgain          // one of those failed too
	Own                // it is the job's own output
)

// learned is what earlier passes have found out about a file's fate. A bit is
// only ever set, so each can cause one more pass at most.
type learned uint8

const (
	willBeTrashed learned = 1 << iota // by a step that trashes it, duplicate or not
	askedIfRenamed
	willBeRenamed
	copiedAgain // by the next run, as this one leaves it
)

// Sources returns the named entries of a folder.
func (t *Tree) Sources(from Origin, names ...string) []Source {
	shared, sources := &origin{Origin: from, tree: t}, make([]Source, len(names))
	for i, name := range names {
		sources[i].origin, sources[i].name = shared, name
	}
	return sources
}

// Loose returns a source for an entry of a folder that the tree need not know. Any goroutine may call it.
func (t *Tree) Loose(dir string, entry fsys.Entry) *Source {
	return &t.Sources(Origin{Dir: &Folder{Path: dir, tree: t, exists: true}, Type: entry.Type}, entry.Name)[0]
}

// Staged returns a source that is not on the disk, such as standard input.
func (t *Tree) Staged(root *Folder, name string, content *facts.Content) *Source {
	s := &t.Sources(Origin{Root: root}, name)[0]
	s.content.Store(content)
	return s
}

// Entries returns sources for the files in the archive s. Their paths have slashes.
func (s *Source) Entries(paths []string, contents []*facts.Content) []Source {
	entries := s.tree.Sources(Origin{Root: s.Root, Given: s.Given}, paths...)
	for i := range entries {
		entries[i].archive = s
		entries[i].content.Store(contents[i])
		entries[i].listAsSidecar()
	}
	return entries
}

// Path returns where the file is before the run. An archive's entry is shown
// as if the archive were a folder, and other staged content has only a name.
func (s *Source) Path() string {
	switch {
	case s.archive != nil:
		return filepath.Join(s.archive.Path(), s.name)
	case s.Dir == nil:
		return s.name
	default:
		return s.Dir.Join(s.name)
	}
}

// Stamp implements facts.Located, for a source that is on the disk.
func (s *Source) Stamp() (plan.Stamp, int64, error) { return s.tree.Stamper.Stamp(s.Dir.Path, s.name) }

// OpenStamped implements facts.Located.
func (s *Source) OpenStamped() (*fsys.Bare, plan.Stamp, int64, error) {
	return s.tree.Stamper.Open(s.Dir.Path, s.name)
}

// Name returns the last part of Path.
func (s *Source) Name() string {
	if s.archive != nil {
		return path.Base(s.name)
	}
	return s.name
}

// OnDisk reports whether the source is an entry of a folder.
func (s *Source) OnDisk() bool { return s.Dir != nil }

// Content returns the bytes that the file has before the run. Any goroutine may call it.
func (s *Source) Content() *facts.Content {
	if s.content.Load() == nil {
		if earlier := s.Earlier(); earlier != nil {
			s.content.CompareAndSwap(nil, earlier.Body())
		} else {
			s.content.CompareAndSwap(nil, facts.OnDisk(s))
		}
	}
	return s.content.Load()
}

// WasRead reports whether anything has opened the file.
func (s *Source) WasRead() bool {
	content := s.content.Load()
	return content != nil && content.WasRead()
}

// Standing returns whether s is still in the run. Any goroutine may call it.
func (s *Source) Standing() Standing { return Standing(s.standing.Load()) }

// SetStanding takes s out of the run, for this pass and the later ones.
func (s *Source) SetStanding(to Standing) { s.standing.Store(uint32(to)) }
