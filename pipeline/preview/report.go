package preview

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"filemill/pipeline/plan"
	"filemill/rules/cost"
	"filemill/rules/records/encode/display"
)

// reportVersion changes when a key of Report goes or changes its meaning.
const reportVersion = 1

// Report is a run for scripts and agents. Paths are absolute.
//
// JSON cannot hold a name that is not UTF-8. Such a path is given with its stray
// bytes escaped, and exactly under the same key with _base64 added.
type Report struct {
	Version int `json:"version"`
	// Job is the file of the job, where the jobs of a folder are run.
	Job      string    `json:"job,omitempty"`
	Applied  bool      `json:"applied"`
	Run      string    `json:"run"` // what undo takes; empty unless something was changed
	Changes  []Change  `json:"changes"`
	Kept     []Kept    `json:"kept,omitempty"`
	Warnings []Problem `json:"warnings"`
	Errors   []Problem `json:"errors"`
	Stats    Stats     `json:"stats"`
	// Output is the data that the job printed, which has no other way out beside the JSON.
	Output string `json:"output,omitempty"`
}

// Change is one op, a folder that is made (mkdir) or removed (prune), or a file whose new records are taken (bookmark).
type Change struct {
	Op           string `json:"op"`
	From         string `json:"from"`
	To           string `json:"to"`
	Keeper       string `json:"keeper,omitempty"` // the duplicate that stays
	Append       bool   `json:"append,omitempty"`
	Bytes        int64  `json:"bytes,omitempty"`      // written
	ForGood      bool   `json:"for_good,omitempty"`   // a delete that cannot be undone
	HeldHours    int    `json:"held_hours,omitempty"` // of any other delete
	FromBase64   string `json:"from_base64,omitempty"`
	ToBase64     string `json:"to_base64,omitempty"`
	KeeperBase64 string `json:"keeper_base64,omitempty"`
}

// Kept is a file that a keep step holds on to.
type Kept struct {
	Path       string `json:"path"`
	Why        string `json:"why"`
	PathBase64 string `json:"path_base64,omitempty"`
}

// Problem is a warning or an error.
type Problem struct {
	Code       string `json:"code"`
	Path       string `json:"path"`
	Line       int    `json:"line,omitempty"`
	Message    string `json:"message"`
	Skipped    bool   `json:"skipped,omitempty"` // the warning's file is left alone
	PathBase64 string `json:"path_base64,omitempty"`
}

// Stats are a run's totals. Those of changes count the planned ones.
type Stats struct {
	Files         int         `json:"files"`
	Records       int64       `json:"records"`
	Changes       int         `json:"changes"`
	Moved         int         `json:"moved"`
	Copied        int         `json:"copied"`
	Created       int         `json:"created"`
	Replaced      int         `json:"replaced"`
	Appended      int         `json:"appended"`
	Trashed       int         `json:"trashed"`
	Deleted       int         `json:"deleted,omitempty"`
	FoldersMade   int         `json:"folders_made"`
	FoldersPruned int         `json:"folders_pruned"`
	Bookmarks     int         `json:"bookmarks"`
	Waiting       int         `json:"waiting"`
	Blocked       int         `json:"blocked"`
	Skipped       int         `json:"skipped"`
	Failed        int         `json:"failed"`
	Model         *ModelStats `json:"model,omitempty"` // only if there were summaries
}

// ModelStats is cost.Model with its keys.
type ModelStats struct {
	Calls     int   `json:"calls"`
	CacheHits int   `json:"cache_hits"`
	TokensIn  int   `json:"tokens_in"`
	TokensOut int   `json:"tokens_out"`
	CharsRead int64 `json:"chars_read"`
	CharsSent int64 `json:"chars_sent"`
	Truncated int   `json:"truncated"`
}

