package summaries

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"filemill/cache"
	"filemill/pipeline/facts"
	"filemill/pipeline/flow"
	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/value"
	"filemill/skills"
	"filemill/summarize"
	"filemill/summarize/ollama"
)

type summarizeStep struct {
	options  summarize.Options
	skill    *skills.Skill   // the one that was named, or for auto, the one when no trigger fits
	choices  []*skills.Skill // for auto
	unusable []skills.Problem
	encoding string
	host     *url.URL
	output   *output.Output
	hasTo    bool
	field    *scope.Field

	// done outlasts a pass, so that planning again neither calls nor counts again.
	done map[uint64]summarized
	// peeked is the last output looked at. The files of a digest all look at the same.
	peeked   *facts.Content
	document *summarize.Document
}

type summarized struct {
	summarize.Summary        // with --show-prompt, its Text is the prompts
	standIn           string // that a summary by the model replaces
	err               error
}

// sharedModel is what the summarize steps of a run share, so that a server that
// is down costs one wait and one warning.
type sharedModel struct {
	client     *ollama.Client
	summarizer *summarize.Summarizer
}

// mostParallel bounds the excerpts that are held at once. It is Ollama's own longest queue.
const mostParallel = 512

func (s *summarizeStep) sharedModel(c *step.Context) *sharedModel {
	model := step.Shared[sharedModel](c.Session)
	if model.summarizer == nil {
		model.summarizer = &summarize.Summarizer{Cache: cache.Open(c.CacheDir, cache.Summaries()), Stats: &c.Model, Parallel: min(max(1, c.Settings.Parallel), mostParallel)}
	}
	if model.client == nil && s.host != nil {
		model.client = ollama.New(s.host, ollama.Patient(), model.summarizer.Parallel)
		model.summarizer.Model = model.client
	}
	model.summarizer.Warn = func(code, message string) { c.Warn(nil, code, message) }
	return model
}

func (s *summarizeStep) Plan(c *step.Context, b step.Batch) error {
	for _, problem := range s.unusable {
		c.Warn(nil, "bad_skill", "auto leaves out a skill: "+problem.Error())
	}
	parts, err := s.output.Split(c, flow.Parts(c, b))
	if err == nil {
		err = s.summarizeNew(c, parts)
	}
	if err != nil {
		return err
	}
	first := map[*tree.File]string{}
	for _, part := range slices.Backward(parts) {
		result := s.done[summaryKey(part)]
		first[part.Final()] = result.Text
		if result.ByModel {
			step.Shared[summarize.StandIns](c.Session).Add(result.Text, result.standIn)
		}
		c.Drop(part, result.err)
	}
	for _, whole := range flow.Parts(c, step.Batch{Files: b.Files}) {
		if text, ok := first[whole.Final()]; ok {
			carried := whole.Carried()
			s.field.Set(&carried, func() (value.Value, error) { return value.OfText(text), nil })
			carried.Trail = step.KeyOf([2]uint64{carried.Trail, step.KeyOf(text)})
			whole.Carry(carried)
			flow.HandOn(whole)
		}
	}
	s.write(c, tree.Remaining(parts))
	return nil
}

func (s *summarizeStep) write(c *step.Context, parts []*tree.File) {
	switch {
	case c.ShowPrompt:
		s.output.Write(c, parts, s.fill(parts))
		for _, part := range parts {
			for _, f := range part.Members() {
				f.Stop() // It has no summary for a later step.
			}
		}
	case s.hasTo:
		s.output.Write(c, parts, s.fill(parts))
	default: // A summary is printed unless a later step has used it.
		fill, quoted := s.fill(parts), map[*tree.File]uint16{}
		for _, part := range parts {
			quoted[part] = part.Members()[0].Quoted
		}
		c.Later(func() error {
			s.output.Write(c, tree.Without(parts, func(part *tree.File) bool { return part.Members()[0].Quoted > quoted[part] }), fill)
			return nil
		})
	}
}

// summaryKey stands for what a part's summary is made from.
func summaryKey(part *tree.File) uint64 {
	if part.IsGroup() {
		return part.Carried().Trail
	}
	return step.KeyOf([3]uint64{part.Body().ID, part.Carried().Trail, step.KeyOf(part.Ext())})
}

