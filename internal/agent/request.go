package agent

import (
	"slices"
	"strings"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/rules/option"
)

// request turns a call into the run that it asks for.
func (t *turn) request(c *call) (req app.Request, err error) {
	req.Agent = true
	if t.bounds != nil {
		req.Allow = t.bounds.allow
	}
	if now := take(c.options, "now"); now != nil {
		req.Now = option.Text{Value: now.Text, Pos: now.Pos, Given: true}
	}
	if afresh := take(c.options, "afresh"); afresh != nil {
		var set option.Set
		set.Bool(&req.Afresh, "afresh", "")
		if err := set.Decode(c.action, &option.Node{Shape: option.Map, Pairs: []option.Pair{option.PairOf("afresh", afresh)}}); err != nil {
			return req, err
		}
	}
	if err := c.setTarget(&req); err != nil {
		return req, err
	}
	if c.action == "run" || c.action == "" && (c.options.Get("job") != nil || c.options.Get("steps") != nil) {
		err = t.wholeJob(c.options, &req)
	} else {
		req.Job, err = t.oneStep(c)
	}
	if err == nil && len(req.Paths) == 0 && req.Text == nil && req.Job.Tree.Get("input") == nil {
		err = usagef("target is missing: give the files or folders to work on, or raw text with options.text set to true")
	}
	return req, err
}

// setTarget sets what the run works on: the target's paths, or its text.
func (c *call) setTarget(req *app.Request) error {
	isText := false
	switch text := c.options.Get("text"); {
	case text == nil:
	case text.Text == "true" || text.Text == "false":
		isText = take(c.options, "text").Text == "true"
	case c.target == nil || c.target.Shape == option.Scalar && c.target.Text == "":
		c.target, isText = take(c.options, "text"), true
	}
	target := c.target
	if !isText && target != nil && !strings.ContainsAny(target.Text, "\r\n") {
		target = unquoted(target)
	}
	var words []string
	for _, n := range target.Many() {
		if n.Shape != option.Scalar || n.Text == "" && !isText {
			return usagef("target takes a path, a list of paths, or raw text as one string, and none may be empty")
		}
		words = append(words, n.Text)
	}
	if len(words) > 0 && isText || len(words) == 1 && strings.ContainsAny(words[0], "\r\n") {
		req.Text, req.TextName = strings.NewReader(strings.TrimSuffix(strings.Join(words, "\n"), "\n")+"\n"), "text"
	} else {
		req.Paths = words
	}
	return nil
}

func (t *turn) oneStep(c *call) (jobs.Definition, error) {
	if action, ok := t.Actions.Find(c.action); ok {
		return jobs.OneStep(t.Actions, action, c.options, t.Work)
	}
	known := append(t.Actions.Names(), "run")
	var err error
	switch {
	case c.action == "":
		err = usagef("action is missing: use one of %s", strings.Join(known, ", "))
	case c.action == "move":
		err = usagef(`there is no move: rename also moves, as in {"pattern": "folder/"}`)
	case c.action == "convert":
		err = usagef(`there is no convert: format converts, as in {"as": "json"}`)
	case c.action == "remove":
		err = usagef("there is no remove: trash moves files to the trash, and delete frees the disk after seven days")
	case c.action == "apply":
		err = usagef("apply is no action: it is a tool, and a command (`filemill apply`), of its own")
	case slices.ContainsFunc(t.Library.List(), func(e jobs.Entry) bool { return e.Name == c.action }):
		err = usagef(`%s is a job: use the action "run" with the options {"job": %[1]q}`, c.action)
	default:
		err = option.Unknown(&option.Node{Text: c.action}, "action", "", known)
	}
	return jobs.Definition{}, err
}

// wholeJob reads the options of the action run.
func (t *turn) wholeJob(options *option.Node, req *app.Request) (err error) {
	job := unquoted(take(options, "job"))
	if job != nil && job.Shape == option.Scalar {
		if req.Job, err = t.findJob(job.Text); err != nil {
			return err
		}
		return overrides(options, req)
	}
	if job != nil {
		tidyKeys(job)
		if i := slices.IndexFunc(job.Pairs, func(p option.Pair) bool { return options.Get(p.Key.Text) != nil }); i >= 0 {
			return usagef("%s is both in options.job and beside it: keep one", job.Pairs[i].Key.Text)
		}
		options.Pairs = append(options.Pairs, job.Pairs...)
	}
	steps := unquoted(take(options, "steps"))
	if steps == nil {
		return usagef(`run needs options.job, a job's name or file, or options.steps, such as [{"rename": "{type}/"}]`)
	}
	for _, s := range steps.Many() {
		respell(s)
		for _, p := range s.Pairs {
			tidyKeys(p.Value)
		}
	}
	options.Pairs = append(options.Pairs, option.PairOf("steps", steps))
	req.Job = jobs.Definition{Name: "inline", Dir: t.Work, Tree: options}
	return nil
}

// overrides reads what a call may change in a job that it names.
func overrides(options *option.Node, req *app.Request) error {
	vars := unquoted(take(options, "vars", "set"))
	if vars != nil && vars.Shape != option.Map {
		return usagef(`vars takes names and values, as in {"to": "errors.csv"}`)
	} else if vars != nil {
		req.Set = vars.Pairs
	}
	var set option.Set
	set.Bool(&req.Recursive, "recursive", "")
	set.Bool(&req.GitIgnore, "gitignore", "")
	req.Reading.Declare(&set)
	for _, p := range options.Pairs {
		if set.Find(p.Key.Text) == nil {
			return usagef("%s cannot be set beside options.job, which takes only vars, recursive, gitignore, afresh, encoding, date_order, ocr and now: to choose more, write the job out as options.steps", p.Key.Text)
		}
	}
	return set.Decode("run", options)
}

// findJob reads a job that is in bounds, built in, or kept by name in the user's config.
func (t *turn) findJob(ref string) (jobs.Definition, error) {
	if strings.ContainsAny(ref, "\r\n") {
		return jobs.Definition{}, usagef("options.job takes a job's name or file: give an inline job's steps as a JSON list in options.steps")
	}
	if strings.HasPrefix(ref, "~") {
		ref = t.Abs(ref)
	}
	return t.Library.FindFrom(ref, t.Work, t.bounds.allow)
}
