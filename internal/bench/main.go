// Command bench times filemill beside the tools that do the same work, on
// generated inputs, and checks that they agree. docs/speed.md has the method.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// bench is the command line.
type bench struct {
	bin, profile, dir, only          string
	seed                             uint64
	runs                             int
	scale                            float64
	timeout                          time.Duration
	solo, print, write, wide, growth bool
	out                              io.Writer
}

func main() {
	var err error
	if len(os.Args) > 2 && os.Args[1] == helperFlag {
		err = helper(os.Args[2], os.Args[3:])
	} else {
		err = run(os.Args[1:], os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string, out io.Writer) (*bench, error) {
	b := &bench{out: out}
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.bin, "bin", "", "the filemill to time (default: build this checkout)")
	flags.StringVar(&b.profile, "pgo", ".ci/release.pgo", "the compiler's profile for that build, or off")
	flags.StringVar(&b.dir, "dir", filepath.Join(os.TempDir(), "filemill-bench"), "where inputs are generated and kept")
	flags.StringVar(&b.only, "only", "", "run the rows whose name matches this regex")
	flags.Uint64Var(&b.seed, "seed", 1, "the seed of the inputs")
	flags.IntVar(&b.runs, "runs", 0, "runs of each command (default 3, and 1 for the heavy cells of the matrix)")
	flags.Float64Var(&b.scale, "scale", 1, "multiply the inputs' sizes by this")
	flags.DurationVar(&b.timeout, "timeout", 2*time.Minute, "give up on a command after this long")
	flags.BoolVar(&b.solo, "solo", false, "run no peers")
	flags.BoolVar(&b.print, "print", false, "print filemill's command lines, with their inputs ready, and run nothing")
	flags.BoolVar(&b.write, "write", false, "rewrite the suite's table and chart in docs/")
	flags.BoolVar(&b.wide, "wide", false, "run the wide suite: every action, reader and writer, and the hard cases")
	flags.BoolVar(&b.growth, "growth", false, "run filemill at a tenth of the size and at full size, and compare")
	err := flags.Parse(args)
	if b.write && (b.only != "" || b.solo || b.growth || b.print) {
		return nil, errors.New("-write records a whole suite with its peers: drop -only, -solo, -growth and -print")
	}
	b.solo = b.solo || b.growth || b.print
	return b, err
}

func run(args []string, out io.Writer) error {
	b, err := parse(args, out)
	if err != nil {
		return err
	}
	only, err := regexp.Compile(b.only)
	if err != nil {
		return err
	}
	rows := mainSuite()
	if b.wide {
		rows = slices.Concat(hardCases(), strains(), matrix())
	}
	if b.wide && strings.Contains(b.only, "million") {
		rows = append(million(), rows...)
	}
	if rows = slices.DeleteFunc(rows, func(r row) bool { return !only.MatchString(r.name) }); len(rows) == 0 {
		return fmt.Errorf("no row's name matches %q", b.only)
	}
	if err := b.setUp(); err != nil {
		return err
	}
	switch {
	case b.print:
		return b.printCommands(rows)
	case b.growth:
		return b.compareSizes(rows)
	}
	results, err := b.report(rows)
	if err != nil || !b.write {
		return err
	}
	return b.publish(results, args)
}

// setUp makes the paths absolute, and builds filemill unless one was given.
func (b *bench) setUp() (err error) {
	if b.dir, err = filepath.Abs(b.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(b.dir, 0o755); err != nil {
		return err
	}
	if b.bin != "" {
		b.bin, err = filepath.Abs(b.bin)
		return err
	}
	b.bin = filepath.Join(b.dir, "filemill")
	build := exec.Command("go", "build", "-pgo", cmp.Or(b.profile, "off"), "-o", b.bin, "filemill")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}
