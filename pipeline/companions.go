package pipeline

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// foundSet is a set as it lies before the run.
type foundSet struct {
	*sets.Set
	dir *tree.Folder
}

func (s foundSet) path(i int) string { return s.dir.Join(s.Members[i].Name) }

// setsAtStart returns the sets in the folders of the run's files, by each table that the job uses.
func (r *run) setsAtStart(c *step.Context) (all []foundSet) {
	seen := map[*tree.Folder]bool{nil: true}
	for _, source := range r.sources {
		if seen[source.Dir] {
			continue
		}
		seen[source.Dir] = true
		for _, table := range r.job.Does.Sets {
			for _, set := range c.SetsIn(source.Dir, table, false) {
				all = append(all, foundSet{set, source.Dir})
			}
		}
	}
	return all
}

// forSets returns the corrections with those that they imply for the other members of sets.
// A member that has a correction of its own keeps it.
func (all Corrections) forSets(found []foundSet) (Corrections, error) {
	implied := maps.Clone(all)
	for _, set := range found {
		for i := range set.Members {
			c, corrected := all[set.path(i)]
			if !corrected {
				continue
			}
			follows, err := all.follow(set, i, c)
			if err != nil {
				return nil, &CorrectionError{Path: set.path(i), Err: err}
			}
			for j, c := range follows {
				if _, has := implied[set.path(j)]; !has {
					implied[set.path(j)] = c
				}
			}
		}
	}
	return implied, nil
}

// follow returns what the correction c of member i means for the others.
func (all Corrections) follow(set foundSet, i int, c Correction) (map[int]Correction, error) {
	follows := map[int]Correction{}
	name, member := filepath.Base(c.To), set.Members[i]
	stem, keepsEnding := strings.CutSuffix(name, set.Names("", nil)[i])
	if parts := strings.Split(name, "."); member.Role == sets.Sidecar { // It may gain a tag, such as a language, that the others must not.
		stem = strings.Join(parts[:max(1, min(strings.Count(set.Stem, ".")+1, len(parts)-1))], ".")
	} else if !keepsEnding {
		stem, _ = naming.Split(name)
	}
	switch {
	case c.Verb == CopyTo && set.KeepsNames():
		return nil, fmt.Errorf("the set of %s is copied as a whole, so its copy can only be left out", set.Members[set.Binder()].Name)
	case c.Verb == Move && set.KeepsNames() && name != member.Name:
		return nil, fmt.Errorf("the set of %s is held together by its names, so all keep theirs: give only another folder", set.Members[set.Binder()].Name)
	case (c.Verb == Move || c.Verb == CopyTo) && member.Role == sets.Volume && !keepsEnding:
		return nil, fmt.Errorf("a volume is found by its ending, so it must keep %s", set.Names("", nil)[i])
	}
	if err := all.checkWhole(set, i, c); err != nil {
		return nil, err
	}
	stays := func(member int) bool { return all[set.path(member)].Verb != Trash }
	for j, name := range set.Names(stem, nil) {
		switch m := set.Members[j]; {
		case c.Verb == Leave:
			follows[j] = c
		case c.Verb != Trash:
			follows[j] = Correction{Verb: c.Verb, To: filepath.Join(filepath.Dir(c.To), name)}
		case m.Role >= sets.Sidecar && !slices.ContainsFunc(m.Describes, stays):
			follows[j] = c
		}
	}
	return follows, nil
}

// checkWhole refuses a correction that would part an archive's volumes, a page from its folder, or a cue sheet from its audio. Those are of no use apart.
func (all Corrections) checkWhole(set foundSet, i int, c Correction) error {
	isBound := func(j int) bool {
		return set.Members[j].Role == sets.Volume || set.Members[j].Role == sets.Assets ||
			set.KeepsNames() && (j == set.Binder() || slices.Contains(set.Members[set.Binder()].Describes, j))
	}
	for j, m := range set.Members {
		other, corrected := all[set.path(j)]
		switch {
		case !isBound(i) || !isBound(j):
		case corrected && (other.Verb != c.Verb || filepath.Dir(other.To) != filepath.Dir(c.To)),
			!corrected && c.Verb == Trash && m.Role < sets.Sidecar:
			return fmt.Errorf("it is of no use without %s: do the same with both", m.Name)
		}
	}
	return nil
}
