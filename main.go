// Command filemill runs YAML jobs over folders: it renames, extracts, formats
// and summarizes files, and shows a diff before it touches any.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // A job's timezone must work where the system has no zone files.

	"filemill/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the operation in hand end. A second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args))
}
