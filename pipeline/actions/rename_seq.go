package actions

import (
	"slices"
	"strconv"
	"strings"

	"filemill/pipeline/step"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// ordered returns the wishes in the order of `sort`, without the files that have no value for it.
func (p *placer) ordered(run *step.Run, wishes []*wish) ([]*wish, error) {
	if p.sort == nil {
		return wishes, nil
	}
	files, keys := make([]*step.File, len(wishes)), make([]value.Key, len(wishes))
	order := make([]int, len(wishes))
	for i, w := range wishes {
		files[i], order[i] = w.file, i
	}
	err := run.Each(files, func(m *lang.Machine, i int, f *step.File) error {
		v, err := m.Eval(p.sort, f, nil)
		if err == nil && v.IsMissing() {
			return step.Skipf("missing_value", "%s has no value, so the file has no place in the order", p.sort)
		}
		keys[i] = value.KeyOf(v, run.Zone)
		return err
	})
	slices.SortStableFunc(order, func(a, b int) int {
		if p.descending {
			a, b = b, a
		}
		return keys[a].Compare(keys[b])
	})
	sorted := make([]*wish, 0, len(wishes))
	for _, i := range order {
		if files[i].Active() {
			sorted = append(sorted, wishes[i])
		}
	}
	return sorted, err
}

// counter gives out the numbers of one group.
type counter struct {
	naming.Group
	given map[shot]int
}

// shot is what a RAW and the JPEG beside it have in common.
type shot struct {
	dir  *step.Folder
	stem string
}

func shotOf(f *step.File) shot { return shot{f.Dir, strings.ToLower(f.Stem())} }

// count gives each wish that needs one the next number of its group.
func (p *placer) count(run *step.Run, wishes []*wish) {
	counters := counters(run, wishes)
	raws := map[shot]bool{}
	for _, w := range wishes {
		if w.counts() && media.IsRaw(w.file.Ext()) {
			raws[shotOf(w.file)] = true
		}
	}
	for i, w := range wishes {
		if !w.counts() {
			continue
		}
		paired := len(raws) > 0 && raws[shotOf(w.file)] && media.Type(w.file.Ext()) == "images"
		w.spell(w.more.withSeq(counters[i].next(w.file, p.start, paired)), 1)
	}
}

// counting notes where the seq stands in the name that pieces make.
func (s *wisher) counting(pieces []naming.Piece, name naming.Name) *wishMore {
	m := &wishMore{whole: name}
	for _, p := range pieces {
		if m.seqLength = int32(len(p.Text)); p.Role == naming.Seq {
			break
		}
		m.seqAt += m.seqLength
	}
	key := naming.GroupKey(pieces)
	group, ok := s.groups.Load(key)
	if !ok {
		group, _ = s.groups.LoadOrStore(key, new(slices.Clone(pieces)))
	}
	m.group = group.(*[]naming.Piece)
	return m
}

func (m *wishMore) withSeq(n int) naming.Name {
	name, at := m.whole, int(m.seqAt)
	part := &name.Head
	if at >= len(name.Head) {
		part, at = &name.Tail, at-len(name.Head)
	}
	digits := strconv.Itoa(n)
	*part = (*part)[:at+max(int(m.seqLength)-len(digits), 0)] + digits + (*part)[at+int(m.seqLength):]
	return name
}

func (c *counter) next(f *step.File, start int, paired bool) int {
	if paired {
		if n, ok := c.given[shotOf(f)]; ok {
			return n
		}
	}
	c.Highest = max(c.Highest+1, start)
	if paired {
		c.given[shotOf(f)] = c.Highest
	}
	return c.Highest
}

// counters returns each wish's counter, set to the highest number that its
// folder has or that a file is bringing there.
func counters(run *step.Run, wishes []*wish) []*counter {
	if !slices.ContainsFunc(wishes, (*wish).counts) {
		return nil
	}
	type groupIn struct {
		dir   *step.Folder
		group *[]naming.Piece
	}
	of, byKey := make([]*counter, len(wishes)), map[groupIn]*counter{}
	groups, arriving := map[*step.Folder][]*naming.Group{}, map[*step.Folder][]string{}
	for i, w := range wishes {
		if !w.counts() {
			arriving[w.dir] = append(arriving[w.dir], w.name)
			continue
		}
		key := groupIn{w.dir, w.more.group}
		if byKey[key] == nil {
			byKey[key] = &counter{Group: naming.Group{Pieces: slices.Clone(*w.more.group)}, given: map[shot]int{}}
			groups[w.dir] = append(groups[w.dir], &byKey[key].Group)
		}
		of[i] = byKey[key]
	}
	for dir, inDir := range groups {
		naming.FindHighest(inDir, append(run.Names(dir), arriving[dir]...))
	}
	return of
}
