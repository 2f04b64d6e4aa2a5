package step

import (
	"path/filepath"
	"strings"
	"time"

	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
	"filemill/rules/records/codec"
	"filemill/rules/value"
)

// Settings is what a job knows of its surroundings.
type Settings struct {
	Job    string // its name
	JobKey string // tells it from every other job, and stays the same while its file is edited
	JobDir string // where its relative inputs and its skills are
	// OneStep says that the job is a one-step command: it prints unless it has
	// a `to`, which starts at WorkDir, and it does once what it is asked.
	OneStep   bool
	WorkDir   string
	Home      string
	ConfigDir string // "" if there is none
	CacheDir  string // "" if there is none

	Header codec.Header // of the tables that the job reads
	Sets   sets.Table   // says which files belong together

	Now  time.Time
	Zone *time.Location
	// Settle is how long a file must have been left alone to be taken for whole.
	Settle time.Duration
	// Named has the names that the job uses for columns.
	Named map[string]bool
	// Encoding is that of the files and names that are not UTF-8 and name none; "" if it is not set.
	Encoding string
	// DateOrder settles the dates that have two readings, where their file does not.
	DateOrder value.Order
	// OCR has the languages in which scans are read, as in eng+deu; "" if they are not read.
	OCR string
	// Env looks up the job's env.NAME. It is nil where jobs get no environment.
	Env func(name string) (string, bool)

	OllamaHost string // from OLLAMA_HOST, else the config, else ""
	Parallel   int    // requests to keep at work there; 0 means one
	ShowPrompt bool   // print prompts instead of sending them

	// Agent says that an agent asks for the run, and not a person.
	Agent bool
	// Allow, if not nil, refuses the paths that must be neither read nor written.
	Allow func(path string) error
}

// OutOfBounds is the code of a path that Allow refuses.
const OutOfBounds = "outside_roots"

// Permit returns why path is out of bounds, as a *tree.Problem, or nil.
func (s *Settings) Permit(path string) error {
	if s.Allow == nil {
		return nil
	}
	if err := s.Allow(path); err != nil {
		return &tree.Problem{Code: OutOfBounds, Message: err.Error()}
	}
	return nil
}

// Abs returns a path that was written in a job as an absolute, clean one. A relative one starts at base.
func (s *Settings) Abs(path, base string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok && s.Home != "" {
		return filepath.Join(s.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
