package apply

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"filemill/pipeline/plan"
)

// none is the index of no op.
const none = -1

// op is a plan.Op as the journal keeps it, with how far it has come. It is small, since a run may have millions.
type op struct {
	// Op is the plan's own, and is not changed. A Trash has a copy, whose To is the place in the trash.
	// Its Content, Keeper and Needs are not journaled.
	*plan.Op
	was      *plan.Stamp // of the subject, as the run found it. It too may be the plan's
	extra    *extra      // nil for most renames
	blocker  int32       // the op that must first free the name in To
	taker    int32       // the op whose blocker this is
	rewrite  int32       // the Replace whose content this Move or Trash carries
	keeper   int32       // not journaled: the op that puts its keeper in place
	ours     bool        // what it holds is filemill's own output, unedited
	undone   bool
	progress progress
	copying  bool // not journaled: it crosses devices, or packs
	parks    bool // not journaled: it steps aside first, to open a cycle
	staged   bool // not journaled
}

// extra is the fields that a plain rename has no use for. They are kept apart so that a large run stays small.
type extra struct {
	info    string     // the .trashinfo file
	carried []entry    // the index's entries at and below the subject, by what follows its path
	fresh   plan.Stamp // of what was staged
	sum     plan.Sum   // the digest of what was staged
	// The rest is not journaled.
	size    int64      // of a Copy's source, before the run
	source  plan.Sum   // the digest of what was copied
	outline plan.Sum   // of a folder, when it was copied
	keeper  plan.Stamp // of the keeper, when it was compared
	warning error      // the attributes that the disk refused
	failed  error
}

func (o *op) from() string { return o.From.String() }
func (o *op) to() string   { return o.To.String() }

// failed returns why the op has failed, or nil.
func (o *op) failed() error {
	if o.extra == nil {
		return nil
	}
	return o.extra.failed
}

func (o *op) setFailed(err error) {
	if err != nil || o.extra != nil {
		o.needExtra().failed = err
	}
}

// needExtra returns o.extra, which it makes if there is none.
func (o *op) needExtra() *extra {
	if o.extra == nil {
		o.extra = new(extra)
	}
	return o.extra
}

func (o *op) carried() []entry {
	if o.extra == nil {
		return nil
	}
	return o.extra.carried
}

func (o *op) info() string {
	if o.extra == nil {
		return ""
	}
	return o.extra.info
}

// progress says which of an op's renames have been made.
type progress uint8

const (
	moved     progress = 1 << iota // the original is at to
	parked                         // the original is under its temporary name
	published                      // what was staged is at to
	rescued                        // the original found both its names taken, and has a third
)

// leaves reports whether the op takes an entry away from from.
func (o *op) leaves() bool { return o.Kind == plan.Move || o.Kind == plan.Trash }

// isPlainRename reports whether the op is a move with nothing staged, packed or carried.
func (o *op) isPlainRename() bool {
	return o.Kind == plan.Move && o.Pack == plan.Plain && o.extra == nil
}

func (o *op) complete() bool {
	if o.leaves() {
		return o.progress == moved || o.movedByCopy()
	}
	return o.progress == published
}

// movedByCopy reports whether a copy has taken the original's place, as in a move to another disk or one that packs.
func (o *op) movedByCopy() bool { return o.progress == parked|published }

// allComplete reports whether every op of the run has been carried out.
func (j *journal) allComplete() bool {
	return !slices.ContainsFunc(j.ops, func(o op) bool { return !o.complete() })
}

// changed reports whether the op, in a run that has ended, left something to undo.
func (o *op) changed() bool { return o.complete() || o.progress&rescued != 0 }

func (o *op) pending() bool { return o.failed() == nil && !o.complete() }

// vacated reports whether the old name is free.
func (o *op) vacated() bool { return o.progress&(moved|parked) != 0 }

// arrived reports whether the new name is filled.
func (o *op) arrived() bool { return o.progress&(moved|published) != 0 }

// subjectPath returns the path that messages name: the original's, else the output's.
func (o *op) subjectPath() plan.Path {
	if o.leaves() {
		return o.From
	}
	return o.To
}

func (o *op) subject() string { return o.subjectPath().String() }

// freshPath is where op i stages its content.
func (j *journal) freshPath(i int) plan.Path {
	to := j.ops[i].To
	if folder := j.staged[to.Dir]; folder != nil {
		return plan.Path{Dir: folder.dir, Name: to.Name}
	}
	return j.temporary(to, i, ".new")
}

// asidePath is where op i parks its original.
func (j *journal) asidePath(i int) plan.Path { return j.temporary(j.ops[i].From, i, ".old") }

func (j *journal) temporary(beside plan.Path, i int, ending string) plan.Path {
	return beside.Beside(".filemill-" + j.token + "-" + strconv.Itoa(i) + ending)
}

// rescuePath is a name in plain sight for the original of op i.
func (j *journal) rescuePath(i int) plan.Path {
	from := j.ops[i].From
	return from.Beside("recovered-" + j.token + "-" + shortName(i, from.Name))
}

// current returns where the original of op i is, until it has moved.
func (j *journal) current(i int) string {
	if o := &j.ops[i]; o.progress&parked == 0 {
		return o.subject()
	}
	return j.asidePath(i).String()
}

// original returns the stamp of the entry that op i moves or replaces.
func (j *journal) original(i int) plan.Stamp {
	if rewrite := j.ops[i].rewrite; rewrite != none {
		return j.ops[rewrite].needExtra().fresh
	}
	return *j.ops[i].was
}

// heldPath is where the run holds what op i replaces or trashes.
func (s *State) heldPath(j *journal, i int) string {
	return s.path(heldDir, j.id, shortName(i, j.ops[i].subject()))
}

// shortName is a name for path that is unique in a run, keeps its extension and fits any disk.
func shortName(i int, path string) string {
	name := filepath.Base(path)
	return strconv.Itoa(i) + "_" + strings.ToValidUTF8(name[max(0, len(name)-100):], "")
}

var (
	errChanged = errors.New("it changed during the run")
	errInUse   = errors.New("a program has it open for writing")
)

// alike reports whether two stamps can be of the same content. It holds across
// renames and remounts, which whole stamps do not.
func alike(a, b plan.Stamp) bool {
	return a.Modified == b.Modified && a.Mode.Type() == b.Mode.Type() && (a.Size == b.Size || a.Mode.IsDir())
}

func sameInode(a, b plan.Stamp) bool {
	return a.Inode != 0 && a.Inode == b.Inode && a.Device == b.Device
}
