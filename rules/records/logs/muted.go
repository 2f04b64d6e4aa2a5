package logs

import "slices"

// muting lets a parser skip the entries whose level a filter has refused (see value.Record.Mute).
type muting struct {
	levels []string
	// starts are beginnings of lines, up to the level, that scanned as such
	// entries. A line that differs from one only in its digits scans the same.
	starts []start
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
next:
	for i := range m.starts {
		s := &m.starts[i]
		if len(line) < s.size {
			continue
		}
		for j := range s.words {
			if w := &s.words[j]; w.differs(line[w.at:]) != 0 {
				continue next
			}
		}
		return true
	}
	return false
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
		m.starts = append(m.starts, s)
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
