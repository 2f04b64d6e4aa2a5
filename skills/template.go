package skills

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Template is the shape that a skill asks for. At most one field is set, and
// none for a skill in plain prose.
type Template struct {
	Parts  []Part
	Points int  // a list of up to so many points
	Line   bool // one sentence
}

// Part is one labelled part of a template.
type Part struct {
	Label string
	List  bool // a heading with points below it, not a label with a sentence after it
}

// oneLineSkill has its shape by its name, since a table's cell relies on it.
const oneLineSkill = "one-line"

type templatePatterns struct{ gaps, label, heading, numbered, order, steps *regexp.Regexp }

var patterns = sync.OnceValue(func() templatePatterns {
	const (
		bullet = `(?:[-*+•] *|\d+[.)、] *)`
		gap    = `(?:(?:\.{3,}|…+|_{2,}|[xX]{3,}|<[^<>]*>|\[[^\[\]]*\]|\{+[^{}]*\}+|\([^()]*\)|（[^（）]*）)[ :：,，、–—-]*)`
	)
	return templatePatterns{
		gaps:     regexp.MustCompile(`^(?:` + bullet + gap + `*|` + gap + `+)$`),
		label:    regexp.MustCompile(`^(` + bullet + `)??(?:\*\*)?(\pL[^:：*.。,，!?]{0,39}?)(?:\*\*)? *[:：](?:\*\*)? *` + gap + `*(.*)$`),
		numbered: regexp.MustCompile(`^(?:[一二三四五六七八九十]+[、.．]|[（(]([一二三四五六七八九十]+)[）)]) *([\pL\pN /&、]{1,12}?) *[:：]? *` + gap + `*$`),
		// Steps and rules are numbered as headings are. They are announced as such, or start as an order does.
		steps:   regexp.MustCompile(`(?:步骤|流程|规则|要求|原则|注意|事项|方法)(?:如下)?[】*:：。 ]*$`),
		order:   regexp.MustCompile(`^(?:先|再|首先|然后|最后|不要|不得|请|把|只)`),
		heading: regexp.MustCompile(`^(?:(#{1,6}) +(.{1,40}?)|\*\*([^*]{1,40}?)\*\*|【(.{1,40}?)】)[:：]?$`),
	}
})

// mark is a label or a heading in a method.
type mark struct {
	Part
	level int
	gaps  int  // lines of them below it
	used  bool // it is no blank: words or lesser marks follow it
}

// The levels of marks, below those of Markdown's headings.
const (
	boldLevel      = 7 + iota
	numberedLevel  // 一、
	bracketedLevel // （一）
	labelLevel
	itemLevel // a label in a list
)

func (m mark) isNumbered() bool { return m.level == numberedLevel || m.level == bracketedLevel }

// belongsTo reports whether m, or for the zero mark a line of words, is what the mark above it heads or announces.
func (m mark) belongsTo(above *mark) bool {
	return m.level > above.level || m.level == 0 && above.level < labelLevel || m.isNumbered() && above.level == labelLevel
}

// Template finds the blanks in the skill's method: two or more labels or headings
// in a row with nothing but gaps after them, or else a list of gaps. Where
// that might be only a piece of what the method asks for, the method is prose.
func (s *Skill) Template() Template {
	marks, stray := marksOf(s.Body)
	isBlank := func(m mark) bool { return !m.used }
	from := slices.IndexFunc(marks, isBlank)
	if from < 0 {
		return s.withoutParts(stray)
	}
	var parts []Part
	for i, m := range marks {
		inRow := i == from+len(parts) && m.level == marks[from].level
		switch beside := m.level == marks[from].level && (inRow || i == from-1); {
		case inRow && !m.used && !slices.Contains(parts, m.Part):
			parts = append(parts, m.Part)
		case beside || !m.used:
			return s.withoutParts(0)
		}
	}
	switch {
	case stray > 0:
		return s.withoutParts(0)
	case len(parts) == 1:
		return s.withoutParts(marks[from].gaps)
	default:
		return Template{Parts: parts}
	}
}

func (s *Skill) withoutParts(points int) Template {
	if points >= 2 {
		return Template{Points: points}
	}
	return Template{Line: s.Name == oneLineSkill}
}

// marksOf returns a method's marks, and how many lines of gaps belong to none.
func marksOf(body string) (marks []mark, stray int) {
	var last *mark // nil after words
	inSteps := false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		switch m := markOf(line); {
		case line == "" || strings.HasPrefix(line, "```"):
		case patterns().gaps.MatchString(line) && (last == nil || last.used):
			stray++
		case patterns().gaps.MatchString(line):
			last.gaps, last.List = last.gaps+1, true
		default:
			if last != nil && last.gaps == 0 && m.belongsTo(last) {
				last.used = true
			}
			if m.isNumbered() {
				m.used = m.used || inSteps
			} else {
				inSteps = patterns().steps.MatchString(line)
			}
			if last = nil; m.level > 0 {
				marks = append(marks, m)
				last = &marks[len(marks)-1]
			}
		}
	}
	return marks, stray
}

// markOf returns the mark that a line is, or the zero mark.
func markOf(line string) mark {
	if m := patterns().heading.FindStringSubmatch(line); m != nil {
		return mark{Part: Part{Label: strings.Trim(m[2]+m[3]+m[4], "*:： "), List: true}, level: cmp.Or(len(m[1]), boldLevel)}
	}
	if m := patterns().numbered.FindStringSubmatch(line); m != nil {
		level := numberedLevel
		if m[1] != "" {
			level = bracketedLevel
		}
		return mark{Part: Part{Label: m[2], List: true}, level: level, used: patterns().order.MatchString(m[2])}
	}
	m := patterns().label.FindStringSubmatch(line)
	switch {
	case m == nil:
		return mark{}
	case m[1] != "":
		return mark{Part: Part{Label: m[2]}, level: itemLevel, used: m[3] != ""}
	case strings.Count(m[2], " ") > 2 || leadsUp(m[2]):
		return mark{}
	}
	return mark{Part: Part{Label: m[2]}, level: labelLevel, used: m[3] != ""}
}

// leadsUp reports whether the words before a colon announce the template, and are no part of it.
func leadsUp(words string) bool {
	return unspaced(words) && utf8.RuneCountInString(words) > 6 || strings.Contains(words, "模板") || strings.HasSuffix(words, "如下") ||
		slices.ContainsFunc([]string{"format", "template", "output", "格式", "输出"}, func(end string) bool { return strings.HasSuffix(strings.ToLower(words), end) })
}
