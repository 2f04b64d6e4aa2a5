package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

var errStale = errors.New("stale")

// preflight checks every precondition and works out what the journal needs. It
// changes no file of the user's.
func (r *run) preflight(ctx context.Context) error {
	taken, free := make([]bool, len(r.ops)), r.state.findVacancies(r.plan.Ops, func(o *plan.Op) plan.Dir { return o.To.Dir })
	r.state.each(len(r.ops), 512, func(c cursor, i int) { taken[i] = r.inspect(c, i, free) })
	takers, stuck := r.state.findTakers(taken, func(i int) (plan.Path, bool) { return r.ops[i].From, r.ops[i].leaves() }, func(i int) plan.Path { return r.ops[i].To })
	for blocker, taker := range takers {
		r.ops[taker].blocker, r.ops[blocker].taker = blocker, taker
	}
	for _, i := range stuck {
		r.ops[i].setFailed(errStale)
	}
	if err := r.stale(); err != nil {
		return err
	}
	r.tieRewrites()
	r.tieKeepers()
	r.refuseNested()
	if err := cmp.Or(r.consultBooks(), r.consultIndex(), ctx.Err()); err != nil {
		return err
	}
	folders := &folderPlan{run: r, known: map[string]folderFacts{}, holdings: map[string]string{}}
	folders.plan()
	r.placeTrash(folders)
	r.chooseStagedFolders()
	for i := range r.ops {
		if err := r.ops[i].failed(); err != nil {
			r.fail(i, err)
		}
	}
	return nil
}

// inspect fills op i from the plan and the disk, and reports whether its new name is taken.
func (r *run) inspect(c cursor, i int, free *vacancies) (taken bool) {
	planned, o := &r.plan.Ops[i], &r.ops[i]
	*o = op{Op: planned, was: &noStamp, copying: planned.Pack != plan.Plain, blocker: none, taker: none, rewrite: none, keeper: none}
	if o.Kind == plan.Copy {
		source, _ := c.Lstat(o.From) // Staging reports a missing source.
		o.needExtra().size = source.Size
	} else if o.Kind != plan.Create {
		o.setFailed(r.stampSubject(c, o))
	}
	if o.failed() != nil || o.Kind == plan.Replace || o.Kind == plan.Trash || free.has(o.To) {
		return false
	}
	_, err := c.Lstat(o.To)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		o.setFailed(err)
	}
	return err == nil
}

// noStamp is the was of every op that has no subject. It is not changed.
var noStamp plan.Stamp

// stampSubject sets o.was, and returns why the op cannot work on that entry, or nil.
func (r *run) stampSubject(c cursor, o *op) error {
	now, err := c.Lstat(o.subjectPath())
	if o.was = o.Was; o.Was == nil || *o.Was != now {
		o.was = new(now)
	}
	switch {
	case isAbsent(err), err == nil && o.Was != nil && !unchanged(*o.Was, r.state.withContents(o.Op, now)):
		return errStale
	case err == nil && (o.Kind == plan.Replace || o.copying) && !now.Mode.IsRegular():
		return fsys.ErrNotRegular
	}
	return err
}

// withContents returns the stamp of o's subject as a plan has it: a folder to trash has changed if anything in it has.
func (s *State) withContents(o *plan.Op, stamp plan.Stamp) plan.Stamp {
	if o.Kind == plan.Trash && stamp.Mode.IsDir() {
		inside, _ := fsys.SurveyOf(s.disk, o.From.String()) // What cannot be read now gives another time.
		stamp.Changed = max(stamp.Changed, inside.Changed)
	}
	return stamp
}

// unchanged leaves out the device, whose number a restart may change.
func unchanged(was, now plan.Stamp) bool {
	return alike(was, now) && was.Changed == now.Changed && was.Inode == now.Inode && was.Mode == now.Mode
}

func (r *run) stale() error {
	paths := r.lostKept()
	for i := range r.ops {
		switch o := &r.ops[i]; {
		case o.failed() == nil || !errors.Is(o.failed(), errStale):
		case o.Kind == plan.Copy:
			paths = append(paths, o.from())
		default:
			paths = append(paths, o.subject())
		}
	}
	if paths == nil {
		return nil
	}
	return &StaleError{Paths: paths}
}

// tieRewrites makes an op that moves a replaced file wait for its new content.
func (r *run) tieRewrites() {
	replaces := map[string]int32{}
	for i := range r.ops {
		if o := &r.ops[i]; o.Kind == plan.Replace {
			replaces[o.to()] = int32(i)
		}
	}
	for i := 0; i < len(r.ops) && len(replaces) > 0; i++ {
		if rewrite, ok := replaces[r.ops[i].from()]; ok && r.ops[i].leaves() {
			r.ops[i].rewrite = rewrite
		}
	}
}

// refuseNested fails the move of a folder in which another op works, since that
// op's paths would mean one thing before the move and another after.
func (r *run) refuseNested() {
	moving := map[string]int{}
	for i := range r.ops {
		if o := &r.ops[i]; o.leaves() && o.was.Mode&(fs.ModeDir|fs.ModeSymlink) != 0 {
			moving[o.from()] = i
		}
	}
	for i := 0; i < len(r.ops) && len(moving) > 0; i++ {
		for _, path := range [...]string{r.ops[i].subject(), r.ops[i].to()} {
			for _, dir := range above(folderOf(path)) {
				if outer, ok := moving[dir]; ok {
					r.ops[outer].setFailed(fmt.Errorf("this run also changes %s, inside it; do that in a run of its own", path))
				}
			}
		}
	}
}
