package actions

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/media"
	"filemill/rules/records/ledger"
)

// lists settles whether columns that could all be facts, such as name and date,
// list the files or are the files' own. Where it could be either, it fails:
// rows of the wrong kind would look like any others.
func (g *gathering) lists() (bool, error) {
	files := g.target.Files
	tables := slices.DeleteFunc(slices.Clone(files), func(f *step.File) bool { return !mayBeTable(f) })
	allTables := len(tables) == len(files)
	if len(tables) == 0 || g.locates && !allTables {
		return true, nil
	}
	index := g.index
	if !allTables {
		index = columnsOf(g.run, tables)
	}
	var own, facts []string
	others := false // some name that does not locate the file is no column
	for _, name := range g.either {
		if index.has(name) {
			own = append(own, name)
		} else {
			facts, others = append(facts, name), others || !locatesFile(name)
		}
	}
	switch {
	case own == nil: // A failed export shows no columns, and is no reason for a listing.
		return g.locates || !allTables || slices.ContainsFunc(files, hasBytes), nil
	case allTables && facts == nil && !g.namesFact:
		return false, nil
	case others && (g.locates || !allTables):
		return true, nil
	}
	return false, step.Failf("unknown_column", "%s is a column in some of these files, and a fact of every file: "+
		"write file.%[1]s to list the files, or put extract before format to take their records", own[0])
}

func mayBeTable(f *step.File) bool {
	kind := media.Type(f.Ext())
	return !f.IsDir() && (kind == "spreadsheets" || kind == "data" || !f.Source.OnDisk())
}

func hasBytes(f *step.File) bool {
	stamp, err := f.Source.Stat()
	return err != nil || stamp.Size > 0
}

func locatesFile(name string) bool {
	return name == "path" || name == "filename" || name == ledger.FileColumn || strings.HasPrefix(name, "file.")
}
