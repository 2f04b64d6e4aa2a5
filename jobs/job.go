// Package jobs turns YAML into a checked job, with each mistake at its place,
// and finds jobs by name. The built-in jobs are embedded here.
package jobs

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Job is a checked job, ready to be planned once.
type Job struct {
	*step.Settings
	*scope.Variables
	Selection
	File   string   // the job's own file; "" if it has none
	Used   []string // the files of the jobs that it uses
	Inputs []string // absolute
	Prune  bool

	// Root has the job's own `when`, and is the parent of Steps.
	Root  *step.Node
	Steps []*step.Node
	// Narrowing has the further conditions that the command line sets, or is nil.
	Narrowing *step.Node
	// Nodes are all the steps, at any depth.
	Nodes []*step.Node
	// Rescues are its on_error, and those of the jobs that it uses.
	Rescues []*step.Rescue
	Fillers []step.Filler
	Does    step.Does
}

// keys are a job's own options.
type keys struct {
	description, when, timezone option.Text
	settle                      option.Text
	reading                     Reading
	input, include, exclude     []option.Text
	sidecars                    []option.Text
	recursive, hidden, prune    bool
	gitignore                   bool
	targets                     string
	tables                      []option.Entry
	header                      step.HeaderOption
	vars, steps, onError        *option.Node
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
	set.Bool(&k.gitignore, "gitignore", "Leave out what git ignores")
	set.Text(&k.when, "when", "A condition that each file must meet")
	set.Choice(&k.targets, "targets", "Take the files in an input, or its folders as wholes", "files", "folders")
	set.List(&k.sidecars, "sidecars", "More extensions of files that go along with the file of the same name, or none to take each file by itself")
	set.Bool(&k.prune, "prune", "Remove the folders that the run empties")
	set.Text(&k.settle, "settle", "How long a file must have been left alone to count as whole, such as 30s or 5m; by default 2s")
	set.Tree(&k.vars, "vars", "Values for templates and conditions")
	set.Entries(&k.tables, "tables", "Names for CSV, XLSX or JSON files to look rows up in, by their first column").Whole()
	k.header.Declare(set)
	set.Text(&k.timezone, "timezone", "The zone for dates, such as Europe/Berlin; by default the machine's")
	k.reading.Declare(set)
	set.Steps(&k.steps, "steps", "What to do, in order")
	set.Steps(&k.onError, "on_error", "Steps for a file that its content made fail or skip, with the reason as `error`")
	return set
}

// Keys returns the declarations of a job's own keys.
func Keys() *option.Set { return new(keys).declare() }

// Compiler checks jobs against the actions that it is handed.
type Compiler struct {
	Actions step.Registry
	Config  Config
	Library Library
	// Settings are completed from the job. Now is the real time.
	Settings step.Settings
	// Set, Now, Settle, Reading, Recursive and GitIgnore are what the command line overrides.
	Set                  []option.Pair
	Now, Settle          option.Text
	Reading              Reading
	Recursive, GitIgnore bool
	Narrowing            Narrowing
}

// compilation is the work on one job, and on those that it uses.
type compilation struct {
	Compiler
	b       *step.Builder
	job     *Job
	vars    *vars          // of the job being compiled
	recipes map[string]int // how many steps so far have been told the same; see recipe
	using   []Definition   // that job, after those that have led to it
}

// Compile checks d and returns the job, or every mistake as an *option.Error.
// It reads no file, other than the jobs that d uses.
func (c Compiler) Compile(d Definition) (*Job, error) {
	settings := c.Settings
	settings.Job, settings.JobDir, settings.OneStep = d.Name, d.Dir, d.OneStep
	settings.JobKey, settings.Named = d.key(), map[string]bool{}
	job := &Job{Settings: &settings, File: d.File, Root: &step.Node{Name: "when", Pos: d.Tree.Pos}}
	b := &step.Builder{Settings: &settings, Node: job.Root}
	w := &compilation{Compiler: c, b: b, job: job, recipes: map[string]int{}}
	b.Entries = w.entrySteps
	k, ok := w.keysOf(d)
	if !ok {
		return nil, b.Mistakes()
	}
	c.setClock(b, k.timezone)
	b.Header = k.header.Build(b)
	c.setReading(b, k.reading)
	b.Settle = settleOf(b, c.Settle, k.settle)
	job.Variables = &scope.Variables{Now: settings.Now, Zone: settings.Zone, DateOrder: settings.DateOrder, Env: settings.Env, Named: settings.Named}
	job.Selection, job.Prune = newSelection(b, k, c.Recursive), k.prune
	job.GitIgnore = k.gitignore || c.GitIgnore
	job.Steps = w.body(d, k, c.Set, func() {
		for _, input := range k.input {
			job.Inputs = append(job.Inputs, settings.Abs(w.vars.expand(b, input), d.Dir))
		}
	})
	job.Fillers, job.Does = b.Fillers, b.Does
	return job, b.Done()
}

