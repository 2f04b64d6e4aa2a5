// Package ollama asks the user's own Ollama, and accepts only an answer that is
// whole and came from a local model.
package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
)

// Oldest is the oldest Ollama that is known to refuse a prompt that does not fit. One before it may cut the prompt, and say nothing.
const Oldest = "0.12.6"

// Timeouts are how long a server may stay silent, or busy.
type Timeouts struct {
	List  time.Duration // before it lists its models
	First time.Duration // before an answer starts, for each 4,096 tokens of context: a model has to load, then read
	Next  time.Duration // within an answer
	Busy  time.Duration // for one question
	Pause time.Duration // before a question is asked again
}

// Patient returns the timeouts that suit a small model on a slow processor.
func Patient() Timeouts {
	return Timeouts{List: 5 * time.Second, First: 3 * time.Minute, Next: time.Minute, Busy: 3 * time.Minute, Pause: time.Second / 2}
}

// Request is one question.
type Request struct {
	Model        string
	System, User string
	Format       json.RawMessage // the answer's JSON Schema, or nil
	Context      int             // tokens that the prompt and the answer need at most
	MaxOutput    int             // tokens; -1 for no limit
	Temperature  float64
}

// Reply is an answer, without the model's reasoning.
type Reply struct {
	Text                string
	Cut                 bool // it reached MaxOutput
	Calls               int  // that it took, less those that found the server busy
	TokensIn, TokensOut int
}

// UnavailableError says that asking again in this run would be no use.
type UnavailableError struct{ Reason string }

func (e *UnavailableError) Error() string { return e.Reason }

func unavailable(format string, args ...any) error {
	return &UnavailableError{fmt.Sprintf(format, args...)}
}

// Client talks to one server for one run. It remembers a server that is down,
// so that there is only one wait. It is safe for goroutines.
type Client struct {
	api      *api.Client
	conns    *http.Transport
	host     string
	timeouts Timeouts
	slots    chan struct{} // one for each question at work

	mu       sync.Mutex
	models   []api.ListModelResponse
	listed   bool
	down     error
	failures map[string]int // in a row, by model
	gaveUp   map[string]error
	context  int
}

