package files

import (
	"slices"
	"strconv"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// ordered returns the destinations in the order of `sort`, without the files that have no value for it.
func (p *placer) ordered(c *step.Context, destinations []*destination) ([]*destination, error) {
	if p.asGiven {
		slices.SortStableFunc(destinations, func(a, b *destination) int { return a.file.Source.Given - b.file.Source.Given })
	}
	if p.sort == nil {
		return destinations, nil
	}
	files, keys := make([]*tree.File, len(destinations)), make([]value.Key, len(destinations))
	order := make([]int, len(destinations))
	for i, to := range destinations {
		files[i], order[i] = to.file, i
	}
	err := c.Each(files, func(m *lang.Machine, i int, f *tree.File) error {
		v, err := m.Eval(p.sort, f, nil)
		if err == nil && v.IsMissing() {
			return tree.Skipf("missing_value", "%s has no value, so the file has no place in the order", p.sort)
		}
		keys[i] = value.KeyOf(v, c.Zone)
		return err
	})
	slices.SortStableFunc(order, func(a, b int) int {
		if p.descending {
			a, b = b, a
		}
		return keys[a].Compare(keys[b])
	})
	sorted := make([]*destination, 0, len(destinations))
	for _, i := range order {
		if !files[i].Dropped() {
			sorted = append(sorted, destinations[i])
		}
	}
	return sorted, err
}

// count gives each destination that needs one the next number of its group.
func (p *placer) count(c *step.Context, destinations []*destination) {
	counters := counters(c, destinations)
	for i, to := range destinations {
		if to.counts() {
			counters[i].Highest = max(counters[i].Highest+1, p.start)
			to.spell(to.more.withSeq(counters[i].Highest), 1)
		}
	}
}

// counting notes where the seq stands in the name that pieces make.
func (s *namer) counting(pieces []naming.Piece, name naming.Name) *destinationMore {
	m := &destinationMore{whole: name}
	for _, p := range pieces {
		m.seqLength = int32(len(p.Text))
		if p.Role == naming.Seq {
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

func (m *destinationMore) withSeq(n int) naming.Name {
	name, at := m.whole, int(m.seqAt)
	part := &name.Head
	if at >= len(name.Head) {
		part, at = &name.Tail, at-len(name.Head)
	}
	digits := strconv.Itoa(n)
	*part = (*part)[:at+max(int(m.seqLength)-len(digits), 0)] + digits + (*part)[at+int(m.seqLength):]
	return name
}

// counters returns each destination's counter, set to the highest number that its
// folder has or that a file is bringing there.
func counters(c *step.Context, destinations []*destination) []*naming.Group {
	if !slices.ContainsFunc(destinations, (*destination).counts) {
		return nil
	}
	type groupIn struct {
		dir   *tree.Folder
		group *[]naming.Piece
	}
	of, byKey := make([]*naming.Group, len(destinations)), map[groupIn]*naming.Group{}
	groups, arriving := map[*tree.Folder][]*naming.Group{}, map[*tree.Folder][]string{}
	for i, to := range destinations {
		if !to.counts() {
			arriving[to.dir] = append(arriving[to.dir], to.name)
			continue
		}
		key := groupIn{to.dir, to.more.group}
		if byKey[key] == nil {
			byKey[key] = &naming.Group{Pieces: slices.Clone(*to.more.group)}
			groups[to.dir] = append(groups[to.dir], byKey[key])
		}
		of[i] = byKey[key]
	}
	for dir, inDir := range groups {
		naming.FindHighest(inDir, append(c.Names(dir), arriving[dir]...))
	}
	return of
}
