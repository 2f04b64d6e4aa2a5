// Command filemill runs YAML jobs over folders: it renames, extracts, formats
// and summarizes files, and shows a diff before it touches any.
package main

import (
	"context"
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
	// The first collection comes at 4 MB times this percentage.
	const firstPercent, thenPercent = 900, 75
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(firstPercent)
	runtime.AddCleanup(new([64]byte), func(int) { debug.SetGCPercent(thenPercent) }, 0)
}