// New returns a client that has not yet connected. It uses no proxy and follows
// no redirect, since either would take the text somewhere else. It keeps up to parallel questions at work.
func New(host *url.URL, timeouts Timeouts, parallel int) *Client {
	conns := &http.Transport{DialContext: (&net.Dialer{Timeout: timeouts.List}).DialContext}
	stay := func(*http.Request, []*http.Request) error { return errors.New("it redirects to another address") }
	return &Client{
		api: api.NewClient(host, &http.Client{Transport: refusals{conns}, CheckRedirect: stay}), conns: conns,
		host: host.Host, timeouts: timeouts, slots: make(chan struct{}, max(1, parallel)),
		failures: map[string]int{}, gaveUp: map[string]error{},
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
	c.mu.Lock()
	defer c.mu.Unlock()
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

// list learns the server's models and its version.
func (c *Client) list(ctx context.Context) error {
	var version string
	err := c.whenFree(ctx, func() error {
		limited, cancel := context.WithTimeout(ctx, c.timeouts.List)
		defer cancel()
		list, err := c.api.List(limited)
		if err != nil {
			return err
		}
		c.models = list.Models
		version, err = c.api.Version(limited)
		if status, _ := errors.AsType[api.StatusError](err); status.StatusCode == http.StatusNotFound {
			return nil // Every Ollama has a version, so this is a gateway before it.
		}
		return err
	})
	switch _, refused := errors.AsType[*UnavailableError](err); {
	case ctx.Err() != nil:
		return ctx.Err()
	case refused:
		c.down = err
	case err != nil:
		c.down = unavailable("no Ollama answers at %s (%s): start it with `ollama serve`, or set OLLAMA_HOST", c.host, reason(err))
	case isOlder(version, Oldest):
		c.down = unavailable("the Ollama at %s is version %.20q, which may cut a prompt and say nothing: update it to %s or later", c.host, version, Oldest)
	}
	c.listed = true
	return nil
}

// isOlder compares versions. A build from source calls itself 0.0.0, and is not taken for old.
func isOlder(version, than string) bool {
	var v, t [3]int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &v[0], &v[1], &v[2]) // What cannot be read stays 0.
	_, _ = fmt.Sscanf(than, "%d.%d.%d", &t[0], &t[1], &t[2])
	return v != [3]int{} && slices.Compare(v[:], t[:]) < 0
}

func (c *Client) missing(model string) error {
	return unavailable("the Ollama at %s does not have %s: run `ollama pull %[2]s`", c.host, model)
}

// maxFailures is how many questions in a row may fail before a model is given up.
const maxFailures = 3

// Chat asks the question. It waits while the server is busy, and after any
// other fault asks the same once more. Its errors are Ready's, or any other
// where the next question may do better. The Reply's counts hold even then.
func (c *Client) Chat(ctx context.Context, r Request) (Reply, error) {
	c.slots <- struct{}{} // Whoever holds one soon sees that ctx has ended.
	defer func() { <-c.slots }()
	if err := c.Ready(ctx, r.Model); err != nil {
		return Reply{}, err
	}
	reply, err := c.try(ctx, r)
	if first := reply; err != nil && !isFinal(err) && sleep(ctx, c.timeouts.Pause) == nil {
		if isBadRequest(err) && strings.Contains(err.Error(), "context") {
			r.Context *= 2 // The text has more tokens than it was reckoned to.
		}
		reply, err = c.try(ctx, r)
		reply.Calls, reply.TokensIn, reply.TokensOut = reply.Calls+first.Calls, reply.TokensIn+first.TokensIn, reply.TokensOut+first.TokensOut
	}
	if ctx.Err() != nil {
		return reply, ctx.Err()
	}
	return reply, c.note(r.Model, err)
}

// try asks once, as soon as the server is free.
func (c *Client) try(ctx context.Context, r Request) (reply Reply, err error) {
	c.mu.Lock()
	c.context = max(c.context, r.Context) // A change reloads the model, so it never shrinks again.
	r.Context = c.context
	c.mu.Unlock()
	err = c.whenFree(ctx, func() (err error) { reply, err = c.stream(ctx, r); return err })
	reply.Calls = 1
	switch status, _ := errors.AsType[api.StatusError](err); {
	case err == nil:
		return finish(reply)
	case errors.Is(err, errSilent):
		err = unavailable("the Ollama at %s stopped answering: restart it, or choose a smaller model", c.host)
	case status.StatusCode == http.StatusNotFound:
		err = errMissing
	}
	return reply, err
}

func isFinal(err error) bool {
	_, cloud := errors.AsType[*CloudError](err)
	_, down := errors.AsType[*UnavailableError](err)
	return cloud || down || errors.Is(err, errMissing)
}

func isBadRequest(err error) bool {
	status, _ := errors.AsType[api.StatusError](err)
	return status.StatusCode == http.StatusBadRequest
}

// note remembers what the end of a question says of the next ones, and returns the error to report.
func (c *Client) note(model string, err error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch _, down := errors.AsType[*UnavailableError](err); {
	case err == nil:
		c.failures[model] = 0
	case down:
		c.down = err
	case errors.Is(err, errMissing):
		err = c.missing(model)
		fallthrough
	case isFinal(err):
		c.gaveUp[model] = err
	default:
		if !isBadRequest(err) { // That is this prompt's fault, and the next may do.
			c.failures[model]++
		}
		if err = fmt.Errorf("%s failed at %s (%s)", model, c.host, reason(err)); c.failures[model] >= maxFailures {
			c.gaveUp[model] = &UnavailableError{err.Error()}
		}
	}
	return err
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
