package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/internal/agent"
	"filemill/internal/mcp"
	"filemill/pipeline/preview"
)

const forAgents = "For agents"

func rootFlag() cli.Flag {
	return &cli.GenericFlag{Category: running, Name: "root", Usage: "Read and write only below `DIR`; repeat it for more", Value: &words{}, TakesFile: true}
}

func callCommand() *cli.Command {
	return &cli.Command{
		Name: "call", Category: forAgents, ArgsUsage: "[JSON|FILE.json]",
		Usage: "Preview a JSON call, and answer in JSON",
		Description: "A call has action, target and options. It is the last argument, or in a file named there, or on standard input. " +
			"Nothing is applied: the answer's plan is a file for `filemill apply`.\n\n" +
			example(`filemill call '{"action": "format", "target": "orders.csv", "options": {"as": "json"}}'`),
		Flags:  []cli.Flag{rootFlag(), configFlag(), switchFlag(applying, "json", "Print one JSON object, as without it")},
		Action: call,
	}
}

// call answers in JSON whatever goes wrong, so it does not go through action.
func call(c *cli.Context) error {
	answer, err := process(&session{ctx: c.Context, flags: c})
	if err != nil {
		answer = agent.Refusal(err)
	}
	if err := preview.WriteJSON(os.Stdout, answer, ""); err != nil {
		return err
	}
	switch {
	case c.Err() != nil:
		return interrupted
	case len(answer.Errors) == 0:
		return nil
	case answer.Errors[0].Code == "usage" || answer.Errors[0].Code == "bad_job":
		return badUsage
	default:
		return failed
	}
}

func process(s *session) (*agent.Answer, error) {
	const quoting = `write each apostrophe in it as \u0027, or if the shell takes its quotes away, save it as FILE.json and name that`
	arg := s.flags.Args().First()
	isFile := strings.EqualFold(filepath.Ext(arg), ".json")
	switch n := s.flags.NArg(); {
	case n == 0 && isTerminal(os.Stdin):
		return nil, usagef(`the call is missing: filemill call '{"action": ...}'`)
	case n == 0:
	case n > 1:
		return nil, usagef("the call is one argument, in single quotes, and this came as %d: %s", n, quoting)
	case slices.Index(os.Args, arg) != len(os.Args)-1:
		// So a rule that allows a command by its start has the last word on --root and --config.
		return nil, usagef("the call is the last argument: put the flags before it")
	case !isFile && (!strings.Contains(arg, `"`) || strings.HasPrefix(arg, "'")):
		return nil, usagef("the call is JSON, in single quotes, and this is not: %s", quoting)
	}
	switch a, err := agent.New(s.flags.String("config"), s.words("root")); {
	case err != nil:
		return nil, err
	case arg == "":
		return a.ProcessFrom(s.ctx, os.Stdin), nil
	case isFile:
		return a.ProcessFile(s.ctx, arg), nil
	default:
		return a.Process(s.ctx, []byte(arg)), nil
	}
}

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Category: forAgents,
		Usage: "Serve the Model Context Protocol on standard input and output",
		Description: "The tools are process, apply, undo, list_skills and use_skill. Relative paths start at the first root, and jobs get no env.\n\n" +
			example("filemill mcp --root ~/Downloads --root ~/Documents"),
		Flags: []cli.Flag{rootFlag(), configFlag()},
		Action: action(0, 0, func(s *session) error {
			if len(s.words("root")) == 0 {
				return usagef("mcp needs --root DIR, a folder that the agent may work in")
			}
			a, err := agent.New(s.flags.String("config"), s.words("root"))
			if err != nil {
				return err
			}
			return mcp.Serve(s.ctx, a, s.Actions, Version())
		}),
	}
}
