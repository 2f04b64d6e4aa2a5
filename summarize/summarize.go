// Package summarize turns the excerpt of a file into its summary: from an
// earlier run if it can, else from the model, else by rules.
package summarize

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"filemill/rules/cost"
	"filemill/skills"
	"filemill/summarize/excerpt"
	"filemill/summarize/ollama"
)

// NoModel is the model's name for rules only.
const NoModel = "none"

// Options are a summarize step's.
type Options struct {
	Model       string
	MaxInput    int // characters
	MaxOutput   int // tokens
	Temperature float64
	Language    string // "" for the text's own
	Whole       bool
	MustModel   bool // a failed call is an error, not a reason for a stand-in
}

// Defaults returns the options of a step that gives none.
func Defaults() Options {
	return Options{Model: "qwen3:4b-instruct", MaxInput: 3000, MaxOutput: 200, Temperature: 0.3}
}

// Request asks for one file's summary.
type Request struct {
	Options
	Excerpt *excerpt.Excerpt
	Skill   *skills.Skill
}

// Summary is what is said of one file.
type Summary struct {
	Text    string // Markdown that is safe to print
	Content string // names the file's text
	Key     string // names that, the skill, the model and the options
	ByModel bool
}

// OfNoRecords returns what is said, with no model, of a file in which extract found nothing.
func OfNoRecords() Summary {
	return Summary{Text: "No records were found.", Content: digest("")[:16], Key: digest("")}
}

// blank returns the summary of r without its words.
func (r *Request) blank() Summary {
	return Summary{
		Content: digest(string(r.Excerpt.Sum[:]))[:16],
		Key:     r.key(string(r.Excerpt.Sum[:]), r.Skill.Body),
	}
}

func (r *Request) key(text, method string) string {
	return digest(fmt.Sprintf("1 %q %q %q %d %d %g %q %t", text, method, r.Model, r.MaxInput, r.MaxOutput, r.Temperature, r.Language, r.Whole))
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:12])
}

// Model is the part of ollama.Client that summaries need.
type Model interface {
	Ready(ctx context.Context, model string) error
	Chat(ctx context.Context, r ollama.Request) (ollama.Reply, error)
}

// Summarizer makes the summaries of one run. It is not safe for goroutines.
type Summarizer struct {
	Model Model
	Cache *Cache
	Stats *cost.Model
	// Warn is told once of each kind of trouble.
	Warn func(code, message string)

	warned map[string]bool
}

// Summarize returns the summary for r. written is the Markdown that an earlier
// run left where this summary goes, or nil. An error is an *ollama.CloudError,
// the context's, or with MustModel the reason why the model gave no summary.
func (s *Summarizer) Summarize(ctx context.Context, r *Request, written *Document) (Summary, error) {
	if r.Excerpt.Truncated && (r.Excerpt.Parts == nil || r.Model == NoModel) {
		s.Stats.Truncated++
	}
	summary := r.blank()
	kept, found := written.byModel(summary)
	if found && kept.Key == summary.Key {
		s.Stats.CacheHits++
		return kept, nil
	}
	if r.Model != NoModel {
		text, err := s.fromModel(ctx, r, summary.Key)
		_, cloud := errors.AsType[*ollama.CloudError](err)
		switch {
		case err == nil:
			summary.Text, summary.ByModel = text, true
			return summary, nil
		case cloud || r.MustModel || ctx.Err() != nil:
			return Summary{}, err
		}
		s.warn("stand_in", "key sentences chosen by rules stand in for new summaries, because "+err.Error())
	}
	if found {
		return kept, nil
	}
	summary.Text = standIn(r)
	return summary, nil
}

// Recall is Summarize without the model, and without a trace in Stats. Where no
// summary has been made yet, it gives the stand-in.
func (s *Summarizer) Recall(r *Request, written *Document) Summary {
	summary := r.blank()
	kept, found := written.byModel(summary)
	if summary.Text, summary.ByModel = s.Cache.get(summary.Key); summary.ByModel && (!found || kept.Key != summary.Key) {
		return summary
	}
	if found {
		return kept
	}
	summary.Text = standIn(r)
	return summary
}

func (s *Summarizer) fromModel(ctx context.Context, r *Request, key string) (text string, err error) {
	if text, ok := s.Cache.get(key); ok {
		s.Stats.CacheHits++
		return text, nil
	}
	if err := s.Model.Ready(ctx, r.Model); err != nil {
		return "", err
	}
	s.Stats.CharsRead += r.Excerpt.Read
	sent := s.Stats.CharsSent
	if r.Excerpt.Parts != nil {
		text, err = s.ofParts(ctx, r)
	} else {
		text, err = s.ask(ctx, r, r.prompt(r.Excerpt.Text), r.simplePrompt(r.Excerpt.Short))
	}
	s.Stats.CharsSent = min(s.Stats.CharsSent, sent+r.Excerpt.Read) // Labels and retries are no more of the file.
	if err == nil {
		s.store(key, text)
	}
	return text, err
}

// ask sends the prompt, and if that fails, the simpler one.
func (s *Summarizer) ask(ctx context.Context, r *Request, prompt, simpler Prompt) (string, error) {
	text, first := s.call(ctx, r, prompt)
	if first == nil || s.Model.Ready(ctx, r.Model) != nil || ctx.Err() != nil {
		return text, first
	}
	text, err := s.call(ctx, r, simpler)
	if err == nil {
		s.warn("retried", first.Error()+". A second try worked, with half the text and without the skill")
	}
	return text, err
}

func (s *Summarizer) call(ctx context.Context, r *Request, p Prompt) (string, error) {
	s.Stats.Calls++
	s.Stats.CharsSent += int64(p.chars)
	reply, err := s.Model.Chat(ctx, ollama.Request{
		Model: r.Model, System: p.System, User: p.User,
		Context: r.contextSize(), MaxOutput: r.MaxOutput, Temperature: r.Temperature,
	})
	s.Stats.TokensIn += reply.TokensIn
	s.Stats.TokensOut += reply.TokensOut
	if err != nil {
		return "", err
	}
	text := tidy(reply.Text)
	if text == "" {
		return "", errors.New("the model answered with nothing but markup: choose another model")
	}
	if reply.Cut {
		text = markCut(text)
	}
	return text, nil
}

// contextSize allows a token for each character, as Chinese needs. It does not
// depend on the file, since a new size makes the server load the model again.
func (r *Request) contextSize() int {
	const step, instructions = 4096, 300
	need := r.MaxInput + r.MaxOutput + instructions + len(r.Skill.Body)/2
	return (need + step - 1) / step * step
}

func (s *Summarizer) store(key, text string) {
	if err := s.Cache.put(key, text); err != nil {
		s.warn("no_cache", fmt.Sprintf("summaries cannot be cached (%v), so the next run may ask the model again: set XDG_CACHE_HOME to a folder that can be written", err))
	}
}

func (s *Summarizer) warn(code, message string) {
	if s.warned == nil {
		s.warned = map[string]bool{}
	}
	if !s.warned[code] {
		s.warned[code] = true
		s.Warn(code, message)
	}
}

// standIn returns the file's own key lines, labelled so that nobody takes them for a model's.
func standIn(r *Request) string {
	if r.Skill.Name == "one-line" {
		return tidy("Key sentence (chosen by rules, not a model): " + r.Excerpt.Lead)
	}
	return tidy("Key sentences (chosen by rules, not a model):\n- " + strings.Join(r.Excerpt.Gist, "\n- "))
}

func length(s string) int { return utf8.RuneCountInString(s) }
