package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/pipeline/apply"
	"filemill/pipeline/plan"
	"filemill/pipeline/preview"
	"filemill/pipeline/step"
	"filemill/rules/option"
)

func runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Category: "Run and undo", ArgsUsage: "JOB [PATH...]",
		Usage: "Preview a job, then ask and apply it",
		Description: "JOB is a YAML file, a name from `filemill jobs`, or a folder with a last slash for all its jobs. Paths replace the input.\n\n" +
			example("filemill run downloads ~/Downloads"),
		Flags: append(runFlags(), narrowingFlags()...),
		Action: action(1, -1, func(s *session) error {
			if namesFolder(s.args[0]) {
				return s.runFolder()
			}
			if err := s.refuseJobsAsPaths(); err != nil {
				return err
			}
			return s.runJob(s.args[0], s.args[0], nil)
		}),
	}
}

// runJob runs the job that ref stands for. The history knows it by name if it cannot be read.
func (s *session) runJob(ref, name string, never []string) error {
	req, err := s.jobRequest(ref, s.args[1:])
	if err != nil {
		c := s.conductor()
		c.recordJob(name, s.args[1:])
		return c.record(err)
	}
	req.Never = never
	req.Narrowing = jobs.Narrowing{Include: s.globs("include"), Exclude: s.globs("exclude"), When: s.text("when")}
	if s.flags.IsSet("include") && len(req.Narrowing.Include) == 0 || s.flags.IsSet("when") && strings.TrimSpace(req.Narrowing.When.Value) == "" {
		return usagef("--include or --when is empty: is a shell variable unset?")
	}
	return s.run(req)
}

// globs returns those of a flag, which are separated as in a one-step command.
func (s *session) globs(flag string) (globs []option.Text) {
	for _, item := range (&option.Spec{Name: flag, Type: option.Strings}).FromFlags(s.words(flag)).Items {
		globs = append(globs, option.Text{Value: item.Text, Pos: item.Pos, Given: true})
	}
	return globs
}

func oneStepCommand(registry step.Registry, a step.Action) *cli.Command {
	command := &cli.Command{Name: a.Name, Category: "One step, with no YAML", ArgsUsage: "PATH...", Usage: a.Summary, Description: example(a.Example)}
	var specs []*option.Spec
	for _, group := range jobs.OneStepOptions(registry, a) {
		category := "Options of " + group.Action
		if group.Action == "" {
			category = "Choosing files"
		}
		for _, spec := range group.Specs {
			inJobFlags := slices.Contains([]string{"recursive", "gitignore", "settle", "encoding", "date_order", "ocr"}, spec.Name)
			if flagNamed(command, spec.Flag()) == nil && !inJobFlags && spec.Type != option.Steps {
				specs, command.Flags = append(specs, spec), append(command.Flags, optionFlag(category, spec))
			}
		}
	}
	for _, flag := range append(runFlags(), &cli.GenericFlag{Category: "Choosing files", Name: "text", Usage: "Work on this `TEXT`; a path of - is standard input", Value: &words{}}) {
		if name, _ := namesOf(flag); flagNamed(command, name) == nil {
			command.Flags = append(command.Flags, flag)
		}
	}
	command.Action = action(0, -1, func(s *session) error {
		req, err := s.oneStepRequest(a, specs)
		if err != nil {
			return err
		}
		return s.run(req)
	})
	return command
}

func (s *session) jobRequest(ref string, paths []string) (app.Request, error) {
	job, err := s.Library.Find(ref)
	if err != nil {
		return app.Request{}, err
	}
	if file := s.Library.Hidden(ref); file != "" { // Also under --quiet: it is a cron line that is most easily wrong for long.
		fmt.Fprintln(os.Stderr, preview.Escape(fmt.Sprintf("filemill: %s is %s, not the file %s here: to use that, write %[3]s", ref, cmp.Or(job.File, "the built-in job"), file)))
	}
	return s.request(job, paths, s.words("set"))
}

func (s *session) oneStepRequest(a step.Action, specs []*option.Spec) (app.Request, error) {
	options := &option.Node{Shape: option.Map, Pos: option.Pos{Source: &option.Source{Name: a.Name}}}
	for _, spec := range specs {
		// With no path to render a template for, --text is the literal input.
		if n := s.given(spec); n != nil && (spec.Name != "text" || len(s.args) > 0) {
			options.Pairs = append(options.Pairs, option.PairOf(spec.Name, n))
		}
	}
	if n := len(s.args); n > 1 && len(options.Pairs) == 0 && slices.ContainsFunc(specs, func(spec *option.Spec) bool { return spec.Name == "pattern" }) {
		if _, err := os.Lstat(s.Abs(s.args[n-1])); err != nil { // As if for mv.
			return app.Request{}, usagef("there is no %s, and every argument is a file to work on: give a new name or folder with --pattern", s.args[n-1])
		}
	}
	job, err := jobs.OneStep(s.Actions, a, options, s.Work)
	if err != nil {
		return app.Request{}, err
	}
	// An action's own option of that name takes the flag.
	set, literal := s.words("set"), s.words("text")
	if options.Get("set") != nil {
		set = nil
	}
	req, err := s.request(job, s.args, set)
	if len(literal) > 0 && options.Get("text") == nil {
		req.Text, req.TextName = strings.NewReader(strings.Join(literal, "\n")+"\n"), "text"
	}
	return req, err
}

