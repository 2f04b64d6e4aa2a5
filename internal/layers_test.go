// Package internal_test holds the rules that span the whole module.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists, from the top down, the folders that a package may be in. It may
// import only from its own layer and from those below.
func layers() []string {
	return []string{".", "internal", "pipeline/actions", "pipeline", "jobs", "pipeline/output", "pipeline/bookmark", "pipeline/flow", "pipeline/step",
		"pipeline/scope", "pipeline/tree", "pipeline/facts", "pipeline/preview", "pipeline/apply",
		"pipeline/fsys", "pipeline/gitignore", "pipeline/plan", "summarize", "skills", "ocr", "cache", "rules"}
}

func layerOf(dir string) int {
	for ; ; dir = filepath.ToSlash(filepath.Dir(dir)) {
		if i := slices.Index(layers(), dir); i >= 0 {
			return i
		}
	}
}

func forbidden(dir, imported string) string {
	own, isOurs := strings.CutPrefix(imported, "filemill/")
	switch {
	case isOurs && layerOf(own) < layerOf(dir):
		return "that is a layer above"
	case own == "pipeline/apply" && !strings.HasPrefix(dir, "internal"):
		return "planning never applies"
	case strings.HasPrefix(own, "pipeline/actions") && dir != "pipeline/actions" && !strings.HasPrefix(dir, "internal"):
		return "the registry is handed down, and no action knows another"
	case strings.HasPrefix(dir, "rules") && !strings.HasSuffix(dir, "test") && slices.Contains([]string{"os", "os/exec", "net", "net/http", "syscall"}, imported):
		return "rules are pure"
	case strings.HasPrefix(dir, "pipeline/actions") && imported == "os":
		return "a step never touches the disk"
	default:
		return ""
	}
}

func TestImportsPointDown(t *testing.T) {
	seen := 0
	err := filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		dir := filepath.ToSlash(filepath.Dir(path[len("../"):]))
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if why := forbidden(dir, imported); why != "" {
				t.Errorf("%s imports %s: %s", path, imported, why)
			}
			seen++
		}
		return nil
	})
	if err != nil || seen == 0 {
		t.Fatalf("saw %d imports: %v", seen, err)
	}
}
