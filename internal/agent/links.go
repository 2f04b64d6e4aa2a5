package agent

import (
	"context"
	"slices"
	"sync/atomic"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// linkGuard keeps calls that work at the same time inside the roots. A preview checks
// a path and reads it later, and in between, an apply could put a link on the way to it.
// Only the few plans that can move or make a link are held up or hold up others.
type linkGuard struct {
	busy  chan struct{} // full while such a plan is applied
	begun atomic.Int64  // how many have been
}

func newLinkGuard() *linkGuard { return &linkGuard{busy: make(chan struct{}, 1)} }

func (g *linkGuard) enter(ctx context.Context) error {
	select {
	case g.busy <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *linkGuard) leave() { <-g.busy }

// applying is called before p is applied, and done after.
func (g *linkGuard) applying(ctx context.Context, p *plan.Plan) (done func(), err error) {
	if !slices.ContainsFunc(p.Ops, mayPlaceLink) {
		return func() {}, nil
	}
	if err := g.enter(ctx); err != nil {
		return nil, err
	}
	g.begun.Add(1)
	return g.leave, nil
}

// mayPlaceLink reports whether op makes a link, or brings a folder, which may hold one.
func mayPlaceLink(op plan.Op) bool {
	if op.Kind != plan.Move && op.Kind != plan.Copy {
		return op.Content != nil && op.Content.Link
	}
	stamp, err := fsys.Lstat(op.From.String())
	return err != nil || !stamp.Mode.IsRegular()
}

// previewing calls look until no link can have been placed while it worked, and returns what it gave then.
func (g *linkGuard) previewing(ctx context.Context, look func() (*Answer, error)) (*Answer, error) {
	for {
		if err := g.enter(ctx); err != nil {
			return nil, err
		}
		before := g.begun.Load()
		g.leave()
		if answer, err := look(); g.begun.Load() == before {
			return answer, err
		}
	}
}
