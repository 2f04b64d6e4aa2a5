package cli

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

// progress draws a bar on a terminal, once work has proved long. Workers only
// count; one goroutine draws.
type progress struct {
	phase atomic.Pointer[phase]
	stop  func()
}

type phase struct {
	label string
	total int
	done  atomic.Int64
}

func (s *session) progress(quiet bool) *progress {
	p := &progress{stop: func() {}}
	p.Begin("scan", 0)
	if quiet || !s.options(os.Stderr).Terminal || os.Getenv("TERM") == "dumb" {
		return p
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() { close(stop); <-stopped })
	go func() {
		defer close(stopped)
		p.draw(stop)
	}()
	return p
}

// Begin implements step.Progress.
func (p *progress) Begin(label string, total int) { p.phase.Store(&phase{label: label, total: total}) }

// Advance implements step.Progress.
func (p *progress) Advance(n int) { p.phase.Load().done.Add(int64(n)) }

// Set says how much of the phase is done.
func (p *progress) Set(done int) { p.phase.Load().done.Store(int64(done)) }

// Stop clears the bar for good.
func (p *progress) Stop() { p.stop() }

// draw ignores the bar's errors: it is an ornament.
func (p *progress) draw(stop <-chan struct{}) {
	const patience, frame = 400 * time.Millisecond, 100 * time.Millisecond
	var bar *progressbar.ProgressBar
	var drawn *phase
	for wait := patience; ; wait = frame {
		select {
		case <-stop:
			if bar != nil {
				_ = bar.Clear()
			}
			return
		case <-time.After(wait):
		}
		if now := p.phase.Load(); now != drawn {
			if bar != nil {
				_ = bar.Clear()
			}
			bar, drawn = newBar(now), now
		}
		_ = bar.Set64(min(drawn.done.Load(), int64(max(drawn.total-1, 0))))
	}
}

func newBar(p *phase) *progressbar.ProgressBar {
	options := []progressbar.Option{progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(p.label),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetWidth(30)}
	if p.total <= 1 { // A spinner.
		return progressbar.NewOptions(-1, options...)
	}
	return progressbar.NewOptions(p.total, append(options, progressbar.OptionShowCount())...)
}
