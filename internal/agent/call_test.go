package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestSlipsOfModelsAreForgiven(t *testing.T) {
	w := newWorld(t)
	w.write("job.yaml", "vars: {to: other}\nsteps: [{rename: '{to}/'}]\n")
	for _, call := range []string{
		`{"action": "rename", "target": ["in"], "options": {"pattern": "new/", "on_conflict": "skip"}}`,
		`{"action": "Rename", "target": "in/a.txt", "options": "{\"pattern\": \"new/\"}"}`,
		`{"action": "rename", "target": "[\"in\"]", "options": {"pattern": "new/", "on-conflict": "skip", "sortFiles": true, "--start": "1"}}`,
		`{"action": "rename", "path": "in", "pattern": "new/", "options": ""}`,
		`{"action": "rename", "target": "in", "options": {"pattern": "new/", "ext": null, "dry_run": true, "text": false}}`,
		`"{\"action\": \"rename\", \"target\": \"in\", \"options\": {\"pattern\": \"new/\"}}"`,
		`{"action": "run", "target": "in", "options": {"steps": [{"rename": {"pattern": "new/", "on-conflict": "skip"}}], "include": "*.txt"}}`,
		`{"target": "in", "options": {"steps": "[{\"rename\": \"new/\"}]"}}`,
		`{"action": "run", "options": {"job": {"input": "in", "steps": {"rename": "new/"}}}}`,
		`{"action": "run", "target": "in", "options": {"job": "job.yaml", "set": {"to": "new"}, "recursive": true}}`,
	} {
		if a := w.call(call); len(a.Changes) != 1 || a.Changes[0].To != w.path("in/new/a.txt") || a.Plan == "" || a.Applied {
			t.Errorf("%s gave %s", call, asJSON(a))
		}
	}
	w.holds(w.path("in"), "a.txt=alpha\n")
}

func TestRawText(t *testing.T) {
	w := newWorld(t)
	for call, want := range map[string]string{
		`{"action": "format", "target": "a,b\n007,2", "options": {"as": "jsonl"}}`:                                          `{"a":"007","b":"2"}`,
		`{"action": "extract", "target": "ask kim@example.com", "options": {"text": true, "fields": "email", "as": "csv"}}`: "email\nkim@example.com",
		`{"action": "extract", "options": {"text": "Total: 12", "fields": ["total"], "as": "csv"}}`:                         "total\n12",
		`{"action": "format", "target": "[{\"a\": 1}]", "options": {"text": true, "as": "csv"}}`:                            "a\n1",
	} {
		if a := w.call(call); strings.TrimSpace(a.Output) != want || a.Truncated || a.Plan != "" {
			t.Errorf("%s gave %s", call, asJSON(a))
		}
	}
}

func TestErrorsSayWhatToCorrect(t *testing.T) {
	w := newWorld(t)
	for call, want := range map[string]string{
		``:                                     "one JSON object",
		`[]`:                                   "one JSON object",
		`{"action": "rename"`:                  "ends too soon",
		`{"target": "in"}`:                     "action is missing: use one of rename",
		`{"action": "rename"}`:                 "target is missing",
		`{"action": "trash", "target": ""}`:    "none may be empty",
		`{"action": "renme", "target": "in"}`:  `did you mean "rename"`,
		`{"action": "move", "target": "in"}`:   "rename also moves",
		`{"action": "photos", "target": "in"}`: `{"job": "photos"}`,
		`{"action": "run", "target": "in"}`:    "options.steps",
		`{"action": "run", "target": "in", "options": {"job": "fotos"}}`:               `"photos"`,
		`{"action": "run", "target": "in", "options": {"job": "photos", "when": "x"}}`: "takes only vars",
		`{"action": "rename", "target": "in", "options": {"patern": "x/"}}`:            `did you mean "pattern"`,
		`{"action": "rename", "target": "in", "options": "x/"}`:                        "options takes an object",
		`{"action": "trash", "target": "in", "options": {"yes": true}}`:                "only previews",
		`{"action": "trash", "target": "in", "when": "a", "options": {"when": "b"}}`:   "given twice",
		`{"action": "trash", "target": "in/*.txt"}`:                                    "options.include",
	} {
		if a := w.call(call); len(a.Errors) != 1 || !strings.Contains(a.Errors[0].Message, want) || a.Plan != "" {
			t.Errorf("%s: want %q in %s", call, want, asJSON(a))
		}
	}
}

func TestAnswersDoNotFlood(t *testing.T) {
	w := newWorld(t)
	const files = 3000
	for i := range files {
		w.write(fmt.Sprintf("many/%d/%d.txt", i%600, i), "é\n")
	}
	moves := w.ok(w.call(`{"action": "rename", "target": "many", "options": {"pattern": "x_{name}", "recursive": true}}`))
	if len(moves.Changes)+moves.Omitted.Changes != files || moves.Stats.Moved != files || !strings.HasSuffix(moves.Preview, "Total: 3,000 to move\n") {
		t.Errorf("the moves gave %s", asJSON(moves))
	}
	skips := w.call(`{"action": "rename", "target": "many", "options": {"pattern": "{taken}", "recursive": true}}`)
	if len(skips.Warnings)+skips.Omitted.Warnings != files {
		t.Errorf("the skips gave %s", asJSON(skips))
	}
	rows := w.ok(w.call(`{"action": "format", "target": "many", "options": {"columns": ["path", "text"], "as": "jsonl", "recursive": true}}`))
	if !rows.Truncated || !strings.HasSuffix(rows.Output, "}\n") {
		t.Errorf("the rows gave %s", asJSON(rows))
	}
	for _, size := range []int{len(asJSON(moves)), len(asJSON(skips)), len(asJSON(rows))} {
		if size > 40_000 {
			t.Errorf("an answer has %d bytes", size)
		}
	}
}

func TestLifeOfAPlan(t *testing.T) {
	w := newWorld(t)
	const call = `{"action": "rename", "target": "in", "options": {"pattern": "new/"}}`
	expired := w.call(call).Plan
	for _, path := range []string{expired, filepath.Dir(expired)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v %v", path, info, err)
		}
	}
	must(t, os.Chtimes(expired, time.Time{}, time.Now().Add(-25*time.Hour)))
	stale := w.call(call).Plan
	if _, err := os.Stat(expired); err == nil {
		t.Error("yesterday's plan is still there")
	}
	w.write("in/a.txt", "edited\n")
	w.refused(w.Apply(t.Context(), stale), "changed", "a stale plan")

	fresh := w.call(call).Plan
	applied := w.ok(w.Apply(t.Context(), fresh))
	w.holds(w.path("in"), "new/a.txt=edited\n")
	w.refused(w.Apply(t.Context(), fresh), "usage", "a plan that was applied")
	w.ok(w.Undo(t.Context(), applied.Run, false))
	w.holds(w.path("in"), "a.txt=edited\n")
	w.refused(w.Undo(t.Context(), "", false), "nothing_to_undo", "a second undo")
}
