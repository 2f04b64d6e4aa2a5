package step

import (
	"maps"
	"slices"
	"strings"

	"filemill/rules/content/media"
	"filemill/rules/lang"
	"filemill/rules/slip"
	"filemill/rules/value"
)

// The traits of a variable, in lang.Var.Traits.
const (
	OfFile     uint16 = 1 << iota // differs from file to file
	Trusted                       // may name folders
	FromName                      // made from the file's name
	WithExt                       // and ends in its extension
	FromFolder                    // made from the folder that the file is in
	IsDate                        // the file's or the clock's date
	IsSeq                         // rename's counter
	FromStep                      // set by an earlier step
	FromModel                     // a model's words
)

type getter func(*File) (value.Value, error)

// Field is a variable that a step sets for each file.
type Field struct {
	index int
	v     *lang.Var
	used  bool
}

// Used reports whether a later step reads the field. It is settled by the time Plan is called.
func (f *Field) Used() bool { return f.used }

// scope resolves the names in a job's expressions. A Var's Slot indexes getters.
type scope struct {
	settings *Settings
	getters  []getter
	facts    map[string]*lang.Var // those looked up so far
	vars     map[string]*lang.Var
	fields   map[string]*Field
	used     map[string]bool // the vars that were looked up
	nFields  int
	records  bool   // an earlier step extracts
	counting bool   // seq may be used
	refusal  string // why the last name that exists elsewhere was not found here
}

func newScope(settings *Settings) *scope {
	s := &scope{settings: settings, facts: map[string]*lang.Var{}, vars: map[string]*lang.Var{}, fields: map[string]*Field{}, used: map[string]bool{}}
	s.constant("job_dir", value.OfText(settings.JobDir))
	return s
}

func (s *scope) add(v lang.Var, get getter) *lang.Var {
	v.Slot = len(s.getters)
	s.getters = append(s.getters, get)
	return &v
}

func (s *scope) fixed(name string, v value.Value, traits uint16) *lang.Var {
	return s.add(lang.Var{Name: name, Kind: v.Kind(), Traits: traits}, func(*File) (value.Value, error) { return v, nil })
}

func (s *scope) constant(name string, v value.Value) { s.vars[name] = s.fixed(name, v, Trusted) }

// field defines a field. Two steps that define one name share it, since each may see other files.
func (s *scope) field(name string, kind value.Kind, traits uint16) *Field {
	field := &Field{index: s.nFields}
	if earlier := s.fields[name]; earlier != nil {
		field, kind, traits = earlier, value.Missing, traits|earlier.v.Traits
	} else {
		s.nFields++
	}
	field.v = s.add(lang.Var{Name: name, Kind: kind, Traits: traits | OfFile | FromStep},
		func(f *File) (value.Value, error) { return f.Field(field), nil })
	s.fields[name] = field
	return field
}

// Lookup implements lang.Scope.
func (s *scope) Lookup(name string) (*lang.Var, bool) {
	if field := s.fields[name]; field != nil {
		field.used = true
		return field.v, true
	}
	if v := s.vars[name]; v != nil {
		s.used[name] = true
		return v, true
	}
	if s.refuses(strings.TrimPrefix(name, "file.")) {
		return nil, false
	}
	if s.facts[name] == nil {
		s.facts[name] = s.resolve(name)
	}
	return s.facts[name], s.facts[name] != nil
}

func (s *scope) refuses(name string) bool {
	switch {
	case name == "seq" && !s.counting:
		s.refusal = "seq counts only in the pattern of a rename or copy"
	case name == "count" && !s.records:
		s.refusal = "count is the number of records that extract found: put an extract step before this"
	case name == "summary":
		s.refusal = "summary is set by an earlier summarize step, and a model's words never decide a path or a condition"
	case strings.HasPrefix(name, "env.") && s.settings.Env == nil:
		s.refusal = "jobs have no env here: pass the value in vars"
	default:
		return false
	}
	return true
}

func (s *scope) resolve(name string) *lang.Var {
	short := strings.TrimPrefix(name, "file.")
	group, key, _ := strings.Cut(short, ".")
	switch {
	case short == "now":
		return s.fixed(name, value.OfDateTime(s.settings.Now.In(s.settings.Zone)), IsDate)
	case group == "env" && key != "":
		if text, ok := s.settings.Env(key); ok && text != "" {
			return s.fixed(name, value.OfText(text), Trusted)
		}
		return s.fixed(name, value.Value{}, Trusted)
	case group == "exif" && hasTag(media.ExifNames(), key):
		return s.add(lang.Var{Name: name, Traits: OfFile}, tag(key, (*Source).exif))
	case group == "audio" && hasTag(media.AudioNames(), key):
		return s.add(lang.Var{Name: name, Traits: OfFile}, tag(key, (*Source).audio))
	}
	for _, f := range facts() {
		if f.name == short {
			return s.add(lang.Var{Name: name, Kind: f.kind, Traits: f.traits | OfFile, Choices: f.choices}, f.get)
		}
	}
	return nil
}

// hasTag takes the usual tags, and any other that is not a slip for one of them.
func hasTag(usual []string, key string) bool {
	if slices.ContainsFunc(usual, func(name string) bool { return media.SameName(name, key) }) {
		return true
	}
	return key != "" && slip.Nearest(key, usual) == ""
}

// Names implements lang.Scope.
func (s *scope) Names() []string {
	names := slices.Concat(slices.Sorted(maps.Keys(s.fields)), slices.Sorted(maps.Keys(s.vars)), []string{"now"})
	for _, f := range facts() {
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

// constants is the lang.Env of expressions that read nothing of a file.
type constants struct{ scope *scope }

func (c constants) Get(v *lang.Var) (value.Value, error) { return c.scope.getters[v.Slot](nil) }

// Traits returns the traits that any variable of e has.
func Traits(e *lang.Expr) (traits uint16) {
	if e != nil {
		for _, v := range e.Vars() {
			traits |= v.Traits
		}
	}
	return traits
}

func allHave(vars []*lang.Var, trait uint16) bool {
	return !slices.ContainsFunc(vars, func(v *lang.Var) bool { return v.Traits&trait == 0 })
}

// Constants returns the lang.Env of expressions that lack the trait OfFile.
func (b *Builder) Constants() lang.Env { return constants{b.scope} }
