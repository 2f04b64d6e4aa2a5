package cli

import (
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/preview"
	"filemill/rules/option"
)

// The scripts only pass the command line to `filemill __complete`, so that all shells offer the same.
//
//go:embed completions
var completions embed.FS

const setUp = "Set up"

func shells() []string { return []string{"bash", "zsh", "fish"} }

func completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Category: setUp, ArgsUsage: "bash|zsh|fish",
		Usage: "Print the script that completes commands, flags, choices and job names",
		Description: "In .bashrc: eval \"$(filemill completion bash)\". In .zshrc, after compinit: eval \"$(filemill completion zsh)\".\n\n" +
			example("filemill completion fish > ~/.config/fish/completions/filemill.fish"),
		Action: func(c *cli.Context) error {
			if c.NArg() != 1 {
				return usagef("usage: filemill completion bash|zsh|fish")
			}
			script, err := completions.ReadFile("completions/filemill." + c.Args().First())
			if err != nil {
				return option.Unknown(&option.Node{Text: c.Args().First()}, "shell", "", shells())
			}
			_, err = os.Stdout.Write(script)
			return err
		},
	}
}

// completeName is the hidden command that the shells' scripts call.
const completeName = "__complete"

func completeCommand() *cli.Command {
	return &cli.Command{
		Name: completeName, Hidden: true, ArgsUsage: "-- WORD...",
		Usage:       "Print what the last word may become; nothing stands for any path",
		Description: example("filemill __complete -- run dow"),
		Action: func(c *cli.Context) error {
			a, _ := app.Open("") // A broken config still leaves the folders known.
			if a == nil || c.NArg() == 0 {
				return nil
			}
			for _, word := range (&session{App: a}).complete(c.App, c.Args().Slice()) {
				fmt.Println(word)
			}
			return nil
		},
	}
}

// typed is a command line up to the word in hand.
type typed struct {
	command   *cli.Command // nil before one is named
	next      []*cli.Command
	arguments int
	flag      string // the one that waits for its value
}

func readTyped(program *cli.App, words []string) typed {
	t := typed{next: program.Commands}
	for _, word := range words {
		switch {
		case word == "=" || word == "help" && t.command == nil: // bash cuts --as=csv in three.
		case t.flag != "":
			t.flag = ""
		case isFlag(word) && t.command != nil:
			if flags, needsValue, _ := spell(t.command, word); needsValue {
				t.flag = flags[0][len("--"):]
			}
		case isFlag(word):
		default:
			if command, err := named(t.next, word); err == nil {
				t.command, t.next = command, command.Subcommands
			} else {
				t.arguments, t.next = t.arguments+1, nil
			}
		}
	}
	return t
}

func (s *session) complete(program *cli.App, words []string) []string {
	t, word, lead := readTyped(program, words[:len(words)-1]), strings.TrimPrefix(words[len(words)-1], "="), ""
	if flag, value, ok := strings.Cut(word, "="); ok && t.flag == "" && strings.HasPrefix(flag, "--") {
		t.flag, word, lead = flag[len("--"):], value, flag+"="
	}
	var fits []string
	for _, offer := range s.offers(t, word) {
		// A name from a file must mean nothing to the shell that it is typed into.
		if strings.HasPrefix(offer, word) && preview.Escape(offer) == offer && !strings.ContainsAny(offer, " \"'`$\\;&|<>()[]{}*?!#~") {
			fits = append(fits, lead+offer)
		}
	}
	return fits
}

func (s *session) offers(t typed, word string) (offers []string) {
	switch {
	case t.command != nil && t.flag != "":
		return s.values(t.command, t.flag)
	case t.command == nil && strings.HasPrefix(word, "-"):
		return []string{"--help", "--version"}
	case strings.HasPrefix(word, "-"):
		for _, flag := range t.command.Flags {
			offers = append(offers, "--"+flag.Names()[0])
		}
		return append(offers, "--help")
	case len(t.next) > 0:
		for _, command := range t.next {
			if !command.Hidden {
				offers = append(offers, command.Name)
			}
		}
		return offers
	case t.command == nil || t.arguments > 0 && t.command.ArgsUsage != "JOB...":
		return nil
	case t.command.Name == "completion":
		return shells()
	case t.command.Name == "show":
		return s.skillNames()
	case strings.Contains(t.command.ArgsUsage, "JOB") || t.command.Name == "init":
		return s.jobNames()
	default:
		return nil
	}
}

func (s *session) values(command *cli.Command, flag string) (choices []string) {
	switch {
	case flag == "skill":
		return append(s.skillNames(), "auto")
	case flag == "from" && command.Name == "init":
		return s.jobNames()
	}
	if action, ok := s.Actions.Find(command.Name); ok {
		for _, group := range jobs.OneStepOptions(s.Actions, action) {
			if i := slices.IndexFunc(group.Specs, func(spec *option.Spec) bool { return spec.Flag() == flag }); i >= 0 {
				return group.Specs[i].Choices
			}
		}
	}
	return nil
}

// jobNames has the job files in the working folder too, since a shell offers no paths beside names.
func (s *session) jobNames() (names []string) {
	for _, e := range s.Library.List() {
		names = append(names, e.Name)
	}
	files, _ := os.ReadDir(s.Work) // Then there are none to offer.
	for _, f := range files {
		if isYAML(f.Name()) {
			names = append(names, f.Name())
		}
	}
	return names
}

func (s *session) skillNames() (names []string) {
	list, _ := s.skillLibrary().List() // A broken skill is no offer.
	for _, skill := range list {
		names = append(names, skill.Name)
	}
	return names
}
