package main

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

// strains are the workloads whose cost could be out of all proportion to what is asked.
func strains() []row {
	nightly := func(name string, role role, folder string) tool {
		argv := words("filemill run log-errors " + folder + " -y")
		return tool{name: name, role: role, argv: argv, before: argv}
	}
	refusal := func(command string) []tool {
		t := mill(command)
		t.refuses = true
		return []tool{t}
	}
	return []row{
		{name: "log-again", title: "`log-errors` again, over 2 GB that it has read", input: rotatedLogs(2000 * megabyte), check: complaint(""),
			tools: []tool{nightly("filemill", ours, "large"), nightly("the same over 20 MB", peer, "small")}, targets: []target{{"", 0.67}}},
		{name: "memory-keys", title: "JSON Lines with 16,000 different keys, to CSV", input: single("keys.jsonl", ownKeys, 16_000), mostMB: 64,
			check: matches(`^(k0),k1,`), tools: []tool{mill("format keys.jsonl --as csv")}},
		{name: "memory-commas", title: "Refuse a CSV row of 15 MB of commas", input: fixed(single("commas.csv", commas, 15*megabyte)), mostMB: 64,
			check: complaint("cells"), tools: refusal("format commas.csv --as jsonl")},
		{name: "memory-yaml", title: "15 MB of YAML to JSON Lines", input: single("events.yaml", eventsYAML, 15*megabyte), mostMB: 300,
			check: matches(`^\{"id":(\d+)`), tools: []tool{mill("format events.yaml --as jsonl")}},
		{name: "memory-html", title: "Refuse an HTML table of 29 MB", input: fixed(single("table.html", htmlTable, 29*megabyte)), mostMB: 580,
			check: complaint("limit"), tools: refusal("format table.html --as markdown")},
		{name: "memory-pdf", title: "Refuse a PDF page of 20 million strokes", input: fixed(single("strokes.pdf", strokes, 20_000_000)), mostMB: 1000,
			check: complaint("limit"), tools: refusal("format strokes.pdf --as text")},
	}
}

// complaint wants a word in what the tool has said on standard error.
func complaint(word string) check {
	return func(s *site, d *digest) error {
		said, err := os.ReadFile(s.path("err"))
		if err == nil && !bytes.Contains(said, []byte(word)) {
			err = fmt.Errorf("it did not say %q: %.400s", word, said)
		}
		d.add(word)
		return err
	}
}

// rotatedLogs is a log and nine older ones in large/, and the same at a hundredth of the size in small/.
func rotatedLogs(size int) input {
	return input{name: "rotated-logs", size: size, make: func(add adder, r *rand.Rand, size int) {
		for age := 9; age >= 0; age-- {
			name := strings.TrimSuffix(fmt.Sprint("app.log.", age), ".0")
			add("large/"+name, content(appLog).bytes(r, size/10))
			add("small/"+name, content(appLog).bytes(r, size/1000))
		}
	}}
}

// ownKeys has that many records, each with a key that no other has.
func ownKeys(b *bytes.Buffer, _ *rand.Rand, records int) {
	for i := range records {
		fmt.Fprintf(b, "{\"k%d\":1}\n", i)
	}
}

func commas(b *bytes.Buffer, _ *rand.Rand, size int) {
	b.WriteString("a,b\n1,2\n" + strings.Repeat(",", size) + "3\n")
}

func htmlTable(b *bytes.Buffer, r *rand.Rand, size int) {
	b.WriteString("<table>")
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(b, "<tr><td>%d</td><td>%s</td><td>%s</td><td>%s</td></tr>\n", i, person(r), city(r), amount(r))
	}
	b.WriteString("</table>\n")
}

// strokes is a small PDF whose one page unpacks to that many lines. PDFium rebuilds the missing index.
func strokes(b *bytes.Buffer, _ *rand.Rand, count int) {
	var drawing bytes.Buffer
	w := zlib.NewWriter(&drawing)
	thousand := bytes.Repeat([]byte("0 0 m 1 1 l S\n"), 1000)
	for range count / 1000 {
		_, _ = w.Write(thousand) // A buffer takes all.
	}
	w.Close()
	fmt.Fprintf(b, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"+
		"3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R>> endobj\n"+
		"4 0 obj <</Filter/FlateDecode/Length %d>> stream\n%s\nendstream endobj\ntrailer <</Root 1 0 R>>\n", drawing.Len(), &drawing)
}
