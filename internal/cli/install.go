package cli

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"filemill/pipeline/preview"
	"filemill/skills"
)

func installCommand() *cli.Command {
	return &cli.Command{
		Name: "install", ArgsUsage: "[DIR...]", Usage: "Teach OpenClaw, Claude Code and Codex to use filemill",
		Description: "It writes filemill/SKILL.md in each DIR, by default ~/.agents/skills and ~/.claude/skills. A copy that you edited is kept.\n\n" +
			example("filemill skills install"),
		Flags: []cli.Flag{
			switchFlag(applying, "force", "Replace an edited copy too, and keep that beside it"),
			switchFlag(applying, "dry-run", "Only say what would be written", "n"),
			switchFlag(applying, "yes", "Changes nothing: install never asks", "y"),
			configFlag(),
		},
		Action: action(0, -1, (*session).install),
	}
}

func (s *session) install() error {
	dirs := s.args
	if len(dirs) == 0 && s.Home == "" {
		return usagef("your home folder is not known: name the folder of skills to install in")
	} else if len(dirs) == 0 {
		dirs = []string{filepath.Join(s.Home, ".agents", "skills"), filepath.Join(s.Home, ".claude", "skills")}
	}
	text, err := fs.ReadFile(skills.Embedded(), skills.AgentSkill+"/SKILL.md")
	if err != nil {
		return err
	}
	code := done
	for _, dir := range dirs {
		c := skillCopy(filepath.Join(s.Abs(dir), skills.AgentSkill, "SKILL.md"))
		if said, err := c.install(text, s.flags.Bool("force"), s.flags.Bool("dry-run")); err != nil {
			code = s.fail(err, false)
		} else {
			fmt.Println(preview.Escape(said))
		}
	}
	return code
}

// skillCopy is the path of an installed SKILL.md. A receipt beside it holds the
// checksum of what was installed, which tells an older version from an edited one.
type skillCopy string

func (c skillCopy) receipt() string { return filepath.Join(filepath.Dir(string(c)), ".installed") }

func checksum(text []byte) []byte { return fmt.Appendf(nil, "%x\n", sha256.Sum256(text)) }

func (c skillCopy) install(text []byte, force, dryRun bool) (said string, err error) {
	old, err := os.ReadFile(string(c))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	receipt, _ := os.ReadFile(c.receipt()) // Without one, a copy counts as edited.
	edited := err == nil && !bytes.Equal(receipt, checksum(old))
	switch {
	case bytes.Equal(old, text):
		return fmt.Sprintf("%s is up to date.", c), nil
	case edited && !force:
		return "", fmt.Errorf("%s was edited, so it is kept: --force replaces it, and keeps your version beside it", c)
	case dryRun:
		return fmt.Sprintf("Would write %s.", c), nil
	}
	said = fmt.Sprintf("Wrote %s.", c)
	if edited {
		kept := fmt.Sprintf("%s.edited-%s", c, checksum(old)[:8])
		if err := os.Rename(string(c), kept); err != nil {
			return "", err
		}
		said += " Your version is now " + filepath.Base(kept) + "."
	}
	return said, c.write(text)
}

func (c skillCopy) write(text []byte) error {
	if err := os.MkdirAll(filepath.Dir(string(c)), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(string(c), text, 0o666); err != nil {
		return err
	}
	return os.WriteFile(c.receipt(), checksum(text), 0o666)
}
