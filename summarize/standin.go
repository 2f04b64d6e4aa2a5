package summarize

import (
	"slices"
	"strings"
)

const byRules = " (chosen by rules, not a model):"

// StandIn returns the file's own key lines, labelled so that nobody takes them for a model's.
func (r *Request) StandIn() string {
	if r.Skill.Template().Line {
		return tidy("Key sentence" + byRules + " " + r.Excerpt.Lead)
	}
	return tidy("Key sentences" + byRules + "\n- " + strings.Join(r.Excerpt.Gist, "\n- "))
}

// IsStandIn reports whether a text holds a stand-in. In a table, its label is all that says so.
func IsStandIn(text string) bool { return strings.Contains(text, byRules) }

// StandIns says which stand-ins each of a run's summaries by the model replaces.
type StandIns struct{ by map[string][]string }

// Add notes that a summary replaces a stand-in.
func (s *StandIns) Add(summary, standIn string) {
	if s.by == nil {
		s.by = map[string][]string{}
	}
	if !slices.Contains(s.by[summary], standIn) {
		s.by[summary] = append(s.by[summary], standIn)
	}
}

// For returns the stand-ins that a summary replaces.
func (s *StandIns) For(summary string) []string { return s.by[summary] }
