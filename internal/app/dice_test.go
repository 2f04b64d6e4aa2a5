package app_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// dice draws random jobs and files. A job is JSON, which is YAML too.
type dice struct{ *rand.Rand }

type (
	object = map[string]any
	list   = []any
)

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// with returns base and one of extras, or base alone.
func (d dice) with(base object, extras ...object) object {
	if i := d.IntN(2 * len(extras)); i < len(extras) {
		for key, value := range extras[i] {
			base[key] = value
		}
	}
	return base
}

func (d dice) pattern() string {
	folder := pick(d, "", "", "", "{type}/", "{date:%Y}/{date:%m}/", "Archive/{dir}/", "{ext}/", "sorted/", "backup/", "{name[:1]}/", "../out/", "../out/", "./")
	name := pick(d, "", "", "", "{name}", "{date}_{name}", "{date}_{seq:03d}_{name}", "{date}_{seq:03d}", "{seq}_{name}", "{name}_{seq:02d}",
		"{slug(name)}", "{lower(name)}_old", "{date}", "{type}-{size}", "{name}_{date:%d %B %Y}", "{date:%Y%m%d}-{upper(name)}.{ext}", "{filename}")
	if folder+name == "" {
		return pick(d, "x_{name}", "{names[filename].new}")
	}
	return folder + name
}

func (d dice) placing() object {
	return d.with(object{"pattern": d.pattern(), "on_conflict": pick(d, "number", "number", "number", "skip", "dedupe", "error", "replace")},
		object{"sidecars": "txt"}, object{"replace": object{" ": "-"}}, object{"sort": "size"}, object{"ext": "bin"})
}

// output draws a format step. Each has names of its own, so that few jobs fail for writing one file twice.
func (d dice) output(grouped bool) object {
	n := d.IntN(9)
	shared := fmt.Sprintf(pick(d, "all%d.csv", "../all%d.csv", "../all%d.jsonl", "reports/all%d.md", "../by%d/{region}.csv", "by%d/{region}.csv", "{region}%d.csv"), n)
	switch kind := d.IntN(8); {
	case kind == 0:
		return object{"to": "-", "as": pick(d, "csv", "table", "jsonl")}
	case kind <= 2:
		return d.with(object{"to": shared, "mode": "append"}, object{"key": "region"})
	case kind == 3 || grouped:
		return d.with(object{"to": shared}, object{"mode": "replace"}, object{"mode": "replace", "sort": "region"}, object{"mode": "replace", "count_by": "region"})
	case kind == 4:
		return object{"to": fmt.Sprintf("../list%d.csv", n), "columns": list{"path", "file.size"}, "mode": pick(d, "append", "replace")}
	case kind == 5:
		return object{"as": "csv", "in_place": true}
	default:
		return d.with(object{"as": pick(d, "json", "yaml")}, object{"to": "{name}_out.dat"}, object{"to": "../converted/"}, object{"on_conflict": "number"})
	}
}

func (d dice) extract() object {
	return d.with(object{}, object{"types": object{"amount": "number"}}, object{"fields": list{"id", "region", "amount"}},
		object{"set": object{"from": "filename"}}, object{"required": "region"},
		object{"new": true}, object{"set": object{"zone": `regions[region].zone ?? "none"`}})
}

