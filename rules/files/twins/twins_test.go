package twins

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
)

// shelf is files in memory that count what is read of them. A nil one cannot be opened.
type shelf struct {
	files       [][]byte
	opens, read atomic.Int64
}

type opened struct {
	*bytes.Reader
	from *shelf
}

func (o opened) Close() error { return nil }

func (o opened) ReadAt(p []byte, at int64) (int, error) {
	o.from.read.Add(int64(len(p)))
	return o.Reader.ReadAt(p, at)
}

func (s *shelf) open(i int) (Content, error) {
	if s.opens.Add(1); s.files[i] == nil {
		return nil, errors.New("no permission")
	}
	return opened{bytes.NewReader(s.files[i]), s}, nil
}

func (s *shelf) sizes() (sizes []int64) {
	for _, f := range s.files {
		sizes = append(sizes, int64(len(f)))
	}
	return sizes
}

func TestFindAgreesWithComparingEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	edges := []int{0, 1, 4095, 4096, 4097, 1 << 20, 1<<20 + 1}
	for range 20 {
		s := &shelf{}
		for range 30 {
			f := make([]byte, edges[random.IntN(len(edges))])
			if at := edges[random.IntN(len(edges))]; at < len(f) {
				f[at] = 1
			}
			s.files = append(s.files, f)
		}
		want := [][]int{}
		for i, f := range s.files {
			var same []int
			for j, g := range s.files {
				if len(f) > 0 && bytes.Equal(f, g) {
					same = append(same, j)
				}
			}
			if len(same) > 1 && same[0] == i {
				want = append(want, same)
			}
		}
		if got, faults, err := Find(t.Context(), s.sizes(), s.open); !reflect.DeepEqual(got, want) || faults != nil || err != nil {
			t.Fatalf("got %v, %v, %v; want %v", got, faults, err, want)
		}
	}
}

func TestFindReadsOnlyWhatTellsFilesApart(t *testing.T) {
	s := &shelf{files: [][]byte{bytes.Repeat([]byte("a"), 1<<20), bytes.Repeat([]byte("b"), 1<<20), make([]byte, 500)}}
	if groups, _, _ := Find(t.Context(), s.sizes(), s.open); len(groups) != 0 || s.opens.Load() != 2 || s.read.Load() != 2*4096 {
		t.Errorf("%v after %d opens and %d bytes", groups, s.opens.Load(), s.read.Load())
	}
}

func TestFindLeavesOutWhatItCannotRead(t *testing.T) {
	s := &shelf{files: [][]byte{[]byte("abc"), nil, []byte("ab"), []byte("abc"), nil}}
	groups, faults, _ := Find(t.Context(), []int64{3, 3, 3, 3, 3}, s.open)
	if !reflect.DeepEqual(groups, [][]int{{0, 3}}) || len(faults) != 3 {
		t.Errorf("got %v, %v", groups, faults)
	}
}

func TestTheOriginalIsKeptOverAnOlderCopy(t *testing.T) {
	for original, copies := range map[string][]string{
		"cv.pdf": {"cv (1).pdf", "cv(2).pdf", "cv copy.pdf", "cv copy 2.pdf", "cv - Copy.pdf", "cv - Copy (2).pdf", "cv_2.pdf", "cv-1.pdf",
			"cv (1) (1).PDF", "Copy of cv.pdf", "cv (another copy).pdf", "cv - 副本.pdf", "cv.pdf.1", "old/cv (3).pdf"},
		"site.tar.gz": {"site (1).tar.gz", "site.tar(1).gz", "site_2.tar.gz"},
		"IMG_12.jpg":  {"IMG_12 (1).jpg"},
		"notes":       {"notes (1)"},
	} {
		for _, name := range copies {
			if Keeper([]Twin{{name, 1}, {original, 2}}, Oldest) != 1 {
				t.Errorf("%s is kept over %s", name, original)
			}
		}
	}
}

func TestKeeper(t *testing.T) {
	twins := []Twin{{"scan_2.pdf", 1}, {"deep/in/a.pdf", 2}, {"tax.pdf", 2}, {"bill (1).pdf", 3}, {"bill.pdf", 3}}
	for range 2 {
		for rule, want := range map[Rule]string{Oldest: "scan_2.pdf", Newest: "bill.pdf", Shortest: "tax.pdf"} {
			if got := twins[Keeper(twins, rule)].Path; got != want {
				t.Errorf("%s: got %s, want %s", rule, got, want)
			}
		}
		slices.Reverse(twins)
	}
}
