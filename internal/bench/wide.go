package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// hardCases are the workloads where a careless algorithm shows.
func hardCases() []row {
	photos, untidy := album(100_000, 100), single("notes.txt", notes, 50*megabyte)
	idle := func(name, title, job string, others ...tool) row {
		return row{name: name, title: "Nothing to do over 100,000 files, " + title, input: photos, check: untouched,
			files: map[string]string{name + ".yaml": "recursive: true\n" + job},
			tools: append([]tool{mill("run ../" + name + ".yaml . -y -q")}, others...)}
	}
	byAge := idle("idle-ages", "by age", "when: age > days(3650)\nsteps: [trash: true]",
		rival("fdfind --type f --changed-before 3650d"), rival("find . -type f -mtime +3650"), floor("list and stat", "bench stat"))
	byAge.targets = []target{{"fdfind", 1}}
	return append([]row{
		idle("idle-names", "by name", "steps: [rename: {replace: {DSC: IMG}}]", floor("list and print", "bench list")),
		byAge,
		{name: "one-name", title: "100,000 files that want one name", input: album(100_000, 1), check: changes(exactly),
			tools: []tool{mill("rename . -r --pattern {parent} --ext jpg -y")}},
		{name: "undo", title: "Undo 100,000 moves", input: photos, before: words("filemill " + renameAll + " -y"), check: untouched,
			tools: []tool{mill("undo -y")}},
		{name: "diff", title: "Preview a rewrite of 50 MB", input: untidy, check: matches(`^\+(Owner)`), tools: []tool{mill("format . --as tidy -n")}},
		{name: "diff-full", title: "The same, with the whole diff", input: untidy, check: matches(`^\+(Owner)`),
			tools: []tool{mill("format . --as tidy -n --full")}},
		{name: "append", title: "Append to a ledger of a million rows", input: ledger(1_000_000), check: matches(`^(append) to`),
			tools: []tool{mill("format today.csv --to ledger.csv --mode append -y")}},
		{name: "photos", title: "Dates from 5,000 photos", input: many("shot.jpg", photo, 5000, 40_000), check: matches(`(.+\.jpg)\s(\d.+)`),
			tools: []tool{mill("format . --template", "{filename} {taken:%Y:%m:%d %H:%M:%S}"), rival("exiftool -fast2 -T -FileName -DateTimeOriginal .")}},
		{name: "pdfs", title: "Text of 200 PDFs", input: many("paper.pdf", paper, 200, 15_000), check: changes(wordsOf),
			before: words("filemill format 00000-paper.pdf --as text"), // PDFium is compiled once on a machine, and cached.
			tools:  []tool{mill("format . --as text --to {name}.txt -y"), piped("pdftotext", "ls | xargs -P 2 -n 1 pdftotext")}, targets: []target{{"pdftotext", 1}}},
		{name: "pdfs-again", title: "The same, read before", input: many("paper.pdf", paper, 200, 15_000), check: changes(wordsOf),
			before: words("filemill format . --as text --to {name}.txt -n"),
			tools:  []tool{mill("format . --as text --to {name}.txt -y"), piped("pdftotext", "ls | xargs -P 2 -n 1 pdftotext")}, targets: []target{{"pdftotext", 10}}},
		{name: "replace", title: "Replace a word in 100 of 10,000 files", input: sources(10_000), check: changes(exactly),
			tools: []tool{mill("edit . --replace oldName=newName -y"), piped("sd", "rg -l oldName . | xargs sd -s oldName newName && sync", "rg")}, targets: []target{{"sd", 1}}},
	}, manySmallFiles()...)
}

// feature is one step, and the kind of file that it is tried on.
type feature struct {
	name    string
	file    string
	content content
	large   int // megabytes, before any compression
	action  string
	options string // key=value, with ; between them
}

