package apply

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

const (
	indexMagic   = "ledger" // what the first line of a page calls it
	indexVersion = 1
	indexPages   = 256
)

// Written is what filemill last wrote at a path.
type Written struct {
	Sum plan.Sum // of the whole file
	Job string
	// Generated says that none of it is the user's own, as a copy, a file
	// rewritten in place and what an append found are.
	Generated bool
}

// entry is the index's line for one path.
type entry struct {
	path string
	Written
	versions []string // its held earlier versions, below held/, oldest first
}

// index is the pages of the index of outputs that have been read. A path's page
// follows from its folder, so a run reads and rewrites only what is near its own files.
type index struct {
	mu    sync.Mutex
	pages map[int]page
}

type page map[string]entry

func (l *index) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pages = nil
}

func pageOf(path string) int { return int(xxh3.HashString(folderOf(path)) % indexPages) }

func (s *State) pagePath(n int) string { return s.path(indexDir, fmt.Sprintf("%02x", n)) }

// Wrote returns what filemill last wrote at path, or moved there after writing
// it. It is safe for goroutines. It sees what other processes have written up
// to the last Lock, or to its own first call if that is later.
func (s *State) Wrote(path string) (Written, bool) {
	entries, _ := s.page(pageOf(path)) // What cannot be read is not ours, which is the safe side.
	e, ok := entries[path]
	return e.Written, ok
}

// page returns a page, which must not be changed. A damaged one is empty.
func (s *State) page(n int) (page, error) {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	if entries, ok := s.index.pages[n]; ok {
		return entries, nil
	}
	data, err := s.readFile(s.pagePath(n))
	if err != nil && !isAbsent(err) {
		return nil, err
	}
	if s.index.pages == nil {
		s.index.pages = map[int]page{}
	}
	s.index.pages[n] = decodePage(data)
	return s.index.pages[n], nil
}

func decodePage(data []byte) page {
	if len(data) == 0 {
		return nil
	}
	data, _, _ = wire.CutMagic(data, indexMagic, indexVersion) // On a fault these return no data, which the reader then takes for damage.
	payload, _, _ := wire.CutFrame(data)
	var list []entry
	c := wire.Reader(payload)
	if wire.List(c, &list, func(e *entry) { e.code(c) }); c.Err() != nil {
		return nil
	}
	entries := make(page, len(list))
	for _, e := range list {
		entries[e.path] = e
	}
	return entries
}

func (p page) encode() []byte {
	list := slices.SortedFunc(maps.Values(p), func(a, b entry) int { return strings.Compare(a.path, b.path) })
	var c wire.Coder
	wire.List(&c, &list, func(e *entry) { e.code(&c) })
	return wire.AppendFrame(wire.Magic(indexMagic, indexVersion), c.Bytes())
}

// indexEdit is changed copies of pages.
type indexEdit struct {
	state *State
	pages map[int]page
	err   error
}

func (s *State) editIndex() *indexEdit { return &indexEdit{state: s, pages: map[int]page{}} }

// page returns the copy of the page that path belongs in.
func (e *indexEdit) page(path string) page {
	n := pageOf(path)
	if e.pages[n] == nil {
		entries, err := e.state.page(n)
		if err != nil {
			e.err = err
		}
		e.pages[n] = make(page, len(entries))
		maps.Copy(e.pages[n], entries)
	}
	return e.pages[n]
}

// set puts the entries, whose paths are relative, at or below path.
func (e *indexEdit) set(path string, entries []entry) {
	for _, added := range entries {
		added.path = path + added.path
		e.page(added.path)[added.path] = added
	}
}

// remove is the reverse of set.
func (e *indexEdit) remove(path string, entries []entry) {
	for _, removed := range entries {
		e.forget(path + removed.path)
	}
}

func (e *indexEdit) forget(path string) { delete(e.page(path), path) }

// save replaces the changed pages, each whole or not at all. The caller syncs their folder.
func (e *indexEdit) save(sync func(files []string) error) error {
	s := e.state
	defer s.index.forget()
	if e.err != nil || len(e.pages) == 0 {
		return e.err
	}
	if err := s.makeFolder(s.path(indexDir)); err != nil {
		return err
	}
	var files []string
	for _, n := range slices.Sorted(maps.Keys(e.pages)) {
		file := s.pagePath(n) + newEnding
		if err := s.removeAll(file); err != nil {
			return err
		}
		if err := s.writeBytes(file, e.pages[n].encode()); err != nil {
			return err
		}
		files = append(files, file)
	}
	if err := sync(files); err != nil {
		return err
	}
	for _, file := range files {
		if err := s.disk.Overwrite(file, strings.TrimSuffix(file, newEnding)); err != nil {
			return err
		}
	}
	return nil
}

// allEntries calls each with the entry of every path in the index.
func (s *State) allEntries(each func(entry)) error {
	names, err := s.disk.List(s.path(indexDir))
	if isAbsent(err) {
		return nil
	}
	for i := 0; err == nil && i < len(names); i++ {
		if n, parseErr := strconv.ParseUint(names[i].Name, 16, 8); parseErr == nil {
			var entries page
			entries, err = s.page(int(n))
			for _, e := range entries {
				if !isTakesAwayKey(e.path) {
					each(e)
				}
			}
		}
	}
	return err
}
