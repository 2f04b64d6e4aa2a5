// Package cli is filemill's command line: its commands and flags, the preview,
// the question and the exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/internal/app"
	"filemill/pipeline/actions"
	"filemill/rules/option"
)

// version is set by the release build.
var version = ""

// Version returns the program's version.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}

// exit is an exit code. A command returns it as its error when it has already printed its own messages.
type exit int

// The exit codes.
const (
	done        exit = 0
	failed      exit = 1
	badUsage    exit = 2
	wouldChange exit = 3
	interrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// Main runs the command that args spell and returns its exit code.
func Main(ctx context.Context, args []string) int {
	program := programFor(args)
	args, err := reorder(program, args)
	if err == nil {
		err = program.RunContext(ctx, args)
	}
	var code exit
	if err != nil && !errors.As(err, &code) {
		code = newTerminal().fail(err, slices.Contains(args, "--json"))
	}
	return int(code)
}

// Program returns the commands and their flags.
func Program() *cli.App { return programWith(func(string) bool { return true }) }

// programFor returns as much of Program as args need. To make all the flags takes a tenth of a small run.
func programFor(args []string) *cli.App {
	if len(args) > 1 && args[1] != completeName {
		// Flags that come before a subcommand are read as run's.
		program := programWith(func(name string) bool { return name == args[1] || name == "run" })
		if program.Command(args[1]) != nil || slices.Equal(args[1:], []string{"--version"}) {
			return program
		}
	}
	return Program()
}

func programWith(wanted func(name string) bool) *cli.App {
	commands := []*cli.Command{runCommand(), watchCommand(), applyCommand(), undoCommand(), historyCommand(), purgeCommand()}
	registry := actions.All()
	for _, action := range registry {
		if wanted(action.Name) {
			commands = append(commands, oneStepCommand(registry, action))
		}
	}
	commands = append(commands, explainCommand(), validateCommand(), jobsCommand(), initCommand(), schemaCommand(), skillsCommand(),
		callCommand(), mcpCommand(), completionCommand(), completeCommand(), manCommand())
	commands = slices.DeleteFunc(commands, func(c *cli.Command) bool { return !wanted(c.Name) })
	program := &cli.App{
		Name:      "filemill",
		Usage:     "run YAML jobs over folders, with a preview first and an undo after",
		UsageText: "filemill COMMAND [FLAG...] [ARGUMENT...]",
		Description: "Nothing is changed until you have seen the preview and said yes.\n\n" +
			"Example:\n  filemill run downloads ~/Downloads",
		Version:   Version(),
		Commands:  commands,
		Writer:    os.Stdout,
		ErrWriter: os.Stderr,
		// The library's own exit codes are not ours.
		ExitErrHandler: func(*cli.Context, error) {},
		OnUsageError:   usageError,
	}
	adjust(commands)
	return program
}

// adjust keeps a path named help from being taken for a command, and reports flag mistakes our way.
func adjust(commands []*cli.Command) {
	for _, c := range commands {
		c.HideHelpCommand, c.OnUsageError = true, usageError
		adjust(c.Subcommands)
	}
}

func usageError(_ *cli.Context, err error, _ bool) error { return usagef("%v", err) }

// usagef returns a mistake on the command line.
func usagef(format string, args ...any) error { return option.Pos{}.Errorf(format, args...) }

// example words a command's example for its help.
func example(line string) string { return "Example:\n  " + line }

// session is one command at work.
type session struct {
	*app.App
	*terminal
	ctx   context.Context
	flags *cli.Context
	args  []string
}

// action opens the user's config for do, and holds the command to its number
// of arguments. A most of -1 is no limit.
func action(least, most int, do func(*session) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if n := c.NArg(); n < least || most >= 0 && n > most {
			return usagef("usage: %s", strings.TrimSpace(c.Command.HelpName+" "+c.Command.ArgsUsage))
		}
		a, err := app.Open(c.String("config"))
		if err != nil {
			return err
		}
		return do(&session{App: a, terminal: newTerminal(), ctx: c.Context, flags: c, args: c.Args().Slice()})
	}
}
