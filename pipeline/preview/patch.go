package preview

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"filemill/pipeline/plan"
	"filemill/rules/files/naming"
)

// Patch writes p as a patch that git apply takes in the plan's first input. It
// holds one file in memory at a time. Git knows no empty folders, so a patch
// neither makes nor keeps them.
func Patch(w io.Writer, p *plan.Plan, o Options) error {
	if len(p.Ops) == 0 {
		return nil
	}
	input := o.Base
	if len(p.Inputs) > 0 {
		input = p.Inputs[0]
	}
	edits, err := editsOf(p.Ops, input)
	if err != nil {
		return err
	}
	out := &patcher{Options: o, out: bufio.NewWriter(w), root: gitRoot(input)}
	for _, e := range edits {
		if err := out.edit(e); err != nil {
			return fmt.Errorf("cannot make the patch: %w", err)
		}
	}
	return out.out.Flush()
}

// gitRoot returns the folder that git reads a patch's paths from, when it is run
// in dir: the top of the repository if there is one. Git passes over any other
// path without a word.
func gitRoot(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// edit is all that happens to one file. A path that it lacks is empty.
type edit struct {
	from, to string
	carry    *plan.Op // the move or copy
	write    *plan.Op // the create or replace
}

// editsOf joins each move to the rewrite of its file, takes folders file by
// file, and puts deletions first, as git needs where a name is taken again.
func editsOf(ops []plan.Op, input string) ([]edit, error) {
	if err := checkInside(ops, input); err != nil {
		return nil, err
	}
	rewrites := map[string]*plan.Op{}
	for _, op := range ofKind(ops, plan.Replace) {
		rewrites[op.To.String()] = op
	}
	var edits []edit
	for _, op := range slices.Concat(ofKind(ops, plan.Trash), ofKind(ops, plan.Copy), ofKind(ops, plan.Move)) {
		err := filepath.WalkDir(op.From.String(), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			e := edit{from: path}
			if op.Kind != plan.Trash {
				e.to, e.carry = op.To.String()+path[len(op.From.String()):], op
			}
			if op.Kind != plan.Copy {
				e.write = rewrites[path]
				delete(rewrites, path)
			}
			edits = append(edits, e)
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("cannot make the patch: %w", err)
		}
	}
	for _, op := range ofKind(ops, plan.Create, plan.Replace) {
		if op.Kind == plan.Create {
			edits = append(edits, edit{to: op.To.String(), write: op})
		} else if rewrites[op.To.String()] != nil {
			edits = append(edits, edit{from: op.To.String(), to: op.To.String(), write: op})
		}
	}
	return edits, nil
}

func checkInside(ops []plan.Op, input string) error {
	for i := range ops {
		for _, path := range []string{ops[i].Taken(), ops[i].To.String()} {
			if path != "" && !naming.Within(path, input) {
				return fmt.Errorf("a patch cannot reach %s, which is outside %s: preview without --patch, or use --json", Escape(path), Escape(input))
			}
		}
	}
	return nil
}

type patcher struct {
	Options
	out  *bufio.Writer
	root string
}

// blob is a file as git sees it.
type blob struct {
	data []byte
	mode string
}

func (p *patcher) edit(e edit) error {
	if e.carry != nil && e.write == nil && e.carry.Pack == plan.Plain {
		p.header(e, blob{}, blob{})
		return nil
	}
	var before, after blob
	var err error
	if e.from != "" {
		if before, err = p.load(e.from); err != nil {
			return err
		}
	}
	if e.to != "" {
		if after, err = e.result(before); err != nil {
			return err
		}
	}
	if e.from != e.to || before.mode != after.mode || !bytes.Equal(before.data, after.data) {
		p.header(e, before, after)
		p.body(e, before.data, after.data)
	}
	return nil
}

func (p *patcher) load(path string) (blob, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return blob{}, err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		link, err := os.Readlink(path)
		return blob{[]byte(link), "120000"}, err
	}
	f, err := p.open(path)
	if err != nil {
		return blob{}, err
	}
	data, err := io.ReadAll(f)
	return blob{data, gitMode(info.Mode())}, errors.Join(err, f.Close())
}

func gitMode(mode fs.FileMode) string {
	if mode&0o100 != 0 {
		return "100755"
	}
	return "100644"
}

// result returns what the file is after the edit.
func (e edit) result(before blob) (after blob, err error) {
	after = before
	if e.write != nil {
		content := e.write.Content
		if after.data, err = io.ReadAll(content.Open()); err != nil {
			return after, err
		}
		if e.write.Append {
			after.data = slices.Concat(before.data, after.data)
		}
		if content.Mode != 0 || e.from == "" {
			after.mode = gitMode(content.Mode)
		}
		if content.Link {
			after.mode = "120000"
		}
	}
	if e.carry != nil && e.carry.Pack != plan.Plain {
		after.data, err = repack(e.carry, after.data)
	}
	return after, err
}

// repack returns what a packing move makes of data.
func repack(op *plan.Op, data []byte) ([]byte, error) {
	if op.Unpack {
		r, err := op.Pack.Reader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		data, err = io.ReadAll(r)
		return data, errors.Join(err, r.Close())
	}
	var packed bytes.Buffer
	w, err := op.Pack.Writer(&packed)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(data)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}
