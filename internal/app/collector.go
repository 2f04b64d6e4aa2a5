package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"filemill/pipeline/step"
)

const (
	// With this percentage the first collection comes at 36 MB. What a job that
	// only moves files allocates is nearly all in use until its plan is made.
	latePercent = 900
	// smallLimit is the memory in which a job that streams records must stay. It
	// includes the runtime's own, which is about overhead.
	smallLimit, overhead = 26 << 20, 10 << 20
)

var followCollections = sync.OnceFunc(afterNextCollection)

// paceCollector lets most runs end before any garbage is collected, and then
// holds memory to a limit that follows what is in use. GOGC and GOMEMLIMIT come first.
func paceCollector(e step.Effects) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(latePercent)
	if e.Prints || len(e.Outputs) > 0 || e.Rewrites || e.Creates {
		debug.SetMemoryLimit(smallLimit)
	}
	followCollections()
}

// afterNextCollection moves the limit. A limit that lags behind on a busy
// machine costs a collection more, where a percentage would let the heap shoot up.
func afterNextCollection() {
	runtime.AddCleanup(new([64]byte), func(int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetMemoryLimit(max(smallLimit, overhead+int64(live[0].Value.Uint64())*7/4))
		afterNextCollection()
	}, 0)
}
