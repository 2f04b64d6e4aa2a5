package app_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/rules/option"
)

// TestCorrectedRuns holds random jobs with random corrections to the promises, and takes each back piece by piece.
func TestCorrectedRuns(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", "")
	t.Setenv("OLLAMA_HOST", "127.0.0.1:1")
	var n tally
	t.Cleanup(func() {
		if *seeds >= 100 && n.changing.Load() < int64(*seeds/3) {
			t.Errorf("only %d corrected runs were applied, which proves little", n.changing.Load())
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			tr := trial{world: newWorld(t), d: dice{rand.New(rand.NewPCG(seed, 2))}, n: &n}
			tr.furnish()
			tr.arrive()
			tr.arrive()
			tr.correctAndUndo(tr.newApp(), spelled(tr.d.job()))
		})
	}
}

func (tr trial) corrections(p *plan.Plan) pipeline.Corrections {
	all := pipeline.Corrections{}
	for i, op := range p.Ops {
		to := filepath.Join(tr.work, pick(tr.d, "in", "in/new", "far"), fmt.Sprint("mine", i))
		switch {
		case op.Taken() == "" || tr.d.oneIn(2):
		case tr.d.oneIn(2):
			all[op.Taken()] = pipeline.Correction{Verb: pipeline.Leave}
		case op.Kind == plan.Copy:
			all[op.Taken()] = pipeline.Correction{Verb: pipeline.CopyTo, To: to}
		default:
			all[op.Taken()] = pick(tr.d, pipeline.Correction{Verb: pipeline.Move, To: to}, pipeline.Correction{Verb: pipeline.Trash})
		}
	}
	return all
}

func (tr trial) correctAndUndo(a *app.App, job string) {
	before, first := tr.files(), tr.plan(a, job)
	if !first.changes() {
		return
	}
	tree, err := option.ReadYAML("job", []byte(job))
	must(tr.t, err)
	corrections := tr.corrections(first.Plan)
	p, err := a.Plan(tr.t.Context(), app.Request{Job: jobs.Definition{Name: "job", Dir: filepath.Join(tr.work, "jobs"), Tree: tree},
		Stdout: io.Discard, Corrections: corrections})
	if _, refused := errors.AsType[*pipeline.CorrectionError](err); refused || len(app.Mistakes(err)) > 0 {
		tr.t.Skip(err)
	}
	must(tr.t, err)
	defer p.Close()
	tr.t.Logf("%s\n%v\n%s", job, corrections, outcome{Proposal: p})
	want := before.after(p.Plan)
	must(tr.t, tr.apply(a, p.Plan))
	tr.n.changing.Add(1)
	now := tr.files()
	if diff := differences(now, want); diff != "" {
		tr.t.Fatalf("the run is not its preview:\n%s", diff)
	}
	for path, c := range corrections {
		noted := slices.ContainsFunc(p.Notes, func(n plan.Note) bool { return n.Path == path })
		if _, there := now[c.To]; c.Verb == pipeline.Leave && now[path] != before[path] || c.Verb == pipeline.Move && !there && !noted {
			tr.t.Errorf("%s is not as corrected", path)
		}
	}

	paths := slices.Sorted(maps.Keys(before))
	paths = append(paths, slices.Sorted(maps.Keys(now))...)
	for _, only := range [][]string{{pick(tr.d, paths...)}, {pick(tr.d, paths...), pick(tr.d, paths...)}, {"*.txt"}, nil} {
		undo, err := a.PlanUndo("", nil, only...)
		if !errors.Is(err, apply.ErrNothingToUndo) {
			must(tr.t, err)
			tr.t.Logf("undo %q:\n%s", only, outcome{Proposal: undo})
			must(tr.t, tr.apply(a, undo.Plan))
		}
	}
	if diff := notUndone(tr.files(), p.Plan, before); diff != "" {
		tr.t.Errorf("the undos do not give the start:\n%s", diff)
	}
}
