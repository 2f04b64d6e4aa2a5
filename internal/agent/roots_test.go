package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filemill/internal/agent"
	"filemill/internal/app"
	"filemill/pipeline/plan"
)

func TestCallsStayInTheRoots(t *testing.T) {
	w := newWorld(t)
	w.link("door", w.outside)
	w.link("peek.txt", filepath.Join(w.outside, "secret.txt"))
	w.link("nowhere", filepath.Join(w.outside, "not-yet"))
	w.link("linked.yaml", filepath.Join(w.outside, "job.yaml"))
	w.write("reads.yaml", "input: ../root-outside\nsteps: [{format: {as: text, to: '-'}}]\n")
	w.write(".config/filemill/jobs/mine.yaml", "input: '~'\nsteps: [trash]\n")
	before := w.tree(w.outside)
	for _, call := range []string{
		`{"action": "extract", "target": "OUT/secret.txt"}`,
		`{"action": "extract", "target": "OUT/absent.txt"}`,
		`{"action": "extract", "target": ["in", "in/../../root-outside"]}`,
		`{"action": "extract", "target": "~/secret.txt"}`,
		`{"action": "extract", "target": "door/secret.txt"}`,
		`{"action": "extract", "target": "peek.txt"}`,
		`{"action": "extract", "target": "nowhere"}`,
		`{"action": "rename", "target": "in", "options": {"pattern": "../../root-outside/"}}`,
		`{"action": "rename", "target": "in", "options": {"pattern": "../door/"}}`,
		`{"action": "rename", "target": "in", "options": {"pattern": "../nowhere/deep/"}}`,
		`{"action": "copy", "target": "in", "options": {"pattern": "~/"}}`,
		`{"action": "format", "target": "a,b\n1,2", "options": {"to": "OUT/x.json"}}`,
		`{"action": "format", "target": "a,b\n1,2", "options": {"to": "door/secret.txt", "as": "csv", "mode": "append"}}`,
		`{"action": "format", "target": "a,b\n1,2", "options": {"to": ".config/filemill/config.yaml"}}`,
		`{"action": "qr", "target": "in", "options": {"to": "../x.png"}}`,
		`{"action": "dedupe", "target": "in", "options": {"against": "OUT"}}`,
		`{"action": "dedupe", "target": "in", "options": {"against": "../door"}}`,
		`{"action": "run", "target": "in", "options": {"job": "OUT/job.yaml"}}`,
		`{"action": "run", "target": "in", "options": {"job": "OUT/absent.yaml"}}`,
		`{"action": "run", "target": "in", "options": {"job": "linked"}}`,
		`{"action": "run", "target": "in", "options": {"job": "door"}}`,
		`{"action": "run", "options": {"job": "reads.yaml"}}`,
		`{"action": "run", "options": {"job": "mine"}}`,
		`{"action": "run", "options": {"job": "downloads"}}`,
		`{"action": "run", "target": "in", "options": {"job": "inventory", "vars": {"to": "OUT/list.csv"}}}`,
		`{"action": "run", "options": {"input": "OUT", "steps": ["trash"]}}`,
		`{"action": "run", "target": "in", "options": {"vars": {"up": "../.."}, "steps": [{"copy": "{up}/"}]}}`,
	} {
		w.refused(w.call(call), "outside_roots", call)
	}
	w.refused(w.call(`{"action": "format", "target": "a,b\n1,2", "options": {"to": "peek.txt", "as": "csv"}}`), "conflict", "an output at a link")
	w.refused(w.call(`{"action": "rename", "target": "in", "options": {"pattern": "{env.SECRET}"}}`), "usage", "env in a pattern")
	w.refused(w.call(`{"action": "run", "target": "in", "options": {"vars": {"a": "{env.SECRET}"}, "steps": [{"rename": "{a}_{name}"}]}}`), "usage", "env in a var")
	all := w.call(`{"action": "format", "target": ".", "options": {"recursive": true, "hidden": true, "columns": ["path", "text"]}}`)
	if text := asJSON(all); !strings.Contains(text, "alpha") || strings.Contains(text, secret) || strings.Contains(text, "mine.yaml") {
		t.Errorf("the whole root read as %s", text)
	}
	w.holds(w.outside, before)
}

func TestSkillsStayInTheRoots(t *testing.T) {
	w := newWorld(t)
	w.write("skills/own.md", "Count the words.\n")
	_, err := w.Skill(t.Context(), "own")
	must(t, err)

	w.link("skills/borrowed.md", filepath.Join(w.outside, "secret.txt"))
	for _, name := range []string{"borrowed", "../../root-outside/secret.txt"} {
		if skill, err := w.Skill(t.Context(), name); err == nil {
			t.Errorf("found %+v", skill)
		}
		w.refused(w.call(`{"action": "summarize", "target": "in", "options": {"model": "none", "skill": "`+name+`"}}`), "usage", name)
	}
}

