package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// HasColumn reports whether any record of the file, before the rules change it,
// has the column. A document has only those of its front matter, and a file that
// cannot be read has none.
func (s *Source) HasColumn(ctx context.Context, name string) bool {
	if s.rules.Regex != nil || s.format() == codec.Text && (!s.isMarkdown || strings.EqualFold(name, "text")) {
		return false
	}
	file, err := s.file(ctx)
	return err == nil && stream.HasColumn(ctx, file, name)
}

// Drops reports whether the rules leave the column out of their records.
func (s *Source) Drops(name string) bool {
	kept := s.rules.kept()
	return kept != nil && !(&value.Schema{Names: kept}).Has(name)
}

// UntestedError says that no record passed a condition which reads a column that none has.
type UntestedError struct{ Names []string }

func (e *UntestedError) Error() string {
	return fmt.Sprintf("where uses %s, which no record has", strings.Join(e.Names, ", "))
}

// untested returns the *UntestedError of a reading that has come to its end, or nil.
func (p *pass) untested() error {
	if p.Where == nil || p.records == 0 || p.passed > 0 {
		return nil
	}
	var names []string
	for i, name := range p.expected {
		inHeader := p.base.Schema != nil && p.file.Format != codec.Log && p.base.Schema.Has(name)
		if !p.seen[i] && !inHeader && slices.Contains(p.Where.Unknown(), name) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	return &UntestedError{names}
}

const codeNoLevels = "no_levels"

// noLevels advises only what the job has not tried.
func noLevels(loose bool) string {
	const cause = "no line has a level, and the layout is not a known one, so its errors cannot be told: "
	if loose {
		return cause + "test the column that shows them, as in message contains \"failed\", or give a regex with a group named level"
	}
	return cause + "set line_boundary_mode: loose to find levels anywhere in a line, or give a regex"
}

// IsGrave reports whether a warning says that the result may be wrong, so that it is never silenced.
func IsGrave(code string) bool { return code == codeNoLevels || code == codec.BadBytes }

// missedLevels reports whether the condition looked for levels in a log that may have some, and found none.
func (p *pass) missedLevels() bool {
	i := slices.Index(p.expected, "level")
	sought := i >= 0 && p.Where != nil && slices.Contains(p.Where.Columns(), "level")
	return sought && !p.seen[i] && p.file.UnknownLayout && p.records > 0 && !p.cut
}
