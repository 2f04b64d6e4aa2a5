package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Hidden: true,
		Usage:       "Print the man page",
		Description: example("filemill man > filemill.1"),
		Action: func(*cli.Context) error {
			_, err := fmt.Print(manPage(Program())) // The running one has gained help flags.
			return err
		},
	}
}

// manual is a man page being written. It describes a flag that several commands share only once.
type manual struct {
	strings.Builder
	shared []cli.Flag
}

func manPage(program *cli.App) string {
	m := &manual{shared: runFlags()}
	fmt.Fprintf(m, ".TH FILEMILL 1 \"\" \"filemill %s\"\n.nh\n.ad l\n", program.Version)
	fmt.Fprintf(m, ".SH NAME\nfilemill \\- %s\n.SH SYNOPSIS\n%s\n.SH DESCRIPTION\n", program.Usage, roff(program.UsageText))
	m.description(program.Description)
	m.WriteString(".SH COMMANDS\n")
	m.commands("filemill", program.Commands)
	m.WriteString(".SH COMMON FLAGS\n")
	for _, flag := range m.shared {
		m.flag(flag)
	}
	m.terms("EXIT STATUS", "0", "Done.", "1", "A file or the run failed.", "2", "Bad usage, or a mistake in the job.",
		"3", "--check found changes.", "130", "Interrupted.")
	m.terms("FILES", "$XDG_CONFIG_HOME/filemill", "config.yaml, jobs/ and skills/.", "$XDG_STATE_HOME/filemill", "What undo needs.",
		"$XDG_CACHE_HOME/filemill", "Summaries and the plans of agents.")
	m.terms("ENVIRONMENT", "OLLAMA_HOST", "The Ollama server.", "NO_COLOR", "Turns colour off.", "GITHUB_ACTIONS", "If true, problems also come as annotations.")
	return m.String()
}

func (m *manual) commands(above string, commands []*cli.Command) {
	for _, c := range commands {
		if c.Hidden {
			continue
		}
		fmt.Fprintf(m, ".SS \"%s\"\n%s.\n", roff(strings.TrimSpace(above+" "+c.Name+" "+c.ArgsUsage)), roff(c.Usage))
		m.description(c.Description)
		var common []string
		for _, flag := range c.Flags {
			if same := flagNamed(&cli.Command{Flags: m.shared}, flag.Names()[0]); same != nil && same.String() == flag.String() {
				common = append(common, "--"+flag.Names()[0])
			} else {
				m.flag(flag)
			}
		}
		if len(common) > 0 {
			fmt.Fprintf(m, ".PP\nCommon flags: %s\n", roff(strings.Join(common, ", ")))
		}
		m.commands(above+" "+c.Name, c.Subcommands)
	}
}

func (m *manual) description(text string) {
	prose, line, _ := strings.Cut(text, example(""))
	if prose = strings.TrimSpace(prose); prose != "" {
		fmt.Fprintf(m, "%s\n", roff(prose))
	}
	fmt.Fprintf(m, ".IP\n.EX\n%s\n.EE\n", roff(line))
}

func (m *manual) flag(flag cli.Flag) {
	names, usage, _ := strings.Cut(flag.String(), "\t")
	m.term(names, usage)
}

func (m *manual) terms(section string, pairs ...string) {
	fmt.Fprintf(m, ".SH %s\n", section)
	for i := 0; i < len(pairs); i += 2 {
		m.term(pairs[i], pairs[i+1])
	}
}

func (m *manual) term(name, meaning string) {
	fmt.Fprintf(m, ".TP\n\\fB%s\\fR\n%s\n", roff(name), roff(meaning))
}

// roff keeps text as it is typed, so that an example can be pasted.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n", "\n\\&").Replace(text)
}
