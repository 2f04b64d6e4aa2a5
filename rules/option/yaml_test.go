package option

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// sketch spells a tree in one line.
func sketch(n *Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, sketch(item))
	}
	for _, p := range n.Pairs {
		parts = append(parts, p.Key.Text+"="+sketch(p.Value))
	}
	return [...]string{Null: "nil", Scalar: "<" + n.Text + ">", List: "[" + strings.Join(parts, " ") + "]", Map: "{" + strings.Join(parts, " ") + "}"}[n.Shape]
}

func wantTree(t *testing.T, read func(string, []byte) (*Node, error), text, want string) {
	t.Helper()
	if n, err := read("job", []byte(text)); err != nil {
		t.Errorf("%q: %v", text, err)
	} else if got := sketch(n); got != want {
		t.Errorf("%q is %s, want %s", text, got, want)
	}
}

func wantRefusal(t *testing.T, read func(string, []byte) (*Node, error), text, place, want string) {
	t.Helper()
	_, err := read("job", []byte(text))
	if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), "job:"+place) || !strings.Contains(err.Error(), want) {
		t.Errorf("%.80q: got %v, want %q at %s", text, err, want, place)
	}
}

func TestReadYAML(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "nil",
		"# only a comment\n":      "nil",
		"---\na: 1\n---\n":        "{a=<1>}",
		"a: 010\nb: 1.10\nc: no":  "{a=<010> b=<1.10> c=<no>}",
		"input: ~\nb:\nc: null":   "{input=<~> b=nil c=nil}",
		"null: '{name}'\nb: ''":   "{null=<{name}> b=<>}",
		"qr: {text: x, to: y}":    "{qr={text=<x> to=<y>}}",
		"a: {}\nb: {to: }":        "{a={} b={to=nil}}",
		"a: !!str 5":              "{a=<5>}",
		`a: "x\ty\n"`:             "{a=<x\ty\n>}",
		"a: x # why (see {b})":    "{a=<x>}",
		"a: x #why\nb: 5 #10":     "{a=<x> b=<5>}",
		"a: # {date} comes first": "{a=nil}",
		"a: note：中文":              "{a=<note：中文>}",
		"a: |\n  　缩进 #{x}\n":      "{a=<　缩进 #{x}\n>}",
		"a: &x [1, 2]\nb: *x":     "{a=[<1> <2>] b=[<1> <2>]}",
		"a: &x {p: 1, q: 2}\nb: {<<: [*x, {r: 3, p: 4}], q: 5}": "{a={p=<1> q=<2>} b={q=<5> p=<1> r=<3>}}",
	} {
		wantTree(t, ReadYAML, text, want)
	}
}

func TestReadYAMLAsEditorsSaveIt(t *testing.T) {
	const clean = "é: x\nsteps:\n  - to: |\n      a\n      b\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{clean, windows, "\ufeff" + windows, little, big, strings.ReplaceAll(clean, "\n", "\r")} {
		wantTree(t, ReadYAML, text, "{é=<x> steps=[{to=<a\nb\n>}]}")
		if n, err := ReadYAML("job", []byte(text)); err == nil && (n.Get("é").Pos.Column != 4 || n.Get("steps").Pos.SourceLine() != "  - to: |") {
			t.Errorf("%q: wrong places", text)
		}
	}
}

