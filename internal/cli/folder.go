package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"filemill/internal/watch"
	"filemill/jobs"
)

// namesFolder reports whether JOB is written with a last slash, and so stands for all the jobs of a folder.
func namesFolder(ref string) bool {
	return ref != "" && os.IsPathSeparator(ref[len(ref)-1])
}

// folderJobs returns the jobs of that folder, which must have some.
func (s *session) folderJobs(ref string) ([]jobs.Entry, error) {
	entries, err := jobs.InFolder(s.Abs(ref))
	switch {
	case err != nil:
		return nil, usagef("the folder of jobs %s cannot be read: %v", ref, errors.Unwrap(err))
	case len(entries) == 0:
		return nil, usagef("%s holds no job: no file directly in it ends in .yaml or .yml", ref)
	default:
		return entries, nil
	}
}

func filesOf(entries []jobs.Entry) (files []string) {
	for _, e := range entries {
		files = append(files, e.File)
	}
	return files
}

// jobFiles returns the files of the folder's jobs as they are now.
func (s *session) jobFiles() []string {
	entries, _ := s.folderJobs(s.args[0]) // A folder that is gone has none.
	return filesOf(entries)
}

// forJob returns the session of one of the folder's jobs.
func (s *session) forJob(file string) *session {
	own := *s
	own.terminal = &terminal{canAsk: s.canAsk, job: filepath.Join(s.args[0], filepath.Base(file))}
	return &own
}

// runFolder runs each job of the folder, whatever became of those before it, and returns the worst exit code.
func (s *session) runFolder() error {
	if s.flags.IsSet("save") || s.flags.Bool("patch") || slices.Contains(s.args[1:], "-") {
		return usagef("--save, --patch and standard input are for one job: name its file instead of %s", s.args[0])
	}
	entries, err := s.folderJobs(s.args[0])
	if err != nil {
		return err
	}
	bySeverity, worst := []exit{done, wouldChange, failed, badUsage, interrupted}, 0
	for _, e := range entries {
		if s.ctx.Err() != nil {
			return interrupted
		}
		s.Refresh()
		own := s.forJob(e.File)
		err := own.runJob(e.File, e.Name, filesOf(entries))
		code, said := errors.AsType[exit](err)
		if !said && err != nil {
			code = own.fail(err, s.flags.Bool("json"))
		}
		worst = max(worst, slices.Index(bySeverity, code))
	}
	return bySeverity[worst]
}

func (s *session) watchFolder() error {
	if _, err := s.folderJobs(s.args[0]); err != nil {
		return err
	}
	return watch.All(s.ctx, watch.Folder{Path: s.Abs(s.args[0]), List: s.jobFiles, Open: func(file string) watch.Job {
		return &watchedJob{session: s.forJob(file), ref: file}
	}})
}

// refuseJobsAsPaths keeps `run jobs/*.yaml` from running the first job on the files of the others.
func (s *session) refuseJobsAsPaths() error {
	first := s.Abs(s.args[0])
	others := slices.DeleteFunc(slices.Clone(s.args[1:]), func(path string) bool { return s.Abs(path) == first })
	// A shell's wildcard also brings in a job that is too broken to be told as one, or a file of settings.
	isBeside := func(path string) bool {
		return filepath.Dir(s.Abs(path)) == filepath.Dir(first) && filepath.Ext(path) == filepath.Ext(first)
	}
	jobFile := ""
	for _, path := range others {
		if jobs.IsJobFile(s.Abs(path)) {
			jobFile = path
		} else if !isBeside(path) {
			return nil
		}
	}
	if jobFile == "" {
		return nil
	}
	return usagef("%s is a job, but what follows %s is the files for it to work on: for every job in a folder, use `filemill %s %s`",
		jobFile, s.args[0], s.flags.Command.Name, filepath.Dir(jobFile)+string(filepath.Separator))
}
