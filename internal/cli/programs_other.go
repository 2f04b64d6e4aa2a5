//go:build !windows

package cli

import "os/exec"

const usualEditor = "vi"

// userCommand returns the command that a variable such as $EDITOR holds. As in git,
// the shell reads the variable, and args are handed on without being read.
func userCommand(line string, args ...string) *exec.Cmd {
	return exec.Command("/bin/sh", append([]string{"-c", line + ` "$@"`, "sh"}, args...)...)
}
