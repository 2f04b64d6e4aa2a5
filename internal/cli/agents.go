package cli

import (
	"io"
	"os"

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
		Name: "call", Category: forAgents,
		Usage: "Preview a JSON call from standard input, and answer in JSON",
		Description: "A call has action, target and options. Nothing is applied: the answer's plan is a file for `filemill apply`.\n\n" +
			example(`echo '{"action": "format", "target": "orders.csv", "options": {"as": "json"}}' | filemill call`),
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
	if s.flags.NArg() > 0 || isTerminal(os.Stdin) {
		return nil, usagef(`the call goes on standard input: echo '{"action": ...}' | filemill call`)
	}
	a, err := agent.New(s.flags.String("config"), s.words("root"))
	if err != nil {
		return nil, err
	}
	const overLimit = 32 << 20 // The JSON reader states the limit.
	data, err := io.ReadAll(io.LimitReader(os.Stdin, overLimit))
	if err != nil {
		return nil, err
	}
	return a.Process(s.ctx, data), nil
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
