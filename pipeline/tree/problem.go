package tree

import "fmt"

// Problem is trouble with one file that has a code of its own.
type Problem struct {
	Code    string // for scripts: list a new one in docs/cron-and-ci.md
	Message string
	Skip    bool // the file lacks what the step needs: a warning, not an error
	// Path, if not "", is what the trouble lies with, and is reported once in place of every file that it stops.
	Path string
}

func (p *Problem) Error() string { return p.Message }

// Skipf returns the error that skips a file.
func Skipf(code, format string, args ...any) error {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...), Skip: true}
}

// Failf returns an error that fails a file.
func Failf(code, format string, args ...any) error {
	return &Problem{Code: code, Message: fmt.Sprintf(format, args...)}
}
