package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/yaml.v3"
)

// maxSize is far above any method that fits in a model's context.
const maxSize = 256 << 10

// Skill is one method of summarizing.
type Skill struct {
	Name        string // of its file or folder
	Description string // on one line
	Trigger     string // a sentence, or keywords between commas; may be empty
	Body        string // the method: the only part that a model is sent
	Source      string // the whole file
	Path        string // of the file; empty for a built-in skill
}

// Problem is a mistake in a skill's file.
type Problem struct {
	Path    string
	Line    int // 0 if it is about the whole file
	Message string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Message)
}

// read returns the skill and its problems. A skill that cannot be used is nil,
// and then the first problem says why.
func (e entry) read() (*Skill, []Problem) {
	text, err := e.text()
	if err != nil {
		return nil, []Problem{{Path: e.path(), Message: cause(err)}}
	}
	skill, problems := parse(e.name, text)
	for i := range problems {
		problems[i].Path = e.path()
	}
	if skill != nil && e.dir != "" {
		skill.Path = e.path()
	}
	return skill, problems
}

func (e entry) text() (string, error) {
	f, err := e.fsys.Open(e.file)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxSize:
		return "", fmt.Errorf("a skill may hold %d KB at most; keep only the method", maxSize>>10)
	case !utf8.Valid(data):
		return "", errors.New("this is not UTF-8 text; save it as UTF-8")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), nil
}

// parse is read, for the text of the skill of the given name.
func parse(name, text string) (*Skill, []Problem) {
	front, body, closed := cutFrontMatter(text)
	if !closed {
		return nil, []Problem{{Line: 1, Message: "the front matter never ends; close it with a line of ---"}}
	}
	problems := typingSlips(front)
	keys, problem := readKeys(front)
	if problem != nil {
		if len(problems) == 0 { // A slip says more than the parser's complaint about it.
			problems = append(problems, *problem)
		}
		return nil, problems
	}
	skill := &Skill{
		Name:        name,
		Description: cmp.Or(oneLine(child(keys, "description")), triggerOf(keys)),
		Trigger:     triggerOf(keys),
		Body:        strings.TrimSpace(body),
		Source:      text,
	}
	if skill.Body == "" {
		return nil, append([]Problem{{Message: "there is no method; write it below the front matter"}}, problems...)
	}
	return skill, append(problems, checkKeys(name, keys)...)
}

// cutFrontMatter splits text at the closing ---. The front matter keeps its
// place, so that its line numbers are the file's.
func cutFrontMatter(text string) (front, body string, closed bool) {
	offset, open := 0, false
	for line := range strings.Lines(text) {
		switch mark := strings.TrimRight(line, " \t\n"); {
		case mark == "---" && open:
			return text[:offset], text[offset+len(line):], true
		case mark == "---":
			open = true
		case mark != "" && !open:
			return "", text, true
		}
		offset += len(line)
	}
	return "", "", !open
}

// readKeys returns the front matter's mapping, or nil if it is empty.
func readKeys(front string) (*yaml.Node, *Problem) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(front), &doc); err != nil {
		message, line := strings.TrimPrefix(err.Error(), "yaml: "), 0
		if place, rest, ok := strings.Cut(message, ": "); ok && strings.HasPrefix(place, "line ") {
			line, _ = strconv.Atoi(place[len("line "):])
			message = rest
		}
		return nil, &Problem{Line: line, Message: "the front matter is not valid YAML (" + message +
			`); put quotes around a value that holds ": " or starts with a symbol`}
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		return nil, nil
	}
	keys := doc.Content[0]
	if keys.Kind != yaml.MappingNode {
		return nil, &Problem{Line: keys.Line, Message: `the front matter must be lines of "key: value", with a space after the colon`}
	}
	return keys, nil
}

func triggerOf(keys *yaml.Node) string {
	return cmp.Or(oneLine(child(keys, "trigger")), oneLine(child(child(keys, "metadata"), "trigger")))
}

func child(mapping *yaml.Node, key string) *yaml.Node {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// oneLine returns a scalar's text, or a list's items between commas.
func oneLine(n *yaml.Node) string {
	switch {
	case n == nil || n.Tag == "!!null":
		return ""
	case n.Kind == yaml.ScalarNode:
		return strings.Join(strings.Fields(n.Value), " ")
	case n.Kind == yaml.SequenceNode:
		items := make([]string, len(n.Content))
		for i, item := range n.Content {
			items[i] = oneLine(item)
		}
		return strings.Join(items, ", ")
	}
	return ""
}
