package output

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/itchyny/timefmt-go"

	"filemill/pipeline/scope"
	"filemill/rules/files/naming"
)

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
// has a date, or a fixed letter or digit, outside its extension.
func (p *Pattern) shape(root string) (base, rest string, marked bool) {
	head, parts := p.head()
	cut := strings.LastIndexByte(head, '/') + 1
	base = p.settings.Abs(head[:cut], root)
	if resolved, err := filepath.EvalSymlinks(base); err == nil {
		base = resolved
	}
	rest, fixed := quote(head[cut:]), head[cut:]
	for _, q := range parts {
		text, isConstant := p.constant(q)
		switch {
		case isConstant:
			rest += quote(text)
		case q.role == naming.Date:
			rest, text = rest+dateShape(q.Format), "d"
		case q.traits&scope.FromFolder != 0 && q.trusted:
			rest, text = rest+".*", "*"
		default:
			rest, text = rest+"[^/]*", "*"
		}
		fixed += text
	}
	stem, _ := naming.Split(fixed)
	return base, strings.ReplaceAll(rest, ".*/", "(.*/)?"), strings.ContainsFunc(stem, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

// quote returns a regex for text. Each byte that is not UTF-8 becomes U+FFFD, as which a regex reads it.
// A backslash goes in brackets, so that Matcher can find the extension by looking for `\.`.
func quote(text string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(string([]rune(text))), `\\`, `[\\]`)
}

// dateShape returns a regex for the dates that format gives. It is made from a sample in which every number is 11.
func dateShape(format string) string {
	if format == "" {
		format = "%F"
	}
	sample := quote(timefmt.Format(time.Date(2011, 11, 11, 11, 11, 11, 0, time.UTC), format))
	sample = regexp.MustCompile(`[A-Za-z]+`).ReplaceAllString(strings.ReplaceAll(sample, ":", "_"), `[A-Za-z]+`)
	return strings.NewReplacer("2011", `(19|20)\d\d`, "11", `\d\d?`).Replace(sample)
}

// Filling is a pattern as a step.Filler.
type Filling struct {
	*Pattern
	// Always says that the job must never take again what the pattern has placed.
	Always bool
}

// Fills returns a test for the folders below root that the pattern puts things
// in and that the job must therefore not take again, or nil if there are none.
// For files, that is Archive under Archive/{dir}/; for whole folders, also
// Archive under Archive/, and 2026 under {date:%Y}/.
func (p Filling) Fills(root string, wholeFolders bool) func(path string) bool {
	if !wholeFolders && !p.Always && !slices.ContainsFunc(p.parts, func(q part) bool { return q.traits&(scope.FromFolder|scope.FromTable) == scope.FromFolder }) {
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

func isBelow(path, dir string) bool { return path != dir && naming.Within(path, dir) }

// HasOwnFolder reports whether all that the pattern names lies in a folder below root which its text spells out.
func (p *Pattern) HasOwnFolder(root string) bool {
	base, _, _ := p.shape(root)
	return isBelow(base, root)
}

// Matcher returns a test for the paths that the pattern can give under root. ext
// is that of a name which it leaves to the step, or "" for any. distinctive says
// that nothing but the pattern is likely to have given such a path.
func (p *Pattern) Matcher(root, ext string) (matches func(dir, name string) bool, distinctive bool) {
	base, rest, marked := p.shape(root)
	switch dot := strings.LastIndex(rest, `\.`); {
	case rest == "" || strings.HasSuffix(rest, "/") || strings.HasSuffix(rest, "/)?"):
		rest += `[^/]*`
		if ext != "" {
			rest += `\.` + regexp.QuoteMeta(ext)
		}
	case dot >= 0: // A conflict may have added a number.
		rest = rest[:dot] + `(_\d+)?` + rest[dot:]
	}
	shape := regexp.MustCompile("^" + rest + "$")
	anywhere := p.Has(scope.OfFile) && !p.namesFolders() && !p.Has(scope.Trusted)
	flat := !strings.Contains(strings.ReplaceAll(rest, "[^/]", ""), "/") && !strings.Contains(rest, ".*")
	return func(dir, name string) bool {
		if anywhere || dir == base {
			return shape.MatchString(name)
		}
		below, ok := naming.Below(dir, base)
		return ok && !flat && shape.MatchString(filepath.ToSlash(below)+"/"+name)
	}, marked || isBelow(base, root)
}
