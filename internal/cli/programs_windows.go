package cli

import (
	"os/exec"

	"golang.org/x/sys/windows"
)

const usualEditor = "notepad"

// userCommand returns the command that a variable such as EDITOR holds, split as Windows does.
func userCommand(line string, args ...string) *exec.Cmd {
	words, err := windows.DecomposeCommandLine(line)
	if err != nil || len(words) == 0 {
		words = []string{line} // Starting it reports the trouble.
	}
	return exec.Command(words[0], append(words[1:], args...)...)
}
