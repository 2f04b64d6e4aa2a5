package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"

	"filemill/pipeline/step"
)

// A collection comes when the heap has grown by a percentage, but not before it
// has 4 MB times that percentage.
const (
	// What a job that only moves files allocates is nearly all in use until its
	// plan is made, so its first collection waits longest.
	movingPercent = 900
	// smallHeap is what a job that streams records may fill with garbage.
	smallHeap, smallPercent = 16 << 20, 400
	largePercent            = 75
)

var followCollections = sync.OnceFunc(afterNextCollection)

// paceCollector lets most runs end before any garbage is collected, and keeps a
// large heap close to what is in use. GOGC and GOMEMLIMIT come first.
func paceCollector(e step.Effects) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if e.Prints || len(e.Outputs) > 0 || e.Rewrites || e.Creates {
		debug.SetGCPercent(smallPercent)
	} else {
		debug.SetGCPercent(movingPercent)
	}
	followCollections()
}

func afterNextCollection() {
	runtime.AddCleanup(new([64]byte), func(int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		toSmallHeap := 100*smallHeap/int64(live[0].Value.Uint64()+1) - 100
		debug.SetGCPercent(int(min(max(toSmallHeap, largePercent), smallPercent)))
		afterNextCollection()
	}, 0)
}
