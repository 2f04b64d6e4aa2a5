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

// planLife is how long a plan waits for its yes.
const planLife = 24 * time.Hour

// planStore is the folder of the plans that calls have made. It is "" if there is no cache.
type planStore string

func (t *turn) plans() planStore {
	if t.CacheDir == "" {
		return ""
	}
	return planStore(filepath.Join(t.CacheDir, "plans"))
}

// save keeps p where only the user can read it, and returns its file.
func (s planStore) save(p *plan.Plan) (string, error) {
	if s == "" {
		return "", errors.New("there is no cache folder to save the plan in: set HOME or XDG_CACHE_HOME")
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", fmt.Errorf("the plan cannot be saved: %w; set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	s.expire()
	file := filepath.Join(string(s), strings.ToLower(rand.Text()[:12])+".plan")
	return file, app.SavePlan(p, file)
}

// expire ignores errors: the next call tries again.
func (s planStore) expire() {
	entries, _ := os.ReadDir(string(s))
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > planLife {
			_ = os.Remove(filepath.Join(string(s), e.Name()))
		}
	}
}

func (s planStore) holds(file string) bool { return s != "" && filepath.Dir(file) == string(s) }
