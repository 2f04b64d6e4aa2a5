package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == helperFlag {
		main()
		return
	}
	m.Run()
}

func TestResultsAgree(t *testing.T) {
	dir := t.TempDir()
	built := &bench{dir: dir}
	if err := built.setUp(); err != nil {
		t.Fatal(err)
	}
	try := func(args string) (string, error) {
		var out strings.Builder
		err := run(words("-scale 0.001 -runs 1 "+args, "-dir", dir, "-bin", built.bin), &out)
		return out.String(), err
	}
	for args, want := range map[string]string{
		"":                                  "stat and rename (limit)",
		"-wide -only ^[^/]+$|/small":        "write-xlsx",
		"-wide -only ^(dedupe|copy)/many":   "| many",
		"-wide -only million":               "400 MB: met",
		"-growth -only ^log-all$":           "MB",
		"-print -wide -only ^(undo|qr/.*)$": "undo -y",
	} {
		if out, err := try(args); err != nil || !strings.Contains(out, want) {
			t.Errorf("bench %s: %v, and wanted %q in:\n%s", args, err, want, out)
		}
	}

	t.Run("a tool that differs is reported", func(t *testing.T) {
		b := &bench{dir: dir, bin: built.bin, runs: 2, timeout: time.Minute}
		r := row{name: "odd", input: album(20, 2), check: changes(exactly), tools: []tool{
			mill(renameAll + " -y"), rival("bench rename"), {name: "other", argv: words("filemill rename . -r --replace IMG=DSC -y")}}}
		res, err := b.time(r, 1.0/20)
		if err != nil {
			t.Fatal(err)
		}
		if res.timings[0].err != nil || res.timings[1].err != nil || res.timings[2].err == nil {
			t.Errorf("wanted only the third tool to fail, got: %v", res.faults())
		}
	})
}

func TestPublishShowsALostRow(t *testing.T) {
	t.Chdir(t.TempDir())
	page := filepath.Join("docs", "speed.md")
	if err := os.Mkdir("docs", 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(page, []byte("above\n<!-- bench: main -->\nstale\n<!-- end -->\nbelow\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	took := func(t tool, ms ...time.Duration) *timing {
		for i := range ms {
			ms[i] *= time.Millisecond
		}
		return &timing{tool: t, times: ms, peak: 30 * megabyte}
	}
	lost := &result{row: row{title: "Lost", targets: []target{{"slow", 2}, {"", 2}}}, timings: []*timing{
		took(mill(""), 900, 100, 200), took(rival("slow"), 600), took(rival("quick"), 100), took(floor("cat", "cat"), 50)}}
	if err := new(bench).publish([]*result{lost}, words("-dir /private -write")); err != nil {
		t.Fatal(err)
	}
	for path, wants := range map[string][]string{
		page: {"above\n<!-- bench: main -->\nFrom `go run ./internal/bench -write` on", "<!-- end -->\nbelow\n",
			"| Lost | 200 | 30 | slow 600, quick 100 | 50 (cat) | 0.50x | 2x slow: met (3.00x); 2x quick: missed (0.50x) |"},
		"docs/speed.svg": {`<rect x="380.0" y="56" width="120.0"`, "0.50x quick"},
	} {
		got, _ := os.ReadFile(path)
		for _, want := range wants {
			if !strings.Contains(string(got), want) {
				t.Errorf("%s lacks %q:\n%s", path, want, got)
			}
		}
	}
}
