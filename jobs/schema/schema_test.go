package schema_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"filemill/jobs"
	"filemill/jobs/schema"
	"filemill/pipeline/actions"
	"filemill/rules/option"
)

var update = flag.Bool("update", false, "rewrite docs/job.schema.json")

const published = "../../docs/job.schema.json"

func current(t *testing.T) []byte {
	t.Helper()
	text, err := schema.JSON(actions.All())
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestPublishedSchemaIsCurrent(t *testing.T) {
	if *update {
		if err := os.WriteFile(published, current(t), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(published); err != nil || !bytes.Equal(have, current(t)) {
		t.Fatalf("docs/job.schema.json is out of date (%v): run go test ./jobs/schema -update", err)
	}
}

// TestOutsideValidator holds the schema and the compiler to the same verdict on each job.
func TestOutsideValidator(t *testing.T) {
	if _, err := exec.LookPath("check-jsonschema"); err != nil {
		t.Skip("check-jsonschema is not on PATH")
	}
	good := []string{
		"steps: [trash]",
		"steps: {rename: '{date}_{name}'}",
		"{input: a, include: ['*.a', 7], recursive: yes, vars: {n: 1, l: [a]}, steps: [{dedupe: true}, {compress: }]}",
		"steps: [{rename: {pattern: 2026, ext: 001, start: '010', replace: {a: 1, b: true}, sidecars: xmp}, when: true, stop: true}]",
		"steps: [{rename: {replace: [{a: b}, {c: ''}]}}, {rename: {replace: e=f}}]",
		"steps: [{extract: [a, {b: x}, {c: [y, z]}]}, {format: json}]",
		"steps: [{extract: {fields: {a: , b: x}, required: a}}, {format: {columns: a, limit: 3}}]",
		"steps: [{summarize: {temperature: 1, max_input: 900}}]",
	}
	bad := []string{
		"input: a",
		"steps: []",
		"{inputs: a, steps: [trash]}",
		"{recursive: maybe, steps: [trash]}",
		"{vars: [a], steps: [trash]}",
		"steps: [move]",
		"steps: [{when: empty}]",
		"steps: [{trash: false}]",
		"steps: [{trash: true, dedupe: true}]",
		"steps: [{rename: a/, on_conflict: skip}]",
		"steps: [{rename: {patern: a/}}]",
		"steps: [{rename: {pattern: [a, b]}}]",
		"steps: [{rename: {start: one}}]",
		"steps: [{rename: {replace: [a]}}]",
		"steps: [{extract: {total: x}}]",
		"steps: [{format: pdf}]",
		"steps: [{summarize: {host: example.com}}]",
	}
	examples, _ := filepath.Glob("../../examples/*/job.yaml")
	builtIn, _ := filepath.Glob("../builtin/*.yaml")
	if len(examples) == 0 || len(builtIn) == 0 {
		t.Fatal("the example and built-in jobs were not found")
	}
	dir, files := t.TempDir(), slices.Concat(examples, builtIn, []string{"../../internal/cli/starter.yaml"})
	wantRefused := map[string]string{}
	for i, text := range slices.Concat(good, bad) {
		file := write(t, filepath.Join(dir, fmt.Sprintf("%d.yaml", i)), []byte(text))
		if files = append(files, file); i >= len(good) {
			wantRefused[file] = text
		}
		if err := compile(text, dir); (err != nil) != (i >= len(good)) {
			t.Errorf("the compiler says of %s: %v", text, err)
		}
	}
	refused := validate(t, write(t, filepath.Join(dir, "schema.json"), current(t)), files)
	for _, file := range files {
		if _, want := wantRefused[file]; want != (refused[file] != "") {
			t.Errorf("%s %s: the validator says %q", file, wantRefused[file], refused[file])
		}
	}
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func compile(text, dir string) error {
	tree, err := option.ReadYAML("job", []byte(text))
	if err == nil {
		_, err = jobs.Compiler{Actions: actions.All()}.Compile(jobs.Definition{Dir: dir, Tree: tree})
	}
	return err
}

// validate returns why check-jsonschema refuses each file that it does.
func validate(t *testing.T, schemaFile string, files []string) map[string]string {
	t.Helper()
	// It exits 1 for the bad jobs, and its report tells the rest.
	out, _ := exec.Command("check-jsonschema", append([]string{"-o", "json", "--schemafile", schemaFile}, files...)...).Output()
	var report struct {
		Errors      []struct{ Filename, Message string }
		ParseErrors []json.RawMessage `json:"parse_errors"`
	}
	if err := json.Unmarshal(out, &report); err != nil || len(report.ParseErrors) > 0 {
		t.Fatalf("check-jsonschema: %v\n%s", err, out)
	}
	refused := map[string]string{}
	for _, e := range report.Errors {
		refused[e.Filename] = e.Message
	}
	return refused
}
