package step

import (
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/itchyny/timefmt-go"

	"filemill/rules/files/naming"
)

// Shelf tells the planner that the job puts files where p says. See Pattern.Fills.
func (b *Builder) Shelf(p *Pattern) { b.effects.Shelves = append(b.effects.Shelves, p) }

// head returns the pattern's leading text that is the same for every file, and the parts after it.
func (p *Pattern) head() (string, []part) {
	var head strings.Builder
	for i, q := range p.parts {
		text, ok := p.constant(q)
		if !ok {
			return head.String(), p.parts[i:]
		}
		head.WriteString(text)
	}
	return head.String(), nil
}

// shape returns the folder that all the pattern's paths under root lie in, and a
// regex for the rest of them, with forward slashes. marked says that the rest
// has something to be known by, beyond its extension.
func (p *Pattern) shape(root string) (base, rest string, marked bool) {
	head, parts := p.head()
	cut := strings.LastIndexByte(head, '/') + 1
	base = p.settings.Abs(head[:cut], root)
	if resolved, err := filepath.EvalSymlinks(base); err == nil {
		base = resolved
	}
	rest, fixed := regexp.QuoteMeta(head[cut:]), head[cut:]
	for _, q := range parts {
		text, isConstant := p.constant(q)
		switch {
		case isConstant:
			rest += regexp.QuoteMeta(text)
		case q.role == naming.Date:
			rest, text = rest+dateShape(q.Format), "d"
		case q.traits&FromFolder != 0 && q.trusted:
			rest, text = rest+".*", "*"
		default:
			rest, text = rest+"[^/]*", "*"
		}
		fixed += text
	}
	stem, _ := naming.Split(fixed)
	return base, strings.ReplaceAll(rest, ".*/", "(.*/)?"), strings.ContainsFunc(stem, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

func dateShape(format string) string {
	if format == "" {
		format = "%F"
	}
	sample := regexp.QuoteMeta(timefmt.Format(time.Date(2011, 11, 11, 11, 11, 11, 0, time.UTC), format))
	sample = regexp.MustCompile(`[A-Za-z]+`).ReplaceAllString(strings.ReplaceAll(sample, ":", "_"), `[A-Za-z]+`)
	return strings.NewReplacer("2011", `(19|20)\d\d`, "11", `\d\d?`).Replace(sample)
}

// Fills returns a test for the folders below root that the pattern puts things
// in and that the job must therefore not take again, or nil if there are none.
// For files, that is Archive under Archive/{dir}/; for whole folders, also
// Archive under Archive/, and 2026 under {date:%Y}/.
func (p *Pattern) Fills(root string, wholeFolders bool) func(path string) bool {
	if !wholeFolders && !p.Has(FromFolder) {
		return nil
	}
	base, rest, _ := p.shape(root)
	if base != root {
		return func(path string) bool { return path == base || wholeFolders && isBelow(base, path) }
	}
	first, _, isFolder := strings.Cut(strings.ReplaceAll(rest, "[^/]", "."), "/")
	if !isFolder || strings.Contains(first, ".*") {
		return nil
	}
	shape := regexp.MustCompile("^" + first + "$")
	return func(path string) bool { return filepath.Dir(path) == root && shape.MatchString(filepath.Base(path)) }
}

func isBelow(path, dir string) bool {
	return strings.HasPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator))+string(filepath.Separator))
}

// owns returns a test for the files under root that only this pattern can have
// named, or nil if its paths could be anybody's.
func (p *Pattern) owns(root string, ext string) func(*File) bool {
	base, rest, marked := p.shape(root)
	if !marked && !isBelow(base, root) {
		return nil
	}
	switch dot := strings.LastIndex(rest, `\.`); {
	case rest == "" || strings.HasSuffix(rest, "/") || strings.HasSuffix(rest, "/)?"):
		rest += `[^/]*\.` + regexp.QuoteMeta(ext)
	case dot >= 0:
		rest = rest[:dot] + `(_\d+)?` + rest[dot:]
	}
	shape, anywhere := regexp.MustCompile("^"+rest+"$"), !p.NamesFolders() && !p.Has(Trusted)
	return func(f *File) bool {
		if anywhere {
			return shape.MatchString(f.Name)
		}
		path := f.Path()
		return isBelow(path, base) && shape.MatchString(strings.TrimPrefix(filepath.ToSlash(path[len(base):]), "/"))
	}
}