func (s *session) request(job jobs.Definition, paths, set []string) (app.Request, error) {
	req := app.Request{Job: job, Recursive: s.flags.Bool("recursive"), GitIgnore: s.flags.Bool("gitignore"),
		ShowPrompt: s.flags.Bool("show-prompt"), Afresh: s.flags.Bool("afresh"), Stdout: os.Stdout}
	if slices.Contains(paths, "") {
		return req, usagef("a path is empty: is a shell variable unset?")
	}
	if req.Paths = slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return p == "-" }); len(req.Paths) < len(paths) {
		req.Text, req.TextName = os.Stdin, "stdin"
	}
	// A shell's <(command) and /dev/stdin are pipes that were named on purpose.
	if len(paths) == 1 && (paths[0] == "/dev/stdin" || strings.HasPrefix(paths[0], "/dev/fd/") || strings.HasPrefix(paths[0], "/proc/self/fd/")) {
		pipe, err := os.Open(paths[0])
		if err != nil {
			return req, err
		}
		req.Paths, req.Text, req.TextName = nil, pipe, "stdin"
	}
	req.Now, req.Settle = s.text("now"), s.text("settle")
	req.Reading = jobs.Reading{Encoding: s.text("encoding"), DateOrder: s.text("date-order"), OCR: s.text("ocr")}
	for _, pair := range set {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return req, flagPos("--set").Errorf("%q has no value: write key=value", pair)
		}
		req.Set = append(req.Set, option.PairOf(key, &option.Node{Shape: option.Scalar, Text: value, Pos: flagPos("--set")}))
	}
	return req, nil
}

// text returns the value of a flag that overrides one of the job's own.
func (s *session) text(flag string) option.Text {
	return option.Text{Value: s.flags.String(flag), Pos: flagPos("--" + flag), Given: s.flags.IsSet(flag)}
}

func flagPos(flag string) option.Pos { return option.Pos{Source: &option.Source{Name: flag}} }

// run plans a job and conducts the plan.
func (s *session) run(req app.Request) error {
	c := s.conductor()
	if c.yes && !s.canAsk && req.Text == nil {
		// An error here means that there is no state folder, which apply will report.
		release, busy, err := s.Claim(s.claimKey(req))
		if busy {
			return c.leave(plan.Note{Code: "busy", Message: "the same job is still at work on the same input, so this run leaves it to that"})
		}
		if err == nil {
			defer release()
		}
	}
	c.replans = req.Text == nil
	c.recordJob(req.Job.Name, req.Paths)
	if c.asks() && c.replans {
		c.editor = &editor{conductor: c, req: req}
		return c.conduct(func([]string) (*app.Proposal, error) { return c.editor.propose() })
	}
	return c.conduct(func(without []string) (*app.Proposal, error) { return c.plan(req, without) })
}

// plan plans req under a progress bar, and sends its data where the flags say.
func (c *conductor) plan(req app.Request, without []string) (*app.Proposal, error) {
	bar := c.progress(c.quiet)
	defer bar.Stop()
	req.Without, req.Progress, req.Stdout = without, bar, dataOutput(bar)
	if c.json {
		c.data = &bytes.Buffer{}
		req.Stdout = c.data
	}
	if c.yes || c.asks() {
		c.outcome.Printed = &apply.Printed{}
		req.Stdout = io.MultiWriter(req.Stdout, c.outcome.Printed)
	}
	return c.Plan(c.ctx, req)
}

// claimKey tells one job on one input from any other, however its paths were spelled.
func (s *session) claimKey(req app.Request) string {
	key := []string{req.Job.Name, req.Job.File, req.Job.Tree.String(), strconv.FormatBool(req.Recursive)}
	for _, path := range req.Paths {
		key = append(key, s.Abs(path))
	}
	if req.Job.File == "" { // Its relative paths start here.
		key = append(key, s.Work)
	}
	for _, narrowing := range [][]option.Text{req.Narrowing.Include, req.Narrowing.Exclude, {req.Narrowing.When}} {
		for _, text := range narrowing {
			if text.Given {
				key = append(key, text.Pos.Source.Name+"="+text.Value)
			}
		}
	}
	return strings.Join(append(key, s.words("set")...), "\x00")
}
