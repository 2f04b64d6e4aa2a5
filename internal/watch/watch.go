// Package watch decides when a job should run again: once files have arrived in
// its inputs and stopped changing. It plans and changes nothing itself.
package watch

import (
	"errors"
	"runtime/debug"
	"slices"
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
	folders *folders
	files   *files
	reading reading
	edited  time.Time // when the job's file last changed; zero once it has been read
	loaded  bool      // the job has been read without a mistake
}

// newWatcher returns a watcher that has yet to be given its job's scope.
func newWatcher(job Job, e *events) *watcher {
	return &watcher{job: job, folders: &folders{events: e}, files: newFiles()}
}

// follow takes up the scope of the job as it was last read.
func (w *watcher) follow(scope Scope) error {
	w.files.settle, w.loaded = max(scope.Settle, 20*time.Millisecond), true
	err := w.folders.follow(scope)
	if slices.ContainsFunc(w.folders.jobFiles, w.reading.missed) {
		w.edited = time.Now()
	}
	return err
}

// busy reports whether time alone may call for a run.
func (w *watcher) busy() bool {
	return len(w.files.pending) > 0 || !w.edited.IsZero() || w.folders.lost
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
		w.files.families.notice(event.Name, now, w.files.settle)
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
	case !w.edited.IsZero() && now.Sub(w.edited) < w.files.settle: // Half a job may be a valid one.
	case !w.edited.IsZero():
		w.reload(now)
	case w.folders.lost && w.folders.found():
		w.restart(w.folders.scope, now)
	case w.files.due(now):
		w.run(now)
	}
}

func (w *watcher) reload(now time.Time) {
	w.edited, w.reading = time.Time{}, beginReading(w.folders.jobFiles)
	switch scope, err := w.job.Scope(); {
	case err == nil:
		w.restart(scope, now)
	case w.loaded:
		w.job.Warn("job_kept", err)
		w.restart(w.folders.scope, now)
	default:
		w.job.Warn("bad_job", err)
	}
}

func (w *watcher) restart(scope Scope, now time.Time) {
	if err := w.follow(scope); err != nil {
		w.job.Warn("not_watched", err)
	}
	w.run(now)
}

func (w *watcher) run(now time.Time) {
	if err := w.folders.reconsider(); err != nil {
		w.job.Warn("not_watched", err)
	}
	round := w.files.begin(now, w.folders.scope.OnlyReads)
	w.job.Run(round)
	round.end()
	debug.FreeOSMemory() // The next run may be days away.
}
