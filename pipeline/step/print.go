package step

import (
	"errors"
	"io"
	"slices"

	"filemill/rules/lang"
)

// print streams where the run changes nothing. Otherwise it holds the data back,
// since the plan may have to be made again.
func (o *Output) print(r *Run, files []*File, fill Fill) error {
	if len(files) == 0 {
		return nil
	}
	r.streaming = r.streaming || !r.changes()
	t, out := &Target{Files: files, Shared: true}, &watched{w: r.Stdout}
	if r.streaming {
		t.W = out
		err := guarded(func() error { return fill(new(lang.Machine), t) })
		if out.err == nil {
			r.dropAll(files, err)
		}
		return errors.Join(out.err, r.Ctx.Err())
	}
	if r.stage(new(lang.Machine), t, fill); t.content != nil {
		r.printed = append(r.printed, t.content)
	}
	return r.Ctx.Err()
}

func (r *Run) changes() bool {
	return len(r.ops)+len(r.folders) > 0 || r.writes || r.effects.Creates ||
		slices.ContainsFunc(r.files, (*File).changes)
}

// watched remembers a failed write, which is the run's trouble and no file's.
type watched struct {
	w   io.Writer
	err error
}

func (w *watched) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}
