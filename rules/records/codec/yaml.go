package codec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"filemill/rules/records/stream"
)

const (
	// yamlLimit is low because a YAML file is parsed whole, into a tree many
	// times its size.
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
	items, single, err := yamlItems(data)
	if err != nil {
		return nil, err
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{Single: single}, func(emit stream.Emit) error { return f.emitYAML(items, emit) })
	}), nil
}

// yamlItems returns the items of each document that is a list, and the other
// documents whole.
func yamlItems(data []byte) (items []*yaml.Node, single bool, err error) {
	lists := 0
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return items, lists == 0 && len(items) == 1, nil
		} else if err != nil {
			return nil, false, yamlError(err)
		}
		for _, root := range document.Content {
			if root.Kind == yaml.SequenceNode {
				items, lists = append(items, root.Content...), lists+1
			} else if root.ShortTag() != "!!null" {
				items = append(items, root)
			}
		}
	}
}

func yamlError(err error) error {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	if strings.Contains(message, "cannot start any token") {
		message += "; indent with spaces, not tabs, and quote text that starts with @, % or `"
	}
	return atLine(line, "this is not valid YAML: %s", message)
}

// emitYAML goes through JSON, so that both formats give the same records.
func (f *file) emitYAML(items []*yaml.Node, emit stream.Emit) error {
	r, w := newJSONReader(f), yamlToJSON{left: yamlGrowth}
	for _, item := range items {
		w.out = nil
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
	return nil
}
