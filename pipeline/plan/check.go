package plan

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Check returns an error if the plan is not well formed. It reads no file.
func (p *Plan) Check() error {
	good := goodDirs{}
	for i := range p.Ops {
		if err := p.checkOp(&p.Ops[i], good); err != nil {
			return fmt.Errorf("change %d of the plan %w", i+1, err)
		}
	}
	for _, book := range p.Books {
		if err := book.Check(len(p.Ops)); err != nil {
			return err
		}
	}
	for _, folder := range slices.Concat(p.Folders, p.Prune) {
		if !isPath(folder) {
			return fmt.Errorf("the plan's folder %q is not a clean, absolute path", folder)
		}
	}
	for _, kept := range p.Kept {
		if kept.Was != nil && !isPath(kept.Path) {
			return fmt.Errorf("the plan's kept file %q is not a clean, absolute path", kept.Path)
		}
	}
	return p.checkLinks()
}

// maxLink is the longest target that a system takes.
const maxLink = 4096

func (o *Op) makesLink() bool { return o.Content != nil && o.Content.Link }

// checkLinks refuses a plan that would reach through a link of its own making.
func (p *Plan) checkLinks() error {
	links := map[string]bool{}
	for i := range p.Ops {
		if o := &p.Ops[i]; o.makesLink() {
			links[o.To.String()] = true
		}
	}
	if len(links) == 0 {
		return nil
	}
	dirs := slices.Concat(p.Folders, p.Prune)
	for i := range p.Ops {
		dirs = append(dirs, filepath.Dir(p.Ops[i].From.String()), filepath.Dir(p.Ops[i].To.String()))
	}
	for _, dir := range slices.Compact(dirs) {
		for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if links[dir] {
				return fmt.Errorf("the plan goes through %q, a link that it makes", dir)
			}
		}
	}
	return nil
}

func (p *Plan) checkOp(o *Op, good goodDirs) error {
	if o.Kind < Move || o.Kind > Trash || o.Pack > Zstd {
		return errors.New("is of an unknown kind")
	}
	writes := o.Kind == Create || o.Kind == Replace
	switch {
	case !writes && !good.isPath(o.From), o.Kind != Trash && !good.isPath(o.To), o.Keeper != "" && !isPath(o.Keeper):
		return fmt.Errorf("(%q to %q) has a path that is not clean and absolute", o.From, o.To)
	case writes != (o.Content != nil),
		o.makesLink() && (o.Kind != Create || o.Content.Size > maxLink),
		o.Pack != Plain && o.Kind != Move,
		o.Unpack && (o.Pack == Plain || p.Undoes == ""),
		(o.Append || o.InPlace) && o.Kind != Replace,
		o.Fed && o.Kind != Move && o.Kind != Trash,
		o.Grace < 0, o.Grace > 0 && !o.Delete, o.Delete && (o.Hold || p.Undoes != ""),
		(o.Hold || o.Delete || o.Keeper != "") && o.Kind != Trash:
		return fmt.Errorf("is not a well-formed %s", o.Kind)
	case slices.ContainsFunc(o.Needs, func(n int) bool { return n < 0 || n >= len(p.Ops) }):
		return errors.New("needs a change that is not in it")
	}
	return nil
}

func isPath(path string) bool {
	return filepath.IsAbs(path) && filepath.Clean(path) == path && strings.IndexByte(path, 0) < 0
}

// goodDirs remembers the folders that have proved clean and absolute.
type goodDirs map[Dir]bool

func (g goodDirs) isPath(p Path) bool {
	if !g[p.Dir] && isPath(p.Dir.String()+"x") {
		g[p.Dir] = true
	}
	return g[p.Dir] && p.Name != "" && p.Name != "." && p.Name != ".." && !strings.ContainsAny(p.Name, "\x00/"+string(filepath.Separator))
}

// checkSaved adds what only a plan that leaves the process must show.
func (p *Plan) checkSaved() error {
	if err := p.Check(); err != nil {
		return err
	}
	type claim struct {
		kind Kind // Move for a name that is left, Create for one that is taken
		path Path
	}
	claimed := make(map[claim]bool, len(p.Ops))
	for i := range p.Ops {
		o := &p.Ops[i]
		if o.Subject() != "" && o.Was == nil {
			return fmt.Errorf("the plan does not say how %q looked", o.Subject())
		}
		claims := [...][]claim{
			Move:    {{Move, o.From}, {Create, o.To}},
			Copy:    {{Create, o.To}},
			Create:  {{Create, o.To}},
			Replace: {{Replace, o.To}},
			Trash:   {{Move, o.From}},
		}
		for _, c := range claims[o.Kind] {
			if claimed[c] {
				return fmt.Errorf("the plan changes %q twice", c.path)
			}
			claimed[c] = true
		}
	}
	return nil
}
