// Package summaries holds the action summarize.
package summaries

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"filemill/pipeline/output"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
	"filemill/rules/records/codec"
	"filemill/rules/value"
	"filemill/skills"
	"filemill/summarize"
	"filemill/summarize/ollama"
)

// The limits of max_input and max_output: about what the largest local models take.
const (
	leastInput = 50
	mostInput  = 500_000
	mostOutput = 32_000
)

// Summarize returns the action summarize.
func Summarize() step.Action {
	return step.Action{
		Name:    "summarize",
		Summary: "Summarize documents, logs and tables with a local Ollama model",
		Example: "filemill summarize notes/ --skill one-line --model llama3.2",
		New: func() step.Options {
			defaults := summarize.Defaults()
			return &summarizeOptions{Options: defaults, long: "select", fallback: "rules",
				skill: option.Text{Value: skills.Default}, model: option.Text{Value: defaults.Model}}
		},
	}
}

type summarizeOptions struct {
	summarize.Options
	output                 output.Options
	skill, model, language option.Text
	encoding               option.Text
	long, fallback         string
}

func (o *summarizeOptions) Declare(set *option.Set) {
	set.Text(&o.skill, "skill", "The method; auto picks one by the skills' triggers").Short()
	set.Text(&o.model, "model", "The Ollama model; none uses rules only").Config()
	set.Int(&o.MaxInput, "max_input", "The most characters of a file to send in one call", leastInput).Config()
	set.Choice(&o.long, "long", "For a longer file: select its most telling passages, or summarize the whole in parts", "select", "whole")
	set.Int(&o.MaxOutput, "max_output", "The most tokens that the model may write", 1).Config().Default = strconv.Itoa(summarize.DefaultOutput)
	set.Float(&o.Temperature, "temperature", "How freely the model chooses its words", 0, 2).Config()
	set.Text(&o.language, "language", "The language of the summary, if not the text's own")
	set.Choice(&o.fallback, "fallback", "When the model fails: give the file's key sentences, or fail the file", "rules", "fail")
	set.Text(&o.encoding, "encoding", "Read every file in this encoding, even one that is valid UTF-8. As a flag, it sets the job's instead")
	o.output.DeclareTo(set, "The Markdown file to write; files with the same path share a digest")
	o.output.DeclareMode(set)
	o.output.DeclareSection(set)
}

func (o *summarizeOptions) Build(b *step.Builder) step.Step {
	s := &summarizeStep{options: o.checked(b), encoding: o.encoding.Value, hasTo: o.output.To.Given, done: map[uint64]summarized{}}
	if b.Scope.Records {
		b.Take(step.Records)
	}
	library := skillsOf(b.Settings)
	var err error
	if o.skill.Value == skills.Auto {
		s.choices, s.unusable = library.List()
		s.skill, err = library.Find(skills.Default)
	} else {
		s.skill, err = library.Find(o.skill.Value)
	}
	if err != nil {
		b.Refuse(o.skill.Pos, "%v", err)
	}
	if s.host, err = ollama.ParseHost(b.OllamaHost); err != nil && s.options.Model != summarize.NoModel {
		b.Refuse(b.Node.Pos, "%v", err)
	}
	printed := output.Options{To: option.Text{Value: "-", Given: true}}
	if !s.hasTo {
		o.output.To = printed.To
	}
	if s.output = output.New(b, o.output, "summary.md"); b.ShowPrompt {
		s.output = output.New(b, printed, "")
	}
	s.field = b.Define("summary", value.Text, scope.FromModel)
	return s
}

func (o *summarizeOptions) checked(b *step.Builder) summarize.Options {
	checked := o.Options
	checked.Model, checked.Language = strings.TrimSpace(o.model.Value), strings.Join(strings.Fields(o.language.Value), " ")
	checked.Whole, checked.MustModel = o.long == "whole", o.fallback == "fail"
	if err := ollama.CheckModel(checked.Model); err != nil {
		b.Refuse(o.model.Pos, "%v", err)
	}
	if err := codec.CheckEncoding(o.encoding.Value); err != nil {
		b.Refuse(o.encoding.Pos, "%v", err)
	}
	if o.MaxInput > mostInput {
		b.Refuse(b.Node.Pos, "max_input may be %d at most: `long: whole` reads a longer file in parts", mostInput)
	}
	if o.MaxOutput > mostOutput {
		b.Refuse(b.Node.Pos, "max_output may be %d at most", mostOutput)
	}
	return checked
}

// skillsOf returns a job's skills. Those beside it count only if they may be read.
func skillsOf(s *step.Settings) skills.Library {
	library := skills.In()
	if s.ConfigDir != "" {
		library = skills.In(filepath.Join(s.ConfigDir, "skills"))
	}
	if s.JobDir == "" {
		return library
	}
	return library.Behind(filepath.Join(s.JobDir, "skills"), s.Permit)
}

// modelProblem gives its code to the error of a file that the model did not summarize.
func modelProblem(err error) error {
	if _, cloud := errors.AsType[*ollama.CloudError](err); cloud {
		return tree.Failf("cloud_model", "%v", err)
	}
	return tree.Failf("model_failed", "%v", err)
}