// steps draws one step, or a few that belong together. depth bounds the nesting.
func (d dice) step(depth int) list {
	const isTable = `ext in ["csv", "jsonl"]`
	one := func(action string, options any) list {
		return list{d.with(object{action: options}, object{"when": `type == "images"`}, object{"when": "size > 20", "stop": true},
			object{"when": isTable}, object{"when": `name startsWith "a"`}, object{"when": `dir == ""`}, object{"when": `modified < now - days(700)`})}
	}
	onTables := func(steps ...any) list { return list{object{"when": isTable, "steps": steps}} }
	switch kind := d.IntN(24); {
	case kind < 4:
		return one("rename", d.placing())
	case kind < 6:
		library := pick(d, "../lib", "sub")
		return one("copy", pick[any](d, d.placing(), d.placing(), object{"pattern": pick(d, library+"/", library+"/{type}/{seq}", "../out/"), "against": library}))
	case kind == 6:
		return list{object{"trash": true, "when": pick(d, "size < 3", `ext == "zip"`, isTable, `dir != ""`, "modified < now - days(700)")}}
	case kind == 7:
		return one("dedupe", d.with(object{}, object{"keep": "newest"}, object{"against": "sub"}))
	case kind == 8:
		return one("compress", "gz")
	case kind == 9:
		options := d.with(object{"pattern": pick(d, "{name}/", "{name}", "Unpacked/", "../unpacked/{name}/")}, object{"entries": "*.csv"})
		if depth > 0 && d.oneIn(2) {
			options["then"] = d.steps(depth - 1)
		}
		return one("unpack", options)
	case kind == 10:
		return pick(d, one("format", "tidy"), one("qr", object{"text": "{size}", "as": "svg"}),
			one("summarize", d.with(object{"model": "none"}, object{"to": "digest.md", "mode": "append"}, object{"to": "{name}.summary.md"})))
	case kind == 11:
		return list{object{"format": d.output(false), "when": isTable}}
	case kind == 12:
		return list{object{"extract": d.extract(), "when": isTable}, object{"format": d.output(false), "when": pick(d, isTable, isTable+` and region == "EU"`)}}
	case kind == 13:
		return onTables(object{"extract": object{"where": `id != "2"`}}, object{"format": d.output(false)})
	case kind == 14:
		return onTables(object{"extract": d.extract()}, object{"group": object{"by": "region", "set": object{"total": "sum(amount)", "id": "first(id)"}}}, object{"format": d.output(true)})
	case kind == 15:
		return onTables(object{"unique": d.with(object{"key": "id"}, object{"keep": "last"})}, object{"format": d.output(false)})
	case kind == 16:
		return pick(d, onTables(object{"extract": d.extract()}, object{"fail": "too much", "when": `amount == "99"`, "continue": d.oneIn(3)}),
			list{object{"fail": "too small", "when": "size < 2"}})
	case kind == 17:
		return onTables(object{"extract": object{"fields": "region"}}, object{pick(d, "rename", "copy"): pick(d, "regions/{region}/", "{region}_{name}")})
	case kind == 20:
		policy := d.with(object{pick(d, "last", "daily", "monthly", "yearly"): 1 + d.IntN(2)}, object{"size": "30B"}, object{"per": "ext"}, object{"per": `""`, "size": "60B"}, object{"by": "name"})
		rest := pick(d, object{"delete": true}, object{"delete": "2d"}, object{"trash": true}, object{"rename": "../old/"}, object{"compress": "gz"})
		return pick(d, one("steps", list{object{"keep": policy}, rest}), one("keep", policy))
	case kind == 21:
		return list{object{"delete": pick[any](d, true, "12h", "now"), "when": pick(d, "size < 3", `ext == "zip"`, isTable, "modified < now - days(700)")}}
	case kind == 22:
		return one("edit", object{"replace": pick(d, object{"EU": "US"}, object{"/ +$/": ""}, object{"pump": "fan", "/^2+$/": "1"}, object{"4": "44"})})
	case kind == 23:
		section := func(name string) object {
			return object{"format": d.with(object{"to": "page.md", "section": name}, object{"mode": "replace"}, object{"count_by": "region"}), "when": isTable}
		}
		own := object{"format": object{"to": "{filename}", "in_place": true, "section": "a", "as": "markdown", "columns": pick(d, "filename", "file.ext")}, "when": `ext == "md"`}
		return pick(d, list{own}, list{section("a")}, list{section("a"), section(pick(d, "a", "b", "b"))})
	case kind == 18 || depth == 0:
		return one("use", pick(d, "downloads", "clean-names", "inventory", "../other.yaml"))
	default:
		return one("steps", d.steps(depth-1))
	}
}

func (d dice) steps(depth int) (steps list) {
	for range 1 + d.IntN(3) {
		steps = append(steps, d.step(depth)...)
	}
	return steps
}

func (d dice) job() object {
	job := object{"input": "../in", "prune": d.oneIn(2), "recursive": d.oneIn(2), "steps": d.steps(2),
		"tables": object{"regions": "../regions.csv", "names": "../names.csv"}}
	if d.oneIn(4) {
		job["on_error"] = pick(d, list{object{"rename": pick(d, "../rejected/", "rejected/")}}, list{"trash"},
			list{object{"format": object{"to": "../reasons.csv", "columns": list{"filename", "error"}, "mode": "append"}}, object{"rename": "../rejected/"}})
	}
	return job
}

