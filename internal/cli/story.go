package cli

import (
	"fmt"
	"strings"

	"filemill/pipeline/facts"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/lang"
	"filemill/rules/records/codec"
	"filemill/rules/records/stream"
	"filemill/rules/value"
)

// story is the pipeline.Trace of one file.
type story struct {
	lines []string
	told  map[*step.Node]bool // whose headings have been printed
	// These are the file as the step before left it, to tell what the next one changes.
	path    string
	body    *facts.Content
	made    int
	trail   uint64
	flowing *facts.Records
	fields  map[string]value.Value

	frozen  bool // no more lines are added
	rescued bool // on_error has had the file
	// compared is the file's path, if it has come to a step that judges it by other files.
	compared string
}

func newStory() *story { return &story{told: map[*step.Node]bool{}, fields: map[string]value.Value{}} }

func (t *story) addf(depth int, format string, args ...any) {
	if !t.frozen {
		t.lines = append(t.lines, strings.Repeat("  ", depth)+fmt.Sprintf(format, args...))
	}
}

func (t *story) Left(why string) { t.addf(0, "The job does not take this file: %s.", why) }

// Pass keeps the lines of the first pass. A second comes only if the file dropped out, and so has nothing to add.
func (t *story) Pass() { t.frozen = len(t.lines) > 0 }

// Rescue goes on with the story, from the file as it was.
func (t *story) Rescue(r *step.Rescue, f *tree.File) {
	if !t.rescued && !f.IsEntry() {
		t.frozen, t.rescued, t.path, t.made = false, true, "", 0
		t.fields[r.Reason.Name], _ = r.Reason.Of(f) // It is only text.
		t.addf(0, "on_error, with error = %s", shown(t.fields[r.Reason.Name]))
	}
}

// heading prints those of n and of the steps around it, and returns the depth of what goes below.
func (t *story) heading(n *step.Node, f *tree.File) int {
	if t.path == "" {
		t.path, t.body = f.Source.Path(), f.Source.Content()
	}
	switch {
	case n.Parent == nil && n.Rescues:
		return 1
	case n.Parent == nil:
		return 0
	}
	depth := t.heading(n.Parent, f)
	if !t.told[n] && !t.frozen {
		t.told[n] = true
		t.addf(depth, "%s (line %d)", n.Name, n.Pos.Line)
	}
	return depth + 1
}

func (t *story) Tested(n *step.Node, f *tree.File, met bool) {
	if f.IsEntry() {
		return
	}
	depth := t.heading(n, f)
	if n.Admits != nil && !n.Admits(f) {
		t.addf(depth, "does not take this file, by its include or exclude")
		return
	}
	if n.When == nil {
		return
	}
	condition := strings.Join(strings.Fields(n.When.String()), " ")
	if n.PerRecord() {
		t.addf(depth, "when %s: %t of some record", condition, met)
		return
	}
	t.addf(depth, "when %s: %t", condition, met)
	for _, r := range new(lang.Machine).Readings(n.When, f) {
		if r.Err != nil {
			t.addf(depth+1, "%s cannot be read: %v", r.Name, r.Err)
		} else {
			t.addf(depth+1, "%s = %s", r.Name, shown(r.Value))
		}
	}
}

func shown(v value.Value) string {
	switch {
	case v.IsMissing():
		return "(no value)"
	case v.Kind() == value.Text:
		return value.Quote(v.String())
	default:
		return v.String()
	}
}

func (t *story) Stepped(n *step.Node, f *tree.File) {
	if f.IsEntry() {
		return
	}
	toldBelow := t.told[n] && n.Holds
	depth := t.heading(n, f)
	before := len(t.lines)
	if n.Compares {
		t.compared = f.Source.Path()
	}
	switch stays, why := f.Stays(); {
	case toldBelow:
		t.trail, t.flowing = f.Carried().Trail, f.Records()
		return
	case f.Dropped() || f.Reported():
		t.addf(depth, "leaves it out: see below")
		return
	case n.Compares && stays:
		t.addf(depth, "keeps it, so it goes no further: %s", why)
	case n.Compares && why != "":
		t.addf(depth, "lets it go on: %s", why)
	case f.Deleted():
		t.addf(depth, "deletes it")
	case f.Trashed():
		t.addf(depth, "moves it to the trash")
	case f.Path() != t.path:
		t.addf(depth, "moves it to %s", f.Rel())
	case f.Body() != t.body:
		t.addf(depth, "rewrites it")
	}
	t.records(n, f, depth)
	if made := f.Made(); made > t.made {
		t.made = made
		t.addf(depth, "writes from it: see below")
	}
	if len(t.lines) == before {
		t.addf(depth, "leaves it as it is")
	}
	if t.path, t.body = f.Path(), f.Body(); n.Stop {
		t.addf(depth, "stops here")
	}
}

// records tells what a step has made of the file's fields and records. The step that needs one reports its error.
func (t *story) records(n *step.Node, f *tree.File, depth int) {
	var reasons codec.Reasons
	if records := f.Records(); n.Rereads && records != nil && records.Reasons != nil {
		reasons = records.Reasons()
	}
	for _, field := range n.Fields {
		switch v, _ := field.Of(f); {
		case v.IsMissing() && reasons.Sources[field.Name] != "":
			t.addf(depth, "finds no %s: %s", field.Name, reasons.Sources[field.Name])
		case v.IsMissing() || t.fields[field.Name] == v:
		case reasons.Sources[field.Name] != "":
			t.fields[field.Name] = v
			t.addf(depth, "sets %s = %s, from %s", field.Name, shown(v), reasons.Sources[field.Name])
		default:
			t.fields[field.Name] = v
			t.addf(depth, "sets %s = %s", field.Name, shown(v))
		}
	}
	carried := f.Carried()
	switch {
	case carried.Trail == t.trail:
	case carried.Group != nil:
		count, _ := stream.Count(f.Opener().Ctx, carried.Group.Records())
		t.addf(depth, "rows made: %d", count)
	case reasons.NoRecords != "":
		t.addf(depth, "finds no record, as %s", reasons.NoRecords)
	case n.Rereads:
		count, _ := scope.Count.Of(f)
		t.addf(depth, "finds %s records", shown(count))
	case carried.Records != nil && carried.Records != t.flowing:
		count, _ := stream.Count(f.Opener().Ctx, carried.Records)
		t.addf(depth, "records kept: %d", count)
	}
	t.trail, t.flowing = carried.Trail, carried.Records
}
