package app

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"

	"filemill/pipeline/step"
)

const (
	// With this percentage the first collection comes at lateHeap. An earlier one would free
	// little: a job that only moves files uses nearly all that it allocates until its plan is made.
	latePercent, lateHeap = 1300, 52 << 20
	// smallLimit is the memory in which a job that streams records must stay. It
	// includes the runtime's own, which is about overhead.
	smallLimit, overhead = 26 << 20, 10 << 20
	// largeLimit is the memory in which any other run stays, for as long as what it has in use leaves room.
	largeLimit, noLimit = 340 << 20, math.MaxInt64
)

var (
	followCollections = sync.OnceFunc(afterNextCollection)
	streams           atomic.Bool
)

// paceCollector lets most runs end before any garbage is collected, and then
// keeps the heap close to what is in use. GOGC and GOMEMLIMIT come first.
func paceCollector(does step.Does) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	limit := int64(largeLimit)
	if streams.Store(does.Print || does.Write); streams.Load() {
		limit = smallLimit
	}
	debug.SetGCPercent(latePercent)
	debug.SetMemoryLimit(limit)
	followCollections()
}

// afterNextCollection lets the heap grow by three quarters, or to the size that
// it was allowed at first. A job that streams gets that as a limit: on a busy machine
// this runs late, and a percentage meant for a smaller heap would let memory shoot up.
func afterNextCollection() {
	runtime.AddCleanup(new([64]byte), func(int) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		// The collector may count a large array twice, so what it calls live can be more than there is.
		live := int64(min(sample[0].Value.Uint64(), sample[1].Value.Uint64())) + 1
		if heap := live * 7 / 4; streams.Load() {
			debug.SetMemoryLimit(max(heap+overhead, smallLimit))
		} else {
			debug.SetGCPercent(int(min(100*max(heap, lateHeap)/live-100, 400)))
			debug.SetMemoryLimit(limitFor(live))
		}
		afterNextCollection()
	}, 0)
}

// limitFor gives up largeLimit once more than that is in use.
func limitFor(live int64) int64 {
	if live > largeLimit {
		return noLimit
	}
	return largeLimit
}
