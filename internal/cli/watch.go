package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/internal/app"
	"filemill/internal/watch"
	"filemill/jobs"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
)

func watchCommand() *cli.Command {
	flags := slices.DeleteFunc(askFlags(), func(f cli.Flag) bool { name, _ := namesOf(f); return name == "check" })
	return &cli.Command{
		Name: "watch", Category: "Run and undo", ArgsUsage: "JOB [PATH...]",
		Usage: "Run a job whenever files have arrived and stopped changing",
		Description: "It never asks: without --yes it only previews. An edit to the job counts at once. A folder with a last slash stands for all its jobs. Ctrl-C stops it.\n\n" +
			example("filemill watch downloads --yes"),
		Flags:  append(flags, jobFlags()...),
		Action: action(1, -1, (*session).watch),
	}
}

func (s *session) watch() error {
	if slices.Contains(s.args, "-") {
		return usagef("standard input cannot be watched: name a folder")
	}
	s.canAsk = false
	var err error
	if namesFolder(s.args[0]) {
		err = s.watchFolder()
	} else if err = s.refuseJobsAsPaths(); err == nil {
		err = watch.Watch(s.ctx, &watchedJob{session: s, ref: s.args[0]})
	}
	if s.ctx.Err() != nil {
		return interrupted
	}
	return err
}

// watchedJob runs a job for the watcher, and says each thing only once.
type watchedJob struct {
	*session
	ref    string // the job's file or name
	req    app.Request
	inputs []string
	said   map[plan.Note]bool // by the last run
	ran    bool
}

// Scope implements watch.Job.
func (w *watchedJob) Scope() (watch.Scope, error) {
	w.announced = false
	reconfigured, err := app.Open(w.flags.String("config"))
	if err != nil {
		return watch.Scope{}, err
	}
	req, err := w.jobRequest(w.ref, w.args[1:])
	if err != nil {
		return watch.Scope{}, err
	}
	req.Used = map[jobs.Entry]jobs.Definition{}
	job, err := reconfigured.Compile(req)
	if err != nil {
		return watch.Scope{}, err
	}
	scope := watch.Scope{Selection: job.Selection, File: job.File, Used: job.Used, Never: w.Own(), Logs: logFiles(),
		OnlyReads: !job.Does.Move && !job.Does.Unpack, Sets: job.Does.Sets, Settle: job.Settle}
	config := w.Abs(cmp.Or(w.flags.String("config"), filepath.Join(w.ConfigDir, "config.yaml")))
	if info, err := os.Stat(config); err == nil && info.Mode().IsRegular() || errors.Is(err, fs.ErrNotExist) && w.ConfigDir != "" {
		scope.Used = append(slices.Clip(scope.Used), config)
	}
	for _, path := range req.Paths {
		scope.Inputs = append(scope.Inputs, w.Abs(path))
	}
	if len(scope.Inputs) == 0 {
		scope.Inputs = job.Inputs
	}
	if len(scope.Inputs) == 0 {
		return scope, usagef("%s has no input: name the folders to watch, or set `input` in the job", req.Job.Name)
	}
	if w.ran && (!sameText(req.Job, w.req.Job) || !maps.EqualFunc(req.Used, w.req.Used, sameText)) {
		w.conductor().say("Reloaded " + preview.Escape(w.ref) + ".")
	}
	w.App, w.req, w.inputs = reconfigured, req, scope.Inputs
	return scope, nil
}

func sameText(a, b jobs.Definition) bool { return a.Tree.Pos.Source.Text == b.Tree.Pos.Source.Text }

func logFiles() (files []fs.FileInfo) {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	return files
}

var errNoNews = errors.New("nothing to do or to say")

// Run implements watch.Job.
func (w *watchedJob) Run(round *watch.Round) {
	w.Refresh()
	w.announced = false
	c := w.conductor()
	c.dryRun, c.replans, c.applied = !c.yes, true, round.Applied
	if !w.ran {
		w.greet(c)
	}
	req := w.req
	c.recordJob(req.Job.Name, req.Paths)
	req.Gate = round.Gate
	if w.job != "" {
		req.Never = w.jobFiles()
	}
	err := c.conduct(func(without []string) (*app.Proposal, error) {
		p, err := c.plan(req, without)
		if err != nil {
			return nil, err
		}
		round.DropPassingNotes(p.Plan)
		if w.dropRepeats(p.Plan); p.Empty() && len(p.Notes) == 0 && (!p.Prints || p.Stats.Files == 0) {
			if c.yes {
				w.State.KeepIdle(p.Books)
			}
			p.Close()
			return nil, errNoNews
		}
		return p, nil
	})
	if _, reported := errors.AsType[exit](err); !reported && err != nil && !errors.Is(err, errNoNews) && w.ctx.Err() == nil {
		_ = w.fail(err, c.json) // The watch goes on.
	}
}

func (w *watchedJob) greet(c *conductor) {
	w.ran = true
	c.say("Watching " + preview.Escape(strings.Join(w.inputs, ", ")) + ". Ctrl-C stops.")
	if !c.yes && !w.flags.Bool("dry-run") {
		c.notes([]plan.Note{{Code: "not_applied", Message: "this watch only previews: add --yes to apply"}})
	}
}

// dropRepeats keeps a file that is skipped for good from being reported at every arrival.
func (w *watchedJob) dropRepeats(p *plan.Plan) {
	before := w.said
	w.said = make(map[plan.Note]bool, len(p.Notes))
	p.Notes = slices.DeleteFunc(p.Notes, func(n plan.Note) bool {
		w.said[n] = true
		return before[n]
	})
}

// Warn implements watch.Job.
func (w *watchedJob) Warn(code string, err error) {
	w.announced = false
	notes := app.Notes(err)
	for i := range notes {
		notes[i] = plan.Note{Code: code, Message: notes[i].Message}
	}
	if code == "job_kept" {
		notes = append(notes, plan.Note{Code: code, Message: "the job goes on as it was before this edit"})
	}
	if c := w.conductor(); c.json {
		_ = c.writeNotes(notes...) // There is nowhere else to say it.
	} else {
		c.notes(notes)
	}
}
