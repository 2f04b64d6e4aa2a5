package agent

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"filemill/internal/app"
	"filemill/pipeline/plan"
)

// storeLife is how long a saved plan, and what was cut from an answer, are kept.
const storeLife = 24 * time.Hour

const planExt = ".plan"

// store is the folder of what calls keep for later ones. It is "" if there is no cache.
type store string

func (t *turn) store() store {
	if t.CacheDir == "" {
		return ""
	}
	return store(filepath.Join(t.CacheDir, "plans"))
}

// newFile returns a path that nobody can guess, where only the user can read.
func (s store) newFile(ext string) (string, error) {
	if s == "" {
		return "", errors.New("there is no cache folder to save the plan in: set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", fmt.Errorf("the plan cannot be saved: %w; set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	s.expire()
	return filepath.Join(string(s), strings.ToLower(rand.Text()[:12])+ext), nil
}

// savePlan keeps p, and returns its file.
func (s store) savePlan(p *plan.Plan) (string, error) {
	file, err := s.newFile(planExt)
	if err != nil {
		return "", err
	}
	return file, app.SavePlan(p, file)
}

// expire ignores errors: the next call tries again.
func (s store) expire() {
	entries, _ := os.ReadDir(string(s))
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > storeLife {
			_ = os.Remove(filepath.Join(string(s), e.Name()))
		}
	}
}

func (s store) holds(file string) bool { return s != "" && filepath.Dir(file) == string(s) }
