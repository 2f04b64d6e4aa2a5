package summarize

import (
	"context"
	"errors"

	"filemill/rules/cost"
	"filemill/summarize/figures"
	"filemill/summarize/ollama"
)

var errNothingLeft = errors.New("the model wrote nothing usable, or only sentences whose figures are not in the text: choose another model, or raise max_output")

// ask returns the model's answer as Markdown. If it has a figure that was not
// sent, the model is asked once more, and then such sentences are left out.
func (s *Summarizer) ask(ctx context.Context, r *Request, p Prompt) (string, error) {
	known := figures.In(p.text + "\n" + r.Skill.Body)
	wrong := func(sentence string) bool { return known.Lacks(sentence) != nil }
	best, fewest := "", 0
	for _, prompt := range []Prompt{p, p.stricter()} {
		reply, err := s.call(ctx, r, prompt)
		if err != nil {
			return "", err
		}
		answer, dropped := p.shape.fill(reply.Text, reply.Cut).without(wrong)
		if text := answer.markdown(); text != "" && (best == "" || dropped <= fewest) {
			best, fewest = text, dropped
			if reply.Cut {
				best += " […]"
			}
		}
		if dropped == 0 {
			break
		}
	}
	if best == "" {
		return "", errNothingLeft
	}
	if fewest > 0 {
		s.warn("left_out", "a summary lacks sentences of the model's, because their numbers or dates are not in the file")
	}
	return best, nil
}

func (s *Summarizer) call(ctx context.Context, r *Request, p Prompt) (ollama.Reply, error) {
	schema, _ := p.shape.schema()
	reply, err := s.Model.Chat(ctx, ollama.Request{
		Model: r.Model, System: p.System, User: p.User, Format: schema,
		Context: r.contextSize(), MaxOutput: r.maxOutput(), Temperature: r.Temperature,
	})
	s.count(func(m *cost.Model) {
		m.Calls, m.TokensIn, m.TokensOut = m.Calls+reply.Calls, m.TokensIn+reply.TokensIn, m.TokensOut+reply.TokensOut
	})
	return reply, err
}

// contextSize allows a token for each character. It hardly depends on the file, since a new size makes the server load the model again.
func (r *Request) contextSize() int {
	const step, instructions = 4096, 300
	text := max(r.MaxInput, len(r.Excerpt.Text)/2) // To some models, a Chinese character is more than a token.
	need := text + r.maxOutput() + instructions + len(r.Skill.Body)/2
	return (need + step - 1) / step * step
}
