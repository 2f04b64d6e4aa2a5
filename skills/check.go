package skills

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// The limits of the Agent Skills specification.
const (
	maxName        = 64
	maxDescription = 1024
)

// Check reads every skill of the library, hidden ones too, and returns how
// many there are and what is wrong with them.
func (l Library) Check() (int, []Problem) {
	entries, problems := l.everyEntry()
	return len(entries), append(problems, checkAll(entries)...)
}

// Check checks a skill's file, a skill's folder or a folder of skills. The error
// is for a path that is none of these.
func Check(path string) (int, []Problem, error) {
	entries, err := entriesAt(path)
	if err != nil {
		return 0, nil, fmt.Errorf("%s: %s", path, cause(err))
	}
	if len(entries) == 0 {
		return 0, nil, fmt.Errorf("%s holds no skill; a skill is NAME.md or NAME/%s", path, mainFile)
	}
	return len(entries), checkAll(entries), nil
}

func entriesAt(path string) ([]entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		if _, err := os.Stat(filepath.Join(path, mainFile)); err != nil {
			return scan(os.DirFS(path), path)
		}
		return entriesAt(filepath.Join(path, mainFile))
	}
	dir, file := filepath.Dir(path), filepath.Base(path)
	name, flat := flatName(file)
	if !flat || !info.Mode().IsRegular() {
		return nil, nil
	}
	if file == mainFile {
		full, err := filepath.Abs(dir)
		if err != nil {
			return nil, err
		}
		name = filepath.Base(full)
	}
	return []entry{{name: name, fsys: os.DirFS(dir), dir: dir, file: file}}, nil
}

func checkAll(entries []entry) (problems []Problem) {
	for _, e := range entries {
		_, found := e.read()
		problems = append(problems, found...)
	}
	return problems
}

// typingSlips finds what looks right on the screen and is not YAML.
func typingSlips(front string) (problems []Problem) {
	for i, line := range strings.Split(front, "\n") {
		text := strings.TrimLeft(line, " \t")
		if text != "" && strings.Contains(line[:len(line)-len(text)], "\t") {
			problems = append(problems, Problem{Line: i + 1, Message: "this line is indented with a tab; use spaces"})
		}
		if key, _, found := strings.Cut(text, "："); found && isName(strings.TrimSpace(key)) {
			problems = append(problems, Problem{Line: i + 1,
				Message: fmt.Sprintf(`%s is followed by a full-width colon (：); write "%[1]s: "`, strings.TrimSpace(key))})
		}
	}
	return problems
}

// checkKeys finds the mistakes that leave a skill usable here, though not everywhere.
func checkKeys(name string, keys *yaml.Node) (problems []Problem) {
	add := func(n *yaml.Node, format string, args ...any) {
		p := Problem{Line: 1, Message: fmt.Sprintf(format, args...)}
		if n != nil {
			p.Line = n.Line
		}
		problems = append(problems, p)
	}
	switch n := child(keys, "name"); {
	case oneLine(n) == "":
		add(n, `the name is missing; add "name: %s" to the front matter, between two lines of ---`, name)
	case oneLine(n) != name:
		add(n, "the name %q differs from that of its folder or file, %q; make them the same", oneLine(n), name)
	case !isName(name):
		add(n, "a name is up to %d lower-case letters, digits, and single hyphens or underscores; rename %q", maxName, name)
	case name == Auto:
		add(n, "%q asks for a skill to be picked by its trigger; give this one another name", Auto)
	}
	switch n := child(keys, "description"); {
	case oneLine(n) == "" && triggerOf(keys) == "":
		add(n, "the description is missing; add one that says what the skill writes and when to use it")
	case utf8.RuneCountInString(oneLine(n)) > maxDescription:
		add(n, "the description is over %d characters; shorten it", maxDescription)
	case strings.ContainsAny(oneLine(n), "<>"):
		add(n, "a description may not hold < or >; use words")
	}
	for _, n := range []*yaml.Node{child(keys, "trigger"), child(child(keys, "metadata"), "trigger")} {
		if n != nil && oneLine(n) == "" {
			add(n, "a trigger is a sentence or a list of keywords; write one, or remove the key")
		}
	}
	for i := 0; keys != nil && i+1 < len(keys.Content); i += 2 {
		if key := keys.Content[i]; child(keys, key.Value) != keys.Content[i+1] {
			add(key, "%s is given twice; remove one", key.Value)
		}
	}
	return problems
}

func isName(s string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(s, "_", "-"), "-") {
		if part == "" || strings.Trim(part, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return len(s) <= maxName
}
