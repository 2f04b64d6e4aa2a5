// Command filemill runs YAML jobs over folders: it renames, extracts, formats
// and summarizes files, and shows a diff before it touches any.
package main

import (
	"context"
	"math"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // A job's timezone must work where the system has no zone files.

	"filemill/internal/cli"
)

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the operation in hand end. A second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args))
}

// paceCollector lets most runs end before any garbage is collected, and then
// keeps a large run's heap close to what it needs. GOGC and GOMEMLIMIT come first.
func paceCollector() {
	const firstAt, thenPercent = 38 << 20, 75
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstAt)
	runtime.AddCleanup(new([64]byte), func(int) {
		debug.SetGCPercent(thenPercent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, 0)
}
