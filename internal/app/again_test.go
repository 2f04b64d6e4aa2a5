package app_test

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/rules/option"
)

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) step() string {
	folder := d.pick("", "", "", "{type}/", "{date:%Y}/{date:%m}/", "Archive/{dir}/", "{ext}/", "sorted/", "{name[:1]}/", "../out/")
	name := d.pick("", "{name}", "{date}_{name}", "{date}_{seq:03d}_{name}", "{date}_{seq:03d}", "{seq}_{name}", "{name}_{seq:02d}",
		"{slug(name)}", "{lower(name)}_old", "{date}", "{type}-{size}", "{name}_{date:%d %B %Y}", "{date:%Y%m%d}-{upper(name)}.{ext}", "{filename}")
	if folder+name == "" {
		name = "x_{name}"
	}
	return fmt.Sprintf("  - %s: {pattern: %q, on_conflict: %s%s}\n%s", d.pick("rename", "rename", "rename", "copy"), folder+name,
		d.pick("number", "number", "number", "skip", "dedupe", "error"),
		d.pick("", "", "", ", sidecars: xmp", ", replace: {' ': '-'}", ", sort: size", ", ext: bin"),
		d.pick("", "", "", "    when: type == \"images\"\n", "    when: size > 2\n    stop: true\n"))
}

func (d dice) job() string {
	job := "input: in\nprune: true\nrecursive: " + d.pick("true", "false") + "\nsteps:\n" + d.step()
	if second := d.step(); d.IntN(3) == 0 && !strings.Contains(job+second, "copy") {
		job += second
	}
	return job
}

func (d dice) arrive(t *testing.T, in string) {
	for range 1 + d.IntN(10) {
		name := d.pick("a", "A b", "a_2", "IMG_0001", "007_bond", "2025-01-01_x", "2025-01-01_003_y", "北京", "v1.2", "n\xff", strings.Repeat("long", 61)) +
			d.pick(".jpg", ".JPG", ".cr2", ".xmp", ".txt", ".tar.gz", "")
		path := filepath.Join(in, d.pick("", "", "sub", "sub/deep"), name)
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		when := time.Date(2025, time.Month(1+d.IntN(2)), 1, 12, 0, 0, 0, time.Local)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(d.pick("1", "22", "333", "4444", "5555")), 0o666))
		must(t, os.Chtimes(path, when, when))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// contents returns the distinct contents below dir.
func contents(t *testing.T, dir string) (all []string) {
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(all, string(data))
		return err
	}))
	slices.Sort(all)
	return slices.Compact(all)
}

// forgetful returns an App that knows nothing of earlier runs.
func forgetful(t *testing.T) *app.App {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		t.Setenv(name, home)
	}
	a, err := app.Open("")
	must(t, err)
	return a
}

func changes(p *plan.Plan) (lines []string) {
	for _, op := range p.Ops {
		lines = append(lines, fmt.Sprintf("%s %q %q", op.Kind, op.From.String(), op.To.String()))
	}
	return append(lines, p.Prune...)
}

// A job's second run changes nothing, with no saved state, also when files
// arrived and were sorted in between.
func TestSecondRunChangesNothing(t *testing.T) {
	changed := 0
	for seed := range uint64(200) {
		d, dir := dice{rand.New(rand.NewPCG(seed, 1))}, t.TempDir()
		text := d.job()
		tree, err := option.ReadYAML("job", []byte(text))
		must(t, err)
		req := app.Request{Job: jobs.Definition{Name: "job", Dir: dir, Tree: tree}, Stdout: io.Discard}
		for range 3 {
			d.arrive(t, filepath.Join(dir, "in"))
			before, a := contents(t, dir), forgetful(t)
			first, err := a.Plan(t.Context(), req)
			must(t, err)
			result, err := a.Apply(t.Context(), first.Plan, func() {}, func(int) {})
			first.Close()
			if err != nil || slices.Contains(result.Done, false) || !slices.Equal(before, contents(t, dir)) {
				t.Fatalf("seed %d: %v %v\n%s\n%s", seed, err, result.Notes, text, strings.Join(changes(first.Plan), "\n"))
			}
			second, err := forgetful(t).Plan(t.Context(), req)
			must(t, err)
			second.Close()
			if changed += len(first.Ops); !second.Empty() {
				t.Fatalf("seed %d:\n%s\nfirst:\n%s\n%v\nsecond:\n%s", seed, text, strings.Join(changes(first.Plan), "\n"), first.Notes, strings.Join(changes(second.Plan), "\n"))
			}
		}
	}
	if changed < 1000 {
		t.Errorf("the jobs made only %d changes, so they prove little", changed)
	}
}
