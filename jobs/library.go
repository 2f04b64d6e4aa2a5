package jobs

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"filemill/rules/files/naming"
	"filemill/rules/option"
	"filemill/skills"
)

//go:embed builtin
var builtin embed.FS

// Definition is a job as it was written.
type Definition struct {
	Name    string
	File    string // "" for a built-in job or a one-step command
	Dir     string // where its relative inputs start
	Tree    *option.Node
	OneStep bool
	BuiltIn bool
}

// Library finds jobs by path or by name.
type Library struct {
	WorkDir   string
	ConfigDir string // "" if there is none
	// Known, if not nil, keeps each job as it was first read, whatever becomes of its file.
	Known map[Entry]Definition
}

// Entry is a job that has a name.
type Entry struct {
	Name string
	File string // "" for a built-in job
}

// Own returns the jobs in the user's config folder.
func (l Library) Own() (entries []Entry) {
	if l.ConfigDir == "" {
		return nil
	}
	dir := filepath.Join(l.ConfigDir, "jobs")
	files, _ := os.ReadDir(dir) // Most users have no such folder.
	for _, f := range files {
		if isYAML(f.Name()) {
			entries = append(entries, Entry{Name: nameOf(f.Name()), File: filepath.Join(dir, f.Name())})
		}
	}
	return entries
}

// List returns the named jobs. The user's hide the skills', and both hide the built-in ones.
func (l Library) List() []Entry {
	var entries []Entry
	add := func(name, file string) {
		if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name }) {
			entries = append(entries, Entry{Name: name, File: file})
		}
	}
	addSkills := func(dir string) {
		for _, job := range skills.In(filepath.Join(dir, "skills")).Jobs() {
			add(job.Name, job.Path)
		}
	}
	if l.ConfigDir != "" {
		for _, e := range l.Own() {
			add(e.Name, e.File)
		}
		addSkills(l.ConfigDir)
	}
	own, _ := builtin.ReadDir("builtin") // It is embedded.
	for _, f := range own {
		add(nameOf(f.Name()), "")
	}
	addSkills(l.WorkDir) // Last, since a folder that one happens to be in must not stand in for a built-in job.
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

func isYAML(name string) bool {
	ext := strings.ToLower(filepath.Ext(name))
	return ext == ".yaml" || ext == ".yml"
}

// nameOf names a job after its file, or a job.yaml after its folder.
func nameOf(file string) string {
	name := filepath.Base(file)
	if name = strings.TrimSuffix(name, filepath.Ext(name)); name == "job" && filepath.IsAbs(file) {
		return filepath.Base(filepath.Dir(file))
	}
	return name
}

// Locate returns the job that ref, a file or a name, stands for, without reading it.
func (l Library) Locate(ref string) (Entry, error) {
	path := pathFrom(l.WorkDir, ref)
	isPath := isYAML(ref) || strings.ContainsAny(ref, `/\`)
	if isPath && isFile(path) {
		return Entry{Name: nameOf(path), File: path}, nil
	}
	var names []string
	for _, e := range l.List() {
		if names = append(names, e.Name); e.Name == ref {
			return e, nil
		}
	}
	for _, file := range []string{path + ".yaml", path + ".yml", filepath.Join(path, "job.yaml"), path} {
		if isFile(file) {
			return Entry{Name: nameOf(file), File: file}, nil
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return Entry{}, option.Pos{}.Errorf("%s is a folder with no job.yaml: to run every job in it, write %[1]s/", ref)
	}
	if isPath {
		return Entry{}, option.Pos{}.Errorf("there is no job file %s", ref)
	}
	return Entry{}, option.Unknown(&option.Node{Text: ref}, "job", "", names)
}

// Hidden returns the file in the working folder that ref would stand for, were it not the name of another job, or "".
func (l Library) Hidden(ref string) string {
	e, err := l.Locate(ref)
	if err != nil || e.Name != ref {
		return ""
	}
	for _, file := range []string{ref + ".yaml", ref + ".yml"} {
		if path := pathFrom(l.WorkDir, file); isFile(path) {
			if path == e.File {
				break
			}
			return file
		}
	}
	return ""
}

// pathFrom returns the path that ref stands for in dir.
func pathFrom(dir, ref string) string {
	if filepath.IsAbs(ref) {
		return ref
	}
	return filepath.Join(dir, ref)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Source returns the text of e.
func (e Entry) Source() ([]byte, error) {
	if e.File == "" {
		return builtin.ReadFile("builtin/" + e.Name + ".yaml")
	}
	return readSmall(e.File)
}

// readSmall reads enough of a file for the YAML reader to take it or refuse it as too large.
func readSmall(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 4<<20))
}

// Read returns the definition of e.
func (l Library) Read(e Entry) (Definition, error) {
	if d, ok := l.Known[e]; ok {
		return d, nil
	}
	data, err := e.Source()
	if err != nil {
		return Definition{}, option.Pos{}.Errorf("the job cannot be read: %v", err)
	}
	d, shown := Definition{Name: e.Name, Dir: l.WorkDir, BuiltIn: e.File == ""}, fmt.Sprintf("%s (built in)", e.Name)
	if e.File != "" {
		d.File, d.Dir, shown = e.File, filepath.Dir(e.File), l.shown(e.File)
	}
	if d.Tree, err = option.ReadYAML(shown, data); err == nil && l.Known != nil {
		l.Known[e] = d
	}
	return d, err
}

func (l Library) shown(path string) string {
	if rel, err := filepath.Rel(l.WorkDir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// Find returns the definition of the job that ref, a file or a name, stands for.
func (l Library) Find(ref string) (Definition, error) {
	e, err := l.Locate(ref)
	if err != nil {
		return Definition{}, err
	}
	return l.Read(e)
}

// FindFrom is Find for a file or a name that starts at dir. permit refuses the
// files that must not be read, but for the user's own named jobs.
func (l Library) FindFrom(ref, dir string, permit func(path string) error) (Definition, error) {
	if strings.ContainsAny(ref, `/\.`) { // Ask first, so that the error does not give away whether a forbidden file exists.
		if err := permit(filepath.Clean(pathFrom(dir, ref))); err != nil {
			return Definition{}, err
		}
	}
	e, err := Library{WorkDir: dir, ConfigDir: l.ConfigDir}.Locate(ref)
	if err != nil {
		return Definition{}, err
	}
	if e.File != "" && (e.Name != ref || !naming.Within(e.File, l.ConfigDir)) {
		if err := permit(e.File); err != nil {
			return Definition{}, err
		}
	}
	if info, err := os.Stat(e.File); err == nil && !info.Mode().IsRegular() {
		return Definition{}, option.Pos{}.Errorf("%s is not a regular file", ref)
	}
	return l.Read(e)
}

// ReadConfigTree reads the config at path, or with "" the user's own, which need not exist.
func (l Library) ReadConfigTree(path string) (*option.Node, error) {
	optional := path == ""
	if optional {
		if l.ConfigDir == "" {
			return &option.Node{}, nil
		}
		path = filepath.Join(l.ConfigDir, "config.yaml")
	}
	data, err := readSmall(path)
	switch {
	case optional && errors.Is(err, fs.ErrNotExist):
		return &option.Node{}, nil
	case err != nil:
		return nil, option.Pos{}.Errorf("the config cannot be read: %v", err)
	default:
		return option.ReadYAML(l.shown(path), data)
	}
}
