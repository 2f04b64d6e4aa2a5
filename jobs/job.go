// Package jobs turns YAML into a checked job, with each mistake at its place,
// and finds jobs by name. The built-in jobs are embedded here.
package jobs

import (
	"errors"
	"time"

	"filemill/pipeline/step"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Job is a checked job, ready to be planned once.
type Job struct {
	*step.Builder
	File   string   // the job's own file, which it never takes; "" if it has none
	Inputs []string // absolute
	Selection
	Prune   bool
	When    *lang.Expr
	Steps   []Step
	Effects step.Effects
}

// Step is one step of a Job.
type Step struct {
	step.Step
	Name string
	Pos  option.Pos
	When *lang.Expr
	Stop bool
}

// keys are a job's own options.
type keys struct {
	description, when, timezone option.Text
	input, include, exclude     []option.Text
	recursive, hidden, prune    bool
	targets                     string
	vars, steps                 *option.Node
}

func (k *keys) declare() *option.Set {
	set := &option.Set{}
	k.targets = "files"
	set.Text(&k.description, "description", "What the job is for, in one line")
	set.List(&k.input, "input", "Folders or files, relative to the job file. Paths on the command line replace them").Whole()
	set.Bool(&k.recursive, "recursive", "Enter subfolders")
	set.List(&k.include, "include", "Take only what these globs match, ignoring case")
	set.List(&k.exclude, "exclude", "Leave out the files and folders that these globs match")
	set.Bool(&k.hidden, "hidden", "Take dot files and enter dot folders too")
	set.Text(&k.when, "when", "A condition that each file must meet")
	set.Choice(&k.targets, "targets", "Take the files in an input, or its folders as wholes", "files", "folders")
	set.Bool(&k.prune, "prune", "Remove the folders that the run empties")
	set.Tree(&k.vars, "vars", "Values for templates and conditions")
	set.Text(&k.timezone, "timezone", "The zone for dates, such as Europe/Berlin; by default the machine's")
	set.Tree(&k.steps, "steps", "What to do, in order")
	return set
}

// Keys returns the declarations of a job's own keys.
func Keys() *option.Set { return new(keys).declare() }

// Compiler checks jobs against the actions that it is handed.
type Compiler struct {
	Actions step.Registry
	Config  Config
	// Settings are completed from the job. Now is the real time.
	Settings step.Settings
	// Set, Now and Recursive are what the command line overrides.
	Set       []option.Pair
	Now       option.Text
	Recursive bool
}

// Compile checks d and returns the job, or every mistake as an *option.Error.
// It reads no file.
func (c Compiler) Compile(d Definition) (*Job, error) {
	var k keys
	if d.Tree.Shape != option.Map {
		return nil, d.Tree.Pos.Errorf("a job is a map with `input` and `steps`: `filemill init NAME` writes one to start from")
	}
	settings := c.Settings
	settings.Job, settings.JobDir, settings.OneStep = d.Name, d.Dir, d.OneStep
	b := step.NewBuilder(&settings)
	b.Pos = d.Tree.Pos
	b.Add(errors.Join(c.strayActions(d.Tree), k.declare().Decode("a job", withoutKeys(d.Tree, c.Actions.Names()))))
	c.setClock(b, k.timezone)

	job := &Job{Builder: b, File: d.File, Prune: k.prune}
	vars := c.defineVars(b, k.vars)
	for _, input := range k.input {
		job.Inputs = append(job.Inputs, settings.Abs(vars.expand(b, input), d.Dir))
	}
	if include := d.Tree.Get("include"); include != nil && len(k.include) == 0 {
		b.Refuse(include.Pos, "include has no glob: give it one, or remove it to take every file")
	}
	job.Selection = newSelection(b, &k, c.Recursive)
	job.When = b.Condition(k.when)
	job.Steps = c.steps(b, k.steps, d.Tree.Pos)
	vars.refuseIdle(b)
	var err error
	job.Effects, err = b.Done()
	return job, err
}

func (c Compiler) setClock(b *step.Builder, zone option.Text) {
	if b.Zone = time.Local; zone.Given {
		if loaded, err := time.LoadLocation(zone.Value); err == nil {
			b.Zone = loaded
		} else {
			b.Refuse(zone.Pos, "unknown time zone %q: use a name such as UTC, Europe/Berlin or America/New_York", zone.Value)
		}
	}
	if c.Now.Given {
		now, ok := value.OfText(c.Now.Value).Time(b.Zone)
		if !ok {
			b.Refuse(c.Now.Pos, "%q is not a time: write 2026-03-01 or 2026-03-01T09:30:00", c.Now.Value)
		}
		b.Now = now
	}
}
