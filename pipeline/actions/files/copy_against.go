package files

import (
	"slices"

	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/option"
)

func (o *copyOptions) Declare(set *option.Set) {
	o.placeOptions.Declare(set)
	set.Text(&o.against, "against", "A folder to compare with. What is in or below it, under any name, is not copied")
}

// library is the folder that copy compares with, in the way that dedupe does.
type library struct{ *deduper }

func newLibrary(b *step.Builder, against option.Text) *library {
	if against.Value == "" {
		return nil
	}
	return &library{newDeduper(b, against)}
}

// lacking leaves out the files whose bytes the library has. A set of which it lacks a member is still copied.
func (l *library) lacking(c *step.Context, destinations []*destination) ([]*destination, error) {
	if l == nil || len(destinations) == 0 {
		return destinations, nil
	}
	members := func(to *destination) (files []*tree.File) {
		for _, m := range to.members(to.name) {
			if !m.file.IsDir() {
				files = append(files, m.file)
			}
		}
		return files
	}
	var files []*tree.File
	for _, to := range destinations {
		files = append(files, members(to)...)
	}
	twinOf, err := l.twins(c, files)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(destinations, func(to *destination) bool {
		if slices.ContainsFunc(members(to), func(f *tree.File) bool { return twinOf[f] == nil }) {
			return to.file.Dropped()
		}
		for _, f := range members(to) {
			c.Own(twinOf[f]) // No later step may take the library's file away.
			if twinOf[f] != f {
				c.BackedUp(f, twinOf[f])
			}
		}
		return true
	}), nil
}

// twins returns, for each of files that the library has, a file there with its bytes.
func (l *library) twins(c *step.Context, files []*tree.File) (map[*tree.File]*tree.File, error) {
	p, err := l.pool(c, files)
	if err == nil {
		err = l.compare(c, p)
	}
	if err != nil {
		return nil, err
	}
	kept, twinOf := map[int]*tree.File{}, map[*tree.File]*tree.File{}
	for _, f := range p.files {
		if group := l.compared[f.Body().ID]; group > 0 && p.protected[f] && !f.Changes() && kept[group] == nil {
			kept[group] = f
		}
	}
	for _, f := range files {
		twinOf[f] = kept[l.compared[f.Body().ID]]
		if p.protected[f] && !f.Changes() {
			twinOf[f] = f
		}
	}
	return twinOf, nil
}
