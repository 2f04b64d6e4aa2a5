package output

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/scope"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// Rendered is what a Pattern gives for one file. Rendering into it again reuses its memory.
type Rendered struct {
	Dir string // as the pattern spells it, ending in a slash; "" if it names no folder
	// Pieces make the last part. There are none if the pattern ends in a slash.
	Pieces []naming.Piece
	// EndsWithExt says that the last piece was made from the whole file name.
	EndsWithExt bool

	dir      []byte // Dir, while it is built
	lastDir  string // the Dir before, which saves making the same string again
	tainted  bool   // the part at hand holds text from the file
	emptyVar string // a placeholder in that part which gave no text
	led      bool   // such a placeholder, or one with text from the file, starts that part
}

// Render evaluates the pattern for f.
func (p *Pattern) Render(m *lang.Machine, f *tree.File, into *Rendered) error {
	*into = Rendered{Pieces: into.Pieces[:0], dir: into.dir[:0], lastDir: into.lastDir}
	var place []string
	if records := f.Records(); records != nil {
		place = records.Place
	}
	for i := range p.parts {
		part := &p.parts[i]
		text := part.Text
		var err error
		switch {
		case part.perRecord && len(place) > 0:
			text, place = place[0], place[1:]
		case part.Expr != nil:
			text, err = m.Part(&part.Part, f, nil)
		}
		if err == nil && p.isCell {
			err = into.takeCell(part, text)
		} else if err == nil {
			err = into.take(part, text, i == 0)
		}
		if err != nil {
			return err
		}
	}
	if string(into.dir) != into.lastDir {
		into.lastDir = string(into.dir)
	}
	into.Dir = into.lastDir
	return into.endName(f)
}

func (r *Rendered) take(p *part, text string, first bool) error {
	if filepath.Separator != '/' && p.trusted {
		text = filepath.ToSlash(text)
	}
	if first && p.traits&scope.FromFolder != 0 && strings.HasPrefix(text, "~") {
		r.dir = append(r.dir, "./"...)
	}
	format := p.Format
	if folders := p.trusted || strings.Contains(format, "/"); folders {
		for before, after, ok := strings.Cut(text, "/"); ok; before, after, ok = strings.Cut(text, "/") {
			r.push(p, before, "")
			if err := r.endFolder(first); err != nil {
				return err
			}
			text, first = after, false
		}
		format = format[strings.LastIndexByte(format, '/')+1:]
	}
	r.push(p, text, format)
	return nil
}

// takeCell takes a path from a table. It may name folders below where it starts, and no others.
func (r *Rendered) takeCell(p *part, text string) error {
	names := strings.Split(strings.ReplaceAll(strings.TrimSpace(text), `\`, "/"), "/")
	if first := names[0]; slices.Contains(names, "..") || len(names) > 1 && (first == "" || first == "~" || len(first) == 2 && first[1] == ':') {
		return tree.Failf("bad_content", "%s gives %s, and a table may only name folders below the input", p.Expr, value.Quote(text))
	}
	last := len(names) - 1
	for _, name := range names[:last] {
		if name != "" && name != "." {
			r.push(p, name, "")
		}
		if err := r.endFolder(false); err != nil {
			return err
		}
	}
	if names[last] != "" || last == 0 {
		r.push(p, names[last], "")
	}
	return nil
}

func (r *Rendered) push(p *part, text, format string) {
	if !p.trusted && !p.asIs {
		text = naming.Safe(text)
	}
	r.led = r.led || len(r.Pieces) == 0 && !p.trusted && !p.asIs
	if text == "" {
		if !p.trusted && !isExt(p) {
			r.emptyVar = p.Expr.String()
		}
		return
	}
	if p.role == naming.Date && format == "" {
		format = "%Y-%m-%d"
	}
	r.tainted = r.tainted || !p.trusted
	r.EndsWithExt = p.role == naming.Own && p.traits&scope.WithExt != 0
	r.Pieces = append(r.Pieces, naming.Piece{Role: p.role, Text: text, Format: format})
}

// endFolder closes a part that a slash follows. An empty one is left out, but
// at the very start it is the root of the disk.
func (r *Rendered) endFolder(first bool) error {
	name := naming.Join(r.Pieces, "")
	text := name.Head + name.Tail
	if err := r.checkEmpty(); err != nil {
		return err
	}
	if r.tainted {
		text = naming.SafePart(naming.Safe(text))
	}
	switch {
	case text != "" || first:
		r.dir = append(append(r.dir, text...), '/')
	case len(r.dir) == 0:
		r.dir = append(r.dir, "./"...)
	}
	r.Pieces, r.tainted, r.led, r.emptyVar, r.EndsWithExt = r.Pieces[:0], false, false, "", false
	return nil
}

func (r *Rendered) checkEmpty() error {
	if r.emptyVar != "" && !slices.ContainsFunc(r.Pieces, func(p naming.Piece) bool { return p.Text[0] != '.' }) {
		return tree.Skipf("missing_value", "%s is empty for this file, which would leave a name empty", r.emptyVar)
	}
	return nil
}

// endName keeps a value from hiding the file or making its name a device's.
func (r *Rendered) endName(f *tree.File) error {
	if err := r.checkEmpty(); err != nil || len(r.Pieces) == 0 || !r.led {
		return err
	}
	switch first := &r.Pieces[0]; {
	case first.Role == naming.Value && len(r.Pieces) == 1:
		first.Text = naming.SafePart(first.Text)
	case first.Role == naming.Own && strings.HasPrefix(f.Name, "."): // It is hidden already.
	case first.Role == naming.Value || first.Text[0] == '.':
		first.Text = naming.Unhidden(first.Text)
	}
	return nil
}
