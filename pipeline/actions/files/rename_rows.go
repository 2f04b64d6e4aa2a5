package files

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"filemill/pipeline/plan"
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
}

// watchFileLists has the rows that name no file reported. It must be called before b.Handle.
func (p *placer) watchFileLists(b *step.Builder) {
	if p.pattern == nil || b.Node.OfEntries || b.Node.Rescues || b.Does.Move { // Then the step does not get the files as they were found.
		return
	}
	for _, lookup := range p.pattern.Lookups() {
		if table, ok := lookup.Table.(*scope.Table); ok && lookup.Key.Traits&(scope.FromName|scope.FromStep) == scope.FromName {
			b.Owns(fileList{p, table, lookup.Key})
		}
	}
}

// MayWrite implements step.Owner.
func (fileList) MayWrite(*step.Context, string) bool { return false }

// Claim implements step.Owner. It claims nothing, and warns of each row whose file is there under neither its old name nor its new one.
func (l fileList) Claim(c *step.Context, files []*tree.File) error {
	const mostWarnings = 20
	if c.Rehearsing() || c.Load(c.First) != nil {
		return nil
	}
	files = slices.Clone(files)
	for _, name := range c.Names(c.First) { // The run may have been given only some of them.
		files = append(files, c.Occupant(c.First, name))
	}
	matched, stems := map[*value.Record]bool{}, &stemIndex{map[string]bool{}, map[*tree.Folder]bool{}}
	var unlisted []string
	for _, f := range files {
		key, _ := f.Get(l.key) // A name cannot fail.
		if row := l.table.Row(key); row != nil {
			matched[row] = true
		} else {
			unlisted = append(unlisted, key.String())
		}
		stems.add(f)
	}
	names, warnings := l.newNamer(c, new(sync.Map), new(lang.Machine)), 0
	for _, key := range l.table.Rows.Keys() {
		if matched[l.table.Row(value.OfText(key.Text))] {
			continue
		}
		// Where the pattern needs the file itself, a table of which no row is left counts as done.
		if done, known := l.isDone(names, key.Text, stems); done || !known && len(matched) == 0 {
			continue
		}
		message := fmt.Sprintf("no file has the %s %s", l.key.Name, value.Quote(key.Text))
		if warnings++; warnings == mostWarnings {
			message += ", and the later rows are not checked"
		} else if near := slip.Nearest(key.Text, unlisted); near != "" {
			message += ": did you mean " + value.Quote(near) + "?"
		}
		c.Note(plan.Note{Level: plan.Warning, Code: "unused_row", Path: l.table.Path, Line: key.Line, Message: message})
		if warnings == mostWarnings {
			break
		}
	}
	return nil
}

// isDone reports whether a file has the name that the pattern would give the one that key names.
// Any file of the run counts, and any extension, since a key need not say where its file was or how its name ended.
func (l fileList) isDone(names *namer, key string, stems *stemIndex) (done, known bool) {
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
	stems.addFolder(c, to.dir)
	return stems.has[to.stem()], true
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
