// Package gitignore says what git ignores, by asking the installed git.
package gitignore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
)

// File is the name of the files that hold a folder's rules.
const File = ".gitignore"

var errNoRepository = errors.New("it has a .gitignore, but is in no git repository: run `git init`, or use exclude")

// Rules answers for any number of repositories, each by its own rules. Any goroutine may ask. It must be closed.
type Rules struct {
	ctx     context.Context
	mu      sync.Mutex
	folders map[string]*repository // nil for a folder that is in none
}

// New returns Rules that have not run git yet.
func New(ctx context.Context) *Rules {
	return &Rules{ctx: ctx, folders: map[string]*repository{}}
}

// Why returns the reason for which git leaves out the entry name in dir, or "" if it does not.
// dir is absolute, and has no symlink in it. Neither need exist; what does not counts as a file.
func (r *Rules) Why(dir, name string) (string, error) {
	if name == ".git" {
		return "it is git's own", nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	repo := r.repositoryOf(dir)
	if repo == nil {
		if exists(filepath.Join(dir, File)) {
			return "", errNoRepository
		}
		return "", nil
	}
	path, err := filepath.Rel(repo.top, filepath.Join(dir, name))
	if err != nil {
		return "", err
	}
	return repo.why(filepath.ToSlash(path))
}

func (r *Rules) repositoryOf(dir string) *repository {
	repo, known := r.folders[dir]
	if known {
		return repo
	}
	if exists(filepath.Join(dir, ".git")) {
		repo = open(r.ctx, dir)
	}
	if above := filepath.Dir(dir); repo == nil && above != dir {
		repo = r.repositoryOf(above)
	}
	r.folders[dir] = repo
	return repo
}

// Close ends the programs that it has started.
func (r *Rules) Close() {
	for dir, repo := range r.folders {
		if repo != nil && repo.top == dir {
			repo.close()
		}
	}
}

// IsFolder reports whether git takes path for a folder.
func IsFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
