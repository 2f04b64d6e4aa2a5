// Package ollama asks the user's own Ollama for one answer at a time, and
// accepts only an answer that is whole and came from a local model.
package ollama

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// Timeouts are how long a server may stay silent.
type Timeouts struct {
	List  time.Duration // before it lists its models
	First time.Duration // before an answer starts, for each 4,096 tokens of context: a model has to load, then read
	Next  time.Duration // within an answer
}

// Patient returns the timeouts that suit a small model on a slow processor.
func Patient() Timeouts {
	return Timeouts{List: 5 * time.Second, First: 3 * time.Minute, Next: time.Minute}
}

// Request is one question.
type Request struct {
	Model        string
	System, User string
	Context      int // tokens that the prompt and the answer need at most
	MaxOutput    int // tokens; -1 for no limit
	Temperature  float64
}

// Reply is an answer, without the model's reasoning.
type Reply struct {
	Text                string
	Cut                 bool // it reached MaxOutput
	TokensIn, TokensOut int
}

// UnavailableError says that asking again in this run would be no use.
type UnavailableError struct{ Reason string }

func (e *UnavailableError) Error() string { return e.Reason }

// Client talks to one server for one run. It remembers a server that is down,
// so that there is only one wait. It is not safe for goroutines.
type Client struct {
	api      *api.Client
	conns    *http.Transport
	host     string
	timeouts Timeouts

	models   []api.ListModelResponse
	listed   bool
	down     error
	failures map[string]int // in a row, by model
	gaveUp   map[string]error
	context  int
}

// New returns a client that has not yet connected. It uses no proxy and follows
// no redirect, since either would take the text somewhere else.
func New(host *url.URL, timeouts Timeouts) *Client {
	conns := &http.Transport{DialContext: (&net.Dialer{Timeout: timeouts.List}).DialContext}
	stay := func(*http.Request, []*http.Request) error { return errors.New("it redirects to another address") }
	return &Client{
		api: api.NewClient(host, &http.Client{Transport: conns, CheckRedirect: stay}), conns: conns,
		host: host.Host, timeouts: timeouts, failures: map[string]int{}, gaveUp: map[string]error{},
	}
}

// Close drops the idle connections. The client can still be used.
func (c *Client) Close() { c.conns.CloseIdleConnections() }

// Ready returns nil if the server has the model on its own disk. Otherwise the
// error is a *CloudError, an *UnavailableError or the context's. It sends no text.
func (c *Client) Ready(ctx context.Context, model string) error {
	if err := CheckModel(model); err != nil {
		return err
	}
	if !c.listed {
		if err := c.list(ctx); err != nil {
			return err
		}
	}
	found := false
	for _, m := range c.models {
		if sameModel(m.Name, model) || sameModel(m.Model, model) {
			if found = true; m.RemoteHost != "" || m.RemoteModel != "" {
				return &CloudError{Model: model, Host: m.RemoteHost}
			}
		}
	}
	switch {
	case c.down != nil:
		return c.down
	case !found:
		return c.missing(model)
	}
	return c.gaveUp[model]
}

func (c *Client) list(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, c.timeouts.List)
	defer cancel()
	list, err := c.api.List(limited)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		c.down = &UnavailableError{fmt.Sprintf("no Ollama answers at %s (%s): start it with `ollama serve`, or set OLLAMA_HOST", c.host, reason(err))}
	default:
		c.models = list.Models
	}
	c.listed = true
	return nil
}

func (c *Client) missing(model string) error {
	return &UnavailableError{fmt.Sprintf("the Ollama at %s does not have %s: run `ollama pull %[2]s`", c.host, model)}
}

// maxFailures is how many calls in a row may fail before a model is given up: three files, each tried twice.
const maxFailures = 6

// Chat asks the question. Its errors are Ready's, or any other for a call that
// may be worth another try. The Reply's token counts hold even then.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	if err := c.Ready(ctx, r.Model); err != nil {
		return Reply{}, err
	}
	c.context = max(c.context, r.Context) // A change reloads the model, so it never shrinks again.
	r.Context = c.context
	reply, err := c.stream(ctx, r)
	var status api.StatusError
	errors.As(err, &status)
	switch _, cloud := errors.AsType[*CloudError](err); {
	case err == nil:
		c.failures[r.Model] = 0
		return finish(reply)
	case ctx.Err() != nil:
		return reply, ctx.Err()
	case cloud:
		c.gaveUp[r.Model] = err
		return reply, err
	case errors.Is(err, errSilent):
		c.down = &UnavailableError{fmt.Sprintf("the Ollama at %s stopped answering: restart it, or choose a smaller model", c.host)}
		return reply, c.down
	case status.StatusCode == http.StatusNotFound:
		c.gaveUp[r.Model] = c.missing(r.Model)
		return reply, c.gaveUp[r.Model]
	}
	err = fmt.Errorf("%s failed at %s (%s)", r.Model, c.host, reason(err))
	if status.StatusCode != http.StatusBadRequest { // That is this prompt's fault, and the next may do.
		if c.failures[r.Model]++; c.failures[r.Model] == maxFailures {
			c.gaveUp[r.Model] = &UnavailableError{err.Error()}
		}
	}
	return reply, err
}

// reason returns the end of an error's chain, on one short line: it may quote the server.
func reason(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "timed out"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	text := []rune(strings.Join(strings.Fields(err.Error()), " "))
	return string(text[:min(len(text), 160)])
}
