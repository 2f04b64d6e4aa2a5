package mcp

import (
	"context"
	"fmt"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// beat is how often a call at work says so, even if it has got no further: a client gives up on a silent one.
const beat = time.Second

// progress is the step.Progress of one call.
type progress struct {
	mu          sync.Mutex
	label       string
	done, total int
}

func (p *progress) Begin(label string, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label, p.done, p.total = label, 0, total
}

func (p *progress) Advance(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += n
}

func (p *progress) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total == 0 {
		return p.label
	}
	return fmt.Sprintf("%s: %d of %d", p.label, min(p.done, p.total), p.total)
}

// report notifies a client that has asked for it, until stop is called. The protocol wants
// a number that only rises, and each step counts from zero, so the number is that of the beats.
func (p *progress) report(ctx context.Context, req *sdk.CallToolRequest) (stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for beats := 1.0; ; beats++ {
			select {
			case <-stopped:
				return
			case <-time.After(beat):
				// The call goes on without its progress.
				_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: beats, Message: p.String()})
			}
		}
	})
	return func() {
		close(stopped)
		reporter.Wait()
	}
}
