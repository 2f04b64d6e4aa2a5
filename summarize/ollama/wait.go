package ollama

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"
)

// refusal is a status that says "not now" or "not you", whatever its body: a proxy may have sent it.
type refusal struct {
	status string
	busy   bool
	after  time.Duration // when to ask again, if it said
}

func (r *refusal) Error() string { return r.status }

// refusals turns such statuses into errors.
type refusals struct{ http.RoundTripper }

func (t refusals) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	code := response.StatusCode
	busy := code == http.StatusServiceUnavailable || code == http.StatusTooManyRequests
	if !busy && code != http.StatusUnauthorized && code != http.StatusForbidden {
		return response, nil
	}
	_ = response.Body.Close()
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // Without it, the pause is ours to choose.
	return nil, &refusal{status: strconv.Itoa(code) + " " + http.StatusText(code), busy: busy, after: time.Duration(seconds) * time.Second}
}

// whenFree calls ask until the server is not busy, with pauses that grow. A refusal that lasts is an *UnavailableError.
func (c *Client) whenFree(ctx context.Context, ask func() error) error {
	const longestPause = 32 // times the first
	left := c.timeouts.Busy
	for pause := c.timeouts.Pause; ; pause = min(2*pause, longestPause*c.timeouts.Pause) {
		err := ask()
		refused, ok := errors.AsType[*refusal](err)
		switch {
		case !ok:
			return err
		case !refused.busy:
			return unavailable("the server at %s refuses access (%s): if it wants a password, write its address as https://NAME:PASSWORD@HOST", c.host, refused)
		case left <= 0:
			return unavailable("the Ollama at %s stayed busy for %v (%s): try later, or lower summarize.parallel in config.yaml", c.host, c.timeouts.Busy, refused)
		}
		wait := min(left, max(pause, refused.after, time.Millisecond))
		if left -= wait; sleep(ctx, wait) != nil {
			return ctx.Err()
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
