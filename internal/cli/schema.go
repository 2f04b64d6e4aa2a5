package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"filemill/jobs/schema"
)

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Category: "Write jobs",
		Usage: "Print the JSON Schema with which editors complete and check a job",
		Description: "Save it, and start a job with the line `# yaml-language-server: $schema=job.schema.json`.\n\n" +
			example("filemill schema > job.schema.json"),
		Flags: []cli.Flag{configFlag()},
		Action: action(0, 0, func(s *session) error {
			text, err := schema.JSON(s.Actions)
			if err == nil {
				_, err = os.Stdout.Write(text)
			}
			return err
		}),
	}
}
