package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/extract"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// columnIndex knows which names are columns in any record of some files. Such a
// name is never the fact, so that a record which lacks `name` or `date` does not
// get its file's. It reads the files only when a fact is about to stand in.
type columnIndex struct {
	search  func(name string) bool
	answers sync.Map // by name, a func() bool
}

func (c *columnIndex) has(name string) bool {
	answer, ok := c.answers.Load(name)
	if !ok {
		answer, _ = c.answers.LoadOrStore(name, sync.OnceValue(func() bool { return c.search(name) }))
	}
	return answer.(func() bool)()
}

// columnsOf indexes the records that files have, or would be converted to.
func columnsOf(r *step.Run, files []*step.File) *columnIndex {
	return &columnIndex{search: func(name string) bool {
		return slices.ContainsFunc(files, func(f *step.File) bool { return fileHasColumn(r, f, name) })
	}}
}

func fileHasColumn(r *step.Run, f *step.File, name string) bool {
	if src, ok := f.Records().(*extract.Source); ok {
		return src.HasColumn(r.Ctx, name)
	}
	if f.IsDir() {
		return false
	}
	in, err := f.Input()
	if err != nil {
		return false
	}
	if format, err := codec.FormatOf(in, codec.Options{Convert: true}); err != nil || format == codec.Text {
		return false
	}
	file, err := openRecords(r, f, false)
	return err == nil && stream.HasColumn(r.Ctx, file, name)
}

// recordEnv is the lang.Env of expressions about a file's records.
type recordEnv struct {
	file    *step.File
	columns *columnIndex
	records *extract.Source // that the expression sees, if an earlier step made them
}

func (c *columnIndex) env(f *step.File) recordEnv {
	records, _ := f.Records().(*extract.Source)
	return recordEnv{f, c, records}
}

// Get is asked only for the names that the record in hand lacks.
func (e recordEnv) Get(v *lang.Var) (value.Value, error) {
	switch {
	case v.Traits&step.OfFile == 0 || isField(v) || strings.HasPrefix(v.Name, "file.") || !e.columns.has(v.Name):
		return e.file.Get(v)
	case e.records != nil && e.records.Drops(v.Name):
		return value.Value{}, fmt.Errorf("extract leaves out the column %s: add it to fields, or write file.%[1]s for the file's own", v.Name)
	default:
		return value.Value{}, nil
	}
}

// tested returns f's extracted records. If none passes a `where` that reads a
// column which none has, they end in what fault makes of that.
func tested(f *step.File, fault func(error) error) stream.Source {
	src, ok := f.Records().(*extract.Source)
	if !ok {
		return f.Records()
	}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		err := src.Tested().Run(ctx, sink)
		if untested, ok := errors.AsType[*extract.UntestedError](err); ok {
			return fault(untested)
		}
		return err
	})
}