// keysOf decodes a job's own keys. It reports false if d is no job at all.
func (w *compilation) keysOf(d Definition) (*keys, bool) {
	if d.Tree.Shape != option.Map {
		w.b.Refuse(d.Tree.Pos, "a job is a map with `input` and `steps`: `filemill init NAME` writes one to start from")
		return nil, false
	}
	var k keys
	w.b.Add(errors.Join(w.strayActions(d.Tree), k.declare().Decode("a job", withoutKeys(d.Tree, w.Actions.Names()))))
	if include := d.Tree.Get("include"); include != nil && len(k.include) == 0 {
		w.b.Refuse(include.Pos, "include has no glob: give it one, or remove it to take every file")
	}
	return &k, true
}

// body compiles what a job does into the Builder's Node, and returns its steps.
// withVars is called once its vars are defined.
func (w *compilation) body(d Definition, k *keys, set []option.Pair, withVars func()) []*step.Node {
	b, node := w.b, w.b.Node
	b.Scope, w.using = w.job.Variables.Job(d.Dir), append(w.using, d)
	b.Sets = step.Sidecars(b.Sets, k.sidecars)
	w.vars = defineVars(b, k.vars, set, d.BuiltIn)
	withVars()
	for _, entry := range k.tables {
		w.addTable(entry, d)
	}
	node.When = b.Condition(k.when, scope.OfFiles)
	if node == w.job.Root {
		w.job.Narrowing = w.Narrowing.node(b, w.job.Recursive)
	}
	if k.onError != nil {
		node.Rescue = w.rescue(k.onError)
	}
	steps := w.withFollower(w.steps(k.steps, d.Tree.Pos))
	w.vars.refuseIdle(b)
	w.using = w.using[:len(w.using)-1]
	return steps
}

func (w *compilation) addTable(entry option.Entry, d Definition) {
	b, name := w.b, entry.Key.Value
	switch {
	case !isIdentifier(name):
		b.Refuse(entry.Key.Pos, "%q cannot name a table: use letters, digits and _, and start with a letter", name)
	case b.Scope.HasVar(name):
		b.Refuse(entry.Key.Pos, "%s is a var already: give the table another name", name)
	default:
		written := w.vars.expand(b, entry.Values[0])
		b.Scope.AddTable(&scope.Table{Name: name, Path: b.Abs(written, d.Dir), Written: written, Homeless: d.BuiltIn, Pos: entry.Values[0].Pos})
	}
}

// rescue compiles on_error. Its steps get a file as it was before any other step.
func (w *compilation) rescue(list *option.Node) *step.Rescue {
	b, r := w.b, &step.Rescue{}
	outer, names := b.Node, b.Scope
	b.Node, b.Scope = &step.Node{Pos: list.Pos, Rescues: true}, names.Afresh()
	r.Reason = b.Scope.Define("error", value.Text, scope.IsReason, false)
	r.Steps = w.steps(list, list.Pos)
	b.Node, b.Scope, w.job.Rescues = outer, names, append(w.job.Rescues, r)
	return r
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

// key tells a job from every other. One that has no file is known by what it says.
func (d Definition) key() string {
	switch {
	case d.File != "":
		return d.File
	case d.BuiltIn:
		return d.Name
	default:
		return d.Name + d.Tree.String()
	}
}

// settleOf returns the first of the times that is given. A bare number is seconds.
func settleOf(b *step.Builder, times ...option.Text) time.Duration {
	for _, given := range times {
		if !given.Given {
			continue
		}
		text := strings.ReplaceAll(given.Value, " ", "")
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		settle, err := time.ParseDuration(text)
		if err != nil || settle < 0 || settle > 24*time.Hour {
			b.Refuse(given.Pos, "settle takes a time from 0 to 24h, such as 500ms, 10s or 2m")
		}
		return settle
	}
	return step.DefaultSettle
}
