package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// row is one workload, and the tools that do it. The first is filemill.
type row struct {
	name, title string
	input       input
	files       map[string]string // written beside the input's folder
	before      []string          // a filemill command that is run first, untimed
	tools       []tool
	targets     []target
	check       check
	runs        int   // if not 3
	mostMB      int64 // the target for filemill's peak memory, if it has one
}

type role int

const (
	ours  role = iota
	peer       // does the same work
	limit      // does the least that any tool must
)

// tool is a command, run in the input's folder. An argv that starts with
// "filemill" or "bench" means the binary under test, or this one.
type tool struct {
	name      string
	role      role
	argv      []string
	call      string   // for `filemill call` and `filemill mcp`
	needs     []string // the other programs that its script runs
	before    []string // in place of the row's
	refuses   bool     // it is meant to fail, and the check reads what it says
	unchecked bool     // it does less than the row asks, so its result differs
}

// target is how many times as fast as a peer filemill should be; "" is the fastest.
type target struct {
	peer  string
	times float64
}

// words splits a command at its spaces, and adds arguments that have their own.
func words(command string, more ...string) []string { return append(strings.Fields(command), more...) }

func mill(command string, more ...string) tool {
	return tool{name: "filemill", argv: words("filemill "+command, more...)}
}

func rival(command string, more ...string) tool {
	argv := words(command, more...)
	return tool{name: argv[0], role: peer, argv: argv}
}

// piped is a peer that needs the shell to feed it.
func piped(name, script string, needs ...string) tool {
	return tool{name: name, role: peer, argv: words("sh -c", script), needs: needs}
}

func floor(name, command string) tool {
	return tool{name: name, role: limit, argv: words(command), unchecked: true}
}

func (t tool) program() string {
	if t.argv[0] == "sh" {
		return t.name
	}
	return t.argv[0]
}

// timing is what one tool did on one row.
type timing struct {
	tool
	times []time.Duration
	peak  int64
	err   error
}

func (t *timing) median() time.Duration {
	sorted := slices.Sorted(slices.Values(t.times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

type result struct {
	row
	timings []*timing
}

// time runs the row's tools in turn, so that a change in the machine's load hits them all.
func (b *bench) time(r row, scale float64) (*result, error) {
	s, err := b.open(r, scale)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.name, err)
	}
	res := &result{row: r}
	for _, t := range r.tools {
		if t.role == ours || !b.solo && t.isInstalled() {
			res.timings = append(res.timings, &timing{tool: t})
		}
	}
	var agreed consensus
	for round := range cmp.Or(b.runs, r.runs, 3) {
		for _, t := range res.timings {
			if t.err != nil {
				continue
			}
			if t.err = b.once(s, r, t); t.err == nil && round == 0 && !t.unchecked {
				t.err = agreed.add(t.name, s, r.check)
			}
			if err := s.reset(); err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return res, nil
}

func (t tool) isInstalled() bool {
	return !slices.ContainsFunc(append([]string{t.program()}, t.needs...), func(program string) bool {
		_, err := exec.LookPath(program)
		return err != nil && program != "bench" && program != "filemill"
	})
}

// firstOf returns the untimed command that is run before t, or nil.
func (r row) firstOf(t tool) []string {
	if t.before != nil {
		return t.before
	}
	return r.before
}

func (b *bench) once(s *site, r row, t *timing) error {
	if before := r.firstOf(t.tool); before != nil {
		if _, err := b.launch(s, tool{argv: before}); err != nil {
			return err
		}
	}
	if s.settles { // Or a sync of filemill's would pay for what the last tool wrote.
		if err := exec.Command("sync").Run(); err != nil {
			return err
		}
	}
	cost, err := b.launch(s, t.tool)
	t.times, t.peak = append(t.times, cost.Time), max(t.peak, cost.Peak)
	return err
}

// consensus is the first checked tool's result, which the others must match.
type consensus struct {
	from string
	sum  digest
}

func (c *consensus) add(name string, s *site, check check) error {
	var sum digest
	switch err := check(s, &sum); {
	case err != nil:
		return err
	case sum.items == 0:
		return errors.New("it gave no result")
	case c.from == "":
		c.from, c.sum = name, sum
	case sum != c.sum:
		return fmt.Errorf("its result (%d items) differs from that of %s (%d)", sum.items, c.from, c.sum.items)
	}
	return nil
}

func (b *bench) printCommands(rows []row) error {
	for _, r := range rows {
		s, err := b.open(r, b.scale)
		if err != nil {
			return err
		}
		fmt.Fprintf(b.out, "# %s\ncd %s\n", r.name, shellWords(s.path("in")))
		for _, t := range append([]tool{{argv: r.firstOf(r.tools[0])}}, r.tools...) {
			if t.role != ours || t.argv == nil || t.argv[1] == "mcp" {
				continue
			}
			if t.call != "" {
				fmt.Fprintf(b.out, "printf %%s %s | ", shellWords(t.call))
			}
			fmt.Fprintf(b.out, "env %s >../out\n", shellWords(append(s.env(), b.resolve(t.argv)...)...))
		}
	}
	return nil
}

func (b *bench) resolve(argv []string) []string {
	switch argv[0] {
	case "filemill":
		return append([]string{b.bin}, argv[1:]...)
	case "bench":
		self, _ := os.Executable() // Starting "" reports the fault.
		return append([]string{self, helperFlag}, argv[1:]...)
	}
	return argv
}

func shellWords(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t\n'\"\\$*?(){}[]<>|&;#") {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
