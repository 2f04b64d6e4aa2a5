package codec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"filemill/rules/records/stream"
)

const (
	yamlLimit = 16 << 20
	// yamlGrowth is how many values and bytes aliases may make of a file.
	yamlGrowth = 64 << 20
)

func (f *file) openYAML() (stream.Source, error) {
	r, err := f.plainText()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := readAll(r, yamlLimit, "YAML")
	if err != nil {
		return nil, err
	}
	pieces, err := splitYAML(stream.View(data), cmp.Or(f.chunkSize, yamlBatch))
	if err != nil {
		return nil, err
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		documents := &yamlDocuments{decoder: yaml.NewDecoder(pieces.reader()), pieces: pieces}
		single, err := documents.holdOneObject()
		if err != nil {
			return err
		}
		return stream.Serial(ctx, sink, stream.Header{Single: single}, func(emit stream.Emit) error { return f.emitYAML(documents, emit) })
	}), nil
}

// yamlDocuments parses one document at a time. The decoder keeps the anchors of those before.
type yamlDocuments struct {
	decoder *yaml.Decoder
	pieces  yamlPieces
	ahead   []*yaml.Node // parsed, but not yet handed out
}

// holdOneObject reads as far as it must to tell whether there is one document, and no list.
func (d *yamlDocuments) holdOneObject() (bool, error) {
	for len(d.ahead) < 2 {
		root, err := d.parse()
		if root == nil {
			return len(d.ahead) == 1, err
		}
		if d.ahead = append(d.ahead, root); root.Kind == yaml.SequenceNode {
			break
		}
	}
	return false, nil
}

// next returns the root of the next document that is not empty, and nil after the last.
func (d *yamlDocuments) next() (*yaml.Node, error) {
	if len(d.ahead) == 0 {
		return d.parse()
	}
	root := d.ahead[0]
	d.ahead = slices.Delete(d.ahead, 0, 1)
	return root, nil
}

func (d *yamlDocuments) parse() (*yaml.Node, error) {
	for {
		var document yaml.Node
		if err := d.decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil, nil
		} else if err != nil {
			return nil, d.fault(err)
		}
		if len(document.Content) > 0 && document.Content[0].ShortTag() != "!!null" {
			d.pieces.renumber(document.Content[0])
			return document.Content[0], nil
		}
	}
}

func (d *yamlDocuments) fault(err error) error {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	if strings.Contains(message, "cannot start any token") {
		message += "; indent with spaces, not tabs, and quote text that starts with @, % or `"
	}
	return atLine(d.pieces.lineOf(line), "this is not valid YAML: %s", message)
}

// emitYAML hands on the items of each document that is a list, and the other
// documents whole. It goes through JSON, so that both formats give the same records.
func (f *file) emitYAML(documents *yamlDocuments, emit stream.Emit) error {
	r, w := newJSONReader(f), yamlToJSON{left: yamlGrowth}
	for {
		root, err := documents.next()
		if root == nil {
			return err
		}
		items := []*yaml.Node{root}
		if root.Kind == yaml.SequenceNode {
			items = root.Content
		}
		for _, item := range items {
			if w.out = nil; f.Each != "" {
				w.line = item.Line
			}
			if err := w.node(item, 0); err != nil {
				return &LineError{Line: item.Line, Err: err}
			}
			if !r.readLine(stream.View(w.out), item.Line) {
				return r.err()
			}
			if err := emit(&r.record); err != nil {
				return err
			}
		}
	}
}
