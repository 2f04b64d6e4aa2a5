// Command profiled is filemill with the CPU profiler on. Each run leaves a profile beside the program, for .ci/profile.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"

	"filemill/internal/cli"
)

func main() {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	profile, err := os.CreateTemp(filepath.Dir(self), "*.pprof")
	if err != nil {
		log.Fatal(err)
	}
	if err := pprof.StartCPUProfile(profile); err != nil {
		log.Fatal(err)
	}
	code := cli.Main(context.Background(), os.Args)
	pprof.StopCPUProfile()
	os.Exit(code)
}