// summarizeNew gets the summaries that no earlier pass has.
func (s *summarizeStep) summarizeNew(c *step.Context, parts []*tree.File) error {
	todo := tree.Without(parts, func(part *tree.File) bool { _, ok := s.done[summaryKey(part)]; return ok })
	model := s.sharedModel(c)
	if model.client != nil {
		defer model.client.Close()
	}
	c.Begin(len(todo))
	var m lang.Machine
	var asking errgroup.Group
	asking.SetLimit(model.summarizer.Parallel)
	results := make([]summarized, len(todo))
	next := results
	for read := range s.readAhead(c, todo) {
		result, written := &next[0], s.written(c, &m, read.file)
		next = next[1:]
		asking.Go(func() error {
			defer c.Progress.Advance(1)
			if err := step.Guarded(func() error { *result = s.summarize(c, model, read, written); return nil }); err != nil {
				result.err = err
			}
			return nil
		})
	}
	_ = asking.Wait() // Each error is its file's.
	for i, part := range todo[:len(todo)-len(next)] {
		s.done[summaryKey(part)] = results[i]
	}
	return c.Ctx.Err()
}

func (s *summarizeStep) summarize(c *step.Context, model *sharedModel, read excerpted, written *summarize.Document) summarized {
	if read.err != nil {
		return summarized{err: read.err}
	}
	if read.excerpt == nil && c.ShowPrompt {
		return summarized{Summary: summarize.Summary{Text: "Nothing would be sent: extract found no records."}}
	}
	if read.excerpt == nil {
		return summarized{Summary: summarize.OfNoRecords()}
	}
	request := &summarize.Request{Options: s.options, Excerpt: read.excerpt, Skill: s.skill, Others: s.choices}
	if s.choices != nil {
		title, text := summarize.ForTriggers(read.excerpt)
		if skill := skills.Pick(s.choices, read.file.Stem()+"\n"+title, text); skill != nil {
			request.Skill = skill
		}
	}
	if c.ShowPrompt {
		return summarized{Summary: summarize.Summary{Text: request.Show()}}
	}
	if c.Rehearsing() {
		return summarized{Summary: model.summarizer.Recall(request, written), standIn: request.StandIn()}
	}
	summary, err := model.summarizer.Summarize(c.Ctx, request, written)
	if err != nil {
		err = modelProblem(err)
	}
	return summarized{Summary: summary, standIn: request.StandIn(), err: err}
}

// written returns what an earlier run left where f's summary goes, or nil.
func (s *summarizeStep) written(c *step.Context, m *lang.Machine, f *tree.File) *summarize.Document {
	var old *facts.Content
	if file := s.output.Peek(c, m, f); file != nil {
		old = s.output.Held(file)
	}
	if old != s.peeked {
		s.peeked = old
		s.document, _ = readSummaries(old, "") // Filling the output meets the error again.
	}
	return s.document
}

// mostDigest is the largest output that is searched for earlier summaries: some 50,000 of them.
const mostDigest = 32 << 20

func readSummaries(old *facts.Content, path string) (*summarize.Document, error) {
	if old == nil {
		return nil, nil
	}
	if stamp, err := old.Stat(); err != nil || !stamp.Mode.IsRegular() {
		return nil, errors.Join(err, fmt.Errorf("%s is not a file", path))
	}
	return facts.Read(old, func(r *io.SectionReader) (*summarize.Document, error) {
		if r.Size() > mostDigest {
			return nil, tree.Failf("too_large", "%s is over %d MB, the most that a digest may hold: move it away, or put a date in `to`", path, mostDigest>>20)
		}
		var text strings.Builder
		_, err := io.Copy(&text, r)
		return summarize.ReadDocument(text.String()), err
	})
}

// fill returns the Fill that writes the summaries of parts. It finds them
// now, before later steps give the files other names or bytes.
func (s *summarizeStep) fill(parts []*tree.File) output.Fill {
	results := make(map[*tree.File]summarize.Summary, len(parts))
	for _, part := range parts {
		results[part] = s.done[summaryKey(part)].Summary
	}
	return func(_ *lang.Machine, t *output.Target) error {
		sections := make([]summarize.Section, len(t.Files))
		for i, f := range t.Files {
			sections[i] = summarize.Section{Title: "Totals", Summary: results[f]}
			if t.Append { // The next run finds the file under the name that this one leaves it with.
				f = f.Final()
			}
			if !f.IsGroup() {
				sections[i].Title = f.Label()
			}
		}
		return writeSections(t, sections)
	}
}

func writeSections(t *output.Target, sections []summarize.Section) error {
	if t.Append {
		sections = slices.DeleteFunc(sections, func(s summarize.Section) bool { return s.Summary == summarize.OfNoRecords() })
	}
	old, err := readSummaries(t.Old, t.Path)
	var text string
	switch {
	case err != nil:
		return err
	case t.Path == "":
		text = summarize.Printed(sections)
	case t.Append:
		text, t.Extends = old.Append(sections)
	default:
		text, t.Pristine = old.Replace(sections, t.Shared), old.Pristine()
	}
	_, err = io.WriteString(t.W, text)
	return err
}
