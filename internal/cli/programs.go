package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// editText has the user's editor change text, and returns what was saved.
func editText(text string) (string, error) {
	file, err := os.CreateTemp("", "filemill-plan-*.txt")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), usualEditor)
	cmd := userCommand(editor, file.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr // Standard output may be a file.
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("the editor %q, which $VISUAL or $EDITOR chooses, has failed: %w", editor, err)
	}
	saved, err := os.ReadFile(file.Name())
	return string(saved), err
}

// page shows what write gives in the user's pager, or on screen itself if there is none that works.
func page(screen *os.File, write func(io.Writer) error) error {
	pager, chosen := os.LookupEnv("PAGER")
	if _, err := exec.LookPath("less"); !chosen && err == nil {
		pager = "less"
	}
	if pager == "" || !isTerminal(screen) {
		return write(screen)
	}
	cmd := userCommand(pager)
	cmd.Stdout, cmd.Stderr = screen, os.Stderr
	// less is to pass colours on, and to leave the text in sight of the question.
	cmd.Env = append(os.Environ(), "LESS="+cmp.Or(os.Getenv("LESS"), "FX")+" -R")
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return write(screen)
	}
	_ = errors.Join(write(pipe), pipe.Close()) // The reader may quit before the end.
	if cmd.Wait() != nil {
		return write(screen)
	}
	return nil
}
