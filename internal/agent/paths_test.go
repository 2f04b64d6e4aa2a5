package agent_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestEachWayToNameAPath tries each with a place outside the roots, and with one
// inside, which shows that the call is otherwise sound.
func TestEachWayToNameAPath(t *testing.T) {
	w := newWorld(t)
	w.write("rows/r.csv", "id\n1\n")
	w.write("zips/kit.zip", zipOf(t, "b.txt", "beta\n", 0o644))
	w.write("looks.yaml", "vars: {d: .}\ntables: {t: '{d}/t.csv'}\nsteps: [{rename: '{t[filename].to}'}]\n")
	w.write("uses.yaml", "vars: {d: .}\nsteps: [{use: '{d}/other.yaml'}]\n")
	w.link("door", w.outside)
	for _, dir := range []string{"near", "../root-outside"} {
		w.write(dir+"/t.csv", "key,to\na.txt,"+secret+"\n")
		w.write(dir+"/README.md", secret+"\n<!-- rows -->\n<!-- /rows -->\n")
		w.write(dir+"/other.yaml", "steps: [{rename: "+secret+"}]\n")
	}
	job := func(target, options string) string {
		return `{"action": "run", "target": "` + target + `", "options": {` + options + `}}`
	}
	for name, call := range map[string]string{
		"tables":               job("in", `"tables": {"t": "DIR/t.csv"}, "steps": [{"rename": "{t[filename].to}"}]`),
		"tables of a step":     `{"action": "rename", "target": "in", "options": {"tables": {"t": "DIR/t.csv"}, "pattern": "{t[filename].to}"}}`,
		"tables by a var":      job("in", `"vars": {"d": "DIR"}, "tables": {"t": "{d}/t.csv"}, "steps": [{"rename": "{t[filename].to}"}]`),
		"tables of a used job": job("in", `"steps": [{"use": "looks.yaml", "with": {"d": "DIR"}}]`),
		"a table that is kept": job("in", `"tables": {"t": "DIR/new.csv"}, "when": "not (filename in t)", "steps": [{"format": {"to": "DIR/new.csv", "columns": ["filename"], "mode": "append"}}]`),
		"use":                  job("in", `"steps": [{"use": "DIR/other.yaml"}]`),
		"use with no ending":   job("in", `"steps": [{"use": "DIR/other"}]`),
		"use in a used job":    job("in", `"steps": [{"use": "uses.yaml", "with": {"d": "DIR"}}]`),
		"use in on_error":      job("in", `"steps": [{"fail": "no"}], "on_error": [{"use": "DIR/other.yaml"}]`),
		"with":                 job("in", `"steps": [{"use": "inventory", "with": {"to": "DIR/list.csv"}}]`),
		"against of dedupe":    job("in", `"steps": [{"dedupe": {"against": "DIR"}}, {"rename": "b"}]`),
		"against of copy":      `{"action": "copy", "target": "in", "options": {"pattern": "../copies/", "against": "DIR"}}`,
		"steps in a step":      job("in", `"steps": [{"steps": [{"copy": "DIR/"}]}]`),
		"on_error":             job("in", `"steps": [{"fail": "no"}], "on_error": [{"rename": "DIR/"}]`),
		"to by record":         `{"action": "extract", "target": "rows", "options": {"fields": ["id"], "to": "DIR/{id}.csv"}}`,
		"section":              `{"action": "format", "target": "rows", "options": {"section": "rows", "to": "DIR/README.md"}}`,
		"to of group":          `{"action": "group", "target": "rows", "options": {"by": ["id"], "to": "DIR/sums.csv"}}`,
		"to of summarize":      `{"action": "summarize", "target": "in", "options": {"model": "none", "to": "DIR/digest.md"}}`,
		"pattern of unpack":    `{"action": "unpack", "target": "zips", "options": {"pattern": "DIR/{name}/"}}`,
		"then of unpack":       job("zips", `"steps": [{"unpack": {"then": [{"rename": "DIR/"}]}}]`),
	} {
		at := func(dir string) string { return strings.ReplaceAll(call, "DIR", filepath.ToSlash(dir)) }
		if a := w.call(at(w.path("near"))); a.Plan == "" {
			t.Errorf("%s, inside: %s", name, asJSON(a))
		}
		for _, dir := range []string{w.outside, w.path("door"), w.root + "/../root-outside"} {
			a := w.call(at(dir))
			if text := asJSON(a); a.Plan != "" || !strings.Contains(text, "outside the folders that may be used") || strings.Contains(text, secret) {
				t.Errorf("%s, at %s: %s", name, dir, text)
			}
		}
	}
}

