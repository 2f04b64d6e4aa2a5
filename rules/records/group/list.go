package group

import (
	"encoding/binary"
	"math/big"
	"strings"

	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// lister is the accumulator of percentile and distinct. It counts a group's
// values, and tallies each in values under the group's key, its list and itself.
type lister struct {
	counter
	call   *call
	groups *index
	values *tally
	key    []byte
}

// appendList adds what all the keys of one list of one group start with.
func appendList(key []byte, group string, list int) []byte {
	return binary.BigEndian.AppendUint32(append(key, group...), uint32(list))
}

func (l *lister) add(group int, v *value.Value) error {
	if !l.call.fills {
		return nil
	}
	l.key = appendList(l.key[:0], l.groups.key(group), l.call.list)
	if l.call.Function == lang.Distinct {
		l.key = append(l.key, keyOf(*v)...)
	} else {
		n, err := l.call.seen.read(v)
		if err != nil {
			return err
		}
		l.key = appendOrdered(l.key, n)
	}
	l.of[group]++
	at, _ := l.values.group(stream.View(l.key))
	return l.values.accumulators[0].add(at, v)
}

// percentile lies between the values at two neighbouring places of a sorted list.
type percentile struct {
	call      int
	place     int64    // of low, from 0
	towards   *big.Rat // how far it lies from low to high
	low, high *big.Rat
}

func newPercentile(call int, share *big.Rat, count int64) percentile {
	at := new(big.Rat).Mul(share, big.NewRat(count-1, 1))
	place := new(big.Int).Quo(at.Num(), at.Denom()).Int64()
	return percentile{call: call, place: place, towards: at.Sub(at, big.NewRat(place, 1))}
}

// see takes the list's next different value, whose last place is end-1.
func (p *percentile) see(ordered string, end int64) {
	if p.low == nil && p.place < end {
		p.low = readOrdered(ordered)
	}
	if p.high == nil && p.place+1 < end {
		p.high = readOrdered(ordered)
	}
}

func (p *percentile) number() number {
	if p.high == nil {
		return number{large: p.low}
	}
	step := new(big.Rat).Sub(p.high, p.low)
	return number{large: step.Add(p.low, step.Mul(step, p.towards))}
}

// readList takes one list of the group in hand from values. It sets the
// results, which are by call, of the calls that use the list.
func (p *plan) readList(list int, group *tally, values *merger, results []value.Value) (err error) {
	var wanted []percentile
	count := group.accumulators[p.keys+list].(*lister).of[0]
	for i, c := range p.calls {
		if c.list == list && c.Function == lang.Percentile {
			results[i] = value.Value{}
			if count > 0 {
				wanted = append(wanted, newPercentile(i, c.Share, count))
			}
		}
	}
	prefix := string(appendList(nil, group.key(0), list))
	var distinct, end int64
	for values.more() && strings.HasPrefix(values.nextKey(), prefix) {
		one, err := values.next()
		if err != nil {
			return err
		}
		distinct, end = distinct+1, end+one.accumulators[0].(*counter).of[0]
		for i := range wanted {
			wanted[i].see(one.key(0)[len(prefix):], end)
		}
	}
	if p.calls[list].Function == lang.Distinct {
		results[list] = value.OfInt(distinct)
	}
	for _, w := range wanted {
		if results[w.call], err = p.calls[list].seen.valueOf(w.number()); err != nil {
			return err
		}
	}
	return nil
}
