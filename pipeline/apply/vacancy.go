package apply

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"slices"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// vacancies knows, from one listing each, which names are surely free in the
// folders that many ops land in. Asking the disk for each is a tenth of a large run.
type vacancies struct {
	seed    maphash.Seed
	folders map[plan.Dir][]uint64 // the hashes of their folded names, in order
}

func (s *State) findVacancies(ops []plan.Op, arrivesIn func(*plan.Op) plan.Dir) *vacancies {
	// One listing is cheaper than an Lstat for each arrival, unless the folder already holds far more than arrives.
	const fewest, bytesPerArrival = 64, 256
	arrivals := map[plan.Dir]int64{}
	var busy []plan.Dir
	for i := range ops {
		dir := arrivesIn(&ops[i])
		if arrivals[dir]++; arrivals[dir] == fewest && dir != (plan.Dir{}) {
			busy = append(busy, dir)
		}
	}
	v := &vacancies{seed: maphash.MakeSeed(), folders: map[plan.Dir][]uint64{}}
	listed := make([][]uint64, len(busy))
	s.each(len(busy), 1, func(_ cursor, i int) {
		folder := folderOf(busy[i].String())
		if stamp, err := s.disk.Lstat(folder); err == nil && stamp.Size > arrivals[busy[i]]*bytesPerArrival {
			return
		}
		if entries, err := s.disk.List(folder); err == nil || errors.Is(err, fs.ErrNotExist) {
			listed[i] = make([]uint64, len(entries))
			for n, entry := range entries {
				listed[i][n] = v.hash(entry.Name)
			}
			slices.Sort(listed[i])
		}
	})
	for i, dir := range busy {
		v.folders[dir] = listed[i]
	}
	return v
}

// has reports whether nothing is called path, under any spelling. If not, the disk must be asked.
func (v *vacancies) has(path plan.Path) bool {
	names := v.folders[path.Dir]
	if names == nil {
		return false
	}
	_, taken := slices.BinarySearch(names, v.hash(path.Name))
	return !taken
}

func (v *vacancies) hash(name string) uint64 { return maphash.String(v.seed, naming.Fold(name)) }
