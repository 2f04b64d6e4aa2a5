package files

import (
	"slices"
	"strings"

	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
)

// destination works out where f would go if its name were stem and ext.
func (s *namer) destination(f *tree.File, stem, ext string) (destination, error) {
	to := destination{file: f, dir: f.Dir}
	newExt, err := s.render(f, stem, ext)
	if err != nil {
		return to, err
	}
	nth, numbered := s.unwrap(f, stem, ext)
	if s.out.Dir != "" {
		if to.dir, err = s.folder(f); err != nil {
			return to, err
		}
	}
	if newExt, err = s.extension(f, newExt); err != nil {
		return to, err
	}
	pieces := s.out.Pieces
	name := naming.Join(pieces, newExt)
	if has(pieces, naming.Seq) {
		to.more = s.counting(pieces, name)
		to.more.counts = !numbered || s.renumber
	}
	if to.dir != f.Dir || to.counts() {
		nth = 0
	}
	// Most files of most runs stay, so their name is not spelled again.
	if nth == 0 && name == (naming.Name{Head: stem, Ext: ext}) && len(stem)+len(ext)+1 == len(f.Name) {
		to.name, to.ext = f.Name, uint8(len(ext))
	} else {
		to.spell(name, nth)
	}
	to.fixed = !slices.ContainsFunc(pieces, func(p naming.Piece) bool { return p.Role != naming.Literal })
	if name.Head == "" && name.Tail == "" || to.name == "." || to.name == ".." || strings.ContainsRune(to.name, 0) {
		return to, tree.Skipf("missing_value", "its new name would be %q", to.name)
	}
	return to, nil
}

func has(pieces []naming.Piece, role naming.Role) bool {
	return slices.ContainsFunc(pieces, func(p naming.Piece) bool { return p.Role == role })
}

// render sets s.out to the pattern's pieces for a file named stem and ext, and
// returns the extension that goes after them.
func (s *namer) render(f *tree.File, stem, ext string) (string, error) {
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
// Another spelling of the file's format, such as jpg for jpeg, becomes its extension.
func (s *namer) undouble(ext string) string {
	last := &s.out.Pieces[len(s.out.Pieces)-1]
	if ext == "" || last.Role == naming.Own && !s.out.EndsWithExt {
		return ext
	}
	cut := len(last.Text) - len(ext) - 1
	if cut < 0 || last.Text[cut] != '.' || !strings.EqualFold(last.Text[cut+1:], ext) {
		_, other := naming.Split("_" + last.Text)
		if !media.SameFormat(other, ext) {
			return ext
		}
		cut, ext = len(last.Text)-len(other)-1, other
	}
	if last.Role == naming.Own {
		ext = last.Text[cut+1:]
	}
	last.Text = last.Text[:cut]
	if cut == 0 && len(s.out.Pieces) > 1 {
		s.out.Pieces = s.out.Pieces[:len(s.out.Pieces)-1]
	}
	return ext
}

// unwrap looks whether the pattern has made stem already. If so, s.out keeps
// stem's dates and number around the name inside, and nth is its conflict number.
func (s *namer) unwrap(f *tree.File, stem, ext string) (nth int, wrapped bool) {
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
			owns++
			if len(s.found[i]) > len(inner) {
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
func (s *namer) rewrap(f *tree.File, inner, ext string, several bool) bool {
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

func (s *namer) folder(f *tree.File) (*tree.Folder, error) {
	if s.out.Dir != s.lastDir || f.Root() != s.lastRoot {
		d, err := s.pattern.Folder(s.c, s.out.Dir, f.Root())
		if err != nil {
			return nil, err
		}
		s.lastDir, s.lastRoot, s.lastFolder = s.out.Dir, f.Root(), d
	}
	return s.lastFolder, nil
}

func (s *namer) extension(f *tree.File, kept string) (string, error) {
	if s.ext == nil || f.IsDir() {
		return kept, nil
	}
	const longest = 32
	ext, err := s.m.Render(s.ext, f, nil)
	if ext = naming.Safe(strings.Trim(ext, ". ")); len(ext) > longest {
		return "", tree.Skipf("missing_value", "%q is too long for an extension", ext)
	}
	return ext, err
}