func TestLinkMadeAfterThePreview(t *testing.T) {
	w := newWorld(t)
	before := w.tree(w.outside)
	answer := w.ok(w.call(`{"action": "rename", "target": "in", "options": {"pattern": "sorted/"}}`))
	w.link("in/sorted", w.outside)
	w.refused(w.Apply(t.Context(), answer.Plan), "outside_roots", "the plan")
	w.holds(w.outside, before)
}

func TestPlansFromElsewhere(t *testing.T) {
	w := newWorld(t)
	w.link("box/door", w.outside)
	w.link("peek.txt", filepath.Join(w.outside, "secret.txt"))
	a, hidden, before := w.path("in/a.txt"), filepath.Join(w.outside, "secret.txt"), w.tree(w.outside)
	for name, p := range map[string]*plan.Plan{
		"out":          {Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf(a), To: plan.PathOf(filepath.Join(w.outside, "a.txt"))}}},
		"in":           {Ops: []plan.Op{{Kind: plan.Copy, From: plan.PathOf(hidden), To: plan.PathOf(w.path("got.txt"))}}},
		"link":         {Ops: []plan.Op{{Kind: plan.Copy, From: plan.PathOf(w.path("peek.txt")), To: plan.PathOf(w.path("got.txt"))}}},
		"keeper":       {Ops: []plan.Op{{Kind: plan.Trash, From: plan.PathOf(a), Keeper: hidden}}},
		"the root":     {Ops: []plan.Op{{Kind: plan.Trash, From: plan.PathOf(w.root)}}},
		"the config":   {Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf(w.path("in")), To: plan.PathOf(w.path(".config"))}}},
		"a moved link": {Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf(w.path("box")), To: plan.PathOf(w.path("new"))}, {Kind: plan.Copy, From: plan.PathOf(a), To: plan.PathOf(w.path("new/door/a.txt"))}}},
		"held above":   {Inputs: []string{filepath.Dir(w.root)}, Ops: []plan.Op{{Kind: plan.Trash, Delete: true, Grace: plan.DefaultGrace, From: plan.PathOf(a)}}},
		"mkdir":        {Folders: []string{filepath.Join(w.outside, "made")}},
		"prune":        {Prune: []string{w.outside}},
	} {
		must(t, app.SavePlan(p, w.path("saved.plan")))
		w.refused(w.Apply(t.Context(), "saved.plan"), "outside_roots", name)
	}
	w.refused(w.Apply(t.Context(), hidden), "outside_roots", "a plan that lies outside")
	w.holds(w.outside, before)

	must(t, app.SavePlan(&plan.Plan{Ops: []plan.Op{{Kind: plan.Move, From: plan.PathOf(a), To: plan.PathOf(w.path("in/b.txt"))}}}, w.path("saved.plan")))
	w.ok(w.Apply(t.Context(), "saved.plan"))
	w.holds(w.path("in"), "b.txt=alpha\n")
}

func TestUndoStaysInTheRoots(t *testing.T) {
	w := newWorld(t)
	w.write("in/b.txt", "beta\n")
	free, err := agent.New("", nil)
	must(t, err)
	run := func(a *agent.Agent, call string) string {
		call = strings.NewReplacer("OUT", filepath.ToSlash(w.outside), "ROOT", filepath.ToSlash(w.root)).Replace(call)
		return w.ok(a.Apply(t.Context(), w.ok(a.Process(t.Context(), []byte(call))).Plan)).Run
	}
	exported := run(free, `{"action": "rename", "target": "ROOT/in/b.txt", "options": {"pattern": "OUT/"}}`)
	run(w.Agent, `{"action": "trash", "target": "in"}`)
	other := run(free, `{"action": "rename", "target": "OUT/secret.txt", "options": {"pattern": "old_{name}"}}`)
	before := w.tree(w.outside)

	for _, dryRun := range []bool{true, false} {
		w.refused(w.Undo(t.Context(), other, dryRun), "outside_roots", "another folder's run")
		w.refused(w.Undo(t.Context(), exported, dryRun), "outside_roots", "a run that moved a file out")
	}
	if answer := w.ok(w.Undo(t.Context(), "", true)); answer.Applied || !strings.Contains(answer.Preview, "a.txt") {
		t.Errorf("the dry run gave %s", asJSON(answer))
	}
	w.holds(w.path("in"), "")
	w.ok(w.Undo(t.Context(), "", false))
	w.holds(w.path("in"), "a.txt=alpha\n")
	w.holds(w.outside, before)
}

func TestSeveralRoots(t *testing.T) {
	w := newWorld(t)
	second := t.TempDir()
	w.link("alias", second)
	var err error
	w.Agent, err = agent.New("", []string{w.root, w.path("alias")})
	must(t, err)
	w.ok(w.Apply(t.Context(), w.ok(w.call(`{"action": "rename", "target": "in", "options": {"pattern": "../alias/"}}`)).Plan))
	w.holds(second, "a.txt=alpha\n")
	if _, err := agent.New("", []string{os.DevNull}); err == nil {
		t.Error("a root that is no folder was taken")
	}
}
