package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/ollama/ollama/api"
)

// The seed is fixed so that the same text gets the same summary. The penalty is
// stated because its default differs between versions of Ollama.
const (
	seed          = 7
	repeatPenalty = 1.1
)

var (
	errSilent     = errors.New("silent for too long")
	errMissing    = errors.New("no such model")
	errUnfinished = errors.New("the answer broke off")
	errEndless    = errors.New("the answer does not end")
	errNoAnswer   = errors.New("the model gave no answer, or only its reasoning: choose an instruct model, or raise max_output")
)

// stream makes the call, and returns the answer as it came.
func (c *Client) stream(ctx context.Context, r Request) (reply Reply, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// The server may have our other questions to answer first.
	silence := time.AfterFunc(c.timeouts.First*time.Duration(max(1, r.Context/4096)*cap(c.slots)), func() { cancel(errSilent) })
	defer silence.Stop()

	const bytesPerToken = 64 // more than any has
	room := bytesPerToken * (r.Context + 1024)
	var text strings.Builder
	done := false
	err = c.api.Chat(ctx, chatRequest(r), func(part api.ChatResponse) error {
		if part.RemoteHost != "" || part.RemoteModel != "" {
			return &CloudError{Model: r.Model, Host: part.RemoteHost}
		}
		if part.Message.Content != "" || part.Message.Thinking != "" {
			silence.Reset(c.timeouts.Next)
		}
		if room -= 1 + len(part.Message.Content) + len(part.Message.Thinking); room < 0 {
			return errEndless
		}
		text.WriteString(part.Message.Content)
		if done = part.Done; done {
			reply = Reply{Cut: part.DoneReason == "length", TokensIn: part.PromptEvalCount, TokensOut: part.EvalCount}
		}
		return nil
	})
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		return reply, errSilent
	case err != nil:
		return reply, err
	case !done:
		return reply, errUnfinished
	}
	reply.Text = text.String()
	return reply, nil
}

func chatRequest(r Request) *api.ChatRequest {
	messages := []api.Message{{Role: "system", Content: r.System}, {Role: "user", Content: r.User}}
	if r.System == "" {
		messages = messages[1:]
	}
	return &api.ChatRequest{
		Model:    r.Model,
		Messages: messages,
		Format:   r.Format,
		Think:    &api.ThinkValue{Value: false},
		// Left alone, the server drops the start of a prompt that is too long, and says nothing.
		Truncate: new(false),
		Shift:    new(false),
		Options: map[string]any{
			"num_ctx": r.Context, "num_predict": r.MaxOutput,
			"temperature": r.Temperature, "seed": seed, "repeat_penalty": repeatPenalty,
		},
	}
}

// finish takes out the reasoning that some models write into their answer, at
// times with only its closing tag, and refuses an answer that has no words.
func finish(reply Reply) (Reply, error) {
	for _, tag := range [...]string{"think>", "thinking>"} {
		if json.Valid([]byte(reply.Text)) {
			break // A tag within it is the file's word.
		}
		if end := strings.LastIndex(reply.Text, "</"+tag); end >= 0 {
			reply.Text = reply.Text[end+len("</"+tag):]
		}
		reply.Text, _, _ = strings.Cut(reply.Text, "<"+tag)
	}
	if reply.Text = strings.TrimSpace(reply.Text); !strings.ContainsFunc(reply.Text, unicode.IsLetter) {
		reply.Text = ""
		return reply, errNoAnswer
	}
	return reply, nil
}
