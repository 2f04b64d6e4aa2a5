package pipeline

import (
	"filemill/jobs"
	"filemill/pipeline/gitignore"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
)

// ignores returns why git leaves out the entry name in dir, in a job that goes by that.
// If git cannot say, the entry is left out too, and the folder fails.
func (s *scanner) ignores(dir *tree.Folder, name string) jobs.Reason {
	if !s.GitIgnore {
		return ""
	}
	why, err := s.git.Why(dir.Path, name)
	if err == nil {
		return jobs.Reason(why)
	}
	s.run.Note(plan.Note{Level: plan.Failed, Code: "gitignore", Path: dir.Path, Message: err.Error()})
	return jobs.Reason(err.Error())
}

// ignoresFolder is ignores for a subfolder. Git would take one that is only planned
// for a file, so that is entered, and its files are asked about.
func (s *scanner) ignoresFolder(dir *tree.Folder, name string) jobs.Reason {
	if !s.GitIgnore || !gitignore.IsFolder(dir.Join(name)) {
		return ""
	}
	return s.ignores(dir, name)
}

// keepRules fails the .gitignore files that the plan would change, and reports whether there
// were any. Git reads them from the disk, so the next run could not be rehearsed.
func (r *run) keepRules() bool {
	if !r.job.GitIgnore {
		return false
	}
	b := &blaming{run: r}
	const why = "the job goes by the .gitignore files, so its next run would take other files if it changed one: exclude them, or use the one-step command"
	for f := range r.last.Changed {
		if f.Source.Name() == gitignore.File || f.Name == gitignore.File {
			b.fail(f, why)
		}
	}
	return b.found
}
