package watch

import "github.com/fsnotify/fsnotify"

// events is the system's watcher, which all jobs share. It watches a folder as long as any of them does.
type events struct {
	*fsnotify.Watcher
	users map[string]map[*folders]bool
}

func newEvents() (*events, error) {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, explainLimit(err)
	}
	return &events{Watcher: w, users: map[string]map[*folders]bool{}}, nil
}

func (e *events) add(user *folders, dir string) error {
	if err := e.Add(dir); err != nil {
		return err
	}
	if e.users[dir] == nil {
		e.users[dir] = map[*folders]bool{}
	}
	e.users[dir][user] = true
	return nil
}

func (e *events) remove(user *folders, dir string) {
	if delete(e.users[dir], user); len(e.users[dir]) == 0 {
		delete(e.users, dir)
		_ = e.Remove(dir) // It may be gone already.
	}
}
