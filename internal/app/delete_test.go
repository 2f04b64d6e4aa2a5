package app_test

import (
	"io"
	"path/filepath"
	"testing"
	"time"

	"filemill/internal/app"
	"filemill/jobs"
	"filemill/rules/option"
)

func TestAnAgentDeletesOnlyWithTheDefault(t *testing.T) {
	for after, allowed := range map[string]bool{"true": true, "7d": true, "now": false, "1h": false, "30d": false} {
		w := newWorld(t)
		w.write("in/a", []byte("a"), time.Unix(1e9, 0))
		a, job := w.newApp(), "{input: ../in, steps: [{delete: "+after+"}]}"
		tree, err := option.ReadYAML("job", []byte(job))
		must(t, err)
		for _, req := range []app.Request{{Agent: true}, {Allow: func(string) error { return nil }}} {
			req.Job, req.Stdout = jobs.Definition{Name: "job", Dir: w.work, Tree: tree}, io.Discard
			if _, err := a.Compile(req); (err == nil) != allowed {
				t.Errorf("delete: %s gives %v", after, err)
			}
		}
		file := filepath.Join(w.top, "saved")
		must(t, app.SavePlan(w.plan(a, job).Plan, file))
		p, err := app.LoadAgentPlan(file)
		if (err == nil) != allowed {
			t.Errorf("a plan with delete: %s gives %v", after, err)
		} else if allowed {
			p.Close()
		}
	}
}
