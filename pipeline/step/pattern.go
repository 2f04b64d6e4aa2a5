package step

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Pattern is a template that gives a path. Folders come only from the job's own
// text and from trusted variables; any other value is made safe as part of one name.
type Pattern struct {
	Pos      option.Pos
	Text     string
	parts    []part
	traits   uint16
	settings *Settings
	scope    *scope
}

type part struct {
	lang.Part
	role    naming.Role
	traits  uint16
	trusted bool // its slashes are folders
	asIs    bool // the file's own name, which is valid where it stands
}

// Pattern compiles a path. It returns nil if t was not given or is mistaken.
func (b *Builder) Pattern(t option.Text) *Pattern {
	template := b.Template(t)
	if template == nil {
		return nil
	}
	if strings.TrimSpace(t.Value) == "" {
		b.Refuse(t.Pos, "the path is empty")
		return nil
	}
	p := &Pattern{Pos: t.Pos, Text: t.Value, settings: b.Settings, scope: b.scope}
	for _, raw := range template.Parts {
		b.KeepModelOut(t, raw.Expr)
		p.parts = append(p.parts, classify(raw))
		p.traits |= Traits(raw.Expr)
	}
	return p
}

// CountingPattern compiles a path that may use seq.
func (b *Builder) CountingPattern(t option.Text) *Pattern {
	b.scope.counting = true
	p := b.Pattern(t)
	b.scope.counting = false
	if p == nil {
		return nil
	}
	for i, seq := range p.parts {
		if seq.traits&IsSeq == 0 {
			continue
		}
		if _, bare := seq.Expr.Bare(); !bare || slices.ContainsFunc(p.parts[i+1:], func(q part) bool { return q.traits&IsSeq != 0 || strings.Contains(q.literal(), "/") }) {
			b.Refuse(t.Pos, "seq must stand once and alone in the name, not in a folder: write {seq} or {seq:03d}, and set `start` to count from elsewhere")
			return nil
		}
		if width := strings.TrimSuffix(seq.Format, "d"); width != "" && (width[0] != '0' || strings.Trim(width, "0123456789") != "") {
			b.Refuse(t.Pos, "seq is padded with zeros or not at all: write {seq} or {seq:03d}")
			return nil
		}
	}
	return p
}

func classify(raw lang.Part) part {
	p := part{Part: raw, trusted: true}
	if raw.Expr == nil {
		return p
	}
	name, bare := raw.Expr.Bare()
	vars := raw.Expr.Vars()
	p.traits, p.trusted = Traits(raw.Expr), allHave(raw.Expr.Sources(), Trusted)
	switch {
	case p.traits&IsSeq != 0:
		p.role = naming.Seq
	case slices.ContainsFunc(raw.Expr.Sources(), func(v *lang.Var) bool { return v.Traits&FromName != 0 }):
		p.role, p.asIs = naming.Own, bare && name != ""
	case len(vars) > 0 && allHave(vars, IsDate) && len(raw.Expr.Sources()) > 0:
		p.role = naming.Date
	case p.traits&OfFile != 0:
		p.role = naming.Value
	}
	return p
}

func (p part) literal() string {
	if p.Expr == nil {
		return p.Text
	}
	return ""
}

// Has reports whether any variable of the pattern has one of traits.
func (p *Pattern) Has(traits uint16) bool { return p.traits&traits != 0 }

func isExt(p *part) bool {
	vars := p.Expr.Vars()
	return len(vars) == 1 && vars[0].Traits&FromStep == 0 && strings.TrimPrefix(vars[0].Name, "file.") == "ext"
}

// Folder returns the folder that dir, a Rendered's, stands for. A relative one starts at base.
func (r *Run) Folder(dir string, base *Folder) (*Folder, error) {
	return r.Tree.Folder(r.Abs(dir, base.Path))
}

// Path evaluates the pattern for f and returns a loaded folder and a name in it.
// A relative path starts at f's input, one with no slash is in f's folder, and
// the name is "" if the pattern ends in a slash. Only Run.Load keeps it from
// being safe for many goroutines.
func (p *Pattern) Path(r *Run, m *lang.Machine, f *File) (*Folder, string, error) {
	d, name, err := p.locate(r, m, f, f.Root(), f.Dir)
	if err == nil {
		err = r.Load(d)
	}
	return d, name, err
}

func (p *Pattern) locate(r *Run, m *lang.Machine, f *File, base, home *Folder) (d *Folder, name string, err error) {
	var out Rendered
	if err := p.Render(m, f, &out); err != nil {
		return nil, "", err
	}
	if len(out.Pieces) > 0 {
		whole := naming.Join(out.Pieces, "")
		if name = whole.Head + whole.Tail; name == "." || name == ".." || name == "~" && out.Dir == "" {
			out.Dir, name = out.Dir+name+"/", ""
		}
		name = naming.Of(name).Numbered(1)
	}
	if out.Dir == "" {
		return home, name, nil
	}
	d, err = r.Folder(out.Dir, base)
	return d, name, err
}

// constant returns the text of a part that is the same for every file and run.
func (p *Pattern) constant(q part) (string, bool) {
	if q.Expr == nil {
		return q.Text, true
	}
	if q.traits&(OfFile|IsDate) != 0 {
		return "", false
	}
	var m lang.Machine
	text, err := m.Part(&q.Part, constants{p.scope}, nil)
	return filepath.ToSlash(text), err == nil
}

// NamesFolders reports whether the pattern can lead out of a file's folder.
func (p *Pattern) NamesFolders() bool {
	return slices.ContainsFunc(p.parts, func(q part) bool {
		text, _ := p.constant(q)
		return strings.Contains(text+q.Format, "/") || q.trusted && q.traits&OfFile != 0 && strings.Contains(q.Expr.String(), "/")
	})
}

// CutExt removes a last {ext} or .{ext}, since the extension is kept anyway. One
// that changes the extension, such as .{upper(ext)}, is returned.
func (p *Pattern) CutExt() *lang.Part {
	n := len(p.parts) - 1
	if n < 1 || p.parts[n].Expr == nil || !isExt(&p.parts[n]) {
		return nil
	}
	last, before := p.parts[n], &p.parts[n-1]
	_, bare := last.Expr.Bare()
	dotted := strings.HasSuffix(before.literal(), ".")
	// After another separator, as in {name}_{ext}, it is a part of the name.
	if text := before.literal(); !bare && !dotted || text != "" && strings.ContainsAny(text[len(text)-1:], "/_- ") {
		return nil
	}
	if p.parts = p.parts[:n]; dotted {
		before.Text = strings.TrimSuffix(before.Text, ".")
	}
	if bare {
		return nil
	}
	return &last.Part
}
