//go:build unix

package apply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// world is a state and two folders, a and b, on two devices where there are two.
// Tests name paths from there: "a/x.txt".
type world struct {
	testing.TB
	*State
	roots map[string]string
	now   time.Time
	about string // starts every failure's message
}

func newWorld(t testing.TB, d disk, home, other string) *world {
	w := &world{TB: t, now: time.Date(2030, 3, 1, 9, 30, 0, 0, time.UTC)}
	w.roots = map[string]string{"a": filepath.Join(home, "a"), "b": filepath.Join(other, "files")}
	w.State = Open(filepath.Join(home, "state"), Options{
		Trash: Trash{Dir: filepath.Join(home, "Trash"), Freedesktop: true},
		Now:   func() time.Time { w.now = w.now.Add(time.Second); return w.now },
	})
	w.disk = d
	w.mkdir("a", "b")
	return w
}

func memWorld(t testing.TB, f flavor) (*world, *memDisk) {
	d := newMemDisk(f)
	w := newWorld(t, d, "/home", "/b")
	w.workers = 1
	return w, d
}

func realWorld(t testing.TB) *world {
	other, err := os.MkdirTemp("/dev/shm", "filemill-test-")
	if err != nil {
		other = t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(other) })
	w := newWorld(t, realDisk{}, t.TempDir(), other)
	w.options.Trash.UID = os.Getuid()
	w.options.Trash.Freedesktop = false // It would make a trash at the top of /dev/shm.
	return w
}

func (w *world) check(err error) {
	w.Helper()
	w.want(err == nil, "%v", err)
}

func (w *world) want(ok bool, format string, args ...any) {
	if !ok {
		w.Helper()
		w.Fatalf("%s%s", w.about, fmt.Sprintf(format, args...))
	}
}

func (w *world) abs(name string) string {
	if name == "" {
		return ""
	}
	return w.roots[name[:1]] + name[1:]
}

func (w *world) mkdir(names ...string) {
	for _, name := range names {
		w.check(w.makeFolder(w.abs(name)))
	}
}

// write makes or rewrites files, given as name, content, name, content...
func (w *world) write(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		path := w.abs(pair[0])
		w.check(w.makeFolder(filepath.Dir(path)))
		if err := w.writeBytes(path, []byte(pair[1])); errors.Is(err, fs.ErrExist) {
			w.check(w.disk.SetTail(path, 0, []byte(pair[1])))
		} else {
			w.check(err)
		}
		w.now = w.now.Add(time.Second)
		w.check(w.disk.Dress(path, fsys.Attrs{Modified: w.now.Add(-time.Hour)}))
	}
}

func content(text string) *plan.Content {
	c, _ := plan.ContentAt(strings.NewReader(text), int64(len(text)))
	return c
}

func move(from, to string) plan.Op {
	return plan.Op{Kind: plan.Move, From: plan.PathOf(from), To: plan.PathOf(to)}
}
func trash(from string) plan.Op { return plan.Op{Kind: plan.Trash, From: plan.PathOf(from)} }
func deletion(from string, grace time.Duration, needs ...int) plan.Op {
	return plan.Op{Kind: plan.Trash, From: plan.PathOf(from), Delete: true, Grace: grace, Needs: needs}
}

func create(to, text string) plan.Op {
	return plan.Op{Kind: plan.Create, To: plan.PathOf(to), Content: content(text)}
}

func replace(to, text string) plan.Op {
	return plan.Op{Kind: plan.Replace, To: plan.PathOf(to), Content: content(text)}
}

// plan makes the ops' paths absolute and stamps them.
func (w *world) plan(ops ...plan.Op) *plan.Plan {
	p := &plan.Plan{Job: "job", Inputs: []string{w.abs("a"), w.abs("b")}, Ops: slices.Clone(ops)}
	for i := range p.Ops {
		o := &p.Ops[i]
		if o.From, o.To, o.Keeper = plan.PathOf(w.abs(o.From.String())), plan.PathOf(w.abs(o.To.String())), w.abs(o.Keeper); o.Subject() != "" {
			was, err := w.disk.Lstat(o.Subject())
			w.check(err)
			if o.Was = &was; o.Kind == plan.Trash && was.Mode.IsDir() {
				inside, err := fsys.SurveyOf(w.disk, o.Subject())
				w.check(err)
				was.Changed = max(was.Changed, inside.Changed)
			}
		}
	}
	return p
}

// session stands for a new process. It takes no lock, as the disk may not be real.
func (w *world) session() *Session {
	w.index.forget()
	return &Session{state: w.State}
}

func (w *world) try(p *plan.Plan) (Result, error) {
	return w.session().Apply(context.Background(), p, nil)
}

// apply applies a plan that must go through whole.
func (w *world) apply(p *plan.Plan) string {
	w.Helper()
	result, err := w.try(p)
	w.check(err)
	w.want(len(result.Notes) == 0 && !slices.Contains(result.Done, false), "not all done: %+v", result)
	return result.Run
}

