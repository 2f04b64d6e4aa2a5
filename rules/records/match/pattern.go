// Package match finds a regular expression's groups in short texts, such as
// the lines of a log, without allocating.
//
// Package regexp parses and compiles the expression, and the results are its
// own. This package runs that program several times faster, by taking a run of
// one character class in a single step and by looking one byte ahead.
package match

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// Pattern is a compiled expression. It is safe for goroutines.
type Pattern struct {
	re       *regexp.Regexp
	steps    []step
	start    int
	branches int
	anchored bool
	literal  string // every match holds it
	leads    bool   // every match starts with literal
}

// step is an instruction of regexp's, with what was worked out for it.
type step struct {
	syntax.Inst
	// starts holds the bytes that a match from here can start with. For a step
	// that takes one character, it is exact below utf8.RuneSelf.
	starts *[256]bool
	branch int  // for a choice (syntax.InstAlt), its row in Matcher.visited
	isRun  bool // a choice that greedily repeats one character
}

// Compile parses an expression in RE2's syntax.
func Compile(expr string) (*Pattern, error) {
	re, err := regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	prog, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	p := &Pattern{re: re, start: prog.Start, anchored: prog.StartCond()&syntax.EmptyBeginText != 0, literal: requiredText(tree)}
	if prefix, _ := prog.Prefix(); len(prefix) > 2 && !strings.ContainsRune(prefix, utf8.RuneError) {
		p.literal, p.leads = prefix, true
	}
	p.steps = make([]step, len(prog.Inst))
	for pc, inst := range prog.Inst {
		p.steps[pc].Inst = inst
	}
	for pc := range p.steps {
		p.study(pc)
	}
	return p, nil
}

// Names returns the name of each group, the whole match first.
func (p *Pattern) Names() []string { return p.re.SubexpNames() }

// Last is like Matcher.First, for the last match.
func (p *Pattern) Last(text string) []int {
	if all := p.re.FindAllStringSubmatchIndex(text, -1); all != nil {
		return all[len(all)-1]
	}
	return nil
}

func (p *Pattern) study(pc int) {
	s := &p.steps[pc]
	p.startsOf(pc)
	if s.Op == syntax.InstAlt {
		body := &p.steps[s.Out]
		s.isRun = body.takesCharacter() && int(body.Out) == pc
		s.branch = p.branches
		p.branches++
	}
}

func (s *step) takesCharacter() bool { return s.Op >= syntax.InstRune }

func (s *step) takes(r rune) bool {
	switch s.Op {
	case syntax.InstRuneAny:
		return true
	case syntax.InstRuneAnyNotNL:
		return r != '\n'
	default:
		return s.MatchRune(r)
	}
}

// startsOf works out a step's starts, once. Until that is done they allow every byte,
// so a loop that leads back to the step without taking a character rules nothing out.
func (p *Pattern) startsOf(pc int) *[256]bool {
	s := &p.steps[pc]
	if s.starts != nil {
		return s.starts
	}
	var starts [256]bool
	for c := range starts {
		starts[c] = !s.takesCharacter() || c >= utf8.RuneSelf || s.takes(rune(c))
	}
	s.starts = &starts
	switch s.Op {
	case syntax.InstAlt:
		a, b := p.startsOf(int(s.Out)), p.startsOf(int(s.Arg))
		for c := range starts {
			starts[c] = a[c] || b[c]
		}
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		starts = *p.startsOf(int(s.Out))
	}
	return s.starts
}

// requiredText returns the longest literal that every match holds.
func requiredText(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if text := string(re.Rune); re.Flags&syntax.FoldCase == 0 && len(text) > 2 && len(text) == len(re.Rune) {
			return text
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if text := requiredText(sub); len(text) > len(longest) {
				longest = text
			}
		}
	}
	return longest
}
