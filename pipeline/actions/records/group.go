package records

import (
	"errors"
	"slices"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/records/codec"
	"filemill/rules/records/group"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// Group returns the action group.
func Group() step.Action {
	return step.Action{
		Name:    "group",
		Summary: "Total the records of all files, with one row for each key",
		Example: "filemill group orders.csv --by region --set 'total=sum(amount)' --as csv",
		First:   "extract",
		Then:    "format",
		New:     func() step.Options { return &groupOptions{} },
	}
}

type groupOptions struct{ by, set []option.Entry }

func (o *groupOptions) Declare(s *option.Set) {
	s.Entries(&o.by, "by", "What the records of one row have in common: names, or `name: expression` pairs").Short().Bare()
	s.Entries(&o.set, "set", "The totals, each an expression such as sum(amount); by default `count: count()`")
}

func (o *groupOptions) Build(b *step.Builder) step.Step {
	s := &grouper{rules: group.Rules{Zone: b.Zone, Env: b.Scope}}
	b.Take(step.AllRecords)
	by := flow.Listed(b, o.by)
	for _, c := range by {
		s.rules.By = append(s.rules.By, c.Name)
	}
	if len(o.set) == 0 {
		o.set = []option.Entry{{Key: option.Text{Value: countColumn}, Values: []option.Text{{Value: "count()", Given: true}}}}
	}
	own := slices.Clone(s.rules.By)
	for _, entry := range o.set {
		name, text := entry.Key.Value, entry.Values[0]
		if slices.ContainsFunc(own, func(have string) bool { return table.Fold(have) == table.Fold(name) }) {
			b.Refuse(entry.Key.Pos, "there is a column %q already: give each its own name", name)
		}
		totals := step.Compile(b, text, scope.OfRecords, func(src string, c lang.Config) (*lang.Totals, error) { return lang.CompileTotals(src, c, own) })
		own = append(own, name)
		if totals == nil {
			continue
		}
		for _, v := range totals.Outside.Vars() {
			if v.Traits&scope.OfFile != 0 {
				b.Refuse(text.Pos, "%s may differ among the records of a row: write first(%[1]s), or add it to by", v.Name)
			}
		}
		s.rules.Set = append(s.rules.Set, group.Total{Name: name, Expr: totals})
		if s.count == "" && strings.ReplaceAll(text.Value, " ", "") == "count()" {
			s.count = name
		}
	}
	s.columns = slices.Concat(by, s.rules.Arguments())
	for _, c := range s.columns { // A later step may use any of these in a path or a condition.
		b.KeepModelOut(option.Text{}, c.Expr)
	}
	s.demand = demandOf(b, s.columns, nil)
	if node := b.Node; b.Scope.Pooled {
		b.Scope.Review = nil
	} else {
		b.Scope.Review = func() { node.Reviews = true }
	}
	b.Scope.Pooled = true
	b.Scope.Regroup(own, &scope.Filter{Pos: b.Node.Pos, Idle: "this group can have no effect, because no later step takes its rows: add format after it"}, b.When.Given)
	return s
}

type grouper struct {
	rules   group.Rules
	columns []table.Column // to pick from each record
	demand  *demand
	count   string // the column that is count()
	rows    step.Memo[stream.Source]
}

var errFileFailed = errors.New("a file failed")

// Plan works the rows out at once, since a file that fails must leave nothing in them.
//
// The files that a check has reported get rows of their own, made from the records of all the files.
// Only later checks see those, and what they find there counts against the reported files alone.
func (s *grouper) Plan(c *step.Context, b step.Batch) error {
	parts := flow.InOrder(c, flow.Parts(c, b))
	isReported := func(f *tree.File) bool { return f.Reported() }
	s.give(c, tree.Without(parts, isReported), func(*tree.File) bool { return false })
	if slices.ContainsFunc(parts, isReported) {
		s.give(c, tree.Remaining(parts), func(f *tree.File) bool { return !isReported(f) })
	}
	return c.Ctx.Err()
}

// give totals the records of parts, and hands the rows on to those of them that are not passed over.
func (s *grouper) give(c *step.Context, parts []*tree.File, passedOver func(*tree.File) bool) {
	// Each time that files fail, the totals are worked out again without them.
	for ; c.Ctx.Err() == nil; parts = tree.Remaining(parts) {
		takers := tree.Without(parts, passedOver)
		if len(takers) == 0 {
			return
		}
		key := c.KeyOfAll(parts)
		rows, err := s.rows.Get(key, func() (stream.Source, error) { return s.total(c, parts) })
		if errors.Is(err, errFileFailed) {
			continue
		}
		if err != nil {
			c.DropAll(takers, err)
			return
		}
		together := tree.Together(takers)
		own := &value.Schema{Names: slices.Clone(s.rules.By)}
		for _, total := range s.rules.Set {
			own.Names = append(own.Names, total.Name)
		}
		flow.With(together, &facts.Records{Source: rows, Asked: true, Count: s.count, New: flow.Newness(parts),
			Format: func() string { return codec.CSV },
			Has:    own.Has}, key)
		flow.HandOn(together)
		for _, f := range together.Members() {
			f.Touch()
		}
		return
	}
}

// total returns the rows, or errFileFailed once it has dropped all the files that fail.
func (s *grouper) total(c *step.Context, parts []*tree.File) (stream.Source, error) {
	supply, err := s.demand.from(c, parts)
	if err != nil {
		return nil, err
	}
	failed, expected := false, s.expected()
	lacks := map[*tree.File]*flow.Unknown{}
	records := supply.join(func(f *tree.File) (stream.Source, error) {
		src, env := supply.recordsOf(f)
		own := flow.Expect(expected, nil, 1)
		lacks[f] = own
		return table.Pick(src, table.Choice{Columns: s.columns, Wants: s.demand.reads, Env: env, Saw: func(schema *value.Schema, header bool) error {
			_ = own.Saw(schema, false) // Only a header can be at fault.
			return supply.unknown.Saw(schema, header)
		}}), nil
	}, func(f *tree.File, err error) error {
		failed = true
		c.Drop(f, err)
		return nil
	})
	rows, err := table.Keep(c.Ctx, s.rules.Rows(records, flow.Scratch(c)), flow.Store(c))
	if failed && supply.unknown.Fault() == nil {
		return nil, errFileFailed
	}
	if err == nil {
		supply.unknown.Warn(c, parts)
		for _, f := range parts {
			supply.warnOfLack(f, lacks[f])
		}
	}
	return rows, err
}

// expected returns the columns that each file should have. An expression with a fallback allows for their absence.
func (s *grouper) expected() []string {
	return flow.Reads(slices.DeleteFunc(slices.Clone(s.columns), func(c table.Column) bool {
		return c.Expr != nil && strings.Contains(c.Expr.String(), "??")
	})...)
}

// warnOfLack reports the columns that other files have and f, of which own was told, has not.
func (s *supply) warnOfLack(f *tree.File, own *flow.Unknown) {
	for _, name := range own.Unseen() {
		if slices.Contains(s.needs, name) && !slices.Contains(s.unknown.Unseen(), name) || slices.Contains(s.either, name) && s.columns.Has(name) {
			s.c.Warn(f, "unknown_column", "group takes "+name+" as blank in all its records, because "+own.Describe(name))
		}
	}
}