func (w *world) run(ops ...plan.Op) string {
	w.Helper()
	return w.apply(w.plan(ops...))
}

// undo undoes what it can, and returns the conflicts.
func (w *world) undo(runOrJob string) []plan.Note {
	w.Helper()
	p, err := w.PlanUndo(runOrJob)
	w.check(err)
	w.apply(p)
	return p.Notes
}

// undoAll walks back through every run, and allows no conflict that lasts.
func (w *world) undoAll() {
	w.Helper()
	for tries := 0; ; tries++ {
		p, err := w.PlanUndo("")
		if errors.Is(err, ErrNothingToUndo) {
			return
		}
		w.check(err)
		w.want(tries < 30 && (!p.Empty() || len(p.Notes) == 0), "undo is stuck: %+v", p.Notes)
		w.apply(p)
	}
}

// item is an entry as a user sees it. Packed files are seen unpacked.
type item struct {
	text     string
	mode     fs.FileMode
	modified int64
}

type tree map[string]item

func (w *world) tree() tree {
	all := tree{}
	for name, root := range w.roots {
		w.scan(all, name, root)
	}
	return all
}

func (w *world) scan(all tree, name, path string) {
	stamp, err := w.disk.Lstat(path)
	w.check(err)
	found := item{mode: stamp.Mode, modified: stamp.Modified}
	switch stamp.Mode.Type() {
	case fs.ModeDir:
		entries, err := w.disk.List(path)
		w.check(err)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name, naming.HeldPrefix) || strings.HasPrefix(name, "/") { // Only a look at everything sees what is held.
				w.scan(all, name+"/"+entry.Name, filepath.Join(path, entry.Name))
			}
		}
		found.modified = 0
	case fs.ModeSymlink:
		found.text, err = w.disk.Readlink(path)
		w.check(err)
	default:
		found.text = w.text(path)
	}
	all[name] = found
}

func (w *world) text(path string) string {
	data, err := w.readFile(path)
	w.check(err)
	for magic, pack := range map[string]plan.Packing{"\x1f\x8b": plan.Gzip, "\x28\xb5\x2f\xfd": plan.Zstd} {
		var text strings.Builder
		if strings.HasPrefix(string(data), magic) && w.readUnpacked(context.Background(), path, pack, &text) == nil {
			return packed(pack, text.String())
		}
	}
	return string(data)
}

func packed(pack plan.Packing, text string) string { return fmt.Sprintf("packed%d:%s", pack, text) }

// files returns the text of all but the folders.
func (t tree) files() map[string]string {
	texts := map[string]string{}
	for name, found := range t {
		if !found.mode.IsDir() {
			texts[name] = found.text
		}
	}
	return texts
}

// wantFiles asserts every file there is, given as name, content, name, content...
func (w *world) wantFiles(pairs ...string) {
	w.Helper()
	want := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		want[pair[0]] = pair[1]
	}
	w.wantTexts(want)
}

func (w *world) wantTexts(want map[string]string) {
	w.Helper()
	got := w.tree().files()
	w.want(maps.Equal(got, want), "files:\n got %q\nwant %q", got, want)
}

func (w *world) wantTree(want tree) {
	w.Helper()
	got := w.tree()
	for name := range maps.Keys(want) {
		w.want(got[name] == want[name], "%q is %+v, want %+v\nall: %q", name, got[name], want[name], got.files())
	}
	w.want(len(got) == len(want), "entries:\n got %q\nwant %q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
}

// after says, without the executor, what the files are once the done ops are.
func after(start tree, ops []plan.Op, done []bool) map[string]string {
	before, rewritten := start.files(), start.files()
	for i, o := range ops {
		if done[i] && o.Kind == plan.Replace {
			if rewritten[o.To.String()] = contentText(o.Content); o.Append {
				rewritten[o.To.String()] = before[o.To.String()] + rewritten[o.To.String()]
			}
		}
	}
	files, arrivals := maps.Clone(rewritten), map[string]string{}
	for i, o := range ops {
		if done[i] && o.Kind == plan.Create {
			arrivals[o.To.String()] = contentText(o.Content)
		}
		for name, text := range rewritten {
			if !done[i] || name != o.From.String() && !strings.HasPrefix(name, o.From.String()+"/") {
				continue
			}
			if o.Kind == plan.Copy {
				text = before[name]
			} else {
				delete(files, name)
			}
			if o.Pack != plan.Plain {
				text = packed(o.Pack, text)
			}
			if o.Kind != plan.Trash {
				arrivals[o.To.String()+name[len(o.From.String()):]] = text
			}
		}
	}
	maps.Copy(files, arrivals)
	return files
}

func contentText(c *plan.Content) string {
	data, _ := io.ReadAll(c.Open())
	return string(data)
}
