package agent_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"filemill/internal/agent"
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

func TestAfreshIsReadAsEverySwitchIs(t *testing.T) {
	w := newWorld(t)
	w.write("in/a.csv", "id\n7\n")
	call := func(afresh string) *agent.Answer {
		return w.call(`{"action": "run", "target": "in/a.csv", "options": {"afresh": ` + afresh +
			`, "steps": [{"extract": {"new": true}}, {"format": {"as": "csv", "to": "new.csv"}}]}}`)
	}
	w.ok(w.Apply(t.Context(), w.ok(call("false")).Plan))
	w.write("in/a.csv", "id\n7\n8\n")
	for afresh, again := range map[string]bool{`true`: true, `"yes"`: true, `"True"`: true, `false`: false, `"no"`: false} {
		if a := w.ok(call(afresh)); strings.Contains(a.Preview, "-7") == again {
			t.Errorf("afresh: %s gave %s", afresh, asJSON(a))
		}
	}
	w.refused(call(`"maybe"`), "usage", "a word that is neither true nor false")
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
		`{"action": "extract", "target": "in", "options": {"ocr": "../eng"}}`:          "names for languages",
		`{"action": "more"}`:                           "unknown or has expired",
		`{"action": "undo", "options": {"only": "a"}}`: "takes no options",
		`{"action": "trash", "target": "in/*.txt"}`:    "options.include",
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
	if len(moves.Changes)+moves.Omitted["changes"] != files || moves.Stats.Moved != files || !strings.HasSuffix(moves.Preview, "Total: 3,000 to move\n") {
		t.Errorf("the moves gave %s", asJSON(moves))
	}
	skips := w.call(`{"action": "rename", "target": "many", "options": {"pattern": "{taken}", "recursive": true}}`)
	if len(skips.Warnings)+skips.Omitted["warnings"] != files {
		t.Errorf("the skips gave %s", asJSON(skips))
	}
	rows := w.ok(w.call(`{"action": "format", "target": "many", "options": {"columns": ["path", "text"], "as": "jsonl", "recursive": true}}`))
	read := rows.Output
	for a := rows; a.Truncated; read += a.Output {
		a = w.ok(w.call(`{"action": "more", "target": "` + a.More["output"] + `"}`))
	}
	if !rows.Truncated || !strings.HasSuffix(rows.Output, "}\n") || strings.Count(read, "é") != files {
		t.Errorf("the rows gave %s, and %d bytes in all", asJSON(rows), len(read))
	}
	const chars = 1_500_000
	w.write("huge.csv", "text\n"+strings.Repeat("会", chars)+"\n")
	record := w.ok(w.call(`{"action": "format", "target": "huge.csv", "options": {"as": "text"}}`))
	if len(record.Output)+record.Omitted["output"] != 3*chars+1 || len(record.More) > 0 || !strings.Contains(record.Hint, "options.to") {
		t.Errorf("a record too large to keep gave %s", asJSON(record))
	}
	mistake := w.call(`{"action": "trash", "target": "in", "options": {"` + strings.Repeat("会", 9000) + `": 1}}`)
	if mistake.Errors[0].Code != "usage" || mistake.More["errors"] == "" {
		t.Errorf("a long mistake gave %s", asJSON(mistake))
	}
	applied := w.ok(w.Apply(t.Context(), moves.Plan))
	for _, a := range []*agent.Answer{moves, skips, rows, record, mistake, applied, w.ok(w.call(`{"action": "undo"}`))} {
		if size := len(asJSON(a)); size >= 12_000 || size < 5_000 {
			t.Errorf("an answer has %d bytes: %.200s", size, asJSON(a))
		}
	}
}

func TestAgentsDeleteOnlyWithTheDefault(t *testing.T) {
	w := newWorld(t)
	free, err := agent.New("", nil)
	must(t, err)
	w.write("now.yaml", "steps: [{delete: now}]\n")
	for _, a := range []*agent.Agent{w.Agent, free} {
		for _, call := range []string{
			`{"action": "delete", "target": "ROOT/in", "options": {"after": "now"}}`,
			`{"action": "run", "target": "ROOT/in", "options": {"steps": [{"delete": "1h"}]}}`,
			`{"action": "run", "target": "ROOT/in", "options": {"steps": [{"use": "ROOT/now.yaml"}]}}`,
		} {
			answer := a.Process(t.Context(), []byte(strings.ReplaceAll(call, "ROOT", filepath.ToSlash(w.root))))
			if answer.Plan != "" || !strings.Contains(asJSON(answer), "only with the default") {
				t.Errorf("%s gave %s", call, asJSON(answer))
			}
		}
	}
	w.ok(w.Apply(t.Context(), w.ok(w.call(`{"action": "delete", "target": "in"}`)).Plan))
	w.holds(w.path("in"), "")
	w.ok(w.Undo(t.Context(), "", false))
	w.holds(w.path("in"), "a.txt=alpha\n")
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
