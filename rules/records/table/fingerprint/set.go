package fingerprint

// Set is a set of rows or lines, with one bit for each up to the highest. The
// zero Set is empty.
type Set struct {
	bits  []uint64
	count int64
}

// Add puts n in the set.
func (s *Set) Add(n int64) {
	if more := int(n/64) + 1 - len(s.bits); more > 0 {
		s.bits = append(s.bits, make([]uint64, more)...)
	}
	if !s.Has(n) {
		s.bits[n/64] |= 1 << (n % 64)
		s.count++
	}
}

// Has reports whether n is in the set.
func (s *Set) Has(n int64) bool {
	return uint64(n)/64 < uint64(len(s.bits)) && s.bits[n/64]>>(n%64)&1 == 1
}

// Len returns the number of members.
func (s *Set) Len() int64 { return s.count }