// idleStep draws a step that matches nothing, and names no place that any file has.
func (d dice) idleStep() object {
	step := pick(d, object{"rename": pick(d, "{type}/", "never/", "{date}_{name}")}, object{"rename": object{"pattern": "x", "sort_files": false}},
		object{"copy": pick(d, "never/", "{type}/")}, object{"trash": true}, object{"dedupe": true}, object{"compress": "zst"}, object{"unpack": true},
		object{"keep": 1}, object{"delete": "now"}, object{"edit": object{"replace": object{"a": "b"}}},
		object{"format": pick[any](d, "tidy", "json", object{"to": "never.csv"}, object{"as": "csv", "in_place": true})}, object{"qr": true},
		object{"extract": object{"fields": "never"}}, object{"summarize": object{"model": "none"}}, object{"fail": "never"},
		object{"unique": "id"}, object{"group": "id"}, object{"use": "downloads"}, object{"steps": list{"compress", "trash"}})
	step["when"] = pick(d, "false", "file.size < 0", `file.name == "never"`, `file.age > days(99999)`)
	return step
}

// withIdleStep returns steps with one more, somewhere among them or inside one.
func (d dice) withIdleStep(steps list) list {
	steps = slices.Clone(steps)
	at := d.IntN(len(steps) + 1)
	if at < len(steps) && d.oneIn(2) {
		if outer := steps[at].(object); outer["steps"] != nil {
			inner := object{"steps": d.withIdleStep(outer["steps"].(list))}
			for _, key := range []string{"when", "stop"} {
				if outer[key] != nil {
					inner[key] = outer[key]
				}
			}
			steps[at] = inner
			return steps
		}
	}
	return slices.Insert(steps, at, any(d.idleStep()))
}

func spelled(job object) string {
	text, err := json.Marshal(job)
	if err != nil {
		panic(err)
	}
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(text))
}

// set draws the names of files that belong together, or lie in a whole. Each may lack some.
func (d dice) set() (names []string) {
	stem := pick(d, "a", "A b", "IMG_0001", "v1.2")
	for _, name := range pick(d,
		[]string{"*.html", "*_files/a.jpg", "*_files/css/b.txt"},
		[]string{"*.7z.001", "*.7z.002", "*.7z.003"},
		[]string{"*.part1.rar", "*.part2.rar", "*.sfv"},
		[]string{"*.HEIC", "*.MOV", "*.AAE", "*.HEIC.json"},
		[]string{"*.jpg", "*.cr2", "*.cr2.xmp"},
		[]string{"*.mkv", "*.en.forced.srt", "*.mkv.sha256", "*.mkv.sha256.asc"},
		[]string{"Tool.app/Contents/*.txt", "Tool.app/*.jpg"},
		[]string{"repo/.git/HEAD", "repo/*.txt", "repo/src/*.jpg"},
	) {
		if strings.Contains(name, ".git") || !d.oneIn(8) {
			names = append(names, strings.Replace(name, "*", stem, 1))
		}
	}
	return names
}

// file draws a name and what it holds.
func (d dice) file(depth int) (string, []byte) {
	stem := pick(d, "a", "a", "A b", "a_2", "b", "EU", "IMG_0001", "2025-01-01_x", "2025-01-01_003_y", "北京", "v1.2", "n\xff", strings.Repeat("long", 61))
	switch kind := d.IntN(12); {
	case kind < 4:
		text := "id,region,amount\n"
		for range d.IntN(4) {
			text += fmt.Sprintf("%d,%s,%s\n", d.IntN(4), pick(d, "EU", "EU", "US", "US", "APAC"), pick(d, "1", "2.50", "7", "7", "12", "99"))
		}
		return stem + ".csv", []byte(text + pick(d, "", "", "", "", "", "", "", "5,EU,n/a\n", "6,\"US,1\n", "7,,3  \n"))
	case kind == 4:
		return stem + ".jsonl", fmt.Appendf(nil, `{"id":"%d","region":"%s","amount":3}`+"\n", d.IntN(4), pick(d, "EU", "US"))
	case kind >= 10:
		return "page.md", []byte("# Page  \n<!-- a -->\nold\n<!-- /a -->\n" + pick(d, "<!-- b -->\n<!-- /b -->\n", "<!-- b -->\r\n<!-- /b -->", ""))
	case kind == 5 && depth > 0:
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for range 1 + d.IntN(3) {
			name, data := d.file(depth - 1)
			w, _ := archive.Create(pick(d, "", "", "docs/") + strings.ToValidUTF8(name, "_")) // Writing to memory cannot fail.
			_, _ = w.Write(data)
		}
		_ = archive.Close()
		return stem + ".zip", packed.Bytes()
	default:
		return stem + pick(d, ".jpg", ".JPG", ".cr2", ".xmp", ".txt", ".txt", ".tar.gz", ""), []byte(pick(d, "1", "22", "333\n", "4444", "The pump failed on Monday.  \n"))
	}
}
