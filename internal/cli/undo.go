package cli

import (
	"errors"
	"io/fs"

	"github.com/urfave/cli/v2"

	"filemill/internal/app"
)

func applyCommand() *cli.Command {
	return &cli.Command{
		Name: "apply", Category: "Run and undo", ArgsUsage: "PLAN",
		Usage:       "Preview a saved plan, then ask and apply it",
		Description: "The plan is refused whole if a file that it changes has changed since it was saved.\n\n" + example("filemill apply tidy.plan"),
		Flags:       planFlags(),
		Action: action(1, 1, func(s *session) error {
			c := s.conductor()
			c.previewed = true
			return c.conduct(func([]string) (*app.Proposal, error) {
				p, err := app.LoadPlan(s.Abs(s.args[0]))
				if errors.Is(err, fs.ErrNotExist) {
					return nil, usagef("there is no plan %s: save one with `filemill run JOB --save %[1]s`", s.args[0])
				}
				return p, err
			})
		}),
	}
}

func undoCommand() *cli.Command {
	return &cli.Command{
		Name: "undo", Category: "Run and undo", ArgsUsage: "[RUN|JOB]",
		Usage:       "Preview the undoing of a run, then ask and apply it",
		Description: "With no argument it takes the last run, and repeated, it walks back. Later work is never discarded.\n\n" + example("filemill undo downloads"),
		Flags: append(planFlags(),
			&cli.GenericFlag{Category: running, Name: "only", Usage: "Take back only the files whose old or new name matches `GLOB`", Value: &words{}}),
		Action: action(0, 1, func(s *session) error {
			c := s.conductor()
			c.previewed = true
			if c.yes || c.asks() { // Which run is the last is known only then.
				if err := s.AwaitOthers(s.ctx, c.waiting); err != nil {
					return err
				}
			}
			return c.conduct(func([]string) (*app.Proposal, error) {
				return s.PlanUndo(s.flags.Args().First(), c.killed, s.words("only")...)
			})
		}),
	}
}
