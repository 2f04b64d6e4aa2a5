package step

import (
	"path/filepath"
	"slices"
	"strings"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// File is a file as the earlier steps of this pass left it. It is the lang.Env
// of conditions and templates, and many goroutines may read it at once.
// Dir and Name change only through Run.
type File struct {
	Source  *Source
	Dir     *Folder
	Name    string
	state   state
	outputs uint8
	more    *more
	live    *File // of a copy that was frozen for an output: the file that went on
}

type state uint16

const (
	touched state = 1 << iota // the plan would differ without it
	stopped
	trashed
	held    // trashed because something takes its name
	planned // does not exist yet
	foreign // was not taken by the job
	drawnIn // but is moved or trashed all the same
	keeps   // a duplicate is trashed on its account
	expired // is trashed for what time has made of it
	backsUp // is the copy of a file of the run
	lifted  // is in no folder for the moment
)

// more is what only some files have.
type more struct {
	fields  []value.Value
	records stream.Source
	count   func() (int64, error)
	body    *Source       // its bytes after the steps so far
	content *plan.Content // what it is rewritten with
	pack    plan.Packing
	reread  func(*File) (stream.Source, error)
	backup  *File // a copy of it that an earlier run made
	keeper  *File
	needs   []int
}

func (f *File) grow() *more {
	if f.more == nil {
		f.more = &more{}
	}
	return f.more
}

// Get implements lang.Env.
func (f *File) Get(v *lang.Var) (value.Value, error) {
	return f.Source.session.scope.getters[v.Slot](f)
}

// Path returns where the earlier steps left the file.
func (f *File) Path() string { return f.Dir.Join(f.Name) }

// Root returns the input that the file was found under.
func (f *File) Root() *Folder { return f.Source.root }

// IsDir reports whether the file is a folder, taken whole.
func (f *File) IsDir() bool { return f.Source.isDir }

// Split returns the file's stem, and its extension as spelled. A folder has none.
func (f *File) Split() (stem, ext string) {
	if f.IsDir() {
		return f.Name, ""
	}
	return naming.Split(f.Name)
}

// Stem returns the fact `name`.
func (f *File) Stem() string { stem, _ := f.Split(); return stem }

// Ext returns the fact `ext`.
func (f *File) Ext() string { _, ext := f.Split(); return strings.ToLower(ext) }

// Rel returns the fact `path`: below the input with forward slashes, or absolute outside it.
func (f *File) Rel() string {
	if dir := f.relDir(); dir != "" {
		return strings.TrimSuffix(dir, "/") + "/" + f.Name
	}
	return f.Name
}

// Label returns Rel, or in a job with several input folders, the path from the
// folder that holds them all.
func (f *File) Label() string {
	top := f.Source.session.Top
	if _, below := f.Root().Below(top); !below {
		return f.Rel()
	}
	rel, _ := f.Dir.Below(top)
	return filepath.ToSlash(filepath.Join(rel, f.Name))
}

func (f *File) relDir() string {
	rel, _ := f.Dir.Below(f.Root())
	return filepath.ToSlash(rel)
}

// Body returns the file's bytes as the earlier steps left them.
func (f *File) Body() *Source {
	if f.more != nil && f.more.body != nil {
		return f.more.body
	}
	return f.Source
}

// Feeds returns how many copies and outputs have been asked of the file so far.
func (f *File) Feeds() int {
	if f.more == nil {
		return int(f.outputs)
	}
	return int(f.outputs) + len(f.more.needs)
}

// Stop ends the job for the file. What the steps so far did to it stands.
func (f *File) Stop() { f.state |= stopped }

// Active reports whether later steps should see the file.
func (f *File) Active() bool { return f.Source.verdict == nil && f.state&(stopped|trashed) == 0 }

// Dropped reports whether the file was skipped, failed or is the job's own output.
func (f *File) Dropped() bool { return f.Source.verdict != nil }

// Trashed reports whether the file ends in the trash.
func (f *File) Trashed() bool { return f.Final().state&trashed != 0 }

// Moved reports whether the file is somewhere else than before the run.
func (f *File) Moved() bool {
	return f.Source.OnDisk() && (f.Dir != f.Source.dir || f.Name != f.Source.name)
}

// Planned reports whether the file is one that this run will make.
func (f *File) Planned() bool { return f.state&planned != 0 }

// Final returns, for a file that was handed to an output, the file as the whole job leaves it.
func (f *File) Final() *File {
	if f.live != nil {
		return f.live
	}
	return f
}

// Frozen returns a copy that later steps do not change.
func (f *File) Frozen() *File {
	view := *f
	view.live = f
	if f.more != nil {
		m := *f.more
		m.fields = slices.Clone(m.fields)
		view.more = &m
	}
	return &view
}
