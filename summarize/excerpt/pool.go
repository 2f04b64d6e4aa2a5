package excerpt

import (
	"cmp"
	"container/heap"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// passage is a sentence, a line or a row: what is chosen or left out as one.
type passage struct {
	text    string
	heading string // of its section
	speaker string // or any label, with its colon and space, that starts its paragraph
	opens   bool   // it starts a line
	spoken  bool
	boost   float32

	index int
	size  int // characters, with the speaker and a separator
	words []word
}

// pool keeps the passages that may yet be chosen. They are chosen greedily: the
// next is the one that adds most, for its length, of the file's words that are
// not yet in the choice. So nothing is said twice, and every topic gets a turn.
type pool struct {
	reserve  int // characters that outlast a thinning
	passages []*passage
	scratch  []word
	held     int
	seen     int // passages, kept or not
	counts   *[slots]uint32
	covered  wordSet // by the passages that outlasted the last thinning
	floor    float32 // the least that one of them added
	thinned  bool
}

type wordSet [slots / 64]uint64

func (s *wordSet) has(w word) bool { return s[w.slot()/64]&(1<<(w.slot()%64)) != 0 }
func (s *wordSet) add(w word)      { s[w.slot()/64] |= 1 << (w.slot() % 64) }

const (
	poolSlack   = 512 << 10 // characters gathered between thinnings
	sizeOffset  = 30        // keeps fragments from winning by being short
	leastSpoken = 5         // words; a shorter remark means little by itself
	cueBoost    = 1.6
	figureBoost = 1.25
)

// spareCounts saves each small file a megabyte of garbage.
var spareCounts = sync.Pool{New: func() any { return new([slots]uint32) }}

func newPool(budget int) *pool {
	return &pool{reserve: budget + 32<<10, counts: spareCounts.Get().(*[slots]uint32)}
}

// close ends the pool's use.
func (p *pool) close() {
	clear(p.counts[:])
	spareCounts.Put(p.counts)
}

// add offers a passage. Its text is copied if it is kept.
func (p *pool) add(s passage) {
	s.index, s.size = p.seen, chars(s.speaker)+chars(s.text)+1
	p.seen++
	p.scratch = appendWords(p.scratch[:0], s.text)
	if s.spoken && len(p.scratch) < leastSpoken {
		s.boost *= asideBoost
	}
	p.scratch = appendWords(p.scratch, s.speaker)
	roles, cued, figures := roles(), false, false
	s.words = p.scratch[:0]
	for _, w := range p.scratch {
		if role := roles[w.slot()]; role != idle {
			cued, figures = cued || role == cue, figures || w&3 == number
			p.counts[w.slot()]++
			s.words = append(s.words, w)
		}
	}
	if cued && !s.spoken { // In speech, "must" and "decide" are everywhere.
		s.boost *= cueBoost
	}
	if figures {
		s.boost *= figureBoost
	}
	if p.thinned && p.score(&s, &p.covered) <= p.floor {
		return
	}
	kept := s
	slices.Sort(s.words)
	kept.text, kept.words = strings.Clone(s.text), slices.Clone(slices.Compact(s.words))
	p.passages = append(p.passages, &kept)
	if p.held += s.size + sizeOffset; p.held > 2*p.reserve+poolSlack {
		p.thin()
	}
}

// thin keeps the best passages. From then on a newcomer has to add more than the least of them.
func (p *pool) thin() {
	p.covered, p.thinned, p.held = wordSet{}, true, 0
	p.passages, p.floor = p.choose(p.reserve, &p.covered)
	for _, s := range p.passages {
		p.held += s.size
	}
	if p.held < p.reserve/2 {
		p.floor = 0 // There is room for anything new.
	}
}

func (p *pool) score(s *passage, covered *wordSet) float32 {
	var gain float32
	roles := roles()
	for _, w := range s.words {
		if !covered.has(w) {
			gain += w.weight(p.counts[w.slot()], roles[w.slot()])
		}
	}
	return gain * s.boost / float32(s.size+sizeOffset)
}

// choose returns passages that render in budget characters, the best first, and the last one's score.
func (p *pool) choose(budget int, covered *wordSet) (chosen []*passage, last float32) {
	queue := make(ranking, len(p.passages))
	for i, s := range p.passages {
		queue[i] = ranked{s, p.score(s, covered)}
	}
	heap.Init(&queue)
	headings := map[string]bool{"": true}
	for len(queue) > 0 && queue[0].score > 0 {
		s, cost := queue[0].passage, queue[0].size
		if !headings[s.heading] {
			cost += chars(s.heading) + 1
		}
		if cost > budget {
			heap.Pop(&queue)
			continue
		}
		// A score only ever falls, so one that is still true and on top is the best.
		if score := p.score(s, covered); score < queue[0].score {
			queue[0].score = score
			heap.Fix(&queue, 0)
			continue
		}
		last = heap.Pop(&queue).(ranked).score
		chosen, budget, headings[s.heading] = append(chosen, s), budget-cost, true
		for _, w := range s.words {
			covered.add(w)
		}
	}
	return chosen, last
}

// text returns everything if it fits in budget characters, else the best that does.
func (p *pool) text(budget int) (text string, truncated bool) {
	if !p.thinned {
		if all := render(p.passages); chars(all) <= budget {
			return all, false
		}
	}
	var chosen []*passage
	// Each passage is charged for its speaker, who is named only once in a row. What that saves is spent again.
	for covered := new(wordSet); ; {
		more, _ := p.choose(budget-chars(render(chosen)), covered)
		if len(more) == 0 || chars(render(slices.Concat(chosen, more))) > budget {
			break
		}
		chosen = append(chosen, more...)
	}
	if len(chosen) == 0 {
		chosen = p.best(1)
	}
	return Clip(render(chosen), budget), true
}

// best returns the n most telling passages, or if none tells anything, the first.
func (p *pool) best(n int) []*passage {
	chosen, _ := p.choose((n+1)*maxPassage, &wordSet{})
	if len(chosen) == 0 {
		return p.passages[:min(1, len(p.passages))]
	}
	return chosen[:min(n, len(chosen))]
}

// render joins passages in the file's order.
func render(passages []*passage) string {
	var b strings.Builder
	last := &passage{index: -2}
	for _, s := range inOrder(passages) {
		if neighbours := s.index == last.index+1; !neighbours && s.speaker != "" && s.speaker == last.speaker && s.heading == last.heading {
			b.WriteString(" … " + s.text)
		} else {
			b.WriteString(s.after(last.heading, neighbours))
		}
		last = s
	}
	return strings.TrimSpace(b.String())
}

func inOrder(passages []*passage) []*passage {
	return slices.SortedFunc(slices.Values(passages), func(a, b *passage) int { return cmp.Compare(a.index, b.index) })
}

// alone returns s without the marks that belong to its place.
func (s *passage) alone() string {
	return s.speaker + strings.TrimPrefix(strings.TrimPrefix(s.text, "- "), "# ")
}

// after returns s as it follows a passage under the given heading.
func (s *passage) after(heading string, neighbours bool) string {
	switch {
	case s.heading != heading && s.heading != "":
		return "\n" + s.heading + "\n" + s.speaker + s.text
	case s.opens || !neighbours:
		return "\n" + s.speaker + s.text
	}
	if first, _ := utf8.DecodeRuneInString(s.text); unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana) {
		return s.text
	}
	return " " + s.text
}

type ranked struct {
	*passage
	score float32
}

// ranking is a heap with the highest score, and of equals the earliest, on top.
type ranking []ranked

func (r ranking) Len() int      { return len(r) }
func (r ranking) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *ranking) Push(x any)   { *r = append(*r, x.(ranked)) }

func (r ranking) Less(i, j int) bool {
	return r[i].score > r[j].score || r[i].score == r[j].score && r[i].index < r[j].index
}

func (r *ranking) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}
