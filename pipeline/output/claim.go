package output

import (
	"path/filepath"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
)

// Claim implements step.Owner. It needs no saved state: a file is an output if
// it lies where another file's results go, or if only the pattern can have named it.
func (o *Output) Claim(c *step.Context, files []*tree.File) error {
	if err := o.claimByPlace(c, files); err != nil || o.pattern == nil || o.InPlace || c.OneStep && o.fixed {
		return err
	}
	var root *tree.Folder
	var matches func(dir, name string) bool
	distinctive := false
	for _, f := range files {
		if base, _, err := o.bases(c, f); err == nil && base != root {
			root = base
			matches, distinctive = o.pattern.Matcher(base.Path, o.ext)
		}
		if distinctive && matches(f.Dir.Path, f.Name) {
			c.Presume(f)
		}
	}
	return nil
}

func (o *Output) claimByPlace(c *step.Context, files []*tree.File) error {
	if o.fixed {
		if o.InPlace || c.OneStep && len(files) == 1 {
			return nil
		}
		files = files[:min(len(files), 1)]
	} else if c.Node.OfEntries || c.Node.Rescues || o.pattern != nil && o.pattern.Has(scope.FromStep) {
		return nil // Where these go shows only when the step has run.
	}
	places := make([]place, len(files))
	err := c.Parallel(len(files), func(m *lang.Machine, i int) {
		places[i], _ = o.locate(c, m, files[i]) // The step itself will meet the error.
	})
	var m lang.Machine
	starts := startingAt{c: c}
	for i, f := range files {
		if other := starts.find(places[i]); other != nil && (o.fixed || other != f && c.Node.MayTake(&m, f)) {
			c.Own(other)
		}
	}
	return err
}

// MayWrite implements step.Owner.
func (o *Output) MayWrite(c *step.Context, path string) bool {
	if o.pattern == nil {
		return false
	}
	matches, _ := o.pattern.Matcher(c.SharedBase(), o.ext)
	return matches(filepath.Dir(path), filepath.Base(path))
}

// startingAt finds the job's files by the places where they start.
type startingAt struct {
	c       *step.Context
	folders map[*tree.Folder]map[string]*tree.File
}

func (s *startingAt) find(at place) *tree.File {
	if at.dir == nil || len(s.c.StartingIn(at.dir)) == 0 {
		return nil
	}
	if s.folders == nil {
		s.folders = map[*tree.Folder]map[string]*tree.File{}
	}
	if s.folders[at.dir] == nil {
		files := s.c.StartingIn(at.dir)
		s.folders[at.dir] = make(map[string]*tree.File, len(files))
		for _, f := range files {
			s.folders[at.dir][at.dir.Key(f.Source.Name())] = f
		}
	}
	return s.folders[at.dir][at.dir.Key(at.name)]
}

// claimLate takes input, the file of the job's that starts at t's path, out of the run if it is the work of
// an earlier run after all. input may be nil.
func (o *Output) claimLate(c *step.Context, t *Target, input *tree.File) {
	if input == nil || input.Source.Standing() == tree.Own {
		return
	}
	switch feeds := t.feeds(input); {
	case !feeds && input.Moved() && !c.Fate(input).Leaves: // The job only renames it, so it is the user's.
	case !feeds:
		c.Own(input)
	case o.InPlace || t.onlyFeeder() != nil && !c.Fate(input).Leaves: // It is the output's own source.
	default:
		c.Presume(input)
	}
}
