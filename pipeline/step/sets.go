package step

import (
	"fmt"
	"io"
	"slices"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/files/sets"
	"filemill/rules/lang"
	"filemill/rules/option"
)

// codeInSet is the code of a note on what is not done because it would part a set.
const codeInSet = "in_set"

// The verdicts on the files that a person has left out. Like any other, they keep the outputs that the file
// feeds from being replaced. One that is merely PassedOver by a narrowing still goes along with its set.
var (
	LeftOut    = plan.Note{Message: "left out"}
	PassedOver = plan.Note{Message: "passed over"}
)

// Set is files that belong together, as one step finds them.
type Set struct {
	*sets.Set
	// Files has the file of each member, and Chosen says whether the step was given it.
	Files  []*tree.File
	Chosen []bool
}

// Sets has the set of each file that is in one.
type Sets map[*tree.File]*Set

// Lead returns the index of the first member that the step was given, or -1.
func (s *Set) Lead() int { return slices.Index(s.Chosen, true) }

// Handling says what a step does with the files themselves.
type Handling uint8

// The handlings.
const (
	Reads  Handling = iota
	Copies          // them
	Moves           // or removes them
)

// Sidecars returns table as the option `sidecars` changes it.
func Sidecars(table sets.Table, words []option.Text) sets.Table {
	for _, word := range words {
		table = table.With(word.Value)
	}
	return table
}

// Handle says that the step copies, moves or removes files, and so takes each set as one item.
func (b *Builder) Handle(how Handling, sidecars ...option.Text) {
	b.Node.Handles, b.Node.Sets = how, Sidecars(b.Sets, sidecars)
	b.Does.Move, b.Does.Sets = true, append(b.Does.Sets, b.Node.Sets)
}

// SetsIn returns the sets in a folder, with or without the files that the run unpacks into it.
// Goroutines may call it for different folders at once.
func (c *Context) SetsIn(dir *tree.Folder, table sets.Table, unpacked bool) []*sets.Set {
	return table.Find(c.EntriesOf(dir, unpacked), func(name string) string {
		if c.Load(dir) != nil || c.Settings.Permit(dir.Join(name)) != nil {
			return ""
		}
		text, _ := facts.Read(c.Occupant(dir, name).Body(), func(r *io.SectionReader) ([]byte, error) { // A sheet that cannot be read goes by its name.
			return io.ReadAll(io.LimitReader(r, sets.MaxSheet))
		})
		return string(text)
	})
}

// SetsOf returns the sets in the folders of files, by the table of the step at work.
func (c *Context) SetsOf(files []*tree.File) (Sets, error) {
	folders, table := foldersOf(files, false), c.Node.Sets
	found := make([][]*sets.Set, len(folders))
	err := c.Quietly(len(folders), func(_ *lang.Machine, i int) {
		if found[i] = c.SetsIn(folders[i], table, table.Adds()); len(found[i]) > 0 && c.Load(folders[i]) != nil {
			found[i] = nil // No file can leave that folder.
		}
	})
	all := Sets{}
	for i, dir := range folders {
		for _, names := range found[i] {
			set := &Set{Set: names, Chosen: make([]bool, len(names.Members))}
			for _, m := range names.Members {
				f := c.Occupant(dir, m.Name)
				set.Files, all[f] = append(set.Files, f), set
			}
		}
	}
	return all, err
}

// Items returns files as a batch in which each set is one item, its lead. A set
// that has a member which has failed or is in use is left out, and out of the run.
func (c *Context) Items(files []*tree.File) (Batch, error) {
	all, err := c.SetsOf(files)
	if len(all) == 0 {
		return Batch{Files: files}, err
	}
	for _, f := range files {
		if set := all[f]; set != nil {
			i := slices.Index(set.Files, f)
			if set.Chosen[i] = !set.Members[i].Unfinished; !set.Chosen[i] { // The job asks for unfinished downloads.
				delete(all, f)
			}
		}
	}
	return Batch{Sets: all, Files: slices.DeleteFunc(slices.Clone(files), func(f *tree.File) bool {
		set := all[f]
		return set != nil && (set.Files[set.Lead()] != f || !c.isReady(set))
	})}, err
}

// isReady reports whether all of a set can be dealt with, and otherwise leaves it.
func (c *Context) isReady(set *Set) bool {
	lead := set.Files[set.Lead()]
	for i, f := range set.Files {
		switch v := c.verdicts[f.Source]; {
		case set.Members[i].Unfinished:
			c.Postpone(lead)
			c.leaveWith(set, lead)
		case slices.Contains(v.said(), PassedOver):
			f.GoWith(lead)
		case v != nil && v.holdsBack && v.with == nil && f.Dropped():
			c.leaveWith(set, f)
		case !f.Taken():
			f.GoWith(lead)
			c.Drop(lead, c.Settings.Permit(f.Path()))
			if lead.Dropped() {
				c.leaveWith(set, lead)
			}
		}
		if lead.Dropped() {
			return false
		}
	}
	return true
}

// KeepTogether leaves the whole of each set of which the step has dropped a member.
func (c *Context) KeepTogether(b Batch) {
	if len(b.Sets) == 0 {
		return
	}
	for _, lead := range b.Files {
		set := b.Sets[lead]
		if set == nil {
			continue
		}
		for i, f := range set.Files {
			if set.Chosen[i] && f.Dropped() && c.verdicts[f.Source] != nil {
				c.leaveWith(set, f)
				break
			}
		}
	}
}

// StopSets ends the job for those of files that have gone along with b's. Nothing goes along with a sidecar.
func (b Batch) StopSets(files []*tree.File) {
	for _, f := range files {
		if set := b.Sets[f]; set != nil && set.Lead() >= 0 && set.Members[set.Lead()].Role < sets.Sidecar {
			f.Stop()
		}
	}
}

// leaveWith takes the chosen members of a set out of the run, because cause is out of it.
func (c *Context) leaveWith(set *Set, cause *tree.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	why := c.verdicts[cause.Source]
	for i, f := range set.Files {
		if !set.Chosen[i] || why == nil {
			continue
		}
		v := &verdict{with: cause.Source, postponed: why.postponed, holdsBack: why.holdsBack && why.rescue == nil}
		if !v.postponed {
			v.notes = []plan.Note{{Level: plan.Skipped, Code: codeInSet, Path: f.Source.Path(), Message: fmt.Sprintf("is kept with %s, which could not go on", cause.Source.Name())}}
		}
		c.leave(f, v)
	}
}

// LeftWith returns the member of its set on whose account f is out of the run, or nil.
func (c *Context) LeftWith(f *tree.File) *tree.Source {
	if v := c.verdicts[f.Source]; v != nil {
		return v.with
	}
	return nil
}

// KeepNames warns that the members of a set are not renamed, since they find each other by name.
func (c *Context) KeepNames(f *tree.File, set *Set) {
	c.Remark(f.Source.Path(), 0, codeInSet, fmt.Sprintf("keeps its name, which ties it to %s: set `sidecars: none` to rename it all the same", set.Files[set.Binder()].Name))
}

// KeepSet warns that something is not done to f, as in "is not compressed", since that would part it from other.
func (c *Context) KeepSet(f, other *tree.File, what string) {
	c.Remark(f.Source.Path(), 0, codeInSet, fmt.Sprintf("%s, because it belongs with %s: choose all of the set, or set `sidecars: none` to part it", what, other.Name))
}
