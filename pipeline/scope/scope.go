// Package scope says which names an expression can use at each place in a job:
// the facts of a file, the vars, the tables, and the fields that earlier steps define.
package scope

import (
	"maps"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/tree"
	"filemill/rules/content/media"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// Variables are all those of one job, and of the jobs that it uses.
type Variables struct {
	Now       time.Time
	Zone      *time.Location
	DateOrder value.Order
	// Env looks up env.NAME. It is nil where jobs get no environment.
	Env func(name string) (string, bool)

	Getters []tree.Getter // by each variable's Slot
	Tables  []*Table
	// Read gathers the traits of the variables that are looked up.
	Read uint16
	// Constants gathers the values of those that are the same for every file, but for the clock.
	Constants []string
	// Named gathers the names that are looked up and are no variables, so can only be columns.
	Named map[string]bool
	// Counting says that seq may be used.
	Counting bool
	// Refusal is why the last name that exists elsewhere was not found here.
	Refusal string

	known   map[string]*lang.Var // the facts that have been looked up
	fields  int
	filters []*Filter
	shelves *shelves // nil unless the job asks for albums
}

// Scope is the names at one place in a job. It implements lang.Scope.
type Scope struct {
	*Variables
	// Records says that an earlier step has made records, and Grouped that one has combined those of all files.
	Records, Grouped bool
	// Pooled says that a step has held the records of all files against each other, but for those of reported files.
	Pooled bool
	// Review, if not nil, has the group before this place total the records of reported files too, for a check to see.
	Review func()

	extracted bool // so `count` has a value
	vars      map[string]*lang.Var
	used      map[string]bool // the vars that were looked up
	defined   map[string]*Field
	firsts    map[string]*Field // the columns whose first value is a variable where there is no record
	enclosed  map[string]string // by a field's name, the step that it stays inside
	columns   map[string]bool   // that the job names, though no variable holds them
	flowing   []*Filter         // that the records at this place have been through
	counted   []*Filter         // that `count` depends on
}

// Job returns the scope at the start of a job.
func (v *Variables) Job(dir string) *Scope {
	s := (&Scope{Variables: v, vars: map[string]*lang.Var{}, used: map[string]bool{}}).Afresh()
	s.Constant("job_dir", value.OfText(dir), 0)
	return s
}

// Inner returns a scope with the names of s. What is defined in either does not show in the other.
func (s *Scope) Inner() *Scope {
	inner := *s
	inner.defined, inner.columns = maps.Clone(s.defined), maps.Clone(s.columns)
	inner.firsts, inner.enclosed = maps.Clone(s.firsts), maps.Clone(s.enclosed)
	inner.flowing, inner.counted = slices.Clip(s.flowing), slices.Clip(s.counted)
	return &inner
}

// Afresh returns a scope with the vars and tables of s, for files that no step has seen.
func (s *Scope) Afresh() *Scope {
	return &Scope{Variables: s.Variables, vars: s.vars, used: s.used,
		defined: map[string]*Field{}, firsts: map[string]*Field{}, enclosed: map[string]string{}, columns: map[string]bool{}}
}

func (v *Variables) add(variable lang.Var, get tree.Getter) *lang.Var {
	variable.Slot = len(v.Getters)
	v.Getters = append(v.Getters, get)
	return &variable
}

func (v *Variables) ofFile(variable lang.Var, get tree.Getter) *lang.Var {
	variable.Traits |= OfFile
	return v.add(variable, func(f *tree.File) (value.Value, error) {
		if f.IsGroup() && variable.Traits&FromModel == 0 {
			return value.Value{}, tree.Failf("unknown_column", "after group, a row belongs to no one file and has no %s: add it to group's `by`", variable.Name)
		}
		return get(f)
	})
}

func (v *Variables) fixed(name string, val value.Value, traits uint16) *lang.Var {
	return v.add(lang.Var{Name: name, Kind: val.Kind(), Traits: traits}, func(*tree.File) (value.Value, error) { return val, nil })
}

// Constant defines a var. Its value is the job's own text, so it may name folders.
func (s *Scope) Constant(name string, v value.Value, traits uint16) {
	s.vars[name] = s.fixed(name, v, Trusted|traits)
}

// HasVar reports whether name is a var or a table.
func (s *Scope) HasVar(name string) bool { return s.vars[name] != nil }

// Uses reports whether anything compiled so far reads the named var.
func (s *Scope) Uses(name string) bool { return s.used[name] }

// Get implements lang.Env, for expressions that lack the trait OfFile.
func (v *Variables) Get(variable *lang.Var) (value.Value, error) {
	return v.Getters[variable.Slot](nil)
}

// Lookup implements lang.Scope.
func (s *Scope) Lookup(name string) (*lang.Var, bool) {
	v := s.find(name)
	if v == nil {
		s.Named[name] = true
		return nil, false
	}
	s.Read |= v.Traits
	if v.Traits&(OfFile|IsClock|FromTable) == 0 {
		constant, _ := s.Get(v) // One that has no value is the same in every run.
		s.Constants = append(s.Constants, constant.String())
	}
	return v, true
}

func (s *Scope) find(name string) *lang.Var {
	if field := s.defined[name]; field != nil {
		return field.v
	}
	if v := s.vars[name]; v != nil {
		s.used[name] = true
		return v
	}
	if why := s.refuses(strings.TrimPrefix(name, "file.")); why != "" {
		s.Refusal = why
		return nil
	}
	if s.known == nil {
		s.known = map[string]*lang.Var{}
	}
	if s.known[name] == nil {
		s.known[name] = s.fact(name)
	}
	if holder := s.enclosed[name]; holder != "" && s.known[name] == nil {
		s.Refusal = name + " is a field of the steps in an earlier `" + holder + "`, and fields stay inside: extract it again before this step"
	}
	return s.known[name]
}

func (s *Scope) refuses(name string) string {
	switch {
	case name == "seq" && !s.Counting:
		return "seq counts only in the pattern of a rename or copy"
	case name == "count" && !s.extracted:
		return "count is the number of records that extract found: put an extract step before this"
	case name == "summary":
		return "summary is set by an earlier summarize step, and a model's words never decide a path or a condition"
	case name == "error":
		return "error is why a file failed, and only the steps of on_error have it"
	case strings.HasPrefix(name, "env.") && s.Env == nil:
		return "jobs have no env here: pass the value in vars"
	default:
		return ""
	}
}

// Names implements lang.Scope.
func (s *Scope) Names() []string {
	names := slices.Concat(slices.Sorted(maps.Keys(s.defined)), slices.Sorted(maps.Keys(s.vars)), []string{"now", "album.title", "album.artist", "album.disc"})
	for _, f := range s.facts() {
		names = append(names, f.name, "file."+f.name)
	}
	for _, name := range media.ExifNames() {
		names = append(names, "exif."+name)
	}
	for _, name := range media.AudioNames() {
		names = append(names, "audio."+name)
	}
	return names
}
