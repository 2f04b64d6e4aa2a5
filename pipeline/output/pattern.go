package output

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// Pattern is a template that gives a path. Folders come only from the job's own
// text, from trusted variables, and from a table's cell that is the whole
// pattern. Any other value is made safe as part of one name.
type Pattern struct {
	Pos       option.Pos
	Text      string
	parts     []part
	traits    uint16
	isCell    bool // it is one cell of a table, and nothing else
	settings  *step.Settings
	constants lang.Env
}

type part struct {
	lang.Part
	role      naming.Role
	traits    uint16
	trusted   bool // its slashes are folders
	asIs      bool // the file's own name, which is valid where it stands
	perRecord bool
}

// NewPattern compiles a path. It returns nil if t was not given or is mistaken.
func NewPattern(b *step.Builder, t option.Text, level scope.Level) *Pattern {
	template := b.Template(t, level)
	if template == nil {
		return nil
	}
	if strings.TrimSpace(t.Value) == "" {
		b.Refuse(t.Pos, "the path is empty")
		return nil
	}
	p := &Pattern{Pos: t.Pos, Text: t.Value, settings: b.Settings, constants: b.Scope.Variables}
	for _, raw := range template.Parts {
		b.KeepModelOut(t, raw.Expr)
		p.parts = append(p.parts, classify(raw))
		p.traits |= p.parts[len(p.parts)-1].traits
	}
	if only := p.parts[0]; len(p.parts) == 1 && only.traits&scope.FromTable != 0 && only.Format == "" {
		p.isCell = scope.AllHave(only.Expr.Sources(), scope.FromTable|scope.FromName|scope.Trusted) && !only.perRecord
	}
	return p
}

// NewCountingPattern compiles a path that may use seq.
func NewCountingPattern(b *step.Builder, t option.Text) *Pattern {
	b.Scope.Counting = true
	p := NewPattern(b, t, scope.OfFiles)
	b.Scope.Counting = false
	if p == nil {
		return nil
	}
	for i, seq := range p.parts {
		if seq.traits&scope.IsSeq == 0 {
			continue
		}
		isSeqOrSlash := func(q part) bool { return q.traits&scope.IsSeq != 0 || strings.Contains(q.literal(), "/") }
		if _, bare := seq.Expr.Bare(); !bare || slices.ContainsFunc(p.parts[i+1:], isSeqOrSlash) {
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
	vars, sources := raw.Expr.Vars(), raw.Expr.Sources()
	p.traits, p.trusted = scope.Traits(raw.Expr), scope.AllHave(sources, scope.Trusted)
	if p.perRecord = len(raw.Expr.Columns()) > 0; p.perRecord {
		p.traits |= scope.OfFile | scope.FromStep
		p.trusted = p.trusted && len(raw.Expr.Unknown()) == 0
	}
	if p.traits&scope.FromTable != 0 {
		p.traits |= scope.OfFile | scope.FromStep
	}
	switch {
	case p.traits&scope.IsSeq != 0:
		p.role = naming.Seq
	case p.traits&scope.FromTable != 0:
		p.role = naming.Value
	case slices.ContainsFunc(sources, func(v *lang.Var) bool { return v.Traits&(scope.FromName|scope.IsDate) == scope.FromName }):
		p.role, p.asIs = naming.Own, bare && name != ""
	case !p.perRecord && scope.AllHave(vars, scope.IsDate) && len(sources) > 0:
		p.role = naming.Date
	case p.traits&scope.OfFile != 0:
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

// doubtful returns the facts in p, which may be nil, that could have been meant as columns.
// Those that make up a file's name are what anyone expects in a path.
func (p *Pattern) doubtful() (names []string) {
	for i := 0; p != nil && i < len(p.parts); i++ {
		if e := p.parts[i].Expr; e != nil {
			names = append(names, e.Aliases()...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "name" || name == "filename" || name == "ext" })
}

func isExt(p *part) bool {
	vars := p.Expr.Vars()
	return len(vars) == 1 && p.traits&scope.FromStep == 0 && strings.TrimPrefix(vars[0].Name, "file.") == "ext"
}

// Path evaluates the pattern for f and returns a loaded folder and a name in it.
// A relative path starts at f's input, one with no slash is in f's folder, and
// the name is "" if the pattern ends in a slash.
func (p *Pattern) Path(c *step.Context, m *lang.Machine, f *tree.File) (*tree.Folder, string, error) {
	d, name, err := p.locate(c, m, f, f.Root(), f.Dir)
	if err == nil {
		err = c.Load(d)
	}
	return d, name, err
}

func (p *Pattern) locate(c *step.Context, m *lang.Machine, f *tree.File, base, home *tree.Folder) (d *tree.Folder, name string, err error) {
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
	d, err = p.Folder(c, out.Dir, base)
	return d, name, err
}

// Folder returns the folder that dir, a Rendered's, stands for. A relative one starts at base.
func (p *Pattern) Folder(c *step.Context, dir string, base *tree.Folder) (*tree.Folder, error) {
	d, err := c.Folder(c.Abs(dir, base.Path))
	if err == nil && p.isCell && !d.IsIn(base) {
		return nil, tree.Failf("bad_content", "%s gives %s, which a link leads out of the input", p.parts[0].Expr, dir)
	}
	return d, err
}

// constant returns the text of a part that is the same for every file and run.
func (p *Pattern) constant(q part) (string, bool) {
	if q.Expr == nil {
		return q.Text, true
	}
	if q.traits&(scope.OfFile|scope.IsDate) != 0 {
		return "", false
	}
	var m lang.Machine
	text, err := m.Part(&q.Part, p.constants, nil)
	return filepath.ToSlash(text), err == nil
}

// namesFolders reports whether the pattern can lead out of a file's folder.
func (p *Pattern) namesFolders() bool {
	return p.isCell || slices.ContainsFunc(p.parts, func(q part) bool {
		text, _ := p.constant(q)
		return strings.Contains(text+q.Format, "/") || q.trusted && q.traits&scope.OfFile != 0 && strings.Contains(q.Expr.String(), "/")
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
	p.parts = p.parts[:n]
	if dotted {
		before.Text = strings.TrimSuffix(before.Text, ".")
	}
	if bare {
		return nil
	}
	return &last.Part
}
