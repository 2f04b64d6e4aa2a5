package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"filemill/internal/app"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
	"filemill/rules/option"
)

// terminal is the person at the other end, if there is one.
type terminal struct {
	canAsk bool
	// job is the file of the job at work, if that is one of a folder's. announced says that its run has named it.
	job       string
	announced bool
}

func newTerminal() *terminal {
	return &terminal{canAsk: isTerminal(os.Stdin) && isTerminal(os.Stderr)}
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// options returns how things are shown on f.
func (*terminal) options(f *os.File) preview.Options {
	if !isTerminal(f) {
		return preview.Options{}
	}
	width, _, _ := term.GetSize(int(f.Fd())) // 0 stands for the usual width.
	return preview.Options{Terminal: true, Width: width, Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && showsColor(f)}
}

// announce names the job on w, once, before its run's first message.
func (t *terminal) announce(w io.Writer) {
	if t.job != "" && !t.announced {
		t.announced = true
		fmt.Fprintf(w, "==> %s\n", preview.Escape(t.job))
	}
}

// writeNotes prints the --json object of a run that has no plan.
func (t *terminal) writeNotes(notes ...plan.Note) error {
	report := preview.NewReport(&plan.Plan{Notes: notes}, "", false)
	report.Job = t.job
	return report.Write(os.Stdout)
}

// choice is an answer after which the question is asked again, unless do fails.
type choice struct {
	word, label string
	do          func() error
}

func seeItAll(screen *os.File, write func(io.Writer) error) choice {
	return choice{"see", "[s]ee it all", func() error { return page(screen, write) }}
}

// confirm asks until it has a yes or a no.
func (*terminal) confirm(ctx context.Context, question string, choices ...choice) (bool, error) {
	input := bufio.NewReader(os.Stdin)
	question += " [y]es, [N]o"
	for _, c := range choices {
		question += ", " + c.label
	}
	for ctx.Err() == nil {
		fmt.Fprint(os.Stderr, question, ": ")
		answer := make(chan string, 1)
		go func() {
			line, _ := input.ReadString('\n') // The end of the input is a no.
			answer <- strings.ToLower(strings.TrimSpace(line))
		}()
		select {
		case <-ctx.Done():
			fmt.Fprintln(os.Stderr)
			return false, ctx.Err()
		case word := <-answer:
			switch chosen := slices.IndexFunc(choices, func(c choice) bool { return word == c.word || word == c.word[:1] }); {
			case word == "y" || word == "yes":
				return true, nil
			case slices.Contains([]string{"", "n", "no", "q"}, word):
				return false, nil
			case chosen < 0:
				fmt.Fprintln(os.Stderr, "Type one of the letters in brackets, then Enter.")
			default:
				if err := choices[chosen].do(); err != nil {
					return false, err
				}
			}
		}
	}
	return false, ctx.Err()
}

// fail reports the error that ended a command, and returns its exit code.
func (t *terminal) fail(err error, asJSON bool) exit {
	mistakes, notes := app.Mistakes(err), app.Notes(err)
	t.announce(os.Stderr)
	for _, m := range mistakes {
		fmt.Fprintf(os.Stderr, "filemill: %s\n%s", preview.Escape(m.Error()), excerpt(m.Pos))
	}
	if len(mistakes) == 0 {
		fmt.Fprintf(os.Stderr, "filemill: %s\n", preview.Escape(notes[0].Message))
	}
	// A failure to report a failure has no other way out.
	if asJSON {
		_ = t.writeNotes(notes...)
	}
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		_ = preview.Annotations(os.Stderr, &plan.Plan{Notes: notes}, false, preview.Options{Base: os.Getenv("GITHUB_WORKSPACE")})
	}
	return exitOf(err)
}

func exitOf(err error) exit {
	switch {
	case len(app.Mistakes(err)) > 0:
		return badUsage
	case errors.Is(err, context.Canceled):
		return interrupted
	default:
		return failed
	}
}

// excerpt shows the line of a mistake, with a mark under its column.
func excerpt(at option.Pos) string {
	const around = 100
	line := []rune(strings.ReplaceAll(at.SourceLine(), "\t", " "))
	if len(line) == 0 {
		return ""
	}
	column := min(max(at.Column-1, 0), len(line))
	before := preview.Escape(string(line[max(column-around, 0):column]))
	after := preview.Escape(string(line[column:min(column+around, len(line))]))
	return fmt.Sprintf("%5d | %s%s\n      | %s^\n", at.Line, before, after, strings.Repeat(" ", runewidth.StringWidth(before)))
}
