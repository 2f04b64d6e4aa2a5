package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
)

// manySmallFiles are the workloads whose time goes into system calls.
func manySmallFiles() []row {
	return []row{
		{name: "list", title: "List 100,000 files with size and date", input: album(100_000, 100), check: matches(`^(.+) (\d+) (\S+ \S+)`),
			tools: []tool{mill("format . -r --template", "{path} {size} {modified:%Y-%m-%d %H:%M}"),
				// Without TZ, find looks at the zone's file again for each part of each date.
				piped("find", `TZ=:/etc/localtime find . -type f -printf '%P %s %TF %TR\n'`), floor("list and stat", "bench stat")}, targets: []target{{"find", 2}}},
		{name: "copy", title: "Copy 10,000 small files", input: many("notes.txt", notes, 10_000, 1000), check: changes(exactly),
			tools: []tool{mill("copy . --pattern out/ -y"), piped("cp", "mkdir out && cp -a *.txt out && sync")}, targets: []target{{"cp", 1}}},
		{name: "unzip", title: "Unpack a zip of 10,000 small files", input: zipOfNotes(10_000), check: changes(exactly),
			tools: []tool{mill("unpack . -y"), piped("unzip", "unzip -q notes.zip -d notes && sync")}, targets: []target{{"unzip", 1}}},
		{name: "history", title: "The history after 100,000 moves", input: album(100_000, 100), before: words("filemill " + renameAll + " -y"),
			check: matches(`rename +(\d+)`), tools: []tool{mill("history")}},
	}
}

// million are the workloads that hold the memory for each file down. They take minutes, so they run only when -only has that word.
func million() []row {
	of := func(name, title string, mostMB int64, before []string, command string, check check) row {
		return row{name: "million-" + name, title: title, input: album(1_000_000, 100), before: before, tools: []tool{mill(command)},
			check: check, mostMB: mostMB, runs: 1}
	}
	applied := words("filemill " + renameAll + " -y")
	return []row{
		of("plan", "Preview 1,000,000 renames", 400, nil, renameAll+" -n", matches(`^move (.+)`)),
		of("apply", "Apply them", 400, nil, renameAll+" -y", changes(exactly)),
		of("undo", "Undo them", 400, applied, "undo -y", untouched),
		of("history", "The history after them", 40, applied, "history", matches(`rename +(\d+)`)),
	}
}

// sources is texts of about 4 KB. The first, and every hundredth, has a word to replace.
func sources(files int) input {
	return input{name: "sources", size: files, make: func(add adder, r *rand.Rand, files int) {
		for i := range files {
			text := content(notes).bytes(r, 2000+r.IntN(4000))
			if i%100 == 0 {
				text = append(text, "call oldName here\n"...)
			}
			add(fmt.Sprintf("%05d-source.txt", i), text)
		}
	}}
}

// zipOfNotes is one zip of files of about 1 KB, a hundred in each folder.
func zipOfNotes(files int) input {
	return input{name: "zipped-notes", size: files, make: func(add adder, r *rand.Rand, files int) {
		var entries []string
		for i := range files {
			entries = append(entries, fmt.Sprintf("week %03d/%05d.txt", i/100, i), string(content(notes).bytes(r, 500+r.IntN(1000))))
		}
		var b bytes.Buffer
		zipped(&b, entries...)
		add("notes.zip", b.Bytes())
	}}
}
