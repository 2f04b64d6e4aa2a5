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
	taken, free := make([]bool, len(r.ops)), r.state.findVacancies(r.plan.Ops)
	r.state.each(len(r.ops), 512, func(c cursor, i int) { taken[i] = r.inspect(c, i, free) })
	for _, i := range r.state.findBlockers(r.ops, taken) {
		r.ops[i].failed = errStale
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
	for i := range r.ops {
		if err := r.ops[i].failed; err != nil {
			r.fail(i, err)
		}
	}
	return nil
}

// inspect fills op i from the plan and the disk, and reports whether its new name is taken.
func (r *run) inspect(c cursor, i int, free *vacancies) (taken bool) {
	source, o := &r.plan.Ops[i], &r.ops[i]
	*o = op{
		kind: source.Kind, pack: source.Pack, unpack: source.Unpack, appends: source.Append, held: source.Hold,
		inPlace: source.InPlace, fed: source.Fed, deletes: source.Delete, grace: source.Grace,
		from: source.From.String(), to: source.To.String(), copying: source.Pack != plan.Plain,
		blocker: none, taker: none, rewrite: none, keeper: none, reverts: int32(source.Reverts),
	}
	if o.kind != plan.Copy && o.kind != plan.Create {
		o.was, o.failed = c.Lstat(o.subject())
		if isAbsent(o.failed) || o.failed == nil && source.Was != nil && !unchanged(*source.Was, r.state.withContents(o)) {
			o.failed = errStale
		} else if o.failed == nil && (o.kind == plan.Replace || o.copying) && !o.was.Mode.IsRegular() {
			o.failed = fsys.ErrNotRegular
		}
	}
	if o.failed != nil || o.kind == plan.Replace || o.kind == plan.Trash || free.has(source.To) {
		return false
	}
	_, err := c.Lstat(o.to)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		o.failed = err
	}
	return err == nil
}

// withContents returns o's stamp as a plan has it: a folder to trash has changed if anything in it has.
func (s *State) withContents(o *op) plan.Stamp {
	stamp := o.was
	if o.kind == plan.Trash && stamp.Mode.IsDir() {
		inside, _ := fsys.SurveyOf(s.disk, o.from) // What cannot be read now gives another time.
		stamp.Changed = max(stamp.Changed, inside.Changed)
	}
	return stamp
}

// unchanged leaves out the device, whose number a restart may change.
func unchanged(was, now plan.Stamp) bool {
	return alike(was, now) && was.Changed == now.Changed && was.Inode == now.Inode && was.Mode == now.Mode
}

func (r *run) stale() error {
	var paths []string
	for i := range r.ops {
		switch o := &r.ops[i]; {
		case o.failed == nil || !errors.Is(o.failed, errStale):
		case o.kind == plan.Copy:
			paths = append(paths, o.from)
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
		if o := &r.ops[i]; o.kind == plan.Replace {
			replaces[o.to] = int32(i)
		}
	}
	for i := 0; i < len(r.ops) && len(replaces) > 0; i++ {
		if rewrite, ok := replaces[r.ops[i].from]; ok && r.ops[i].leaves() {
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
			moving[o.from] = i
		}
	}
	for i := 0; i < len(r.ops) && len(moving) > 0; i++ {
		for _, path := range [...]string{r.ops[i].subject(), r.ops[i].to} {
			for _, dir := range above(folderOf(path)) {
				if outer, ok := moving[dir]; ok {
					r.ops[outer].failed = fmt.Errorf("this run also changes %s, inside it; do that in a run of its own", path)
				}
			}
		}
	}
}
