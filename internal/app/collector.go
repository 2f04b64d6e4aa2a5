package app

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"filemill/pipeline/step"
)

const (
	// With this percentage the first collection comes at lateHeap. An earlier one would free
	// little: a job that only moves files uses nearly all that it allocates until its plan is made.
	latePercent, lateHeap = 900, 36 << 20
	// smallLimit is the memory in which a job that streams records must stay. It
	// includes the runtime's own, which is about overhead.
	smallLimit, overhead = 26 << 20, 10 << 20
	noLimit              = math.MaxInt64
)

var followCollections = sync.OnceFunc(afterNextCollection)

// paceCollector lets most runs end before any garbage is collected, and then
// keeps the heap close to what is in use. GOGC and GOMEMLIMIT come first.
func paceCollector(does step.Does) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	limit := int64(noLimit)
	if does.Print || does.Write {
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
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		live := int64(sample[0].Value.Uint64()) + 1
		if heap := live * 7 / 4; debug.SetMemoryLimit(-1) == noLimit {
			debug.SetGCPercent(int(min(100*max(heap, lateHeap)/live-100, 400)))
		} else {
			debug.SetMemoryLimit(max(heap+overhead, smallLimit))
		}
		afterNextCollection()
	}, 0)
}
