package actions

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"filemill/pipeline/step"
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
	output   *step.Output
	hasTo    bool
	field    *step.Field

	// done outlasts a pass, so that planning again neither calls nor counts again.
	done map[*step.Source]summarized
	// peeked is the last output looked at. The files of a digest all look at the same.
	peeked   *step.Source
	document *summarize.Document
}

type summarized struct {
	summarize.Summary
	prompts string // with --show-prompt, in place of the summary
	err     error
}

// modelDesk is what the summarize steps of a run share, so that a server that
// is down costs one wait and one warning.
type modelDesk struct {
	client     *ollama.Client
	summarizer *summarize.Summarizer
}

func (s *summarizeStep) desk(run *step.Run) *modelDesk {
	d := step.Shared[modelDesk](run.Session)
	if d.summarizer == nil {
		d.summarizer = &summarize.Summarizer{Cache: summarize.NewCache(run.CacheDir), Stats: &run.Model}
	}
	if d.client == nil && s.host != nil {
		d.client = ollama.New(s.host, ollama.Patient())
		d.summarizer.Model = d.client
	}
	d.summarizer.Warn = func(code, message string) { run.Warn(nil, code, message) }
	return d
}

func (s *summarizeStep) Plan(run *step.Run, files []*step.File) error {
	for _, problem := range s.unusable {
		run.Warn(nil, "bad_skill", "auto leaves out a skill: "+problem.Error())
	}
	if err := s.summarizeNew(run, files); err != nil {
		return err
	}
	for _, f := range files {
		if result := s.done[f.Source]; result.err != nil {
			run.Drop(f, result.err)
		} else {
			f.Set(s.field, value.OfText(result.Text))
		}
	}
	switch files = step.Kept(files); {
	case run.ShowPrompt:
		s.output.Write(run, files, s.fillPrompts)
		for _, f := range files {
			f.Stop() // It has no summary for a later step.
		}
	case s.hasTo || !s.field.Used():
		s.output.Write(run, files, s.fill)
	}
	return nil
}

// summarizeNew settles the files that no earlier pass has.
func (s *summarizeStep) summarizeNew(run *step.Run, files []*step.File) error {
	var todo []*step.File
	for _, f := range files {
		if _, ok := s.done[f.Source]; !ok {
			todo = append(todo, f)
		}
	}
	desk := s.desk(run)
	if desk.client != nil {
		defer desk.client.Close()
	}
	run.Progress.Begin(run.Step, len(todo))
	var m lang.Machine
	for read := range s.readAhead(run, todo) {
		s.done[read.file.Source] = s.summarize(run, &m, desk, read)
		run.Progress.Advance(1)
	}
	return run.Ctx.Err()
}

func (s *summarizeStep) summarize(run *step.Run, m *lang.Machine, desk *modelDesk, read excerpted) summarized {
	if read.err != nil {
		return summarized{err: read.err}
	}
	if read.excerpt == nil {
		return summarized{Summary: summarize.OfNoRecords(), prompts: "Nothing would be sent: extract found no records."}
	}
	request := &summarize.Request{Options: s.options, Excerpt: read.excerpt, Skill: s.skill}
	if s.choices != nil {
		title, text := summarize.Opening(read.excerpt)
		if skill := skills.Pick(s.choices, read.file.Stem()+"\n"+title, text); skill != nil {
			request.Skill = skill
		}
	}
	if run.ShowPrompt {
		return summarized{prompts: request.Show()}
	}
	summary, err := desk.summarizer.Summarize(run.Ctx, request, s.written(run, m, read.file))
	if err != nil {
		err = modelProblem(err)
	}
	return summarized{Summary: summary, err: err}
}

// written returns what an earlier run left where f's summary goes, or nil.
func (s *summarizeStep) written(run *step.Run, m *lang.Machine, f *step.File) *summarize.Document {
	if old := s.output.Peek(run, m, f); old != s.peeked {
		s.peeked = old
		s.document, _ = readSummaries(old) // Filling the output meets the error again.
	}
	return s.document
}

// mostDigest is the largest output that is searched for earlier summaries: some 50,000 of them.
const mostDigest = 32 << 20

func readSummaries(old *step.Source) (*summarize.Document, error) {
	if old == nil {
		return nil, nil
	}
	if stamp, err := old.Stat(); err != nil || !stamp.Mode.IsRegular() {
		return nil, errors.Join(err, fmt.Errorf("%s is not a file", old.Path()))
	}
	return step.Read(old, func(r *io.SectionReader) (*summarize.Document, error) {
		if r.Size() > mostDigest {
			return nil, step.Failf("too_large", "%s is over %d MB, the most that a digest may hold: move it away, or put a date in `to`", old.Path(), mostDigest>>20)
		}
		var text strings.Builder
		_, err := io.Copy(&text, r)
		return summarize.ReadDocument(text.String()), err
	})
}

func (s *summarizeStep) fill(_ *lang.Machine, t *step.Target) error {
	sections := make([]summarize.Section, len(t.Files))
	for i, f := range t.Files {
		if sections[i].Summary = s.done[f.Source].Summary; t.Append {
			f = f.Final()
		}
		sections[i].Title = f.Label()
	}
	if t.Append {
		sections = slices.DeleteFunc(sections, func(s summarize.Section) bool { return s.Summary == summarize.OfNoRecords() })
	}
	old, err := readSummaries(t.Old)
	var text string
	switch {
	case err != nil:
		return err
	case t.Path == "":
		text = summarize.Printed(sections)
	case t.Append:
		text, t.Extends = old.Append(sections)
	default:
		text, t.Vouched = old.Replace(sections, t.Shared), old.Pristine()
	}
	_, err = io.WriteString(t.W, text)
	return err
}

func (s *summarizeStep) fillPrompts(_ *lang.Machine, t *step.Target) error {
	sections := make([]summarize.Section, len(t.Files))
	for i, f := range t.Files {
		sections[i].Title, sections[i].Text = f.Label(), s.done[f.Source].prompts
	}
	_, err := io.WriteString(t.W, summarize.Printed(sections))
	return err
}
