package records

import (
	"slices"
	"strings"

	"filemill/pipeline/flow"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/lang"
	"filemill/rules/records/ledger"
	"filemill/rules/records/stream"
	"filemill/rules/records/table"
	"filemill/rules/value"
)

// demand is what a step's columns ask of a file. It decides whether they are
// made from the file's records, or list the file by its facts alone.
type demand struct {
	expressions []*lang.Expr
	reads       []string // the columns that are looked for in records
	needs       []string // those of reads that no fact stands in for
	either      []string // those of reads that are facts too
	namesFact   bool     // something is read as file.NAME
	locates     bool     // something says which file a row is of
	hasReason   bool     // something is on_error's `error`, so the file may well be unreadable
	factsOnly   bool     // nothing needs a record
}

// demandOf returns the demand of columns, and of the keys that they are sorted by.
func demandOf(b *step.Builder, columns, keys []table.Column) *demand {
	all := slices.Concat(columns, keys)
	d := &demand{reads: flow.Reads(all...), needs: flow.Needs(all...)}
	d.factsOnly = len(columns) > 0 && len(d.needs) == 0 && !b.Scope.Grouped
	for _, c := range all {
		for _, e := range flow.Expressions(c) {
			d.expressions = append(d.expressions, e)
			for _, v := range e.Vars() {
				d.noteFact(v)
			}
			if _, err := lang.Compile(e.String(), b.Scope.Config(scope.OfFiles)); err != nil {
				d.factsOnly = false
			}
		}
	}
	return d
}

func (d *demand) noteFact(v *lang.Var) {
	if v.Traits&scope.OfFile == 0 {
		return
	}
	d.locates, d.hasReason = d.locates || locatesFile(v.Name), d.hasReason || v.Traits&scope.IsReason != 0
	if strings.HasPrefix(v.Name, "file.") {
		d.namesFact = true
	} else {
		d.either = append(d.either, v.Name)
	}
}

// supply is what some files have to meet a demand with.
type supply struct {
	*demand
	c       *step.Context
	files   []*tree.File
	columns *flow.Columns
	unknown *flow.Unknown
	asked   bool // an earlier step has asked for some file's records
	inPart  bool // some files may never be read
	listing bool // each file that carries no records is one row
}

func (d *demand) from(c *step.Context, files []*tree.File) (s *supply, err error) {
	s = &supply{demand: d, c: c, files: files, columns: flow.ColumnsOf(c, files), unknown: flow.Expect(d.needs, c.Node.Names, len(files)).For(files, d.expressions...)}
	s.asked = slices.ContainsFunc(files, func(f *tree.File) bool { return f.Records() != nil && f.Records().Asked })
	if s.listing = d.factsOnly; s.listing && !s.asked && !d.hasReason {
		s.listing, err = s.lists()
	}
	return s, err
}

// recordsOf returns the records to make f's rows of, and the lang.Env for them.
func (s *supply) recordsOf(f *tree.File) (stream.Source, lang.Env) {
	if f.Records() == nil && s.listing {
		return oneRow(), f
	}
	return flow.For(s.c, flow.Of(s.c, f), s.expressions...), s.columns.Env(f)
}

// join returns the rows that each gives for the files, one after another. failed is told of a file that fails.
func (s *supply) join(each func(*tree.File) (stream.Source, error), failed func(*tree.File, error) error) stream.Source {
	return table.Concat(len(s.files), func(i int) (stream.Source, error) {
		if !s.inPart {
			flow.Prepare(s.c, s.files, i)
		}
		return each(s.files[i])
	}, func(i int, err error) error {
		if fault := s.unknown.Fault(); fault != nil {
			return fault
		}
		return failed(s.files[i], err)
	})
}

// oneRow is a record with no columns, so that every name is a fact.
func oneRow() stream.Source {
	schema := &value.Schema{}
	return stream.List{Header: stream.Header{Schema: schema}, Records: []*value.Record{{Schema: schema}}}
}

// lists decides whether columns that could all be facts, such as name and date,
// list the files or are the files' own. Where it could be either, it fails:
// rows of the wrong kind would look like any others.
func (s *supply) lists() (bool, error) {
	files := s.files
	tables := tree.Without(files, func(f *tree.File) bool { return !mayBeTable(f) })
	allTables := len(tables) == len(files)
	if len(tables) == 0 || s.locates && !allTables {
		return true, nil
	}
	index := s.columns
	if !allTables {
		index = flow.ColumnsOf(s.c, tables)
	}
	var own, facts []string
	others := false // some name that does not locate the file is no column
	for _, name := range s.either {
		if index.Has(name) {
			own = append(own, name)
		} else {
			facts, others = append(facts, name), others || !locatesFile(name)
		}
	}
	switch {
	case own == nil: // A failed export shows no columns, and is no reason for a listing.
		return s.locates || !allTables || slices.ContainsFunc(files, hasBytes), nil
	case allTables && facts == nil && !s.namesFact:
		return false, nil
	case others && (s.locates || !allTables):
		return true, nil
	}
	return false, step.Mistake(tree.Failf("unknown_column", "%s is a column in some of these files, and a fact of every file: "+
		"write file.%[1]s to list the files, or put extract before format to take their records", own[0]))
}

func mayBeTable(f *tree.File) bool {
	kind := media.Type(f.Ext())
	return !f.IsDir() && (kind == "spreadsheets" || kind == "data" || f.IsText())
}

func hasBytes(f *tree.File) bool {
	stamp, err := f.Body().Stat()
	return err != nil || stamp.Size > 0
}

func locatesFile(name string) bool {
	return name == "path" || name == "filename" || name == ledger.FileColumn || strings.HasPrefix(name, "file.")
}