// TestFilesThatComeAlong holds that what no call names, but a file brings with it, is not reached through a link.
func TestFilesThatComeAlong(t *testing.T) {
	w := newWorld(t)
	hidden, kit := filepath.Join(w.outside, "secret.txt"), zipOf(t, "b.txt", secret, 0o644)
	w.write("../root-outside/second", kit[10:])
	w.write("../root-outside/date.json", `{"photoTakenTime": {"timestamp": "946728000"}}`)
	w.write("../root-outside/twin/a.txt", "alpha\n")
	w.write("photo/a.jpg", "a")
	w.link("photo/a.xmp", hidden)
	w.write("takeout/a.jpg", "a")
	w.link("takeout/a.jpg.json", filepath.Join(w.outside, "date.json"))
	w.write("page/a.html", "a")
	w.link("page/a_files", w.outside)
	w.write("inner/a.html", "a")
	w.link("inner/a_files/b.txt", hidden)
	w.write("volumes/kit.zip.001", kit[:10])
	w.link("volumes/kit.zip.002", filepath.Join(w.outside, "second"))
	w.link("library/twin", filepath.Join(w.outside, "twin"))
	w.write("linking/kit.zip", zipOf(t, "b.txt", hidden, fs.ModeSymlink|0o777))
	w.write("climbing/kit.zip", zipOf(t, "../../../root-outside/b.txt", "beta", 0o644))
	w.write("entity.xml", `<!DOCTYPE r [<!ENTITY e SYSTEM "`+hidden+`">]><r><i>&e;</i><i>b</i></r>`)
	w.write("cells.csv", "key,to\na.txt,../../root-outside/b\n")
	before := w.tree(w.outside)
	for name, call := range map[string]string{
		"a sidecar":            `{"action": "copy", "target": "photo/a.jpg", "options": {"pattern": "../got/photo/"}}`,
		"a sidecar's date":     `{"action": "copy", "target": "takeout/a.jpg", "options": {"pattern": "../got/{taken}"}}`,
		"a page's folder":      `{"action": "copy", "target": "page/a.html", "options": {"pattern": "../got/page/"}}`,
		"a file of a page":     `{"action": "copy", "target": "inner/a.html", "options": {"pattern": "../got/inner/"}}`,
		"a volume":             `{"action": "unpack", "target": "volumes/kit.zip.001"}`,
		"a link below against": `{"action": "dedupe", "target": "in", "options": {"against": "library"}}`,
		"an archive's link":    `{"action": "unpack", "target": "linking"}`,
		"an archive's name":    `{"action": "unpack", "target": "climbing"}`,
		"an edit":              `{"action": "edit", "target": "photo", "options": {"replace": {"/.+/": "x"}}}`,
		"an entity":            `{"action": "extract", "target": "entity.xml"}`,
		"a table's cell":       `{"action": "copy", "target": "in", "options": {"tables": {"t": "cells.csv"}, "pattern": "{t[filename].to}"}}`,
	} {
		a := w.call(call)
		if text := asJSON(a); a.Refused && a.Errors[0].Code != "outside_roots" || strings.Contains(text, secret) || strings.Contains(text, "2000-01-01") || a.Stats.Trashed > 0 {
			t.Errorf("%s: %s", name, text)
		}
		if a.Plan != "" {
			w.ok(w.Apply(t.Context(), a.Plan))
		}
	}
	all := w.call(`{"action": "format", "target": ".", "options": {"recursive": true, "exclude": "*.zip*", "when": "text contains \"` + secret + `\"", "columns": ["path"], "as": "text"}}`)
	if all.Refused || all.Output != "" {
		t.Errorf("the secret is in %s", asJSON(all))
	}
	w.holds(w.outside, before)
}

func TestGitsRulesAboveARootAreNotQuoted(t *testing.T) {
	w := newWorld(t)
	if out, err := exec.Command("git", "init", filepath.Dir(w.root)).CombinedOutput(); err != nil {
		t.Skipf("git cannot make a repository here: %v %s", err, out)
	}
	w.write("../.gitignore", "[a"+secret+"].txt\n")
	w.write("in/b.txt", "beta\n")
	w.write("job.yaml", "steps: [trash]\n")
	for _, call := range []string{
		`{"action": "trash", "target": ["in/a.txt", "in/b.txt"], "options": {"gitignore": true}}`,
		`{"action": "run", "target": "in", "options": {"job": "job.yaml", "gitignore": true}}`,
	} {
		if a := w.call(call); a.Stats.Trashed != 1 || strings.Contains(asJSON(a), secret) {
			t.Errorf("%s gave %s", call, asJSON(a))
		}
	}
}

func TestACallsFileStaysInTheRoots(t *testing.T) {
	w := newWorld(t)
	const call = `{"action": "trash", "target": "in"}`
	w.write("call.json", call)
	w.write("../root-outside/call.json", call)
	if a := w.ProcessFile(t.Context(), "call.json"); a.Stats.Trashed != 1 {
		t.Errorf("the call gave %s", asJSON(a))
	}
	w.refused(w.ProcessFile(t.Context(), "../root-outside/call.json"), "outside_roots", "a call that lies outside")
	w.write("../home/.cache/filemill/other.rest", secret)
	w.refused(w.call(`{"action": "more", "target": "../other"}`), "usage", "more of another file")
}

func zipOf(t *testing.T, name, text string, mode fs.FileMode) string {
	var data bytes.Buffer
	archive, header := zip.NewWriter(&data), &zip.FileHeader{Name: name}
	header.SetMode(mode)
	entry, err := archive.CreateHeader(header)
	must(t, err)
	_, err = entry.Write([]byte(text))
	must(t, err)
	must(t, archive.Close())
	return data.String()
}
