package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/pipeline/preview"
	"filemill/skills"
)

func skillsCommand() *cli.Command {
	return &cli.Command{
		Name: "skills", Category: "Write jobs",
		Usage:       "List, show and check the methods that summarize can use",
		Description: "Skills are in skills/ in the working folder, then in skills/ in your config folder, then built in.\n\n" + example("filemill skills show brief"),
		Flags:       []cli.Flag{configFlag(), jsonFlag()},
		Action:      action(0, -1, (*session).bareSkills),
		Subcommands: []*cli.Command{{
			Name: "list", Usage: "Print a line for each skill",
			Description: example("filemill skills list"),
			Flags:       []cli.Flag{configFlag(), jsonFlag()},
			Action:      action(0, 0, (*session).listSkills),
		}, {
			Name: "show", ArgsUsage: "NAME", Usage: "Print a skill's file",
			Description: example("filemill skills show incident"),
			Flags:       []cli.Flag{configFlag()},
			Action:      action(1, 1, (*session).showSkill),
		}, {
			Name: "check", ArgsUsage: "[PATH...]", Usage: "Find the mistakes in skills",
			Description: "PATH is a skill's file, its folder, or a folder of skills. With none, every skill is checked.\n\n" + example("filemill skills check"),
			Flags:       []cli.Flag{configFlag()},
			Action:      action(0, -1, (*session).checkSkills),
		}, installCommand()},
	}
}

func (s *session) skillLibrary() skills.Library {
	dirs := []string{s.Abs("skills")}
	if s.ConfigDir != "" {
		dirs = append(dirs, filepath.Join(s.ConfigDir, "skills"))
	}
	return skills.In(dirs...)
}

func (s *session) bareSkills() error {
	if len(s.args) > 0 {
		return usagef("skills has no command %q: see `filemill skills --help`", s.args[0])
	}
	return s.listSkills()
}

func (s *session) listSkills() error {
	type listed struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		Trigger     string `json:"trigger,omitempty"`
		File        string `json:"file,omitempty"`
	}
	list, problems := s.skillLibrary().List()
	printProblems("warning", problems)
	all, rows := make([]listed, len(list)), make([][]string, len(list))
	for i, skill := range list {
		all[i] = listed{skill.Name, skill.Description, skill.Trigger, skill.Path}
		rows[i] = []string{skill.Name, skill.Description, skill.Path}
	}
	if s.flags.Bool("json") {
		return printJSON(all)
	}
	_, err := fmt.Print(columns(rows))
	return err
}

func (s *session) showSkill() error {
	skill, err := s.skillLibrary().Find(s.args[0])
	if err != nil {
		return usagef("%v", err)
	}
	_, err = fmt.Println(preview.EscapeLines(strings.TrimSuffix(skill.Source, "\n")))
	return err
}

func (s *session) checkSkills() error {
	var count int
	var problems []skills.Problem
	if len(s.args) == 0 {
		count, problems = s.skillLibrary().Check()
	}
	for _, path := range s.args {
		n, found, err := skills.Check(path)
		if err != nil {
			return usagef("%v", err)
		}
		count, problems = count+n, append(problems, found...)
	}
	if printProblems("error", problems); len(problems) > 0 {
		return failed
	}
	_, err := fmt.Printf("Skills checked: %d. No mistakes.\n", count)
	return err
}

func printProblems(level string, problems []skills.Problem) {
	for _, p := range problems {
		fmt.Fprintf(os.Stderr, "%s: %s\n", level, preview.Escape(p.Error()))
	}
}
