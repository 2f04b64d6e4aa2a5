package files

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/slip"
	"filemill/rules/value"
)

// fileList is a table that a pattern looks files up in by their name or path, so that each row stands for a file.
// It is a step.Owner only to see all the files before any step, also where its own step gets none.
type fileList struct {
	*placer
	table *scope.Table
	key   *lang.Var

	// What the run's files have shown.
	matched  map[*value.Record]bool
	unlisted []string // the keys of the files that have no row
	stems    *stemIndex
	reported *step.Context // the pass that has been told to report
}

// fileLists returns those of the pattern.
func (p *placer) fileLists(b *step.Builder) (lists []*fileList) {
	if p.pattern == nil || b.Node.OfEntries || b.Node.Rescues {
		return nil
	}
	for _, lookup := range p.pattern.Lookups() {
		if table, ok := lookup.Table.(*scope.Table); ok && lookup.Key.Traits&(scope.FromName|scope.FromStep) == scope.FromName {
			list := &fileList{placer: p, table: table, key: lookup.Key}
			b.Owns(list)
			lists = append(lists, list)
		}
	}
	return lists
}

// MayWrite implements step.Owner.
func (*fileList) MayWrite(*step.Context, string) bool { return false }

// Claim implements step.Owner. It claims nothing.
func (l *fileList) Claim(c *step.Context, files []*tree.File) error {
	if c.Rehearsing() {
		return nil
	}
	l.matched, l.unlisted, l.stems = map[*value.Record]bool{}, nil, &stemIndex{map[string]bool{}, map[*tree.Folder]bool{}}
	files = slices.Clone(files)
	if c.Load(c.First) == nil { // The run may have been given only some of its files.
		for _, name := range c.Names(c.First) {
			files = append(files, c.Occupant(c.First, name))
		}
	}
	for _, f := range files {
		if key, _ := f.Get(l.key); l.table.Row(key) == nil {
			l.unlisted = append(l.unlisted, key.String())
		}
		l.stems.add(f)
	}
	l.see(c, files)
	return nil
}

// see ticks off the rows of files, under the names that they have by now, and has the others reported at the end of the pass.
func (l *fileList) see(c *step.Context, files []*tree.File) {
	if c.Rehearsing() {
		return
	}
	for _, f := range files {
		key, _ := f.Get(l.key) // A name cannot fail.
		if row := l.table.Row(key); row != nil {
			l.matched[row] = true
		}
	}
	if l.reported != c {
		l.reported = c
		c.Later(func() error { l.report(c); return nil })
	}
}

// report warns of each row whose file is there under neither its old name nor its new one.
func (l *fileList) report(c *step.Context) {
	const mostWarnings = 20
	names, warnings := l.newNamer(c, new(sync.Map), new(lang.Machine)), 0
	for _, key := range l.table.Rows.Keys() {
		if l.matched[l.table.Row(value.OfText(key.Text))] {
			continue
		}
		// Where the pattern needs the file itself, a table of which no row is left counts as done.
		if done, known := l.isDone(names, key.Text); done || !known && len(l.matched) == 0 {
			continue
		}
		message := fmt.Sprintf("no file has the %s %s", l.key.Name, value.Quote(key.Text))
		if warnings++; warnings == mostWarnings {
			message += ", and the later rows are not checked"
		} else if near := slip.Nearest(key.Text, l.unlisted); near != "" {
			message += ": did you mean " + value.Quote(near) + "?"
		}
		c.Remark(l.table.Path, key.Line, "unused_row", message)
		if warnings == mostWarnings {
			return
		}
	}
}

// warnOfOverridden warns of each row that would send a member of to's set elsewhere than the set goes.
func (l *fileList) warnOfOverridden(names *namer, to *destination) {
	rowOf := func(f *tree.File) *value.Record {
		key, _ := f.Get(l.key) // A name cannot fail.
		return l.table.Row(key)
	}
	set, lead := to.set(), rowOf(to.file)
	for _, m := range to.members(to.name) {
		row := rowOf(m.file)
		if row == nil || row == lead || set.KeepsNames() || !set.Chosen[slices.Index(set.Files, m.file)] ||
			lead != nil && slices.EqualFunc(row.Values[1:], lead.Values[1:], func(a, b value.Value) bool { return a.String() == b.String() }) {
			continue
		}
		stem, ext := m.file.Split()
		if own, err := names.destination(m.file, stem, ext); err == nil && (own.dir != to.dir || own.name != m.name) {
			names.c.Remark(l.table.Path, row.Line, "unused_row", fmt.Sprintf(
				"%s belongs with %s and goes where that goes, not where this row says: set `sidecars: none` to part them", m.file.Name, to.file.Name))
		}
	}
}

// isDone reports whether a file has the name that the pattern would give the one that key names.
// Any file of the run counts, and any extension, since a key need not say where its file was or how its name ended.
func (l *fileList) isDone(names *namer, key string) (done, known bool) {
	c, dir, name := names.c, names.c.First, key
	switch {
	case l.pattern.NeedsMoreThanPath():
		return false, false
	case l.key.Traits&scope.FromFolder != 0:
		dir, name = c.Known(filepath.Join(dir.Path, path.Dir("/"+key))), path.Base(key)
	case l.key.Traits&scope.WithExt == 0:
		name += ".ext" // So that a dot in the key is not taken for an extension's.
	}
	f := &tree.File{Source: &c.Sources(tree.Origin{Root: c.First, Dir: dir}, name)[0], Dir: dir, Name: name}
	stem, ext := f.Split()
	to, err := names.destination(f, stem, ext)
	if err != nil {
		return false, false
	}
	l.stems.addFolder(c, to.dir)
	return l.stems.has[to.stem()], true
}

// stemIndex has the names of files, with their extensions and without.
type stemIndex struct {
	has     map[string]bool
	folders map[*tree.Folder]bool
}

func (s *stemIndex) add(f *tree.File) { s.has[f.Name], s.has[f.Stem()] = true, true }

func (s *stemIndex) addFolder(c *step.Context, dir *tree.Folder) {
	if s.folders[dir] || c.Load(dir) != nil {
		return
	}
	s.folders[dir] = true
	for _, name := range c.Names(dir) {
		s.add(c.Occupant(dir, name))
	}
}
