package cli_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"filemill/internal/app"
	"filemill/jobs"
)

// TestKeepAndEditPages saves the named jobs of a step's page, and runs the script of the same name.
func TestKeepAndEditPages(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "pages"),
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "tree": tree, "snapshot": snapshot, "unchanged": unchanged, "touch": touch, "weeks-ago": weeksAgo, "hold-open": holdOpen,
		},
		Setup: func(env *testscript.Env) error {
			errs := []error{privateHome(env)}
			env.Setenv("XDG_STATE_HOME", filepath.Join(env.WorkDir, "state"))
			for _, name := range []string{"keep.md", "edit.md"} {
				page, err := os.ReadFile(filepath.Join("..", "..", "docs", "steps", name))
				errs = append(errs, err)
				for _, job := range regexp.MustCompile("(?s)```yaml\n# (\\S+)\n(.*?)```").FindAllSubmatch(page, -1) {
					errs = append(errs, os.WriteFile(filepath.Join(env.WorkDir, string(job[1])), job[2], 0o600))
				}
			}
			return errors.Join(errs...)
		},
	})
}

// weeksAgo applies a job as if that had been done two weeks ago.
func weeksAgo(ts *testscript.TestScript, _ bool, args []string) {
	a, err := app.Open(os.DevNull)
	ts.Check(err)
	a.Dirs = app.Dirs{Work: ts.MkAbs("."), Home: ts.Getenv("HOME"), StateDir: ts.MkAbs(filepath.Join("state", "filemill"))}
	a.Library, a.Clock = jobs.Library{WorkDir: a.Work}, func() time.Time { return time.Now().AddDate(0, 0, -14) }
	a.Refresh()
	job, err := a.Library.Find(args[0])
	ts.Check(err)
	p, err := a.Plan(context.Background(), app.Request{Job: job})
	ts.Check(err)
	defer p.Close()
	_, err = a.Apply(context.Background(), p.Plan, nil, nil)
	ts.Check(err)
}

// holdOpen keeps a file open for writing until the script ends.
func holdOpen(ts *testscript.TestScript, _ bool, args []string) {
	f, err := os.OpenFile(ts.MkAbs(args[0]), os.O_WRONLY, 0)
	ts.Check(err)
	ts.Defer(func() { f.Close() })
}
