package bookmark

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/records/extract"
	"filemill/rules/records/stream"
)

// Job is the bookmarks of a step that asks for new records.
type Job struct {
	*following
	newness facts.Newness // of the records that no bookmark covers
	found   map[*tree.Source]*taking
}

// taking is what a run takes of one source.
type taking struct {
	*source
	sifted *sifting // nil for a log
	some   bool     // a record is handed to the later steps
}

// ForJob follows the files of the step at work. It drops those that cannot be read.
func ForJob(c *step.Context, files []*tree.File, reading func(*tree.File) *facts.Reading) (*Job, error) {
	b, err := open(c, fmt.Sprint("job\x00", c.JobKey, "\x00", c.Node.Recipe), false)
	if err != nil {
		return nil, err
	}
	j := &Job{newness: facts.Fresh, found: map[*tree.Source]*taking{}}
	if len(b.marks) == 0 || c.IgnoresBookmarks() {
		j.newness = facts.Unmarked
	}
	var sources []*source
	for _, f := range files {
		if f.Source.OnDisk() {
			sources = append(sources, &source{f: f.Frozen(), reading: reading(f)})
			j.found[f.Source] = &taking{source: sources[len(sources)-1]}
		}
	}
	// A table is read from its start, and its records are sifted.
	j.following, err = b.follow(c, sources, func(s *source, m *mark) bool { return !c.IgnoresBookmarks() && (m.prints == 0 || m.stamp == s.stamp) })
	if err == nil {
		j.drop()
		c.Later(j.move)
		c.Last(func() error { j.lookAgain(); return nil })
	}
	return j, err
}

// Narrow limits records, which are those of f, to the new ones. It returns a number that stands
// for which those are, and how sure that is. Goroutines may call it for different files at once.
func (j *Job) Narrow(f *tree.File, records *extract.Source) (key uint64, newness facts.Newness, err error) {
	t := j.found[f.Source]
	if t == nil { // Standard input and the entries of archives are new each time.
		return 0, facts.Unmarked, nil
	}
	records.Span = t.span()
	if t.unchanged {
		records.Span = &stream.Span{}
	}
	if records.Span != nil {
		key = step.KeyOf(*records.Span)
	}
	if !t.log && !records.Span.Empty() {
		if key, err = j.sift(t, records, key); err != nil {
			return 0, facts.Any, err
		}
	}
	t.some, err = step.Shared[takings](j.c.Session).some.Get(key^j.c.Key(f), func() (bool, error) { return stream.HoldsAny(j.c.Ctx, records) })
	if !t.some {
		return key, facts.Spent, err
	}
	f.Touch()
	return key, j.newness, err
}

// takings is what a session has read of new records.
type takings struct {
	siftings step.Memo[*sifting]
	some     step.Memo[bool]
}

func (j *Job) sift(t *taking, records *extract.Source, key uint64) (_ uint64, err error) {
	var taken []uint64
	if !j.c.IgnoresBookmarks() {
		taken = j.printsOf(t.owner())
	}
	for _, sum := range taken {
		key = key*31 + sum
	}
	t.sifted, err = step.Shared[takings](j.c.Session).siftings.Get(key^j.c.Key(t.f), func() (*sifting, error) { return sift(j.c.Ctx, records.Raw(), taken) })
	if err == nil && !t.sifted.all {
		records.Sieve = t.sifted.sieve
	}
	return key, err
}

// owner returns whose fingerprints the file has, or is to have.
func (t *taking) owner() uint64 {
	for _, m := range []*mark{t.mark, t.before} {
		if m != nil && m.prints != 0 {
			return m.prints
		}
	}
	return xxh3.HashStringSeed(t.path, t.stamp) | 1
}

// move plans the bookmarks, once each file's fate is known.
func (j *Job) move() error {
	j.drop()
	replaced := map[*mark]bool{}
	for _, s := range j.sources {
		t, next := j.found[s.f.Source], s.next(j.c, j.today)
		if next == nil || s.f.Final().Dropped() {
			continue
		}
		before, after := plan.Entries{}, plan.Entries{}
		for _, m := range j.replaced(s) {
			j.enter(before, m)
			if successor := j.successor(s, m); successor != nil {
				j.enter(after, successor)
			}
			replaced[m] = true
		}
		if !s.log && !s.unchanged {
			next.prints = j.printsFor(t)
		}
		j.enter(after, next)
		if t.sifted != nil {
			j.replacePrints(after, next.prints, t.sifted.taken)
		}
		j.c.MoveWithRecords(j.name, before.MoveTo(after), s.f.Final(), t.some)
	}
	lapsed := plan.Entries{}
	for _, m := range j.marks {
		if j.claimed[m] == nil && !replaced[m] && j.hasLapsed(m.seen) {
			j.enter(lapsed, m)
		}
	}
	j.c.MoveWithOutput(j.name, lapsed.MoveTo(nil), nil)
	return nil
}

// printsFor returns the owner of the fingerprints of t's next mark. A copy gets those of its original.
func (j *Job) printsFor(t *taking) uint64 {
	if t.original != nil {
		original := j.found[t.original.f.Source]
		taken := j.printsOf(original.owner())
		if original.sifted != nil {
			taken = original.sifted.taken
		}
		t.sifted = &sifting{taken: taken}
	}
	return t.owner()
}

// enter adds a mark, and the fingerprints that the book has for it.
func (j *Job) enter(entries plan.Entries, m *mark) {
	entries[m.entry()] = true
	for _, run := range j.prints[m.prints] {
		entries[entryOf(printsEntry, run.code)] = true
	}
}

func (j *Job) replacePrints(entries plan.Entries, owner uint64, taken []uint64) {
	for _, run := range j.prints[owner] {
		delete(entries, entryOf(printsEntry, run.code))
	}
	entries.Move(plan.BookmarkMove{Add: printEntries(owner, taken)})
}
