// Package summarize turns the excerpt of a file into its summary: from an
// earlier run if it can, else from the model, else by rules.
package summarize

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"filemill/cache"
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
	MaxOutput   int // tokens; 0 for the default
	Temperature float64
	Language    string // "" for the text's own
	Whole       bool
	MustModel   bool // a failed call is an error, not a reason for a stand-in
}

// Defaults returns the options of a step that gives none.
func Defaults() Options {
	return Options{Model: "qwen3:4b-instruct", MaxInput: 3000, Temperature: 0.3}
}

// DefaultOutput is several times what a template needs, so that a summary ends by itself.
const DefaultOutput = 600

func (o *Options) maxOutput() int { return cmp.Or(o.MaxOutput, DefaultOutput) }

// Request asks for one file's summary.
type Request struct {
	Options
	Excerpt *excerpt.Excerpt
	Skill   *skills.Skill
	Others  []*skills.Skill // that auto might have picked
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
	return digest(fmt.Sprintf("2 %q %q %q %d %d %g %q %t", text, method, r.Model, r.MaxInput, r.maxOutput(), r.Temperature, r.Language, r.Whole))
}

// formerKey is the key that release 0.1.0 gave the summary, when max_output was 200 unless it was set.
func (r *Request) formerKey(skill *skills.Skill) string {
	return digest(fmt.Sprintf("1 %q %q %q %d %d %g %q %t", r.Excerpt.Sum[:], skill.Body, r.Model, r.MaxInput, cmp.Or(r.MaxOutput, 200), r.Temperature, r.Language, r.Whole))
}

// isKey reports whether a written summary's key stands for this request.
func (r *Request) isKey(key string) bool {
	isFormer := func(skill *skills.Skill) bool { return key == r.formerKey(skill) }
	return key == r.blank().Key || isFormer(r.Skill) || slices.ContainsFunc(r.Others, isFormer)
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

// Summarizer makes the summaries of one run. It is safe for goroutines.
type Summarizer struct {
	Model    Model
	Parallel int // how many parts of one file to ask about at once
	Cache    *cache.Cache
	Stats    *cost.Model
	// Warn is told once of each kind of trouble.
	Warn func(code, message string)

	mu     sync.Mutex // over Stats and warned
	warned map[string]bool
	asking sync.Map // a *sync.Mutex for each key
}

// Summarize returns the summary for r. written is the Markdown that an earlier
// run left where this summary goes, or nil. An error is an *ollama.CloudError,
// the context's, or with MustModel the reason why the model gave no summary.
func (s *Summarizer) Summarize(ctx context.Context, r *Request, written *Document) (Summary, error) {
	if r.Excerpt.Truncated && (r.Excerpt.Parts == nil || r.Model == NoModel) {
		s.count(func(m *cost.Model) { m.Truncated++ })
	}
	summary := r.blank()
	defer s.lock(summary.Key)()
	if made, ok := s.made(r, written); ok {
		s.count(func(m *cost.Model) { m.CacheHits++ })
		return made, nil
	}
	if r.Model != NoModel {
		text, err := s.fromModel(ctx, r)
		_, cloud := errors.AsType[*ollama.CloudError](err)
		switch {
		case err == nil:
			summary.Text, summary.ByModel = text, true
			s.store(summary.Key, text)
			return summary, nil
		case cloud || r.MustModel || ctx.Err() != nil:
			return Summary{}, err
		}
		s.warn("stand_in", "key sentences chosen by rules stand in for new summaries, because "+err.Error())
	}
	return r.withoutModel(written), nil
}

// Recall is Summarize without the model, and without a trace in Stats.
func (s *Summarizer) Recall(r *Request, written *Document) Summary {
	if made, ok := s.made(r, written); ok {
		return made
	}
	return r.withoutModel(written)
}

// made returns the model's summary for r, if that is written or cached.
func (s *Summarizer) made(r *Request, written *Document) (Summary, bool) {
	summary := r.blank()
	for _, old := range written.ofText(summary) {
		if old.ByModel && r.isKey(old.Key) {
			return old.Summary, true
		}
	}
	if summary.Text, summary.ByModel = s.cached(summary.Key); !summary.ByModel {
		summary.Text, summary.ByModel = s.cached(r.formerKey(r.Skill))
	}
	return summary, summary.ByModel
}

// withoutModel returns any model's summary of the same text that is written, else the stand-in.
func (r *Request) withoutModel(written *Document) Summary {
	summary := r.blank()
	summary.Text = r.StandIn()
	for _, old := range written.ofText(summary) {
		if old.ByModel {
			return old.Summary
		}
		if r.isKey(old.Key) {
			summary.Key = old.Key // So it stays as it was written.
		}
	}
	return summary
}

func (s *Summarizer) fromModel(ctx context.Context, r *Request) (text string, err error) {
	if err := s.Model.Ready(ctx, r.Model); err != nil {
		return "", err
	}
	e := r.Excerpt
	sent := e.Read
	if e.Parts != nil {
		text, err = s.ofParts(ctx, r)
	} else {
		sent = min(sent, int64(length(e.Text))) // Labels are no more of the file.
		text, err = s.ask(ctx, r, r.prompt(e.Text))
	}
	s.count(func(m *cost.Model) { m.CharsRead, m.CharsSent = m.CharsRead+e.Read, m.CharsSent+sent })
	switch {
	case err != nil || e.Figures == nil:
		return text, err
	case r.Skill.Template().Line:
		return tidy(text + " (" + e.Figures[0] + ")"), nil
	default:
		return tidy(text + "\n\n" + strings.Join(e.Figures, "\n- ")), nil
	}
}

// lock makes those who want the same answer take turns, so that the second finds it cached.
func (s *Summarizer) lock(key string) (unlock func()) {
	turn, _ := s.asking.LoadOrStore(key, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	return turn.(*sync.Mutex).Unlock
}

func (s *Summarizer) count(add func(*cost.Model)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	add(s.Stats)
}

func (s *Summarizer) cached(key string) (string, bool) {
	text, ok := s.Cache.Get(key)
	return string(text), ok
}

func (s *Summarizer) store(key, text string) {
	if err := s.Cache.Put(key, []byte(text)); err != nil {
		s.warn("no_cache", fmt.Sprintf("summaries cannot be cached (%v), so the next run may ask the model again: set XDG_CACHE_HOME to a folder that can be written", err))
	}
}

func (s *Summarizer) warn(code, message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.warned == nil {
		s.warned = map[string]bool{}
	}
	if !s.warned[code] {
		s.warned[code] = true
		s.Warn(code, message)
	}
}

func length(s string) int { return utf8.RuneCountInString(s) }
