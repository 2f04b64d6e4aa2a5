package output

import (
	"errors"
	"slices"
	"strings"

	"filemill/pipeline/bookmark"
	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// MostOutputs is how many outputs the records of one file may be split into.
const MostOutputs = 10_000

type share = table.Share

// between separates the placeholders in a share's key. No name can hold it.
const between = "\x00"

// Split returns a part for each place that the records of parts go to. Where
// `to` reads no record, that is parts itself. A step that works on each part
// before it calls Write must split them first.
func (o *Output) Split(c *step.Context, parts []*tree.File) ([]*tree.File, error) {
	return o.split(c, parts, false)
}

func (o *Output) split(c *step.Context, parts []*tree.File, appends bool) ([]*tree.File, error) {
	var placeholders []*lang.Part
	var needs []string
	for i := 0; o.pattern != nil && i < len(o.pattern.parts); i++ {
		if q := &o.pattern.parts[i]; q.perRecord {
			placeholders, needs = append(placeholders, &q.Part), append(needs, q.Expr.Unknown()...)
		}
	}
	if placeholders == nil {
		return parts, nil
	}
	unknown := flow.Expect(needs, c.Node.Names, len(parts))
	split, errs := make([][]*tree.File, len(parts)), make([]error, len(parts))
	var alone largeAlone
	err := c.Each(parts, func(_ *lang.Machine, i int, part *tree.File) error {
		if records := part.Records(); records == nil && needs == nil || records != nil && records.Place != nil {
			split[i] = parts[i : i+1]
			return nil
		}
		defer alone.enter(parts[i : i+1])()
		split[i], errs[i] = o.splitOne(c, part, placeholders, unknown, appends)
		return nil
	})
	c.DropAll(parts, unknown.Fault())
	for i := range parts {
		c.DropAll(parts[i:i+1], errs[i])
	}
	return tree.Remaining(slices.Concat(split...)), err
}

func (o *Output) splitOne(c *step.Context, part *tree.File, placeholders []*lang.Part, unknown *flow.Unknown, appends bool) ([]*tree.File, error) {
	records := flow.Of(c, part)
	var src stream.Source = records
	key := c.Key(part)
	if appends && records.Recipe != 0 && records.New == facts.Any { // A half-written last line must not choose an output.
		src = stream.Within(src, bookmark.Whole(c, part, records.Reading))
	}
	shares, err := o.shares.Get(key, func() ([]share, error) {
		return table.Split(c.Ctx, unknown.Watch(src), flow.Store(c), router(placeholders, part), MostOutputs)
	})
	if errors.Is(err, table.ErrTooMany) {
		return nil, &step.OutputError{Err: tree.Failf("too_large",
			"`to` would split these records into more than %d outputs: split them by something with fewer values", MostOutputs)}
	}
	split := make([]*tree.File, len(shares))
	for i, s := range shares {
		own := records.With(s.Records)
		own.Recipe = records.Recipe
		own.Place, split[i] = strings.Split(s.Key, between), part.Frozen()
		flow.With(split[i], own, key^step.KeyOf(s.Key))
	}
	return split, err
}

// router returns what table.Split needs to work out the placeholders for each record.
func router(placeholders []*lang.Part, f *tree.File) func() func(*value.Record) (string, error) {
	return func() func(*value.Record) (string, error) {
		var m lang.Machine
		var key []byte
		return func(r *value.Record) (string, error) {
			key = key[:0]
			for _, placeholder := range placeholders {
				text, err := m.Part(placeholder, f, r)
				if err != nil {
					return "", err
				}
				if strings.TrimSpace(text) == "" {
					return "", tree.Skipf("missing_value", "%s is empty, so the record has no place to go", placeholder.Expr)
				}
				key = append(append(key, strings.ReplaceAll(text, between, "_")...), between...)
			}
			return stream.View(key[:len(key)-len(between)]), nil
		}
	}
}
