package watch

import (
	"time"

	"filemill/pipeline/plan"
)

// clockLag is how far the time that the system gives a changed file may be behind the clock.
const clockLag = 15 * time.Millisecond

// reading is the state of a job's files just before they were read. The watches are set
// up afterwards, so no event tells of an edit in between.
type reading struct {
	began  time.Time
	stamps map[string]plan.Stamp // of the files that the job was known to have
}

func beginReading(files []string) reading {
	r := reading{time.Now(), map[string]plan.Stamp{}}
	for _, file := range files {
		r.stamps[file] = look(file)
	}
	return r
}

// missed reports whether file may have changed since it was read.
func (r reading) missed(file string) bool {
	stamp := look(file)
	if before, known := r.stamps[file]; known {
		return stamp != before
	}
	return changedAt(stamp).After(r.began.Add(-clockLag))
}
