package apply

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// A new folder that gets only new files is staged whole: they are written under their own names in a
// temporary folder beside it, and one rename publishes them all. Each still has its hop in the journal.
// If some are not ready, or that rename fails, the folder is made and they move into it one by one.

// stagedFolder is such a folder.
type stagedFolder struct {
	made  int      // its index in the journal's list
	dir   plan.Dir // the temporary one
	files int
}

// chooseStagedFolders marks the folders to stage whole: those with several new files and nothing else in them.
func (r *run) chooseStagedFolders() {
	const unfit = -1
	files := map[string]int{}
	for _, f := range r.made {
		files[folderOf(f.path)] = unfit
	}
	for i := 0; i < len(r.ops) && len(r.made) > 0; i++ {
		if o, folder := &r.ops[i], r.ops[i].To.Folder(); o.Kind != plan.Create && o.Kind != plan.Copy {
			files[folder] = unfit
		} else if files[folder] != unfit {
			files[folder]++
		}
	}
	for i := range r.made {
		f := &r.made[i]
		f.staged = files[f.path] > 1 && !f.listed && !f.own && !f.mode.IsDir()
	}
	r.findStagedFolders()
}

// findStagedFolders works out j.staged from what the journal says.
func (j *journal) findStagedFolders() {
	j.staged = map[plan.Dir]*stagedFolder{}
	for i, f := range j.made {
		if f.staged {
			j.staged[plan.DirOf(f.path)] = &stagedFolder{made: i, dir: plan.DirOf(j.stagedPath(i))}
		}
	}
	for i := 0; i < len(j.ops) && len(j.staged) > 0; i++ {
		if f := j.staged[j.ops[i].To.Dir]; f != nil {
			f.files++
		}
	}
}

// stagedPath returns the temporary name of the folder that is at index i of those that the run makes.
func (j *journal) stagedPath(i int) string {
	return filepath.Join(folderOf(j.made[i].path), naming.StagedPrefix+j.token+"-"+strconv.Itoa(i))
}

// publishFolders makes the batch's hops into staged folders, where one rename can make all of a folder's.
// The other staged folders that it has hops for are made, durably. Hops that can then not be made are returned.
func (r *run) publishFolders(ctx context.Context) (refused []refusal, err error) {
	hops := map[int][]*hop{}
	for i := 0; i < len(r.batch) && len(r.staged) > 0; i++ {
		if h, f := &r.batch[i], r.staged[r.ops[r.batch[i].op].To.Dir]; f != nil {
			hops[f.made] = append(hops[f.made], h)
		}
	}
	c := r.state.disk.cursor()
	defer c.Close()
	for i := 0; i < len(r.made) && len(hops) > 0 && ctx.Err() == nil; i++ {
		f, its := r.made[i], hops[i]
		if len(its) == 0 {
			continue
		}
		if len(its) == r.staged[plan.DirOf(f.path)].files && r.state.rename(c, plan.PathOf(r.stagedPath(i)), plan.PathOf(f.path)) == nil {
			for _, h := range its {
				r.markDone(h)
			}
			r.advance(len(its))
		} else if err := r.makeFolder(f.path, f.mode); err != nil {
			for _, h := range its {
				refused = append(refused, refusal{h, unmadeError(f.path, err)})
			}
		}
	}
	return refused, r.sync(nil)
}

func unmadeError(folder string, err error) error {
	return fmt.Errorf("cannot make the folder %s: %w", folder, cause(err))
}

// removeStaged removes the temporary folder of r.made[i], which is empty by now, if it is still there.
func (r *run) removeStaged(i int) error {
	gone, err := r.rmdir(r.stagedPath(i), false)
	if !gone && err == nil {
		_, err = r.rmdir(r.stagedPath(i), true)
	}
	return err
}
