package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"

	"filemill/cache"
	"filemill/jobs"
	"filemill/ocr"
	"filemill/pipeline"
	"filemill/pipeline/apply"
	"filemill/pipeline/facts"
	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/doc"
	"filemill/rules/option"
)

// Request is one run of a job.
type Request struct {
	Job jobs.Definition
	// Used, if not nil, keeps the jobs that Job uses as they are first read, for all runs of this request.
	Used map[jobs.Entry]jobs.Definition
	// Paths replace the job's inputs. Relative ones start at the working folder.
	Paths []string
	// Text, if not nil, is one more input, called TextName.
	Text     io.Reader
	TextName string

	Set                  []option.Pair
	Now, Settle          option.Text
	Reading              jobs.Reading
	Afresh               bool // the bookmarks of earlier runs are ignored
	Recursive, GitIgnore bool
	Whole                bool // the folders in Paths are taken, not looked into
	ShowPrompt           bool
	// Narrowing and Corrections apply to this run alone.
	Narrowing   jobs.Narrowing
	Corrections pipeline.Corrections
	// Never lists files that the job must not take: the other jobs of its folder.
	Never []string

	// Agent says that an agent asks for the run. Allow implies it.
	Agent bool
	// Allow, if not nil, refuses the paths that must be neither read nor written,
	// and the job then has no env.
	Allow func(path string) error
	// Stdout takes the data that the job prints.
	Stdout   io.Writer
	Progress step.Progress // may be nil
	Trace    pipeline.Trace
	// Feeder, if not nil, is told of each file that the plan writes something from.
	Feeder func(path string)
	// Without lists the files that changed under an earlier plan of this run.
	Without []string
	// Gate, if not nil, keeps out the files that are still being written.
	Gate pipeline.Gate
}

// Proposal is a plan that is yet to be applied. It must be closed.
type Proposal struct {
	*plan.Plan
	// Prints says that the job writes data to Request.Stdout.
	Prints bool
	// PrintData writes the part of that data that was held back while the plan could still change.
	PrintData func() error
	closer    io.Closer
}

// newProposal wraps a plan that no job made. closer, which may be nil, holds its content.
func newProposal(p *plan.Plan, closer io.Closer) *Proposal {
	return &Proposal{Plan: p, PrintData: func() error { return nil }, closer: closer}
}

// Close frees the plan's content.
func (p *Proposal) Close() {
	if p.closer != nil {
		_ = p.closer.Close() // Nothing is written through it any more.
	}
}

// Compile checks the request's job. It reads no file.
func (a *App) Compile(req Request) (*jobs.Job, error) {
	settings := step.Settings{WorkDir: a.Work, Home: a.Home, ConfigDir: a.ConfigDir, CacheDir: a.CacheDir, Now: time.Now(),
		OllamaHost: cmp.Or(os.Getenv("OLLAMA_HOST"), a.config.Host), Parallel: a.config.Parallel, ShowPrompt: req.ShowPrompt, Allow: req.Allow, Agent: req.Agent || req.Allow != nil}
	if req.Allow == nil {
		settings.Env = os.LookupEnv
	}
	compiler := jobs.Compiler{Actions: a.Actions, Config: a.config, Library: a.Library, Settings: settings,
		Set: req.Set, Now: req.Now, Settle: req.Settle, Reading: req.Reading, Recursive: req.Recursive, GitIgnore: req.GitIgnore, Narrowing: req.Narrowing}
	compiler.Library.Known = req.Used
	return compiler.Compile(req.Job)
}

// Plan checks and plans the request. A mistake in the job is an *option.Error.
func (a *App) Plan(ctx context.Context, req Request) (*Proposal, error) {
	job, err := a.Compile(req)
	if err != nil {
		return nil, err
	}
	if len(req.Paths)+len(job.Inputs) == 0 && req.Text == nil {
		return nil, option.Pos{}.Errorf("%s has no input: name the folders or files to work on, or set `input` in a job", req.Job.Name)
	}
	paceCollector(job.Does, 0)
	cache.Sweep(a.CacheDir, a.Clock())
	scans := ocr.New(job.OCR)
	setup := a.setup(ctx, job.Settings, scans)
	defer setup.Docs.Close()
	prints := job.Does.Print || job.Does.Filter && req.Text != nil
	proposal := &Proposal{Prints: prints || req.ShowPrompt, closer: setup.Stage}
	if req.Progress == nil {
		req.Progress = NoProgress{}
	}
	scan, err := a.scanRequest(req, setup.Stage)
	if err == nil {
		scan.Found = func(files int) { paceCollector(job.Does, files) }
		session := &step.Session{Stdout: req.Stdout, Progress: req.Progress, Index: index{a.State}, Clock: a.Clock, Afresh: req.Afresh}
		proposal.Plan, proposal.PrintData, err = pipeline.Plan(job, session, setup, scan)
	}
	if err != nil {
		proposal.Close()
		return nil, err
	}
	proposal.Made = time.Now()
	warnOfLack(proposal.Plan, scans.Lack())
	return proposal, nil
}

