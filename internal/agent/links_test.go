package agent

import (
	"os"
	"path/filepath"
	"testing"

	"filemill/pipeline/plan"
)

func TestAPreviewIsMadeAgainIfALinkMayHaveBeenPlaced(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a.txt")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		op    plan.Op
		looks int
	}{
		"a file moves":   {plan.Op{Kind: plan.Move, From: plan.PathOf(file)}, 1},
		"a file is made": {plan.Op{Kind: plan.Create, Content: &plan.Content{}}, 1},
		"a folder moves": {plan.Op{Kind: plan.Move, From: plan.PathOf(dir)}, 2},
		"a link is made": {plan.Op{Kind: plan.Create, Content: &plan.Content{Link: true}}, 2},
	} {
		guard, looks := newLinkGuard(), 0
		_, err := guard.previewing(t.Context(), func() (*Answer, error) {
			if looks++; looks > 1 {
				return &Answer{}, nil
			}
			done, err := guard.applying(t.Context(), &plan.Plan{Ops: []plan.Op{c.op}})
			done()
			return &Answer{}, err
		})
		if err != nil || looks != c.looks {
			t.Errorf("%s: %d previews, want %d; %v", name, looks, c.looks, err)
		}
	}
}
