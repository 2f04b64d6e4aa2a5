package plan

import (
	"io"
	"sort"
)

// Section returns the content as something that can be read anywhere.
func (c *Content) Section() *io.SectionReader {
	j := joined{parts: c.parts, ends: make([]int64, len(c.parts))}
	var end int64
	for i, part := range c.parts {
		end += part.Size()
		j.ends[i] = end
	}
	return io.NewSectionReader(j, 0, end)
}

type joined struct {
	parts []*io.SectionReader
	ends  []int64
}

func (j joined) ReadAt(p []byte, off int64) (int, error) {
	n := 0
	for i := sort.Search(len(j.ends), func(i int) bool { return j.ends[i] > off }); n < len(p); i++ {
		if i == len(j.parts) {
			return n, io.EOF
		}
		left := j.ends[i] - off
		m, err := j.parts[i].ReadAt(p[n:n+int(min(left, int64(len(p)-n)))], j.parts[i].Size()-left)
		n, off = n+m, off+int64(m)
		if err != nil {
			return n, err
		}
	}
	return n, nil
}
