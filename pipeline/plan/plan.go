// Package plan is a run as data: what will move, be written or be trashed, on
// which conditions, and with what content. It also saves and loads plans.
package plan

import (
	"io/fs"
	"runtime/debug"
	"slices"
	"time"

	"filemill/rules/cost"
)

// Kind is what an Op does.
type Kind uint8

// The kinds of Op.
const (
	Move    Kind = iota + 1 // From takes the name To
	Copy                    // To becomes a copy of From as it was before the plan
	Create                  // To is made with Content
	Replace                 // To, which exists, gets Content; what it held is kept for undo
	Trash                   // From goes to the trash
)

// String returns the kind's name in previews, JSON and journals.
func (k Kind) String() string {
	return [...]string{"", "move", "copy", "create", "replace", "trash"}[k]
}

// Packing is how a Move changes the bytes that it carries.
type Packing uint8

// The packings. Undo of a packing Move unpacks.
const (
	Plain Packing = iota
	Gzip
	Zstd
)

// Op is one change. Paths are absolute and clean, and names are bytes.
//
// From, and the To of a Replace, name entries as they are before the plan. Any
// other To is free, or is the From of a Move or Trash in the same plan: the
// executor finds the order. A Move whose From is also replaced carries the new
// content. The From of a Create, if it has one, is the one file that it is made from.
type Op struct {
	Kind   Kind
	Pack   Packing // Move: compress on the way
	Unpack bool    // Move, in an undo: decompress by Pack instead
	Append bool    // Replace: Content goes after what To holds
	Hold   bool    // Trash: to filemill's holding folder, because something takes its name
	// Delete, on a Trash, keeps the file from the desktop's trash. It is held on its
	// own disk for Grace and then expires, or with no Grace is removed at once.
	Delete bool
	// InPlace, on a Replace, says that the user's own file is rewritten. Neither
	// what it held nor what it gets counts as generated, so neither expires once held.
	InPlace bool
	// Fed, on a Move or Trash, says that the file fed an output and now leaves the
	// job's reach, so that the output may be the only copy of what it gave.
	Fed  bool
	From Path
	To   Path
	// Was is how the entry that the Op moves, replaces or trashes looked at
	// planning. A plan that is saved has it on every such Op; without it, apply
	// takes the entry as it finds it.
	Was     *Stamp
	Content *Content
	// Keeper, on the Trash of a duplicate, is the file with the same bytes that
	// stays, by its path after the plan.
	Keeper string
	// Needs lists the ops, by index, without whose success this one must not run.
	// Ops must not need each other in a circle.
	Needs []int
	// Reverts, in an undo, is the index of the op that this one takes back.
	Reverts int
	Grace   time.Duration // see Delete
}

// Taken returns the path that the Op moves, copies or trashes, or "".
func (o *Op) Taken() string {
	if o.Kind == Create {
		return ""
	}
	return o.From.String()
}

// Subject returns the path that Was describes, or "" if the Op leaves every
// existing entry alone.
func (o *Op) Subject() string {
	switch o.Kind {
	case Move, Trash:
		return o.From.String()
	case Replace:
		return o.To.String()
	}
	return ""
}

// MakeRoom frees what is no longer in use, if so many ops are about to be made that one
// array of them would otherwise set the run's peak before the collector could act.
func MakeRoom(ops int) {
	const many = 250_000
	if ops > many {
		debug.FreeOSMemory()
	}
}

// Stamp tells one state of a directory entry from another.
type Stamp struct {
	Size     int64
	Modified int64 // nanoseconds since 1970
	Changed  int64 // ctime, where the platform has one; of a folder to trash, the latest time of anything in it
	Device   uint64
	Inode    uint64
	Mode     fs.FileMode
	Links    uint32
	Owner    uint32
}

// Plan is everything that a run would do, and what it has to say.
type Plan struct {
	Job    string    // the job's name, or the one-step command's
	Inputs []string  // the folders that were read, or else the inputs that could not be; paths are shown from the first
	Made   time.Time // by the real clock
	Undoes string    // the id of the run that this plan takes back, if it is an undo
	Ops    []Op
	// Folders are made although no Op lands in them. Missing folders above an
	// Op's To are made without being listed.
	Folders []string
	// Prune lists the folders to remove at the end if they are empty, deepest first.
	Prune []string
	Books []Book
	Kept  []Kept
	Notes []Note
	Stats Stats
}

// Kept is a file that a keep step holds on to. That is no change.
type Kept struct {
	Path string // after the plan
	Why  string
	// Was is how it looked at planning, unless an Op changes it. The plan holds only as long as it is there, and no smaller.
	Was *Stamp
}

// Empty reports whether the plan changes nothing.
func (p *Plan) Empty() bool { return len(p.Ops)+len(p.Folders)+len(p.Prune)+len(p.Taken()) == 0 }

// HasErrors reports whether any note is Failed.
func (p *Plan) HasErrors() bool {
	return slices.ContainsFunc(p.Notes, func(n Note) bool { return n.Level == Failed })
}

// Level is how grave a Note is.
type Level uint8

// The levels of Note.
const (
	Warning Level = iota // something to know; the file goes on
	Skipped              // a warning: the file lacks what a step needs and is left alone
	Failed               // an error: the file is left alone and the run exits 1
)

// Note is a warning or an error about a file, or with no Path, about the run.
type Note struct {
	Level   Level
	Code    string // stable, for scripts: see docs/cron-and-ci.md
	Path    string
	Line    int // 0 if the note is about the whole file
	Message string
}

// Stats are a run's totals, apart from those that its ops and notes give.
type Stats struct {
	Files   int   // taken by the job, after its when
	Records int64 // written
	// Blocked counts outputs that differ from what is there but may not replace
	// it. --check counts them as changes.
	Blocked int
	// Presumed counts the files that were left out because their names are like
	// those of the job's outputs, with no other sign that they are. It is not saved.
	Presumed int
	// Waiting counts the files that are left for the next run because they are still being written. It is not saved.
	Waiting int
	// LeftOut counts the files that a person has left out of this run. It is not saved.
	LeftOut int
	Model   cost.Model
}