// NewReport describes p, which run carried out if applied is set.
func NewReport(p *plan.Plan, run string, applied bool) *Report {
	r := &Report{Version: reportVersion, Applied: applied, Run: run, Warnings: []Problem{}, Errors: []Problem{}, Stats: statsOf(p)}
	r.Changes = make([]Change, 0, r.Stats.Changes)
	for i := range p.Ops {
		op := &p.Ops[i]
		c := newChange(op.Verb(), op.Taken(), op.To.String())
		c.ForGood, c.HeldHours = op.ForGood(), int(op.Grace.Hours())
		c.Keeper, c.KeeperBase64 = exact(op.Keeper)
		if c.Append = op.Append; op.Content != nil {
			c.Bytes = op.Content.Size
		}
		r.Changes = append(r.Changes, c)
	}
	for _, path := range p.Folders {
		r.Changes = append(r.Changes, newChange("mkdir", "", path))
	}
	for _, path := range p.Prune {
		r.Changes = append(r.Changes, newChange("prune", path, ""))
	}
	for _, path := range p.Taken() {
		r.Changes = append(r.Changes, newChange("bookmark", path, ""))
	}
	for _, file := range p.Kept {
		var kept Kept
		kept.Path, kept.PathBase64 = exact(file.Path)
		kept.Why, _ = exact(file.Why)
		r.Kept = append(r.Kept, kept)
	}
	for _, note := range p.Notes {
		problem := Problem{Code: note.Code, Line: note.Line, Skipped: note.Level == plan.Skipped}
		problem.Path, problem.PathBase64 = exact(note.Path)
		problem.Message, _ = exact(note.Message)
		if note.Level == plan.Failed {
			r.Errors = append(r.Errors, problem)
		} else {
			r.Warnings = append(r.Warnings, problem)
		}
	}
	return r
}

func newChange(op, from, to string) Change {
	c := Change{Op: op}
	c.From, c.FromBase64 = exact(from)
	c.To, c.ToBase64 = exact(to)
	return c
}

// exact returns s as JSON can hold it and, if that is not s itself, s in base 64.
func exact(s string) (text, encoded string) {
	if utf8.ValidString(s) {
		return s, ""
	}
	return Escape(s), base64.StdEncoding.EncodeToString([]byte(s))
}

func statsOf(p *plan.Plan) Stats {
	s := Stats{
		Files: p.Stats.Files, Records: p.Stats.Records, Blocked: p.Stats.Blocked, Waiting: p.Stats.Waiting,
		FoldersMade: len(p.Folders), FoldersPruned: len(p.Prune), Bookmarks: len(p.Taken()),
	}
	s.Changes = len(p.Ops) + s.FoldersMade + s.FoldersPruned + s.Bookmarks
	counts := [...]*int{plan.Move: &s.Moved, plan.Copy: &s.Copied, plan.Create: &s.Created, plan.Replace: &s.Replaced, plan.Trash: &s.Trashed}
	for i := range p.Ops {
		switch op := &p.Ops[i]; {
		case op.Append:
			s.Appended++
		case op.Delete:
			s.Deleted++
		default:
			*counts[op.Kind]++
		}
	}
	s.Skipped, s.Failed = filesWith(p.Notes, plan.Skipped), filesWith(p.Notes, plan.Failed)
	if m := p.Stats.Model; m != (cost.Model{}) {
		s.Model = &ModelStats{m.Calls, m.CacheHits, m.TokensIn, m.TokensOut, m.CharsRead, m.CharsSent, m.Truncated}
	}
	return s
}

// filesWith counts a file once, however many of its lines have a note.
func filesWith(notes []plan.Note, level plan.Level) int {
	paths := map[string]bool{}
	for _, note := range notes {
		if note.Level == level {
			paths[note.Path] = true
		}
	}
	return len(paths)
}

// Write writes r as indented JSON.
func (r *Report) Write(w io.Writer) error { return WriteJSON(w, r, "  ") }

// WriteJSON writes object, with the characters that Escape would not show as
// JSON's own escapes. With no indent, it is one line.
func WriteJSON[T any](w io.Writer, object T, indent string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	for rest := text.Bytes(); ; {
		i := bytes.IndexFunc(rest, func(r rune) bool { return r > '~' && display.IsHidden(r, utf8.RuneLen(r)) })
		if i < 0 {
			_, err := w.Write(rest)
			return err
		}
		char, n := utf8.DecodeRune(rest[i:])
		if _, err := fmt.Fprintf(w, `%s\u%04x`, rest[:i], char); err != nil {
			return err
		}
		rest = rest[i+n:]
	}
}
