package agent

import (
	"testing"

	"filemill/internal/app"
	"filemill/pipeline/actions"
)

// FuzzCall holds that any bytes give a job or a coded error. It plans nothing.
func FuzzCall(f *testing.F) {
	f.Add(`{"action": "format", "target": "a\nb", "options": "{\"as\": \"json\", \"text\": true}"}`)
	f.Add(`{"path": ["a"], "job": {"steps": [{"rename": {"on-conflict": null}}, "trash"]}, "vars": "{}"}`)
	dir := f.TempDir()
	opened := &app.App{Dirs: app.Dirs{Work: dir, Home: dir}, Actions: actions.All()}
	opened.Library.WorkDir = dir
	t := &turn{App: opened, bounds: &bounds{roots: []string{dir}}}
	f.Fuzz(func(test *testing.T, text string) {
		var req app.Request
		c, err := readCall([]byte(text))
		if err == nil {
			req, err = t.request(c)
		}
		if err == nil && req.Job.Tree == nil || err != nil && Refusal(err).Errors[0].Message == "" {
			test.Errorf("%q gave neither a job nor a message", text)
		}
	})
}
