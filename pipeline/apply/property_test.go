//go:build unix

package apply

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
)

// scene is a tree and a plan for it, with the test's short paths.
type scene struct {
	start          tree
	ops            []plan.Op
	folders, prune []string
	// moves has, for each move of a book that an earlier run has begun, the ops that it needs.
	moves [][]int
	// expires says that the run is not undone, so that what it deletes goes for good.
	expires bool
}

func (w *world) planOf(s scene) *plan.Plan {
	p := w.plan(s.ops...)
	if s.moves != nil {
		p.Books = []plan.Book{w.book(s.moves...)}
	}
	for _, name := range s.folders {
		p.Folders = append(p.Folders, w.abs(name))
	}
	for _, name := range s.prune {
		p.Prune = append(p.Prune, w.abs(name))
	}
	return p
}

var oddNames = []string{"x.txt", "-rf", "two\nlines", "\xff\xfe.bin", "e\u0301.md", "50% #1", "p", strings.Repeat("long", 60)}

// randomScene fills the world with files, and plans to shuffle, rewrite, copy, pack and trash them.
func randomScene(w *world, seed uint64, size int, packs ...plan.Packing) scene {
	random := rand.New(rand.NewPCG(seed, 1))
	count := 0
	newName := func(dirs ...string) string {
		count++
		return fmt.Sprintf("%s/%s%d", dirs[random.IntN(len(dirs))], oddNames[random.IntN(len(oddNames))], count)
	}
	var s scene
	var vacated []string
	w.mkdir("a/sub")
	for range 1 + random.IntN(size) {
		name := newName("a", "a", "a", "a/sub", "b")
		regular := randomEntry(w, random, name)
		if regular && random.IntN(5) == 0 {
			s.ops = append(s.ops, plan.Op{Kind: plan.Replace, To: plan.PathOf(name), Content: content("new " + name), Append: random.IntN(2) == 0})
		}
		if random.IntN(8) == 0 {
			s.ops = append(s.ops, plan.Op{Kind: plan.Copy, From: plan.PathOf(name)})
		}
		o := plan.Op{Kind: plan.Move, From: plan.PathOf(name)}
		switch random.IntN(10) {
		case 0:
			continue
		case 1, 2:
			o.Kind = plan.Trash
		case 3:
			if regular {
				o.Pack = packs[random.IntN(len(packs))]
			}
		}
		s.ops, vacated = append(s.ops, o), append(vacated, name)
	}
	for range random.IntN(3) {
		s.ops = append(s.ops, create("", "made "+newName("a")))
	}
	random.Shuffle(len(s.ops), func(i, j int) { s.ops[i], s.ops[j] = s.ops[j], s.ops[i] })
	random.Shuffle(len(vacated), func(i, j int) { vacated[i], vacated[j] = vacated[j], vacated[i] })
	for i := range s.ops {
		switch o := &s.ops[i]; {
		case o.Kind == plan.Trash || o.Kind == plan.Replace:
		case len(vacated) == 0 || random.IntN(4) == 0:
			o.To = plan.PathOf(newName("a", "a/new/deep", "b", "b/new"))
		default:
			if o.To, vacated = plan.PathOf(vacated[0]), vacated[1:]; o.To.String() == o.From.String() || random.IntN(6) == 0 {
				o.To = plan.PathOf(path.Dir(o.To.String()) + "/" + strings.Map(upper, path.Base(o.To.String())))
			}
		}
	}
	for i := range s.ops {
		if o := &s.ops[i]; o.Kind == plan.Trash {
			o.Hold = random.IntN(2) == 0
			if need := slices.IndexFunc(s.ops, func(o plan.Op) bool { return o.Kind == plan.Create }); need >= 0 && !o.Hold {
				o.Needs = []int{need}
			}
			if !o.Hold && i%2 == 0 {
				o.Delete, o.Grace = true, plan.DefaultGrace
			}
		}
	}
	s.start, s.prune = w.tree(), []string{"a/sub"}
	if random.IntN(4) == 0 {
		s.folders = []string{"a/empty/inner"}
	}
	return s
}

func upper(r rune) rune {
	if 'a' <= r && r <= 'z' {
		return r - 'a' + 'A'
	}
	return r
}

func randomEntry(w *world, random *rand.Rand, name string) (regular bool) {
	switch random.IntN(12) {
	case 0:
		w.write(name+"/one", "in "+name, name+"/deep/two", "deep in "+name)
		return false
	case 1:
		w.check(w.disk.Symlink("nowhere", w.abs(name)))
		return false
	}
	w.write(name, "was "+name)
	w.check(w.disk.Dress(w.abs(name), fsys.Attrs{SetMode: true, Mode: []fs.FileMode{0o644, 0o600, 0o755, 0o444}[random.IntN(4)]}))
	if random.IntN(8) == 0 {
		_ = w.disk.Link(w.abs(name), w.abs(name+".twin")) // Some disks have no links.
	}
	return true
}

var flavors = []flavor{{}, {noFlag: true}, {noFlag: true, noLinks: true, folds: true}, {folds: true}}

func TestApplyEqualsThePlanAndUndoEqualsTheStart(t *testing.T) {
	for seed := range uint64(600) {
		w, _ := memWorld(t, flavors[seed%4])
		w.about = fmt.Sprintf("seed %d in memory: ", seed)
		applyAndUndo(w, randomScene(w, seed, 14, plan.Gzip))
	}
	for seed := range uint64(20) {
		w := realWorld(t)
		w.about = fmt.Sprintf("seed %d on disk: ", seed)
		applyAndUndo(w, randomScene(w, seed, 14, plan.Gzip, plan.Zstd))
	}
}

// applyAndUndo takes the plan through a file, as --save does.
func applyAndUndo(w *world, s scene) {
	var file bytes.Buffer
	w.check(w.planOf(s).Save(&file))
	p, err := plan.Load(bytes.NewReader(file.Bytes()), int64(file.Len()))
	w.check(err)
	w.apply(p)
	want := after(s.start, s.ops, slices.Repeat([]bool{true}, len(s.ops)))
	w.wantTexts(want)
	if _, err := w.try(p); len(s.ops) > 0 {
		_, stale := errors.AsType[*StaleError](err)
		w.want(stale, "applied twice: %v", err)
		w.wantTexts(want)
	}
	w.undoAll()
	w.wantTree(s.start)
}

func TestATakenNameRefusesAnyPlanWhole(t *testing.T) {
	for seed := range uint64(200) {
		w, _ := memWorld(t, flavors[seed%4])
		w.about = fmt.Sprintf("seed %d: ", seed)
		s := randomScene(w, seed, 10, plan.Gzip)
		w.write("a/late", "late")
		s.ops = append(s.ops, move("a/late", "a/wanted"))
		p := w.planOf(s)
		w.check(w.disk.Symlink("dangling", w.abs("a/wanted")))
		start := w.tree()
		_, err := w.try(p)
		stale, ok := errors.AsType[*StaleError](err)
		w.want(ok && slices.Equal(stale.Paths, []string{w.abs("a/late")}), "got %v", err)
		w.wantTree(start)
	}
}
