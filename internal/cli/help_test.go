package cli_test

import (
	"os/exec"
	"strings"
	"testing"

	urfave "github.com/urfave/cli/v2"

	"filemill/internal/cli"
)

// TestEveryCommandHasAnExample has a shell run each example in an empty folder,
// where it may fail for want of files, but not for its flags, options or patterns.
func TestEveryCommandHasAnExample(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not installed")
	}
	var check func(above string, commands []*urfave.Command)
	check = func(above string, commands []*urfave.Command) {
		for _, c := range commands {
			name := above + " " + c.Name
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				checkExample(t, name)
			})
			check(name, c.Subcommands)
		}
	}
	check("filemill", cli.Program().Commands)
}

func checkExample(t *testing.T, command string) {
	home := t.TempDir()
	sh := func(line string) (string, int) {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir = home
		cmd.Env = append(cmd.Environ(), "HOME="+home, "XDG_STATE_HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "OLLAMA_HOST=127.0.0.1:1")
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}
	help, _ := sh(command + " --help")
	_, rest, _ := strings.Cut(help, "Example:\n")
	line, _, _ := strings.Cut(rest, "\n")
	if !strings.Contains(line, command) {
		t.Fatalf("the help has no example of the command:\n%s", help)
	}
	out, code := sh("mkdir -p .config/fish/completions && " + line)
	lacksFile := strings.Contains(out, "there is no job file") || strings.Contains(out, "there is no plan") || strings.Contains(out, "is not a folder")
	if code != 0 && code != 1 && !lacksFile || strings.Contains(out, "panic") {
		t.Errorf("%s: exit code %d\n%s", line, code, out)
	}
}