// warnOfLack says once what OCR needs, in place of a line for each scan that was skipped.
func warnOfLack(p *plan.Plan, lack error) {
	if lack == nil {
		return
	}
	before := len(p.Notes)
	p.Notes = slices.DeleteFunc(p.Notes, func(n plan.Note) bool { return n.Code == step.NoOCR })
	p.Notes = append(p.Notes, plan.Note{Level: plan.Warning, Code: step.NoOCR, Message: fmt.Sprintf("scans skipped: %d. %v", before-len(p.Notes), lack)})
}

func (a *App) setup(ctx context.Context, job *step.Settings, scans doc.OCR) *tree.Setup {
	stageDirs := []string{os.TempDir()}
	if a.CacheDir != "" { // The temporary folder is often memory.
		stageDirs = slices.Insert(stageDirs, 0, a.CacheDir)
	}
	docs := doc.NewReader(doc.Cache{Dir: a.CacheDir, Open: wazero.NewCompilationCacheWithDir, Pages: cache.Open(a.CacheDir, cache.Pages())}).WithEncoding(job.Encoding)
	if job.OCR != "" {
		docs = docs.WithOCR(scans)
	}
	return &tree.Setup{Opener: &facts.Opener{Ctx: ctx, Docs: docs, Encoding: job.Encoding, DateOrder: job.DateOrder}, Stage: plan.NewStage(stageDirs...)}
}

// index is the state's index of outputs, as planning sees it.
type index struct{ *apply.State }

func (i index) Wrote(path string) (step.Written, bool) {
	written, ok := i.State.Wrote(path)
	return step.Written(written), ok
}

func (a *App) scanRequest(req Request, stage *plan.Stage) (pipeline.Request, error) {
	scan := pipeline.Request{Whole: req.Whole, Without: req.Without, Gate: req.Gate, Trace: req.Trace, Never: append(a.Own(), req.Never...),
		Corrections: req.Corrections, Feeder: req.Feeder}
	for _, path := range req.Paths {
		scan.Paths = append(scan.Paths, a.Abs(path))
	}
	if req.Text == nil {
		return scan, nil
	}
	draft := stage.Draft()
	if _, err := io.CopyBuffer(draft, struct{ io.Reader }{req.Text}, make([]byte, 1<<20)); err != nil {
		return scan, err
	}
	content, err := draft.Done()
	scan.Text = &pipeline.Text{Name: req.TextName, Content: content}
	return scan, err
}

// NoProgress is the step.Progress that shows nothing.
type NoProgress struct{}

// Begin implements step.Progress.
func (NoProgress) Begin(string, int) {}

// Advance implements step.Progress.
func (NoProgress) Advance(int) {}

// Freeze notes how each file that p moves or trashes looks now, where planning
// had no need to look. A plan that waits for a yes is then refused if one changes.
func Freeze(p *plan.Plan) error {
	for i := range p.Ops {
		if op := &p.Ops[i]; op.Was == nil && (op.Kind == plan.Move || op.Kind == plan.Trash) {
			stamp, err := fsys.Lstat(op.From.String())
			if err != nil {
				return &apply.StaleError{Paths: []string{op.From.String()}}
			}
			op.Was = &stamp
		}
	}
	return nil
}

// Apply carries out p once no other run is doing so. waiting is called if one is.
func (a *App) Apply(ctx context.Context, p *plan.Plan, waiting func(), progress func(done int)) (apply.Result, error) {
	session, err := a.State.Lock(ctx, waiting)
	if err != nil {
		return apply.Result{}, err
	}
	defer session.Close()
	if _, err := session.Settle(ctx); err != nil {
		return apply.Result{}, err
	}
	return session.Apply(ctx, p, progress)
}

func (i index) Undone(path string) (times []time.Time, err error) {
	runs, err := i.History()
	for _, run := range runs {
		if run.Status != apply.Undone && run.Status != apply.PartlyUndone {
			continue
		}
		_, made, err := i.Details(run.ID)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(made.Ops, func(op plan.Op) bool { return op.To.String() == path }) {
			times = append(times, run.Time)
		}
	}
	return times, err
}