func features() []feature {
	onNotes := func(name, action, options string) feature {
		return feature{name, "notes.txt", notes, 50, action, options}
	}
	onOrders := func(name, action, options string) feature {
		return feature{name, "orders.csv", ordersCSV, 50, action, options}
	}
	const records, text = "to=out/all.jsonl", "to=out/all.md"
	all := []feature{
		onNotes("rename", "rename", "pattern={date}_{seq:03d}_{name}"),
		onNotes("copy", "copy", "pattern=out/"),
		onNotes("trash", "trash", ""),
		onNotes("delete", "delete", ""),
		onNotes("keep", "keep", "daily=7"),
		onNotes("edit", "edit", "replace=Owner=Keeper"),
		onNotes("dedupe", "dedupe", ""),
		onNotes("compress", "compress", "as=gz"),
		{"unpack", "bundle.zip", bundle, 50, "unpack", "pattern=out/{name}/"},
		onNotes("qr", "qr", "text=https://example.com/{name};to=out/{name}.png"),
		onNotes("fail", "fail", "message=a secret;when=text contains 'password'"),
		onNotes("summarize", "summarize", "model=none;"+text),
		{"summarize-log", "app.log", appLog, 50, "summarize", "model=none;" + text},
		onNotes("read-text", "extract", "fields=total;"+records),
		{"read-log", "app.log", appLog, 50, "extract", records},
		{"read-gz", "app.log.gz", gzipped(appLog), 50, "extract", records},
		onOrders("read-csv", "extract", records),
		{"read-tsv", "orders.tsv", ordersTSV, 50, "extract", records},
		{"read-json", "events.json", eventsJSON, 50, "extract", records},
		{"read-jsonl", "events.jsonl", eventsJSONL, 50, "extract", records},
		{"read-yaml", "events.yaml", eventsYAML, 5, "extract", records},
		{"read-xml", "orders.xml", ordersXML, 50, "extract", records},
		{"read-invoice", "invoice.txt", bill, 1, "extract", "from=invoice;" + records},
		{"read-xlsx", "orders.xlsx", workbook, 50, "extract", records},
		{"read-email", "inbox.mbox", mailbox, 10, "extract", records},
		{"read-html", "page.html", page, 5, "format", text},
		{"read-docx", "letter.docx", letter, 5, "format", text},
		{"read-pdf", "paper.pdf", paper, 1, "format", text},
		onOrders("write-each", "format", "to=out/{name}.json"),
		onOrders("write-sorted", "format", "sort=amount;to=out/all.csv"),
		onOrders("write-counts", "format", "count_by=sku;to=out/all.csv"),
		onOrders("group", "group", "by=city;to=out/all.csv"),
		onOrders("unique", "unique", "key=sku;to=out/all.csv"),
		{"new", "app.log", appLog, 50, "extract", "new=true;" + records},
		onOrders("write-append", "format", "mode=append;to=out/all.csv"),
		onNotes("write-tidy", "format", "as=tidy"),
	}
	for _, ext := range words("json csv tsv yaml md xlsx txt") {
		all = append(all, onOrders("write-"+ext, "format", "to=out/all."+ext))
	}
	return all
}

// matrix is each feature on each size of input, through each way in.
func matrix() []row {
	var rows []row
	for _, f := range features() {
		inputs := []input{fixed(single(f.file, f.content, 1000)), many(f.file, f.content, 10_000, 1000), single(f.file, f.content, f.large*megabyte)}
		job, tools := f.ways()
		for i, size := range words("small many large") {
			r := row{name: f.name + "/" + size, input: inputs[i], tools: tools, check: changes(exactly), runs: 1,
				files: map[string]string{f.name + ".yaml": job}}
			switch f.action {
			case "dedupe":
				r.input = doubled(r.input)
			case "fail", "keep":
				r.check = untouched
			}
			if size == "small" { // It costs little, and the first PDF fills a cache.
				r.runs = 3
			}
			rows = append(rows, r)
		}
	}
	return rows
}

// doubled adds a copy of the first file, and of every tenth.
func doubled(in input) input {
	return input{name: "doubled-" + in.name, size: in.size, fixed: in.fixed, make: func(add adder, r *rand.Rand, size int) {
		count := 0
		in.make(func(path string, content []byte) {
			if add(path, content); count%10 == 0 {
				add("again-"+path, content)
			}
			count++
		}, r, size)
	}}
}

// ways spells the feature as a job, as a command and as an agent's call.
func (f feature) ways() (job string, tools []tool) {
	options, command := map[string]string{}, mill(f.action+" . -y")
	for pair := range strings.FieldsFuncSeq(f.options, func(c rune) bool { return c == ';' }) {
		key, value, _ := strings.Cut(pair, "=")
		options[key] = value
		command.argv = append(command.argv, "--"+strings.ReplaceAll(key, "_", "-")+"="+value)
	}
	call := fmt.Sprintf(`{"action":%q,"target":".","options":%s}`, f.action, asJSON(options))
	job = "steps:\n- "
	if when, ok := options["when"]; ok {
		delete(options, "when")
		job += "when: " + when + "\n  "
	}
	if slices.Contains(words("extract group unique"), f.action) { // Its command takes format's options too.
		to := options["to"]
		delete(options, "to")
		job += fmt.Sprintf("%s: %s\n- format: {to: %q}\n", f.action, asJSON(options), to)
	} else {
		job += f.action + ": " + asJSON(options) + "\n"
	}
	return job, []tool{{name: "job", argv: words("filemill run ../" + f.name + ".yaml . -y")}, {name: "command", argv: command.argv},
		{name: "call", argv: words("filemill call"), call: call}, {name: "mcp", argv: words("filemill mcp --root ."), call: call}}
}

func asJSON(options map[string]string) string {
	text, _ := json.Marshal(options) // Text always can be.
	return string(text)
}
