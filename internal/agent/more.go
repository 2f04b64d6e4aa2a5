package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"filemill/internal/app"
	"filemill/pipeline/plan"
)

// restExt ends the name of a file that holds what was cut from one part of an answer.
const restExt = ".rest"

// keepRest saves what was cut from a part, and returns its name for the action more.
func (s store) keepRest(rest []byte) (string, error) {
	file, err := s.newFile(restExt)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(filepath.Base(file), restExt), os.WriteFile(file, rest, 0o600)
}

// more answers with the next piece of a rest. target is its name, and after the first piece, a colon and an offset.
func (s store) more(target string) (*Answer, error) {
	name, offset, _ := strings.Cut(target, ":")
	from, _ := strconv.Atoi(offset)
	var rest []byte
	if file := filepath.Join(string(s), name+restExt); s.holds(file) {
		rest, _ = os.ReadFile(file)
	}
	if from < 0 || from >= len(rest) {
		return nil, usagef("more takes a name from the more of an answer as its target, and this one is unknown or has expired: make that call again")
	}
	answer := (&Answer{Report: app.Report(&plan.Plan{}, nil), Output: string(rest[from:])}).fitted("")
	if answer.Truncated {
		answer.More["output"] = fmt.Sprintf("%s:%d", name, from+len(answer.Output))
	}
	return answer, nil
}
