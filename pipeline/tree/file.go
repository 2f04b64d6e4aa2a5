package tree

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
	"filemill/rules/lang"
	"filemill/rules/value"
)

// File is a file as the earlier steps of this pass left it. It is the lang.Env
// of conditions and templates, and many goroutines may read it at once.
// Dir and Name change only through the View.
type File struct {
	Source *Source
	Dir    *Folder
	Name   string
	state  state
	// Quoted counts the steps that have used a model's words about the file.
	Quoted  uint16
	outputs uint8
	more    *more
	live    *File // of a frozen file: the one that went on
}

type state uint32

const (
	touched  state = 1 << iota // the plan would differ without it, so dropping it makes the pass void
	stopped                    // no later step gets it
	reported                   // by a fail step, so only checks get it
	rescued                    // it is out of the run, and on_error steps have it
	moved                      // it is somewhere else than before the run
	trashed
	held     // trashed because something takes its name
	expired  // trashed by a condition that time has made true
	planned  // does not exist yet
	foreign  // was not taken by the job
	listed   // foreign, but moved or trashed all the same, and so in View.others
	keeper   // a duplicate is trashed on its account
	isBackup // is the copy of a file of the run
	copied   // this run makes a copy of it
	claimed  // is an output that every run knows by its path alone
	isCopy   // is one that the run makes
	lifted   // is in no folder for the moment
	fed      // leaves the job's reach after feeding an output
	deleted  // trashed, but not to the desktop's trash
	stays    // a keep step holds on to it
)

// more is what only some files have. File stays small, since a run may have millions.
type more struct {
	Carried
	body    *facts.Content // its bytes after the steps so far
	content *plan.Content  // what it is rewritten with
	pack    plan.Packing
	op      int           // of a planned file: the op that writes it
	from    []*File       // of a planned file: what it is made from; of a group: its files
	backup  *File         // a copy of it that an earlier run made; of a planned file: what it replaces
	keeper  *File         // the file of which it is a duplicate
	lead    *File         // of its set, which it goes along with
	spared  error         // why no step may trash it
	needs   []int         // the ops that must succeed before it is moved or trashed
	grace   time.Duration // how long it is held once deleted
	why     string        // a keep step holds on to it, or lets it go
}

// Carried is what flows along with a file from step to step.
type Carried struct {
	// Records are the file's, as the steps so far have made them, or nil.
	Records *facts.Records
	// Group, if not nil, has taken the place of those: see Together.
	Group *File
	// Fields give the values that steps have set, by the index of each.
	Fields []func() (value.Value, error)
	// Trail stands for all that the above were made from. Files with the same trail carry the same.
	Trail uint64
}

// grow returns f.more, making it if need be.
func (f *File) grow() *more {
	if f.more == nil {
		f.more = &more{}
	}
	return f.more
}

var nothingMore more

// peek is grow for reading: it allocates nothing, and its result must not be changed.
func (f *File) peek() *more {
	if f.more == nil {
		return &nothingMore
	}
	return f.more
}

// Carried returns what flows along with the file. Its Fields must not be changed in place.
func (f *File) Carried() Carried { return f.peek().Carried }

// Carry replaces what flows along with the file.
func (f *File) Carry(c Carried) {
	if f.more != nil || c.Trail != 0 || c.Records != nil || c.Group != nil {
		f.grow().Carried = c
	}
}

// Records returns the file's records, or nil if no step has made any.
func (f *File) Records() *facts.Records { return f.Carried().Records }

// Get implements lang.Env.
func (f *File) Get(v *lang.Var) (value.Value, error) { return f.Source.tree.Getters[v.Slot](f) }

// Opener returns the way to the file's text and records.
func (f *File) Opener() *facts.Opener { return f.Source.tree.Opener }

// Path returns where the earlier steps left the file.
func (f *File) Path() string { return f.Dir.Join(f.Name) }

// Root returns the input that the file was found under.
func (f *File) Root() *Folder { return f.Source.Root }

// IsDir reports whether the file is a folder, taken whole.
func (f *File) IsDir() bool { return f.Source.Type == fs.ModeDir }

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

// RelDir returns the fact `dir`: below the input with forward slashes, or absolute outside it.
func (f *File) RelDir() string { return f.Dir.Rel(f.Root()) }

// Rel returns the fact `path`.
func (f *File) Rel() string {
	if dir := f.RelDir(); dir != "" {
		return strings.TrimSuffix(dir, "/") + "/" + f.Name
	}
	return f.Name
}

// Label returns Rel, or in a job with several input folders, the path from the
// folder that holds them all.
func (f *File) Label() string {
	top := f.Source.tree.Top
	if !f.Root().IsIn(top) {
		return f.Rel()
	}
	rel, _ := f.Dir.Below(top)
	return filepath.ToSlash(filepath.Join(rel, f.Name))
}

// LabelAt returns the Label that f would have as name in d.
func (f *File) LabelAt(d *Folder, name string) string {
	return (&File{Source: f.Source, Dir: d, Name: name}).Label()
}

// Body returns the file's bytes as the earlier steps left them.
func (f *File) Body() *facts.Content {
	if f.Rewritten() {
		return f.more.body
	}
	return f.Source.Content()
}

// Size returns the file's bytes, or those of all the files below a folder.
func (f *File) Size() (int64, error) {
	stamp, err := f.Body().Stat()
	if err != nil || !f.IsDir() {
		return stamp.Size, err
	}
	survey, err := f.Body().Survey()
	return survey.Bytes, err
}

// SameBytes reports whether both are regular files with the same bytes.
// It is false if other is nil, or if either cannot be read.
func (f *File) SameBytes(other *File) bool {
	if other == nil {
		return false
	}
	same, _ := f.Body().Same(other.Body())
	return same
}

// Frozen returns a copy of f that later steps do not change.
func (f *File) Frozen() *File {
	frozen := *f
	frozen.live = f.Final()
	if f.more != nil {
		frozen.more = new(*f.more)
	}
	return &frozen
}

// Frozen returns a frozen copy of each of files.
func Frozen(files []*File) []*File {
	frozen := make([]*File, len(files))
	for i, f := range files {
		frozen[i] = f.Frozen()
	}
	return frozen
}

// Final returns, for a frozen file, the file as the later steps leave it.
func (f *File) Final() *File {
	if f.live != nil {
		return f.live
	}
	return f
}

// CatchUp gives a frozen file the place and the bytes that the later steps gave it.
func (f *File) CatchUp() {
	f.place(f.live.Dir, f.live.Name)
	if f.live.Rewritten() {
		f.grow().body = f.live.more.body
	}
}

// Together returns one frozen file that stands for several, to carry records
// that were made from them all. It has no facts. To drop or report it is to drop or report them all.
func Together(files []*File) *File {
	group := &File{Source: files[0].Source, Dir: files[0].Source.tree.First, more: &more{}}
	for _, f := range files {
		group.more.from = append(group.more.from, f.Members()...)
	}
	return group
}

// IsGroup reports whether f was made by Together.
func (f *File) IsGroup() bool { return f.Name == "" }

// Members returns the files that a group stands for, or else the one that f was frozen from.
func (f *File) Members() []*File {
	if f.IsGroup() {
		return f.more.from
	}
	return []*File{f.Final()}
}

// InOrder returns files in the order in which a scan would find them where they now are.
func InOrder(files []*File) []*File {
	return slices.SortedStableFunc(slices.Values(files), func(a, b *File) int {
		if c := a.Dir.Compare(b.Dir); c != 0 {
			return c
		}
		return value.CompareText(a.Name, b.Name)
	})
}
