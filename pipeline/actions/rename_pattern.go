package actions

import (
	"slices"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/files/naming"
)

// wish works out where f would go if its name were stem and ext.
func (s *wisher) wish(f *step.File, stem, ext string) (wish, error) {
	w := wish{file: f, dir: f.Dir}
	newExt, err := s.render(f, stem, ext)
	if err != nil {
		return w, err
	}
	nth, numbered := s.unwrap(f, stem, ext)
	if s.out.Dir != "" {
		if w.dir, err = s.folder(f); err != nil {
			return w, err
		}
	}
	if newExt, err = s.extension(f, newExt); err != nil {
		return w, err
	}
	pieces := s.out.Pieces
	name := naming.Join(pieces, newExt)
	if has(pieces, naming.Seq) {
		w.more = s.counting(pieces, name)
		w.more.counts = !numbered || s.renumber
	}
	if w.dir != f.Dir || w.counts() {
		nth = 0
	}
	// Most files of most runs stay, so their name is not spelled again.
	if nth == 0 && name == (naming.Name{Head: stem, Ext: ext}) && len(stem)+len(ext)+1 == len(f.Name) {
		w.name, w.ext = f.Name, uint8(len(ext))
	} else {
		w.spell(name, nth)
	}
	w.fixed = !slices.ContainsFunc(pieces, func(p naming.Piece) bool { return p.Role != naming.Literal })
	if name.Head == "" && name.Tail == "" || w.name == "." || w.name == ".." || strings.ContainsRune(w.name, 0) {
		return w, step.Skipf("missing_value", "its new name would be %q", w.name)
	}
	return w, nil
}

func has(pieces []naming.Piece, role naming.Role) bool {
	return slices.ContainsFunc(pieces, func(p naming.Piece) bool { return p.Role == role })
}

// render sets s.out to the pattern's pieces for a file named stem and ext, and
// returns the extension that goes after them.
func (s *wisher) render(f *step.File, stem, ext string) (string, error) {
	name := naming.Replace(stem, s.replace)
	s.out.Pieces = s.out.Pieces[:0]
	if s.pattern != nil {
		s.as = *f
		if name != f.Stem() {
			s.as.Name = strings.TrimSuffix(name+"."+ext, ".")
		}
		if err := s.pattern.Render(s.m, &s.as, &s.out); err != nil {
			return "", err
		}
	}
	if len(s.out.Pieces) == 0 {
		s.out.Pieces = append(s.out.Pieces, naming.Piece{Role: naming.Own, Text: name})
		return ext, nil
	}
	if !has(s.out.Pieces, naming.Own) {
		for i, p := range s.out.Pieces {
			if p.Role == naming.Value {
				s.out.Pieces[i].Text = naming.Replace(p.Text, s.replace)
			}
		}
	}
	return s.undouble(ext), nil
}

// undouble takes the extension off the last piece, where the pattern spelled it out.
func (s *wisher) undouble(ext string) string {
	last := &s.out.Pieces[len(s.out.Pieces)-1]
	cut := len(last.Text) - len(ext) - 1
	if ext == "" || cut < 0 || last.Text[cut] != '.' || !strings.EqualFold(last.Text[cut+1:], ext) ||
		last.Role == naming.Own && !s.out.EndsWithExt {
		return ext
	}
	if last.Role == naming.Own {
		ext = last.Text[cut+1:]
	}
	if last.Text = last.Text[:cut]; cut == 0 && len(s.out.Pieces) > 1 {
		s.out.Pieces = s.out.Pieces[:len(s.out.Pieces)-1]
	}
	return ext
}

// unwrap looks whether the pattern has made stem already. If so, s.out keeps
// stem's dates and number around the name inside, and nth is its conflict number.
func (s *wisher) unwrap(f *step.File, stem, ext string) (nth int, wrapped bool) {
	pieces := s.out.Pieces
	if len(pieces) == 1 && pieces[0].Role == naming.Own {
		return 0, false
	}
	s.found = slices.Grow(s.found[:0], len(pieces))[:len(pieces)]
	if nth, wrapped = naming.Match(pieces, stem, naming.IsCut(f.Name), s.found); !wrapped {
		return 0, false
	}
	inner, owns := "", 0
	for i, p := range pieces {
		if p.Role == naming.Own {
			if owns++; len(s.found[i]) > len(inner) {
				inner = s.found[i]
			}
		}
	}
	if owns > 0 && !s.rewrap(f, inner, ext, owns > 1) {
		_, _ = s.render(f, stem, ext) // It has rendered once.
		return 0, false
	}
	for i := range s.out.Pieces {
		if p := &s.out.Pieces[i]; p.Role == naming.Date || p.Role == naming.Seq && !s.renumber {
			p.Text = s.found[i]
		}
	}
	return nth, true
}

// rewrap renders the pattern for the name found inside. A pattern that uses the
// name several times has made the stem only if each use comes out as found.
func (s *wisher) rewrap(f *step.File, inner, ext string, several bool) bool {
	was := slices.Clone(s.out.Pieces)
	if _, err := s.render(f, inner, ext); err != nil || len(s.out.Pieces) != len(was) {
		// What the pattern kept of the name is too little for it to work on again.
		_, _ = s.render(f, f.Stem(), ext)
		for i := range s.out.Pieces {
			s.out.Pieces[i].Text = s.found[i]
		}
		return true
	}
	for i, p := range s.out.Pieces {
		if several && p.Role == naming.Own && p.Text != s.found[i] {
			return false
		}
	}
	return true
}

func (s *wisher) folder(f *step.File) (*step.Folder, error) {
	if s.out.Dir != s.lastDir || f.Root() != s.lastRoot {
		d, err := s.run.Folder(s.out.Dir, f.Root())
		if err != nil {
			return nil, err
		}
		s.lastDir, s.lastRoot, s.lastFolder = s.out.Dir, f.Root(), d
	}
	return s.lastFolder, nil
}

func (s *wisher) extension(f *step.File, kept string) (string, error) {
	if s.ext == nil || f.IsDir() {
		return kept, nil
	}
	const longest = 32
	ext, err := s.m.Render(s.ext, f, nil)
	if ext = naming.Safe(strings.Trim(ext, ". ")); len(ext) > longest {
		return "", step.Skipf("missing_value", "%q is too long for an extension", ext)
	}
	return ext, err
}
