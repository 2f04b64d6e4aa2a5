package codec

import (
	"context"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"filemill/rules/content/prose"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// IsMarkdown reports whether a file of that name may have front matter.
func IsMarkdown(name string) bool { return isMarkdownExtension(extension(name)) }

// frontMatter returns the keys at the top of a Markdown text as a record, and where the body starts.
// Text that merely starts with a rule has no front matter, and gives an empty record and 0.
func (f *file) frontMatter(text string) (record *value.Record, body int, err error) {
	record = &value.Record{Schema: &value.Schema{}, Line: 1}
	end, body, keyed := prose.FindFrontMatter(text)
	switch {
	case body == 0 && keyed:
		return nil, 0, atLine(1, "the front matter never ends; close it with a line of ---")
	case body == 0:
		return record, 0, nil
	case end > yamlItemLimit:
		return nil, 0, atLine(1, "the front matter is over the limit of %d MB", yamlItemLimit>>20)
	}
	documents := &yamlDocuments{decoder: yaml.NewDecoder(strings.NewReader(text[:end]))}
	root, err := documents.next()
	switch {
	case root == nil && err == nil:
		return record, body, nil
	case err == nil && root.Kind == yaml.MappingNode:
		if key := repeatedKey(root); key != nil {
			return nil, 0, atLine(key.Line, "this is not valid YAML: the key %q is given twice", unalias(key).Value)
		}
		documents.ahead = append(documents.ahead, root)
		err = f.emitYAML(documents, func(r *value.Record) error { record = r.Clone(); return nil })
		return record, body, err
	case !keyed:
		return record, 0, nil
	case err == nil:
		err = atLine(root.Line, `the front matter must be lines of "key: value", with a space after the colon`)
	}
	return nil, 0, err
}

// repeatedKey returns a key that its mapping, at or below n, has had before, or nil.
func repeatedKey(n *yaml.Node) *yaml.Node {
	seen := map[string]bool{}
	for i, child := range n.Content {
		if key := unalias(child); n.Kind == yaml.MappingNode && i%2 == 0 && key.Kind == yaml.ScalarNode {
			if seen[key.Value] {
				return child
			}
			seen[key.Value] = true
		} else if key := repeatedKey(child); key != nil {
			return key
		}
	}
	return nil
}

// openFrontMatter gives a Markdown file's front matter alone, as one record even if there is none.
func (f *file) openFrontMatter(ctx context.Context) (stream.Source, error) {
	text, err := f.wholeText(ctx)
	if err != nil {
		return nil, err
	}
	record, body, err := f.frontMatter(text)
	if err != nil {
		return nil, err
	}
	if f.Each == "" || record.Text == "" { // Each goes through the record's JSON.
		record.Line, record.Text = 1, text[:body]
	}
	return stream.List{Records: []*value.Record{record}}, nil
}

// withFrontMatter returns a Markdown text as a document with a column for each key, or nil if it has no front matter.
// A fault fails only those who read the record: the text can still be copied.
func (f *file) withFrontMatter(text string) *File {
	record, body, err := f.frontMatter(text)
	if err != nil {
		return &File{Format: Text, Source: stream.SourceFunc(func(context.Context, stream.Sink) error { return err })}
	}
	if body == 0 {
		return nil
	}
	if !record.Schema.Has("text") {
		record.Schema = &value.Schema{Names: append(slices.Clip(record.Schema.Names), "text")}
		record.Values = append(record.Values, value.OfText(text))
	}
	record.Line, record.Text = 1, text[:body]+prose.WithoutCode(text[body:])
	return &File{Source: stream.List{Records: []*value.Record{record}}, Format: Text, Document: true, Body: body}
}
