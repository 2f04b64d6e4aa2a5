package tree

import (
	"path"

	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/files/sets"
)

// Sidecars returns the files that lie beside s before the run and could hold a
// photo's date, by their folded names. Any goroutine may call it.
func (s *Source) Sidecars() map[string]*Source {
	if !s.OnDisk() {
		return s.sidecars[path.Dir(s.name)]
	}
	found, _ := s.Dir.sidecars.Get(func() (map[string]*Source, error) {
		found := map[string]*Source{}
		entries, _ := s.Dir.Listing() // A folder that cannot be listed shows none.
		for _, e := range entries {
			if e.Type == 0 && media.IsSidecar(e.Name) && s.tree.Permit(s.Dir.Join(e.Name)) == nil {
				found[naming.Fold(e.Name)] = &s.tree.Sources(Origin{Root: s.Dir, Dir: s.Dir}, e.Name)[0]
			}
		}
		return found, nil
	})
	return found
}

// Records returns what sets.Records says of the folder that s lies in before the run. Any goroutine may call it.
func (s *Source) Records() map[string][]string {
	if !s.OnDisk() {
		return nil
	}
	records, _ := s.Dir.records.Get(func() (map[string][]string, error) {
		listing, _ := s.Dir.Listing() // A folder that cannot be listed shows none.
		return sets.Records(func(yield func(string, bool) bool) {
			for _, e := range listing {
				if e.Type == 0 && !yield(e.Name, false) {
					return
				}
			}
		}), nil
	})
	return records
}

// listAsSidecar lets the other entries of its archive find s, if it is one.
func (s *Source) listAsSidecar() {
	if !media.IsSidecar(s.name) {
		return
	}
	dir := path.Dir(s.name)
	if s.sidecars == nil {
		s.sidecars = map[string]map[string]*Source{}
	}
	if s.sidecars[dir] == nil {
		s.sidecars[dir] = map[string]*Source{}
	}
	s.sidecars[dir][naming.Fold(s.Name())] = s
}
