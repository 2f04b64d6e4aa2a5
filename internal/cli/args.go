package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/jobs"
	"filemill/rules/option"
)

// reorder returns args as the library needs them: the command, its flags, "--"
// and its arguments. Flags may have stood anywhere before a "--".
func reorder(program *cli.App, args []string) ([]string, error) {
	path, command, rest, err := findCommand(program, args[1:])
	if err != nil || command == nil {
		return args, err
	}
	ordered, arguments := append([]string{args[0]}, path...), []string{"--"}
	for len(rest) > 0 {
		arg := rest[0]
		switch rest = rest[1:]; {
		case arg == "--":
			arguments, rest = append(arguments, rest...), nil
		case !isFlag(arg):
			arguments = append(arguments, expand(arg)...)
		default:
			flags, needsValue, err := spell(command, withImpliedValue(arg, rest))
			if err != nil {
				return args, err
			}
			if needsValue && len(rest) == 0 {
				return args, usagef("%s needs a value", arg)
			}
			if ordered = append(ordered, flags...); needsValue {
				ordered, rest = append(ordered, rest[0]), rest[1:]
			}
		}
	}
	if slices.Contains(ordered, "--help") || len(arguments) == 1 {
		return ordered, nil
	}
	return append(ordered, arguments...), nil
}

// withImpliedValue makes --ocr a switch, unless languages follow it that are no file's name.
func withImpliedValue(arg string, rest []string) string {
	if arg != "--ocr" {
		return arg
	}
	if len(rest) > 0 {
		_, err := os.Lstat(rest[0])
		if _, areLanguages := jobs.Languages(rest[0]); areLanguages && err != nil && rest[0] != "run" {
			return arg
		}
	}
	return arg + "=true"
}

func isYAML(name string) bool {
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml")
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// findCommand takes the words that name a command out of args. It finds none in `help` or `--version`.
func findCommand(program *cli.App, args []string) (path []string, command *cli.Command, rest []string, err error) {
	choices := program.Commands
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if len(choices) == 0 || arg == "--" {
			return path, command, append(rest, args[i:]...), nil
		}
		if isFlag(arg) {
			rest = append(rest, arg)
			if _, needsValue, _ := spell(program.Command("run"), withImpliedValue(arg, args[i+1:])); needsValue && i+1 < len(args) {
				i++
				rest = append(rest, args[i])
			}
			continue
		}
		if arg == "help" && command == nil {
			return findCommand(program, append(slices.Clone(args[i+1:]), "--help"))
		}
		if command, err = named(choices, arg); err != nil {
			return nil, nil, nil, err
		}
		path, choices = append(path, arg), command.Subcommands
	}
	return path, command, rest, nil
}

func named(commands []*cli.Command, name string) (*cli.Command, error) {
	var names []string
	for _, c := range commands {
		if c.HasName(name) {
			return c, nil
		}
		if !c.Hidden {
			names = append(names, c.Name)
		}
	}
	if isYAML(name) {
		return nil, usagef("%s is a job: run it with `filemill run %[1]s`", name)
	}
	return nil, option.Unknown(&option.Node{Text: name}, "command", "", names)
}

// spell returns the flags that arg stands for, as command declares them: -yr is
// two, and --on_conflict is --on-conflict.
func spell(command *cli.Command, arg string) (flags []string, needsValue bool, err error) {
	name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	if name == "h" || name == "help" {
		return []string{"--help"}, false, nil
	}
	if flag := flagNamed(command, strings.ReplaceAll(name, "_", "-")); flag != nil {
		if hasValue {
			return []string{"--" + flag.Names()[0] + "=" + value}, false, nil
		}
		valued, ok := flag.(cli.DocGenerationFlag)
		return []string{"--" + flag.Names()[0]}, ok && valued.TakesValue(), nil
	}
	for _, letter := range name {
		if flag := flagNamed(command, string(letter)); flag != nil && !strings.HasPrefix(arg, "--") {
			flags = append(flags, "--"+flag.Names()[0])
		}
	}
	if len(flags) > 0 && len(flags) == len(name) {
		return flags, false, nil
	}
	return nil, false, unknownFlag(command, name, arg, strings.TrimSuffix(arg, "="+value))
}

// unknownFlag words the mistake of arg, and suggests a flag that command has. typed is arg without its value, and name without its dashes too.
func unknownFlag(command *cli.Command, name, arg, typed string) error {
	if command.Name == "format" && (name == "where" || name == "fields") {
		return usagef("--%s is a flag of extract, which takes all of format's too: use `filemill extract`", name)
	}
	// These are other tools' words for ours.
	for _, ours := range map[string][]string{"format": {"as"}, "f": {"as"}, "to": {"pattern"}, "o": {"to", "pattern"}, "out": {"to", "pattern"},
		"output": {"to", "pattern"}, "force": {"yes"}, "exec": {"yes"}, "filter": {"where", "when"}}[name] {
		if flagNamed(command, ours) != nil {
			return usagef("unknown flag %q for %s: did you mean \"--%s\"?", arg, command.Name, ours)
		}
	}
	var known []string
	for _, flag := range command.Flags {
		known = append(known, "--"+flag.Names()[0])
	}
	return option.Unknown(&option.Node{Text: typed}, "flag", "for "+command.Name, known)
}

func flagNamed(command *cli.Command, name string) cli.Flag {
	for _, flag := range command.Flags {
		if own, aliases := namesOf(flag); own == name || slices.Contains(aliases, name) {
			return flag
		}
	}
	return nil
}

// namesOf does without Flag.Names, whose regexes would take a sixth of the start-up time.
func namesOf(flag cli.Flag) (name string, aliases []string) {
	switch f := flag.(type) {
	case *cli.BoolFlag:
		return f.Name, f.Aliases
	case *cli.GenericFlag:
		return f.Name, f.Aliases
	case *cli.StringFlag:
		return f.Name, f.Aliases
	default:
		return flag.Names()[0], flag.Names()[1:]
	}
}
