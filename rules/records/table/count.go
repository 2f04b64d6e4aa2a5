package table

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"filemill/rules/records/scratch"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// Count returns one record for each different record of src, whose columns are
// names, with one more column, total, for how often it occurs. Values are the
// same if they print the same. The order is arbitrary but repeatable. Of order,
// only the Budget is used.
func Count(src stream.Source, space scratch.Space, names []string, total string, order Order) stream.Source {
	schema := &value.Schema{Names: append(slices.Clone(names), total)}
	sorted := Sort(tallies(src, len(names)), space, Order{Descending: []bool{false}, Budget: order.Budget})
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		return stream.Serial(ctx, sink, stream.Header{Schema: schema}, func(emit func(*value.Record) error) error {
			sum := adder{out: value.Record{Schema: schema}, emit: emit}
			if err := stream.Each(ctx, sorted, sum.add); err != nil {
				return err
			}
			return sum.end()
		})
	})
}

// tallies counts each chunk of src by itself. Its records are the values, their
// count in the chunk, and twice their identity: to add up by and to sort by.
func tallies(src stream.Source, width int) stream.Source {
	schema := &value.Schema{Names: make([]string, width+3)}
	return stream.SourceFunc(func(ctx context.Context, sink stream.Sink) error {
		next := sink.Worker()
		return src.Run(ctx, stream.Sink{Worker: func() stream.Worker {
			return &tally{next: next, out: value.Record{Schema: schema}, index: map[xxh3.Uint128]int{}}
		}})
	})
}

type tally struct {
	next   stream.Worker
	out    value.Record
	index  map[xxh3.Uint128]int
	ids    []xxh3.Uint128
	counts []int64
	values []value.Value
	buf    []byte
}

func (t *tally) Record(r *value.Record) error {
	t.buf = t.buf[:0]
	for _, v := range r.Values {
		t.buf = appendText(t.buf, v.String())
	}
	id := xxh3.Hash128(t.buf)
	at, ok := t.index[id]
	if !ok {
		at, t.index[id] = len(t.ids), len(t.ids)
		t.ids, t.counts, t.values = append(t.ids, id), append(t.counts, 0), append(t.values, r.Values...)
	}
	t.counts[at]++
	return nil
}

func (t *tally) Flush() error {
	width := len(t.out.Schema.Names) - 3
	for i, id := range t.ids {
		name := spellID(id)
		t.out.Values = append(t.out.Values[:0], t.values[i*width:(i+1)*width]...)
		t.out.Values = append(t.out.Values, value.OfInt(t.counts[i]), name, name)
		if err := t.next.Record(&t.out); err != nil {
			return err
		}
	}
	clear(t.index)
	t.ids, t.counts, t.values = t.ids[:0], t.counts[:0], t.values[:0]
	return t.next.Flush()
}

// spellID spells id in letters, since digits would sort as numbers.
func spellID(id xxh3.Uint128) value.Value {
	var letters [32]byte
	for i, b := range id.Bytes() {
		letters[2*i], letters[2*i+1] = 'a'+b>>4, 'a'+b&15
	}
	return value.OfText(string(letters[:]))
}

// adder adds up neighbouring tallies of the same values.
type adder struct {
	out   value.Record
	emit  func(*value.Record) error
	id    string
	count int64
}

func (a *adder) add(r *value.Record) error {
	width := len(r.Values) - 2
	if id := r.Values[width+1].String(); id != a.id {
		if err := a.end(); err != nil {
			return err
		}
		a.id, a.out.Text, a.out.Values = id, r.Text, append(a.out.Values[:0], r.Values[:width]...)
	}
	n, _ := r.Values[width].Float()
	a.count += int64(n)
	return nil
}

func (a *adder) end() error {
	if a.count == 0 {
		return nil
	}
	a.out.Values, a.count = append(a.out.Values, value.OfInt(a.count)), 0
	return a.emit(&a.out)
}
