// Package skills finds, reads and checks skills: methods of summarizing, written
// in Markdown. It keeps nothing between calls, so an edit counts at once.
package skills

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed */*
var embedded embed.FS

const (
	// Default is the skill used when none is named or no trigger matches.
	Default = "brief"
	// Auto stands for the skill that Pick finds. No skill may have this name.
	Auto = "auto"
	// AgentSkill teaches agents to use filemill. It is no method of summarizing,
	// so a Library leaves it out.
	AgentSkill = "filemill"

	mainFile = "SKILL.md"
	jobFile  = "job.yaml"
)

// Embedded returns the folders built into the program, AgentSkill's among them.
func Embedded() fs.FS { return embedded }

// Library is the skills in some folders, followed by the built-in ones.
type Library struct {
	dirs []string
}

// In returns the library of the given skills folders. An earlier folder's skill
// hides a later one of its name. Empty and missing folders are passed over.
func In(dirs ...string) Library { return Library{dirs: dirs} }

// Behind returns l behind one more folder, unless allow refuses that folder or
// a skill in it: a link there must not make a skill of a file that may not be read.
func (l Library) Behind(dir string, allow func(path string) error) Library {
	if allow(dir) != nil {
		return l
	}
	found, _ := scan(os.DirFS(dir), dir) // List and Find report a folder that cannot be read.
	if slices.ContainsFunc(found, func(e entry) bool { return allow(e.path()) != nil }) {
		return l
	}
	return In(slices.Concat([]string{dir}, l.dirs)...)
}

// List returns the usable skills by name, and why any other is not usable.
func (l Library) List() ([]*Skill, []Problem) {
	entries, problems := l.entries()
	var list []*Skill
	for _, e := range entries {
		if skill, found := e.read(); skill != nil {
			list = append(list, skill)
		} else {
			problems = append(problems, found[0])
		}
	}
	return list, problems
}

// Find returns the named skill. One that is broken is an error, and does not
// give way to the skill that it hides.
func (l Library) Find(name string) (*Skill, error) {
	entries, problems := l.entries()
	if len(problems) > 0 {
		return nil, problems[0]
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		if names[i] = e.name; e.name != name {
			continue
		}
		skill, found := e.read()
		if skill == nil {
			return nil, found[0]
		}
		return skill, nil
	}
	return nil, fmt.Errorf("there is no skill %q; the known ones are %s", name, strings.Join(names, ", "))
}

// Job is the job.yaml in a skill's folder, which runs under the skill's name.
type Job struct {
	Name string
	Path string
}

// Jobs returns the jobs that the library's skill folders hold, by name. No
// built-in skill has one.
func (l Library) Jobs() []Job {
	entries, _ := l.entries() // List and Find report a folder that cannot be read.
	var jobs []Job
	for _, e := range entries {
		if e.dir == "" || path.Base(e.file) != mainFile {
			continue
		}
		file := filepath.Join(filepath.Dir(e.path()), jobFile)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			jobs = append(jobs, Job{Name: e.name, Path: file})
		}
	}
	return jobs
}

// entries returns the first skill file of each name, sorted.
func (l Library) entries() ([]entry, []Problem) {
	all, problems := l.everyEntry()
	all = slices.DeleteFunc(all, func(e entry) bool { return e.name == AgentSkill })
	slices.SortStableFunc(all, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(all, func(a, b entry) bool { return a.name == b.name }), problems
}

func (l Library) everyEntry() (all []entry, problems []Problem) {
	for _, dir := range l.dirs {
		if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
			continue
		}
		found, err := scan(os.DirFS(dir), dir)
		if err != nil {
			problems = append(problems, Problem{Path: dir, Message: cause(err)})
		}
		all = append(all, found...)
	}
	builtIn, _ := scan(embedded, "") // An embedded folder can always be read.
	return append(all, builtIn...), problems
}

// entry is a skill's file, not yet read.
type entry struct {
	name string
	fsys fs.FS
	dir  string // where fsys is on disk; empty for the built-in skills
	file string // below fsys
}

func (e entry) path() string {
	if e.dir == "" {
		return "built-in:" + e.file
	}
	return filepath.Join(e.dir, filepath.FromSlash(e.file))
}

// scan finds the skills of one folder, in both layouts.
func scan(fsys fs.FS, dir string) ([]entry, error) {
	children, err := fs.ReadDir(fsys, ".")
	var found []entry
	for _, child := range children {
		name, flat := flatName(child.Name())
		file := child.Name()
		if !flat {
			file = path.Join(file, mainFile)
		}
		if strings.HasPrefix(file, ".") || flat && strings.EqualFold(name, "README") {
			continue
		}
		if info, err := fs.Stat(fsys, file); err == nil && info.Mode().IsRegular() {
			found = append(found, entry{name: name, fsys: fsys, dir: dir, file: file})
		}
	}
	return found, err
}

// flatName returns the NAME of NAME.md.
func flatName(file string) (string, bool) {
	if ext := path.Ext(file); strings.EqualFold(ext, ".md") {
		return strings.TrimSuffix(file, ext), true
	}
	return file, false
}

// cause returns err without the path that a Problem gives anyway.
func cause(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}
