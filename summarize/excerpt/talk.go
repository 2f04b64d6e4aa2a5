package excerpt

import (
	"math"
	"slices"
	"strings"
)

// talk chooses among the passages of a transcript. Speech says little in many
// words, so covering each word once, as the pool does, gathers asides. Here each
// word has a chance of being in a summary, a lesser one of being there twice, and so on.
// The choice is the one that is likely to hold most of a summary's words.
type talk struct {
	remarks []remark  // in the file's order
	chosen  []*remark // likewise
	size    int       // of the choice, in characters
}

// remark is a passage as talk sees it.
type remark struct {
	*passage
	terms    []*term // each once
	weight   float64
	lastGain float64 // While the choice only grows, its gain can only fall from this.
	chosen   bool
}

// term is one of the transcript's words.
type term struct {
	word
	count, letters, afterArticle int // over all the remarks

	uses  int     // in the choice
	worth float64 // of one more use: the chance that a summary has the word that often
	again float64 // what each use multiplies worth by
}

const (
	leastRemark = 4  // words; a shorter one means little by itself
	leastRoom   = 30 // characters; what fits in fewer is a scrap
	roomOffset  = 15 // keeps scraps from winning by being short

	spokenFigureBoost = 1.5 // Of all that is said, little is written down in digits.
)

// chooseTalk returns the passages of a transcript that are best for budget characters.
// It takes too many and drops the weakest, since an early pick may add little once the later ones are in.
func (p *pool) chooseTalk(budget int) (chosen []*passage) {
	t := newTalk(p.passages)
	for range 3 {
		t.fill(budget + budget/3)
		t.prune(budget)
	}
	t.fill(budget)
	for _, r := range t.chosen {
		chosen = append(chosen, r.passage)
	}
	return chosen
}

func newTalk(passages []*passage) *talk {
	t := &talk{remarks: make([]remark, len(passages))}
	terms, total := map[word]*term{}, 0
	var words []word
	for i, s := range passages {
		r, last, before := remark{passage: s, weight: 1}, "", total
		for field := range strings.SplitSeq(s.text, " ") {
			words = appendWords(words[:0], field)
			for _, w := range words {
				used := terms[w.slot()]
				if used == nil {
					used = &term{word: w}
					terms[w.slot()] = used
				}
				used.note(min(chars(strings.TrimRight(field, ",.?"))/len(words), 9), last)
				if !slices.Contains(r.terms, used) {
					r.terms = append(r.terms, used)
				}
			}
			total, last = total+len(words), field
		}
		if total-before < leastRemark {
			r.weight = asideBoost
		} else if slices.ContainsFunc(r.terms, (*term).isNumber) {
			r.weight = spokenFigureBoost
		}
		t.remarks[i] = r
	}
	for _, term := range terms {
		term.rate(total)
	}
	return t
}

// note counts one use of the term, of so many letters, after the word last.
func (t *term) note(letters int, last string) {
	t.count, t.letters = t.count+1, t.letters+letters
	switch last {
	case "the", "The", "a", "an", "our", "this", "their":
		t.afterArticle++
	}
}

// rate sets what the term is worth, in a transcript of total words.
func (t *term) rate(total int) {
	odds := t.odds(total)
	t.worth = odds / (1 + odds)
	switch roles()[t.slot()] {
	case grammar:
		t.again = min(1.3*t.worth, 0.9)
	case cue: // A second decision matters too.
		t.again = 0.5
	default:
		t.again = min(t.worth, 0.4)
	}
}

// odds returns the odds that a summary has the term, if the transcript has total words.
// They grow with how often it is said, and for a plain word with its length and with how often it is a noun.
func (t *term) odds(total int) float64 {
	const wordsAnHour = 9000
	count := float64(t.count)
	hourly := count * wordsAnHour / float64(total)
	// The conversions forbid fused arithmetic, so that every machine makes the same choice.
	switch roles()[t.slot()] {
	case idle:
		return 0
	case pointing:
		return float64(0.025 * (1 + math.Sqrt(hourly)))
	case grammar:
		return float64(0.1 * (1 + math.Sqrt(hourly)))
	case cue:
		return 0.4
	case telling:
		return float64(0.05 * (5 + hourly))
	}
	if t.isNumber() {
		return 0.1
	}
	length, noun := float64(t.letters)/count, float64(t.afterArticle)/count
	return float64(0.005 * min(hourly, 30) * length * (1 + noun))
}

// fill adds the remarks that add most for their room, while they fit in budget characters.
func (t *talk) fill(budget int) {
	for i := range t.remarks {
		t.remarks[i].lastGain = math.Inf(1)
	}
	for budget-t.size >= leastRoom {
		var best *remark
		var bestScore float64
		var place, bestPlace, bestRoom int // A place is one in t.chosen.
		for i := range t.remarks {
			r := &t.remarks[i]
			if r.chosen {
				place++
				continue
			}
			room := r.roomBetween(t.at(place-1), t.at(place))
			if t.size+room > budget || perRoom(r.lastGain, room) <= bestScore {
				continue
			}
			if r.lastGain = r.gain(); perRoom(r.lastGain, room) > bestScore {
				best, bestScore, bestPlace, bestRoom = r, perRoom(r.lastGain, room), place, room
			}
		}
		if best == nil {
			return
		}
		t.chosen, t.size, best.chosen = slices.Insert(t.chosen, bestPlace, best), t.size+bestRoom, true
		for _, term := range best.terms {
			term.uses, term.worth = term.uses+1, term.worth*term.again
		}
	}
}

// prune drops the remarks that are missed least for their room, until the rest fit in budget characters.
func (t *talk) prune(budget int) {
	for t.size > budget {
		worst, worstScore, worstRoom := 0, math.Inf(1), 0
		for place, r := range t.chosen {
			room := r.roomBetween(t.at(place-1), t.at(place+1))
			if score := perRoom(r.loss(), room); score < worstScore {
				worst, worstScore, worstRoom = place, score, room
			}
		}
		r := t.chosen[worst]
		t.chosen, t.size, r.chosen = slices.Delete(t.chosen, worst, worst+1), t.size-worstRoom, false
		for _, term := range r.terms {
			term.uses, term.worth = term.uses-1, term.lastWorth()
		}
	}
}

func perRoom(worth float64, room int) float64 { return worth / float64(max(room, 0)+roomOffset) }

// gain is what the choice would gain by r. That is nothing if r has no new word, so nothing is said twice.
// A number that keeps coming back is a label, and no news.
func (r *remark) gain() (gain float64) {
	news := false
	for _, term := range r.terms {
		gain += term.worth
		news = news || term.uses == 0 && term.worth > 0 && (!term.isNumber() || term.count <= 3)
	}
	if !news {
		return 0
	}
	return gain * r.weight
}

// loss is what the choice would lose without r.
func (r *remark) loss() (loss float64) {
	for _, term := range r.terms {
		loss += term.lastWorth()
	}
	return loss * r.weight
}

// lastWorth is what the term's last use in the choice was worth.
func (t *term) lastWorth() float64 {
	if t.again == 0 {
		return 0
	}
	return t.worth / t.again
}

// at returns the chosen passage at a place, or nil past either end.
func (t *talk) at(place int) *passage {
	if place < 0 || place >= len(t.chosen) {
		return nil
	}
	return t.chosen[place].passage
}