// Each slip is tried on a job's first line, in its middle and on its last line.
func TestValuesThatNeedQuotes(t *testing.T) {
	for _, c := range []struct {
		line   string
		column int
		fix    string
	}{
		{`rename: {date}_{name}`, 9, `"{date}_{name}"`},
		{`rename: {date:%Y}/{name}  # by year`, 9, `"{date:%Y}/{name}"`},
		{`rename: {name}`, 9, `"{name}"`},
		{`rename: {seq:03d}`, 9, `"{seq:03d}"`},
		{`rename: {{name}}`, 9, `"{{name}}"`},
		{`rename: {taken ?? modified}`, 9, `"{taken ?? modified}"`},
		{`rename: {size > 1 ? "a" : "b"}/`, 9, `'{size > 1 ? "a" : "b"}/'`},
		{`include: *.pdf`, 10, `"*.pdf"`},
		{`include: *draft`, 10, `"*draft"`},
		{`include: **/*.pdf`, 10, `"**/*.pdf"`},
		{`include: [a.txt, *.pdf]`, 18, `"*.pdf"`},
		{`regex: [A-Z]+\d`, 8, `'[A-Z]+\d'`},
		{`to: -`, 5, `"-"`},
		{`format: {as: csv, to: {name}.csv}`, 23, `"{name}.csv"`},
		{`format: {to: out/{name}.csv, as: csv}`, 14, `"out/{name}.csv"`},
		{`format: {to: {name}, as: csv}`, 14, `"{name}"`},
		{`when: ! empty`, 7, `"! empty"`},
		{`when: !empty`, 7, `"!empty"`},
		{`when: !(size > 1)`, 7, `"!(size > 1)"`},
		{`when: name == "a: b"`, 7, `'name == "a: b"'`},
		{`when: "x" in name`, 7, `'"x" in name'`},
		{`when: size > 1 ? true : false`, 7, `"size > 1 ? true : false"`},
		{`regex: "(\d+)"`, 8, `'(\d+)'`},
		{`regex: "\bword\b"`, 8, `'\bword\b'`},
		{`input: "C:\Users\ada"`, 8, `'C:\Users\ada'`},
		{`input: "C:\temp"`, 8, `'C:\temp'`},
		{`rename: Invoice #{seq}`, 9, `"Invoice #{seq}"`},
		{`regex: Order #(\d+)`, 8, `'Order #(\d+)'`},
		{`when: name contains "a #b"`, 7, `'name contains "a #b"'`},
		{`when: any(tags, # > 1)`, 7, `"any(tags, # > 1)"`},
		{`rename: “{date}_{name}”`, 9, `"{date}_{name}"`},
		{`include: ‘*.pdf’`, 10, `"*.pdf"`},
	} {
		wantRefusal(t, ReadYAML, c.line+"\nz: 1\n", fmt.Sprint("1:", c.column, ":"), c.fix)
		wantRefusal(t, ReadYAML, "a: [1,\n  2]\nsteps:\n  - b: 1\n\n  - "+c.line+"\n    stop: true\n  - c: 'x'\n", fmt.Sprint("6:", c.column+4, ":"), c.fix)
		wantRefusal(t, ReadYAML, "a: 1\n"+c.line, fmt.Sprint("2:", c.column, ":"), c.fix)
		key, _, _ := strings.Cut(c.line, " ")
		if n, err := ReadYAML("job", []byte(key+" "+c.fix)); err != nil || n.Pairs[0].Value.Shape != Scalar {
			t.Errorf("the fix %s does not give text: %v", c.fix, err)
		}
	}
}

func TestOtherYAMLMistakes(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for _, c := range [][3]string{
		{"steps:\n\t- rename: x\n", "2:1:", "tab"},
		{"steps:\n  - a: 1\n  \tb: 2\n", "3:3:", "tab"},
		{"input：x\nsteps: []\n", "1:6:", "full-width colon"},
		{"a: 1\ninput： x\n\nsteps: []\n", "2:6:", "full-width colon"},
		{"steps:\n  - rename：x\n", "2:11:", "full-width colon"},
		{"steps:\n\u00a0\u00a0- rename: x\n", "2:1:", "no-break"},
		{"steps:\n  - a: 1\n \u00a0 \u00a0b: 2\n", "3:2:", "no-break"},
		{"steps:\n  - rename:\u00a0x\n", "2:12:", "no-break"},
		{"```yaml\na: 1\n```\n", "1:1:", "code fence"},
		{"input:x\nsteps: []\n", "1:7:", "space after the colon"},
		{"format: {as:csv}\n", "1:9:", "space after each colon"},
		{"steps:\n  - a: 1\n   b: 2\n  - c: 3\n", "3:4:", "line up"},
		{"a: 1\n  b: 2\n", "2:3:", "line up"},
		{"a: 1\nb: \"open\nc: 2\nd: 3\ne: 4\nf: 5\n", "2:4:", "never closed"},
		{"a: 1\nb: [x, y\nc: 2\n", "2:", "not closed"},
		{"a: 1\nb: 2\na: 3\n", "3:1:", "twice, first on line 1"},
		{"a: 1\n---\nb: 2\n", "3:1:", "second YAML document"},
		{"a: &x [*x]\n", "1:", "refer to itself"},
		{"a: {<<: 1}\n", "1:9:", "only maps"},
		{"a: 1\nb: caf\xe9\n", "2:7:", "UTF-8"},
		{bomb, "", "aliases written out"},
		{strings.Repeat("[", 100) + strings.Repeat("]", 100), "1:", "nested"},
		{strings.Repeat("# x\n", 300_000), "", "over 1 MB"},
	} {
		wantRefusal(t, ReadYAML, c[0], c[1], c[2])
	}
}

func fuzzReader(f *testing.F, read func(string, []byte) (*Node, error)) {
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := read("job", data)
		if mistake, ok := errors.AsType[*Error](err); err != nil && (!ok || mistake.Message == "") || (n == nil) == (err == nil) {
			t.Fatalf("got %v, %v", n, err)
		}
	})
}

func FuzzReadYAML(f *testing.F) {
	for _, seed := range []string{"a: &x {b: [1, \"c\"]}\nd: {<<: *x}\n", "steps:\n  - to: {a}_{b} #c\n", "a: {b: *.c, d: '\n", "é：! {x}"} {
		f.Add([]byte(seed))
	}
	fuzzReader(f, ReadYAML)
}
