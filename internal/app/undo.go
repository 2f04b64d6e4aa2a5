package app

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/rules/files/glob"
	"filemill/rules/files/naming"
	"filemill/rules/option"
)

// PlanUndo plans the undoing of a run, of a job's last run, or with "" of the last of all.
// A job may be given by its file. only, if it has any, are the globs of the files to take back.
// killed are the runs that have just been settled.
func (a *App) PlanUndo(runOrJob string, killed []apply.Run, only ...string) (*Proposal, error) {
	chosen, err := a.chosenBy(only)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(runOrJob, "/") {
		return nil, fmt.Errorf("each job in %s makes a run of its own: undo one by its file's name, or the last with `filemill undo` alone", runOrJob)
	}
	if job, err := a.Library.Locate(runOrJob); err == nil && runOrJob != "" {
		runOrJob = job.Name
	}
	if TookBack(killed, runOrJob) {
		return newProposal(&plan.Plan{}, nil), nil
	}
	paceCollector(step.Does{}, 0)
	p, err := a.State.PlanUndoOnly(runOrJob, chosen)
	if err != nil {
		return nil, err
	}
	return newProposal(p, nil), nil
}

// TookBack reports whether settling the killed runs has done all that an undo
// of runOrJob is meant to, so that it must not go on to an earlier run.
func TookBack(killed []apply.Run, runOrJob string) bool {
	for _, run := range slices.Backward(killed) {
		if run.Undoes == "" && (runOrJob == "" || runOrJob == run.ID || runOrJob == run.Job) {
			return run.Changes == 0 && run.Status != apply.Unsettled
		}
	}
	return false
}

// chosenBy returns the test for the globs of --only, or nil if there are none. Each is read as a
// job's include is, and also as a plain name or path, since names hold brackets and shells complete paths.
func (a *App) chosenBy(texts []string) (apply.Only, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var globs glob.List
	var named []string
	for _, text := range texts {
		if text == "" {
			return nil, option.Pos{}.Errorf("--only is empty: is a shell variable unset?")
		}
		// What is no glob can still be a name.
		for _, reading := range []string{text, escapeBrackets.Replace(filepath.ToSlash(text))} {
			if g, err := glob.New(reading); err == nil {
				globs = append(globs, g)
			}
		}
		named = append(named, a.Abs(text))
	}
	return func(path string, inputs []string) bool {
		root := filepath.VolumeName(path) + string(filepath.Separator)
		return slices.ContainsFunc(named, func(dir string) bool { return naming.Within(path, dir) }) ||
			matchesBelow(globs, path, a.Work) || matchesBelow(globs, path, root) ||
			slices.ContainsFunc(inputs, func(input string) bool { return matchesInInput(globs, path, input) })
	}, nil
}

var escapeBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// matchesInInput reports whether globs match path, or one of the folders between input and it.
func matchesInInput(globs glob.List, path, input string) bool {
	for at := path; naming.Within(at, input) && at != input; at = filepath.Dir(at) {
		if matchesBelow(globs, at, input) {
			return true
		}
	}
	return false
}

// matchesBelow reports whether globs match path, taken relative to base.
func matchesBelow(globs glob.List, path, base string) bool {
	rel, below := naming.Below(path, base)
	dir, name := filepath.Split(rel)
	return below && globs.Matches(strings.TrimSuffix(filepath.ToSlash(dir), "/"), name)
}
