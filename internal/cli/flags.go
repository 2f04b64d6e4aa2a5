package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/rules/option"
)

// words is the value of a flag that may be repeated. Each is kept as it was typed.
type words []string

func (w *words) Set(word string) error { *w = append(*w, word); return nil }
func (w *words) String() string        { return strings.Join(*w, " ") }

func (s *session) words(flag string) []string {
	if w, ok := s.flags.Generic(flag).(*words); ok {
		return *w
	}
	return nil
}

func switchFlag(category, name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Category: category, Name: name, Usage: usage, Aliases: aliases, DisableDefaultText: true}
}

const (
	applying = "Preview and apply"
	running  = "The run"
)

func configFlag() cli.Flag {
	return &cli.StringFlag{Category: running, Name: "config", Usage: "Read `FILE` instead of your config.yaml", TakesFile: true}
}

func jsonFlag() cli.Flag { return switchFlag(applying, "json", "Print one JSON object") }

// askFlags are those of every command that asks before it changes something.
func askFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag(applying, "yes", "Apply without asking", "y"),
		switchFlag(applying, "dry-run", "Preview only", "n"),
		switchFlag(applying, "check", "Preview only, and exit 3 if anything would change"),
		switchFlag(applying, "quiet", "Print only warnings and errors", "q"),
		switchFlag(applying, "full", "Cut nothing from the preview"),
		jsonFlag(),
		configFlag(),
	}
}

// planFlags are those of every command that previews and applies a plan.
func planFlags() []cli.Flag {
	return append(askFlags(),
		switchFlag(applying, "strict", "Take warnings, and matching no file, for errors"),
		switchFlag(applying, "patch", "Preview as a patch for git apply"),
	)
}

// jobFlags are those of every command that compiles a job.
func jobFlags() []cli.Flag {
	return []cli.Flag{
		&cli.GenericFlag{Category: running, Name: "set", Usage: "Override a var, as `KEY=VALUE`", Value: &words{}},
		&cli.StringFlag{Category: running, Name: "now", Usage: "Take `TIME` for the present"},
		&cli.StringFlag{Category: running, Name: "settle", Usage: "Count a file as whole once it has not changed for `TIME`", DefaultText: "2s"},
		&cli.StringFlag{Category: running, Name: "encoding", Usage: "Read what is not UTF-8 as `NAME`, such as windows-1252"},
		&cli.StringFlag{Category: running, Name: "date-order", Usage: "Read 03/04/2026 in this `ORDER`, dmy or mdy, where its file does not show one"},
		&cli.StringFlag{Category: running, Name: "ocr", Usage: "Read scans with tesseract, in English or in the `LANGUAGES` that may follow, such as eng+deu"},
		switchFlag(running, "recursive", "Enter subfolders", "r"),
		switchFlag(running, "gitignore", "Leave out what git ignores"),
	}
}

// runFlags are those of every command that plans a job and applies it.
func runFlags() []cli.Flag {
	return append(append(planFlags(), jobFlags()...),
		&cli.StringFlag{Category: applying, Name: "save", Usage: "Save the plan to `FILE`, for filemill apply", TakesFile: true},
		switchFlag(running, "afresh", "Ignore the bookmarks of earlier runs"),
		switchFlag(running, "show-prompt", "Print what summarize would send, and send nothing"),
	)
}

// narrowingFlags take fewer of a job's files.
func narrowingFlags() []cli.Flag {
	const category = "Narrowing the job, for this run"
	return []cli.Flag{
		&cli.GenericFlag{Category: category, Name: "include", Usage: "Take only those of its files that match `GLOB`", Value: &words{}},
		&cli.GenericFlag{Category: category, Name: "exclude", Usage: "Leave out the files and folders that match `GLOB`", Value: &words{}},
		&cli.StringFlag{Category: category, Name: "when", Usage: "Take only those of its files that meet `CONDITION`"},
	}
}

// optionFlag returns the flag of a declared option.
func optionFlag(category string, spec *option.Spec) cli.Flag {
	usage := strings.ReplaceAll(spec.Help, "`", "")
	if spec.Type == option.Boolean {
		if spec.Default == "true" {
			usage += " (on; turn it off with --" + spec.Flag() + "=false)"
		}
		return switchFlag(category, spec.Flag(), usage)
	}
	if len(spec.Choices) > 0 {
		usage += ": " + strings.Join(spec.Choices, ", ")
	}
	return &cli.GenericFlag{Category: category, Name: spec.Flag(), Usage: usage, DefaultText: spec.Default, Value: &words{}}
}

// given returns the tree of spec's flag, or nil if the flag was not used.
func (s *session) given(spec *option.Spec) *option.Node {
	switch {
	case !s.flags.IsSet(spec.Flag()):
		return nil
	case spec.Type == option.Boolean:
		return spec.FromFlags([]string{s.flags.String(spec.Flag())})
	default:
		return spec.FromFlags(s.words(spec.Flag()))
	}
}
