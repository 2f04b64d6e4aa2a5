package app_test

import (
	"fmt"
	"path/filepath"
	"strings"

	"filemill/pipeline/plan"
	"filemill/rules/files/sets"
)

// brokenWhole returns an op of p that changes a package below input or takes a file from a project there, or "".
func (before files) brokenWhole(p *plan.Plan, input string) string {
	for _, op := range p.Ops {
		removes := op.Kind == plan.Move || op.Kind == plan.Trash
		for dir := filepath.Dir(op.From.String()); removes && len(dir) > len(input); dir = filepath.Dir(dir) {
			if filepath.Ext(dir) == ".app" || before[filepath.Join(dir, ".git")] != "" {
				return op.From.String()
			}
		}
		for dir := filepath.Dir(op.To.String()); strings.HasPrefix(dir, input); dir = filepath.Dir(dir) {
			if filepath.Ext(dir) == ".app" && before[dir] != "" {
				return op.To.String()
			}
		}
	}
	return ""
}

// partedSet says how p parts a set, or returns "".
func (before files) partedSet(p *plan.Plan) string {
	ends, displaced := map[string]string{}, map[string]bool{}
	for path := range before {
		ends[path] = path
	}
	for _, op := range p.Ops {
		switch op.Kind {
		case plan.Move:
			ends[op.From.String()] = op.To.String()
		case plan.Trash:
			// A duplicate lives on as its keeper, which need not lie with the others if it is in a set of its own.
			ends[op.From.String()], displaced[op.From.String()] = "", op.Hold || op.Keeper != ""
		default:
		}
	}
	for dir, data := range before {
		if data != isFolder {
			continue
		}
		for _, set := range (sets.Table{}).Find(before.entries(dir), nil) {
			if why := parted(set, func(i int) (string, bool) {
				path := filepath.Join(dir, set.Members[i].Name)
				return ends[path], displaced[path]
			}); why != "" {
				return fmt.Sprintf("%s in %s: %s", set.Members[0].Name, dir, why)
			}
		}
	}
	return ""
}

func (before files) entries(dir string) sets.Entries {
	return func(yield func(string, bool) bool) {
		for path, data := range before {
			// An SVG is qr's own output, which stays behind.
			if filepath.Dir(path) == dir && filepath.Ext(path) != ".svg" && !yield(filepath.Base(path), data == isFolder) {
				return
			}
		}
	}
}

// parted judges a set by where each member ends, "" for the trash, and whether another file stands in for it.
func parted(set *sets.Set, end func(i int) (path string, replaced bool)) string {
	first, firstReplaced := end(0)
	for i, m := range set.Members {
		path, replaced := end(i)
		switch {
		case replaced || firstReplaced:
		case path != "" && first != "" && filepath.Dir(path) != filepath.Dir(first):
			return m.Name + " ends in another folder"
		case path != "" && first != "" && !strings.EqualFold(stemOf(path), stemOf(first)):
			return m.Name + " ends with another stem"
		case m.Role == sets.Volume && (path == "") != (first == ""):
			return "some volumes are trashed"
		case m.Role == sets.Assets && first != "" && (filepath.Base(path) != m.Name || filepath.Base(first) != set.Members[0].Name):
			return "the page loses its folder"
		}
	}
	return ""
}

func stemOf(path string) string {
	stem, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), "_files"), ".")
	return stem
}
