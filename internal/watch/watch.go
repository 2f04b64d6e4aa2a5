// Package watch decides when a job should run again: once files have arrived in
// its inputs and stopped changing. It plans and changes nothing itself.
package watch

import (
	"context"
	"errors"
	"runtime/debug"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Job is what is watched for.
type Job interface {
	// Scope reads the job, the first time and after each edit. If it fails, the job must stay as it was.
	Scope() (Scope, error)
	// Run runs the job once, on the files that r lets through.
	Run(r *Round)
	// Warn reports trouble that the watch outlives.
	Warn(code string, err error)
}

type watcher struct {
	job     Job
	settle  time.Duration
	folders *folders
	files   *files
	edited  time.Time // when the job's file last changed; zero once it has been read
}

// Watch runs job now and whenever its files call for it, until ctx ends. A file
// counts as complete once it has been left alone for settle.
func Watch(ctx context.Context, job Job, settle time.Duration) error {
	scope, err := job.Scope()
	if err != nil {
		return err
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return explain(err)
	}
	defer events.Close()
	w := &watcher{job: job, settle: settle, folders: &folders{events: events, watched: map[string]bool{}}, files: newFiles(settle)}
	if err := w.folders.follow(scope); err != nil {
		return err
	}
	w.run(time.Now())
	return w.loop(ctx, events)
}

// loop has a timer only while something is pending, so an idle watch does nothing at all.
func (w *watcher) loop(ctx context.Context, events *fsnotify.Watcher) error {
	var tick <-chan time.Time
	for ctx.Err() == nil {
		if tick == nil && (len(w.files.pending) > 0 || !w.edited.IsZero() || w.folders.lost) {
			tick = time.After(w.settle / 4)
		}
		select {
		case <-ctx.Done():
		case event := <-events.Events:
			w.notice(event, time.Now())
		case err := <-events.Errors:
			w.recover(err, time.Now())
		case <-tick:
			tick = nil
			w.tick(time.Now())
		}
	}
	return ctx.Err()
}

func (w *watcher) notice(event fsnotify.Event, now time.Time) {
	if w.folders.isJob(event.Name) {
		w.edited = now
		return
	}
	if event.Op == fsnotify.Write && w.folders.isLog(event.Name) {
		return
	}
	if event.Has(fsnotify.Create|fsnotify.Write) && isAwaited(event.Name, w.folders.scope.Sets) { // include need not match a sidecar.
		w.files.kin.notice(event.Name, now, w.settle)
	}
	paths, err := w.folders.affected(event)
	if err != nil {
		w.job.Warn("not_watched", err)
	}
	for _, path := range paths {
		w.files.notice(path, event.Op == fsnotify.Chmod, now)
	}
}

// recover starts afresh when events have been lost.
func (w *watcher) recover(err error, now time.Time) {
	if !errors.Is(err, fsnotify.ErrEventOverflow) {
		w.job.Warn("not_watched", err)
	}
	w.edited = now
}

func (w *watcher) tick(now time.Time) {
	switch {
	case !w.edited.IsZero() && now.Sub(w.edited) < w.settle: // Half a job may be a valid one.
	case !w.edited.IsZero():
		w.edited = time.Time{}
		scope, err := w.job.Scope()
		if err != nil {
			w.job.Warn("job_kept", err)
			scope = w.folders.scope
		}
		w.restart(scope, now)
	case w.folders.lost && w.folders.found():
		w.restart(w.folders.scope, now)
	case w.files.due(now):
		w.run(now)
	}
}

func (w *watcher) restart(scope Scope, now time.Time) {
	if err := w.folders.follow(scope); err != nil {
		w.job.Warn("not_watched", err)
	}
	w.run(now)
}

func (w *watcher) run(now time.Time) {
	round := w.files.begin(now, w.folders.scope.OnlyReads)
	w.job.Run(round)
	round.end()
	debug.FreeOSMemory() // The next run may be days away.
}
