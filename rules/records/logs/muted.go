package logs

import "slices"

// muting lets a parser skip the entries whose level a filter has refused (see value.Record.Mute).
type muting struct {
	levels []string
	// starts are beginnings of lines, up to the level, that scanned as such
	// entries. A line that differs from one only in its digits scans the same.
	starts []start
	// likely has the start that matched last, by the line's byte where the first start has its level.
	// Levels come in no order, so trying the starts in turn would keep the processor guessing wrong.
	likely  [256]uint8
	levelAt int
}

// start is the shape of a line's first size bytes, eight at a time from the end, where lines differ most.
type start struct {
	size  int
	words []shapeWord
}

const (
	mostMuted    = 8 // A log may make up its own levels, and pad or name its threads freely.
	longestStart = 64
)

func (m *muting) add(level string) {
	if len(m.levels) < mostMuted {
		m.levels = append(m.levels, level)
	}
}

// matches reports whether line begins like an entry that is not wanted.
func (m *muting) matches(line string) bool {
	if len(m.starts) == 0 {
		return false
	}
	likely := &m.likely[peek(line, m.levelAt)]
	if m.starts[*likely].matches(line) {
		return true
	}
	for i := range m.starts {
		if m.starts[i].matches(line) {
			*likely = uint8(i)
			return true
		}
	}
	return false
}

func (s *start) matches(line string) bool {
	if len(line) < s.size {
		return false
	}
	for i := range s.words {
		if w := &s.words[i]; w.differs(line[w.at:w.at+8]) != 0 {
			return false
		}
	}
	return true
}

// covers reports whether the entry that line starts, with the header h, is not
// wanted, and if so remembers how it begins.
func (m *muting) covers(line string, h *header, usual *form) bool {
	if !slices.Contains(m.levels, h.level) {
		return false
	}
	size := h.levelAt.to + 1 // The byte after the level says that it ends there.
	if len(m.starts) < mostMuted && h.form == usual && h.indent == 0 && h.levelAt.to > 0 && size >= 8 && size <= min(len(line), longestStart) &&
		oneOf(line[size-1], " \t]") && usual.isSettledByItsStart() {
		s := start{size: size}
		for end := size; end > 0; end -= 8 {
			s.words = append(s.words, shapeWordOf(line, max(end-8, 0), h.levelAt.from))
		}
		if m.starts = append(m.starts, s); len(m.starts) == 1 {
			m.levelAt = h.levelAt.from
		}
	}
	return true
}

// isSettledByItsStart reports whether the form's level depends on nothing after
// it, and on no digit's value.
func (f *form) isSettledByItsStart() bool {
	i := slices.IndexFunc(f.parts, func(p part) bool { return p.isLevel() })
	return i >= 0 && f.parts[i].kind != aPriority && !f.access &&
		!slices.ContainsFunc(f.parts[i+1:], func(p part) bool { return p.isLevel() }) && f.needed <= i+1 &&
		!slices.ContainsFunc(f.parts[:i+1], func(p part) bool {
			return p.optional || p.kind == aRoughStamp || p.kind == aGap || p.kind == aLead || p.kind == aLastLevel
		})
}
