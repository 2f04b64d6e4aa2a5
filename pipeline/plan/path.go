package plan

import (
	"path/filepath"
	"strings"
	"unique"

	"filemill/pipeline/plan/wire"
)

// Path is a path in two parts, so that the many of one folder share its text.
// Paths can be compared with ==. The zero Path is none.
type Path struct {
	Dir  Dir
	Name string
}

// Dir is the part of a Path up to and with its last separator.
type Dir struct{ prefix unique.Handle[string] }

// DirOf returns the Dir of the entries in folder.
func DirOf(folder string) Dir {
	return Dir{unique.Make(strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator))}
}

// PathOf returns the Path that spells path.
func PathOf(path string) Path {
	cut := strings.LastIndexByte(path, filepath.Separator) + 1
	if cut == 0 {
		return Path{Name: path}
	}
	return Path{Dir{unique.Make(path[:cut])}, path[cut:]}
}

func (d Dir) String() string {
	if d == (Dir{}) {
		return ""
	}
	return d.prefix.Value()
}

func (p Path) String() string { return p.Dir.String() + p.Name }

// Folder returns the path of the folder that holds p.
func (p Path) Folder() string {
	dir := p.Dir.String()
	if len(dir) <= len(filepath.VolumeName(dir))+1 {
		return dir
	}
	return dir[:len(dir)-1]
}

// Beside returns the path of name in the folder that holds p.
func (p Path) Beside(name string) Path { return Path{p.Dir, name} }

// Code writes or reads p as wire.Coder.Path does.
func (p *Path) Code(c *wire.Coder) {
	dir := p.Dir.String()
	if c.SplitPath(&dir, &p.Name); c.Reading() {
		p.Dir = PathOf(dir).Dir
	}
}
