package match

import (
	"math/bits"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxVisited bounds, in words, the table that keeps a search linear. A text
// too long for it is left to regexp, which needs none.
const maxVisited = 1 << 15

// Matcher holds the memory of a search. The zero Matcher works. It belongs to
// one goroutine.
type Matcher struct {
	steps   []step
	text    string
	groups  []int
	visited []uint64 // a bit for each choice and offset that has been tried
	words   int      // in one choice's row
	stack   []retry
}

// retry is an entry of the backtracking stack: step pc is still to be tried at each offset from
// high down to low. With a negative pc, it undoes a capture: groups[^pc] is set back to high.
type retry struct{ pc, low, high int }

// First returns the offsets of the leftmost match's groups, as
// regexp.FindStringSubmatchIndex does. They hold until the next call.
func (m *Matcher) First(p *Pattern, text string) []int {
	from := strings.Index(text, p.literal)
	if from < 0 {
		return nil
	}
	if !p.leads {
		from = 0
	}
	m.words = len(text)/64 + 1
	size := m.words * p.branches
	if size > maxVisited {
		return p.re.FindStringSubmatchIndex(text)
	}
	m.steps, m.text = p.steps, text
	m.visited = slices.Grow(m.visited[:0], size)[:size]
	clear(m.visited)
	m.groups = m.groups[:0]
	for range 2 * len(p.Names()) {
		m.groups = append(m.groups, -1)
	}
	for at := from; at <= len(text); at++ {
		if !p.anchored {
			at = p.nextStart(text, at)
		}
		if m.groups[0] = at; m.startsCharacter(at) && m.search(p.start, at) {
			return m.groups
		}
		if p.anchored {
			break
		}
	}
	return nil
}

// nextStart skips the bytes that no match starts with.
func (p *Pattern) nextStart(text string, at int) int {
	starts := p.steps[p.start].starts
	for at < len(text) && !starts[text[at]] {
		at++
	}
	return at
}

// search tries the ways from one start in the order of their preference.
func (m *Matcher) search(pc, at int) bool {
	m.stack = m.stack[:0]
	for !m.follow(pc, at) {
		var ok bool
		if pc, at, ok = m.back(); !ok {
			return false
		}
	}
	return true
}

// follow goes the preferred way until it matches or fails.
func (m *Matcher) follow(pc, at int) bool {
	for {
		s := &m.steps[pc]
		pc = int(s.Out)
		switch s.Op {
		case syntax.InstMatch:
			m.groups[1] = at
			return true
		case syntax.InstFail:
			return false
		case syntax.InstNop:
		case syntax.InstCapture:
			m.stack = append(m.stack, retry{pc: ^int(s.Arg), high: m.groups[s.Arg]})
			m.groups[s.Arg] = at
		case syntax.InstEmptyWidth:
			if !m.holds(s, at) {
				return false
			}
		case syntax.InstAlt:
			if !m.visit(s, at) {
				return false
			}
			pc, at = m.choose(s, at)
		default:
			if at < len(m.text) && m.text[at] < utf8.RuneSelf && s.starts[m.text[at]] {
				at++
			} else if at = m.takeWide(s, at); at < 0 {
				return false
			}
		}
	}
}

// choose returns the preferred way on from a choice, and keeps the others.
func (m *Matcher) choose(s *step, at int) (pc, next int) {
	if !s.isRun {
		m.stack = append(m.stack, retry{int(s.Arg), at, at})
		return int(s.Out), at
	}
	end := m.run(s, at)
	if end > at {
		m.stack = append(m.stack, retry{int(s.Arg), at, end - 1})
	}
	return int(s.Arg), end
}

// run repeats a character from a visited offset up to where it ends or was
// tried before, and marks the offsets that it passes.
func (m *Matcher) run(s *step, at int) int {
	body, row, text := &m.steps[s.Out], m.visited[s.branch*m.words:], m.text
	for takes := body.starts; at < len(text); {
		word, bit := &row[(at+1)/64], uint(at+1)%64
		untried := min(bits.TrailingZeros64(*word>>bit), 64-int(bit))
		rest, n := text[at:min(at+untried, len(text))], 0
		for n < len(rest) && rest[n] < utf8.RuneSelf && takes[rest[n]] {
			n++
		}
		*word |= (1<<n - 1) << bit
		if at += n; n == 64-int(bit) {
			continue
		}
		next := m.takeWide(body, at)
		if next < 0 || !m.visit(s, next) {
			break
		}
		at = next
	}
	return at
}

// takeWide returns the offset after a character beyond ASCII that s takes, or -1.
func (m *Matcher) takeWide(s *step, at int) int {
	if at < len(m.text) && m.text[at] >= utf8.RuneSelf {
		if r, width := utf8.DecodeRuneInString(m.text[at:]); s.takes(r) {
			return at + width
		}
	}
	return -1
}

// visit reports whether the choice is new at this offset.
func (m *Matcher) visit(s *step, at int) bool {
	word, bit := &m.visited[s.branch*m.words+at/64], uint64(1)<<(uint(at)%64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}

// holds reports whether an assertion such as ^ or \b is true at this offset.
func (m *Matcher) holds(s *step, at int) bool {
	before, after := rune(-1), rune(-1)
	if at > 0 {
		before = rune(m.text[at-1]) // only ASCII counts as a word or a line end
	}
	if at < len(m.text) {
		after = rune(m.text[at])
	}
	return syntax.EmptyOp(s.Arg)&^syntax.EmptyOpContext(before, after) == 0
}

// back returns the latest way that has not been tried.
func (m *Matcher) back() (pc, at int, ok bool) {
	for ; len(m.stack) > 0; m.stack = m.stack[:len(m.stack)-1] {
		r := &m.stack[len(m.stack)-1]
		if r.pc < 0 {
			m.groups[^r.pc] = r.high
			continue
		}
		starts := m.steps[r.pc].starts
		for at = r.high; at >= r.low; at-- {
			if at == len(m.text) || starts[m.text[at]] && m.startsCharacter(at) {
				r.high = at - 1
				return r.pc, at, true
			}
		}
	}
	return 0, 0, false
}

// startsCharacter counts a stray byte as a character, as regexp does.
func (m *Matcher) startsCharacter(at int) bool {
	if at == len(m.text) {
		return true
	}
	for start := at; start >= 0 && start > at-utf8.UTFMax; start-- {
		if utf8.RuneStart(m.text[start]) {
			_, width := utf8.DecodeRuneInString(m.text[start:])
			return start == at || start+width <= at
		}
	}
	return true
}
