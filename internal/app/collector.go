package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"filemill/pipeline/step"
)

// The limits are on all of the runtime's memory, of which about overhead is its own.
const (
	overhead = 10 << 20
	// smallLimit is what a job that streams records must stay in.
	smallLimit = 26 << 20
	// lateLimit is where any other run first collects. Earlier would free little: a job that
	// only moves files uses nearly all that it allocates until its plan is made.
	lateLimit = 62 << 20
	// largeLimit is what such a run stays in, until it has more than that in use.
	largeLimit = 340 << 20
	// manyFiles take so much memory themselves that their job cannot stay in smallLimit.
	manyFiles = 4000
	// latePercent is so high that the limit decides when to collect.
	latePercent = 1300
)

var (
	followCollections = sync.OnceFunc(afterNextCollection)
	leastLimit        atomic.Int64
)

// paceCollector lets most runs end before any garbage is collected, and then
// keeps the heap close to what is in use. GOGC and GOMEMLIMIT come first.
func paceCollector(does step.Does, files int) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	limit := int64(lateLimit)
	if (does.Print || does.Write) && !does.Unpack && files < manyFiles {
		limit = smallLimit
	}
	leastLimit.Store(limit)
	debug.SetGCPercent(latePercent)
	debug.SetMemoryLimit(limit)
	followCollections()
}

// afterNextCollection lets the heap grow by three quarters, or to the size that it was allowed at first. That is set
// as a limit: on a busy machine this runs late, and a percentage meant for a smaller heap would let memory shoot up.
func afterNextCollection() {
	runtime.AddCleanup(new([64]byte), func(int) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		// The collector may count a large array twice, so what it calls live can be more than there is.
		live := int64(min(sample[0].Value.Uint64(), sample[1].Value.Uint64()))
		limit := max(live*7/4+overhead, leastLimit.Load())
		if live < largeLimit && leastLimit.Load() == lateLimit {
			limit = min(limit, largeLimit)
		}
		debug.SetMemoryLimit(limit)
		afterNextCollection()
	}, 0)
}
