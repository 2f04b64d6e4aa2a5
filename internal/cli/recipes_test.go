package cli_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRecipes saves each job of a page under its name, and runs a script that uses them all.
func TestRecipes(t *testing.T) {
	for _, name := range []string{"recipes", "recipes-for-ci"} {
		runRecipes(t, name, name)
	}
	runRecipes(t, "recipes", "import")
	runRecipes(t, "recipes", "index")
	runRecipes(t, "recipes", "precommit")
}

// zipFolder packs the folder args[0] into the archive args[1].
func zipFolder(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ts.Check(errors.Join(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))), archive.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o600))
}

func runRecipes(t *testing.T, name, script string) {
	page, err := os.ReadFile(filepath.Join("..", "..", "docs", name+".md"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", script+".txtar")},
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"tree": tree, "touch": touch, "exits": exits, "snapshot": snapshot, "unchanged": unchanged, "zip": zipFolder},
		Setup: func(env *testscript.Env) error {
			errs := []error{privateHome(env)}
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			for _, job := range regexp.MustCompile("(?s)```yaml\n# (\\S+)\n(.*?)```").FindAllSubmatch(page, -1) {
				errs = append(errs, os.WriteFile(filepath.Join(env.WorkDir, string(job[1])), job[2], 0o600))
			}
			return errors.Join(errs...)
		},
	})
}
