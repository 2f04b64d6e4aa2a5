package excerpt

import (
	"container/heap"
	"slices"
	"strings"
	"sync"
)

// pool keeps the passages that may yet be chosen. They are chosen greedily: the
// next is the one that adds most, for its length, of the file's words that are
// not yet in the choice. So nothing is said twice, and every topic gets a turn.
type pool struct {
	reserve  int // characters that outlast a thinning
	passages []*passage
	scratch  []word
	held     int
	seen     int // passages, kept or not
	unspaced int // those that start in a script without spaces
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
	s.index, s.label = p.seen, chars(s.speaker)
	s.size = s.label + chars(s.text) + 1
	p.seen++
	p.scratch = appendWords(p.scratch[:0], s.text)
	if len(p.scratch) > 0 && p.scratch[0]&3 == pair {
		p.unspaced++
	}
	if s.spoken && len(p.scratch) < leastSpoken {
		s.boost *= asideBoost
	}
	p.scratch = appendWords(p.scratch, s.speaker)
	roles, cued, figures := roles(), false, false
	s.words = p.scratch[:0]
	for _, w := range p.scratch {
		if role := roles[w.slot()]; role != idle {
			cued, figures = cued || role == cue, figures || w.isNumber()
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
func (p *pool) text(budget int, kind Kind) (text string, truncated bool) {
	if !p.thinned {
		if all := render(p.passages); chars(all) <= budget {
			return all, false
		}
	}
	choose := p.chooseWriting
	// talk needs every passage, and what it knows of words does not hold for pairs of characters.
	if kind == Transcript && !p.thinned && 4*p.unspaced < p.seen {
		choose = p.chooseTalk
	}
	chosen := choose(budget)
	if len(chosen) == 0 {
		chosen = p.best(1)
	}
	return Clip(render(chosen), budget), true
}

// chooseWriting returns the passages that are best for budget characters. Each is
// charged for its label, which is written only once in a row. What that saves is spent again.
func (p *pool) chooseWriting(budget int) (chosen []*passage) {
	for covered := new(wordSet); ; {
		more, _ := p.choose(budget-chars(render(chosen)), covered)
		if len(more) == 0 || chars(render(slices.Concat(chosen, more))) > budget {
			return chosen
		}
		chosen = append(chosen, more...)
	}
}

// best returns the n most telling passages, or if none tells anything, the first.
func (p *pool) best(n int) []*passage {
	chosen, _ := p.choose((n+1)*maxPassage, &wordSet{})
	if len(chosen) == 0 {
		return p.passages[:min(1, len(p.passages))]
	}
	return chosen[:min(n, len(chosen))]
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
