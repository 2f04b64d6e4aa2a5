package watch

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Watch runs job now and whenever its files call for it, until ctx ends.
func Watch(ctx context.Context, job Job) error {
	first := beginReading(nil)
	scope, err := job.Scope()
	if err != nil {
		return err
	}
	e, err := newEvents()
	if err != nil {
		return err
	}
	defer e.Close()
	w := newWatcher(job, e)
	w.reading = first
	if err := w.follow(scope); err != nil {
		return err
	}
	w.run(time.Now())
	return (&loop{events: e, watchers: []*watcher{w}}).run(ctx)
}

// Folder is a folder of jobs.
type Folder struct {
	Path string
	// List returns the files of its jobs, in the order in which they run.
	List func() []string
	// Open returns the job of one of those.
	Open func(file string) Job
}

// All is Watch for every job of a folder, one run at a time. Jobs may come and go, and one
// that is broken waits for an edit.
func All(ctx context.Context, folder Folder) error {
	e, err := newEvents()
	if err != nil {
		return err
	}
	defer e.Close()
	folder.Path = resolved(folder.Path)
	if err := (&folders{events: e, watched: map[string]bool{}}).add(folder.Path); err != nil {
		return err
	}
	l := &loop{events: e, folder: folder}
	l.list(time.Now())
	for i := 0; i < len(l.watchers) && ctx.Err() == nil; i++ {
		l.watchers[i].reload(time.Now())
	}
	return l.run(ctx)
}

// loop hands events and time to the watchers.
type loop struct {
	events   *events
	watchers []*watcher
	folder   Folder   // zero if one job is watched
	files    []string // of the folder's watchers
	stale    bool     // the folder's entries have changed since they were listed
}

// run has a timer only while something is pending, so an idle watch does nothing at all.
func (l *loop) run(ctx context.Context) error {
	var tick <-chan time.Time
	for ctx.Err() == nil {
		if tick == nil {
			tick = l.timer()
		}
		select {
		case <-ctx.Done():
		case event := <-l.events.Events:
			l.stale = l.stale || filepath.Dir(event.Name) == l.folder.Path && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
			l.each(ctx, func(w *watcher, now time.Time) { w.notice(event, now) })
		case err := <-l.events.Errors:
			l.stale = l.folder.Path != ""
			l.each(ctx, func(w *watcher, now time.Time) { w.recover(err, now) })
		case <-tick:
			if tick = nil; l.stale {
				l.list(time.Now())
			}
			l.each(ctx, (*watcher).tick)
		}
	}
	return ctx.Err()
}

// each gives all watchers the same time, so that jobs which wait for the same file run in their order.
func (l *loop) each(ctx context.Context, do func(w *watcher, now time.Time)) {
	now := time.Now()
	for i := 0; i < len(l.watchers) && ctx.Err() == nil; i++ {
		do(l.watchers[i], now)
	}
}

// timer returns nil if nothing is pending.
func (l *loop) timer() <-chan time.Time {
	var waits []time.Duration
	if l.stale {
		waits = append(waits, 100*time.Millisecond)
	}
	for _, w := range l.watchers {
		if w.busy() {
			waits = append(waits, w.files.settle/4)
		}
	}
	if len(waits) == 0 {
		return nil
	}
	return time.After(slices.Min(waits))
}

// list gives each job of the folder a watcher, and ends those whose files are gone.
func (l *loop) list(now time.Time) {
	files := l.folder.List()
	watchers := make([]*watcher, len(files))
	for i, file := range l.files {
		if at := slices.Index(files, file); at >= 0 {
			watchers[at] = l.watchers[i]
		} else {
			_ = l.watchers[i].folders.follow(Scope{}) // It watches nothing, so nothing can fail.
		}
	}
	for i, file := range files {
		if watchers[i] == nil {
			w := newWatcher(l.folder.Open(file), l.events)
			if err := w.folders.follow(Scope{File: file}); err != nil {
				w.job.Warn("not_watched", err)
			}
			watchers[i], w.edited = w, now
		}
	}
	l.files, l.watchers, l.stale = files, watchers, false
}
