package cli

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

//go:embed starter.yaml
var starter string

func validateCommand() *cli.Command {
	return &cli.Command{
		Name: "validate", Category: "Write jobs", ArgsUsage: "JOB...",
		Usage:       "Check jobs, reading none of their files",
		Description: example("filemill validate tidy.yaml"),
		Flags:       append(jobFlags(), configFlag(), jsonFlag(), switchFlag(applying, "quiet", "Print only mistakes", "q")),
		Action:      action(1, -1, (*session).validate),
	}
}

func (s *session) validate() error {
	var errs []error
	var refs []string
	for _, ref := range s.args {
		if !namesFolder(ref) {
			refs = append(refs, ref)
			continue
		}
		entries, err := s.folderJobs(ref)
		errs = append(errs, err)
		for _, e := range entries {
			refs = append(refs, ref+filepath.Base(e.File))
		}
	}
	for _, ref := range refs {
		req, err := s.jobRequest(ref, nil)
		if err == nil {
			_, err = s.Compile(req)
		}
		if errs = append(errs, err); err == nil && !s.flags.Bool("quiet") && !s.flags.Bool("json") {
			fmt.Printf("%s: ok\n", preview.Escape(ref))
		}
	}
	if err := errors.Join(errs...); err != nil || !s.flags.Bool("json") {
		return err
	}
	return preview.NewReport(&plan.Plan{}, "", false).Write(os.Stdout)
}

func jobsCommand() *cli.Command {
	return &cli.Command{
		Name: "jobs", Category: "Write jobs",
		Usage:       "List the jobs that run by name",
		Description: "They are the built-in ones, those in jobs/ in your config folder, and the skills that have a job.yaml.\n\n" + example("filemill jobs"),
		Flags:       []cli.Flag{configFlag(), jsonFlag()},
		Action:      action(0, 0, (*session).listJobs),
	}
}

func (s *session) listJobs() error {
	type listed struct {
		Name        string `json:"name"`
		Description string `json:"description"`
		File        string `json:"file,omitempty"`
	}
	var all []listed
	var rows [][]string
	for _, e := range s.Library.List() {
		job := listed{Name: e.Name, File: e.File}
		if d, err := s.Library.Read(e); err != nil {
			job.Description = "(broken: see `filemill validate " + e.Name + "`)"
		} else if n := d.Tree.Get("description"); n != nil {
			job.Description = strings.TrimSpace(n.Text)
		}
		all, rows = append(all, job), append(rows, []string{job.Name, job.Description, job.File})
	}
	if s.flags.Bool("json") {
		return printJSON(all)
	}
	_, err := fmt.Print(columns(rows))
	return err
}

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Category: "Write jobs", ArgsUsage: "NAME",
		Usage:       "Write NAME.yaml, a job to edit",
		Description: "If NAME is that of a job from `filemill jobs`, the file is a copy of it.\n\n" + example("filemill init tidy"),
		Flags:       []cli.Flag{configFlag(), &cli.StringFlag{Category: running, Name: "from", Usage: "Copy the job named `JOB`"}},
		Action:      action(1, 1, (*session).initJob),
	}
}

func (s *session) initJob() error {
	file := s.args[0]
	if !isYAML(file) {
		file += ".yaml"
	}
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	text, err := s.template(name)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(s.Abs(file), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usagef("%s exists already: choose another name", file)
	}
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	if err = errors.Join(err, f.Close()); err == nil {
		_, err = fmt.Printf("Wrote %s. Edit it, then preview it: filemill run %[1]s FOLDER\n", preview.Escape(file))
	}
	if err == nil && s.Library.Hidden(name) == file && s.ConfigDir != "" {
		_, err = fmt.Println(preview.Escape(fmt.Sprintf("Without %s, `filemill run %s` still runs the original, until you move your copy to %s",
			filepath.Ext(file), name, filepath.Join(s.ConfigDir, "jobs", file))))
	}
	return err
}

func (s *session) template(name string) ([]byte, error) {
	if from := s.flags.String("from"); from != "" {
		e, err := s.Library.Locate(from)
		if err != nil {
			return nil, err
		}
		return e.Source()
	}
	for _, e := range s.Library.List() {
		if e.Name == name {
			return e.Source()
		}
	}
	return []byte(starter), nil
}
