package group

import (
	"github.com/zeebo/xxh3"

	"filemill/rules/records/stream"
)

// index numbers keys in the order of their arrival. Unlike a map, it allocates
// nothing for a key and knows its own size.
type index struct {
	slots []slot // open addressing; a power of two, at most half full
	ends  []int  // of each key in text
	text  []byte
}

type slot struct {
	hash  uint32
	after uint32 // the key's number plus one; 0 in a free slot
}

func (x *index) len() int { return len(x.ends) }

// size counts four slots for a key, the most that it can need, and its end.
func (x *index) size() int { return len(x.text) + 40*len(x.ends) }

// key holds until the index is reset.
func (x *index) key(n int) string {
	start := 0
	if n > 0 {
		start = x.ends[n-1]
	}
	return stream.View(x.text[start:x.ends[n]])
}

// find returns the number of key, and whether it has only now been added.
func (x *index) find(key string) (n int, added bool) {
	if 2*len(x.ends) >= len(x.slots) {
		x.grow()
	}
	hash, mask := uint32(xxh3.HashString(key)), uint32(len(x.slots)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		switch s := &x.slots[at]; {
		case s.after == 0:
			x.text = append(x.text, key...)
			x.ends = append(x.ends, len(x.text))
			*s = slot{hash, uint32(len(x.ends))}
			return len(x.ends) - 1, true
		case s.hash == hash && x.key(int(s.after-1)) == key:
			return int(s.after - 1), false
		}
	}
}

func (x *index) grow() {
	old := x.slots
	x.slots = make([]slot, max(2, 2*len(old)))
	mask := uint32(len(x.slots) - 1)
	for _, s := range old {
		if s.after == 0 {
			continue
		}
		at := s.hash & mask
		for x.slots[at].after != 0 {
			at = (at + 1) & mask
		}
		x.slots[at] = s
	}
}

func (x *index) reset() {
	clear(x.slots)
	x.ends, x.text = x.ends[:0], x.text[:0]
}
