package step

import (
	"io"
	"slices"
	"strings"
	"sync"

	"filemill/pipeline/plan"
	"filemill/pipeline/tree"
	"filemill/rules/value"
)

// Pass is the planner's side of a Context.
type Pass struct{ *Context }

// NewPass starts a pass over sources, with root as the step at work.
func (r *Run) NewPass(t *tree.Tree, sources []*tree.Source, root *Node) Pass {
	return Pass{&Context{Run: r, View: t.NewView(sources), Node: root, findings: map[*tree.Source]*verdict{}, filled: map[uint64]bool{}}}
}

// NewRun starts the session's run, or with before the rehearsal of the run after that pass.
func (s *Session) NewRun(before *Context) *Run {
	return &Run{Session: s, Before: before, verdicts: map[*tree.Source]*verdict{}}
}

// Impose takes a source out of the run, from the next pass on. The zero Note says that it is
// still being written, so that what has been found wrong with its content does not count.
func (r *Run) Impose(s *tree.Source, note plan.Note) {
	v := &verdict{notes: append(slices.Clone(r.verdicts[s].said()), note), holdsBack: true, postponed: note == plan.Note{}}
	if v.postponed {
		v.notes = slices.DeleteFunc(v.notes, func(n plan.Note) bool { return n == note || isOfContent(n) })
	}
	r.verdicts[s] = v
	s.SetStanding(tree.Left)
}

// LeftAny reports whether a file has been skipped or has failed.
func (r *Run) LeftAny() bool { return len(r.verdicts) > 0 }

// EndChecks takes the files that checks have reported out of the run.
func (p Pass) EndChecks() {
	if len(p.findings) == 0 {
		return
	}
	for f := range p.All {
		if f.Reported() {
			p.leave(f, &verdict{})
		}
	}
}

// ToRescue returns the files that r's steps are to take, each with its reason.
func (p Pass) ToRescue(r *Rescue) (files []*tree.File) {
	for f := range p.All {
		if v := p.verdicts[f.Source]; v != nil && v.rescue == r && f.Source.Standing() == tree.Left {
			reason := value.OfText(v.reason(p.gaps.of(f)))
			carried := tree.Carried{Trail: KeyOf(reason)}
			r.Reason.Set(&carried, func() (value.Value, error) { return reason, nil })
			f.Rescue()
			f.Carry(carried)
			files = append(files, f)
		}
	}
	return files
}

// Finish does what the steps left for later.
func (p Pass) Finish() error {
	for _, queue := range []*[]deferred{&p.later, &p.last} {
		for i := 0; i < len(*queue) && !p.Again(); i++ {
			p.Node = (*queue)[i].node
			if err := (*queue)[i].do(); err != nil {
				return err
			}
		}
	}
	p.later, p.last = nil, nil
	return p.Ctx.Err()
}

// Result returns what the pass has planned, and a function that prints the data which was
// held back, at its first call only. Nothing more can be planned afterwards.
func (p Pass) Result() (result *plan.Plan, printData func() error) {
	notes, books := p.notes(), p.plannedBooks()
	result = p.Plan()
	p.markSections(result)
	result.Job, result.Notes, result.Books = p.Job, notes, books
	result.Stats = plan.Stats{Records: p.Records.Load(), Blocked: p.blocked, Presumed: p.presumed, Model: p.Model}
	for _, v := range p.verdicts {
		if v.postponed {
			result.Stats.Waiting++
		}
	}
	printed, stdout := p.printed, p.Stdout
	return result, sync.OnceValue(func() error {
		for _, content := range printed {
			if _, err := io.Copy(stdout, content.Open()); err != nil {
				return err
			}
		}
		return nil
	})
}

// notes returns all that the run has to say, each thing once, in the order of the paths.
func (p Pass) notes() []plan.Note {
	var notes []plan.Note
	own := map[string]bool{}    // A pass that took one of the job's own files for an input may have warned of it.
	hushed := map[string]bool{} // the files that are still being written: no warning is about them
	for f := range p.All {
		switch standing := f.Source.Standing(); {
		case standing == tree.Own && len(p.warnings) > 0:
			own[f.Source.Path()] = true
		case standing == tree.Own:
		case standing != tree.In || len(p.findings) > 0:
			v := p.verdicts[f.Source]
			if v != nil && v.postponed {
				hushed[f.Source.Path()] = true
			}
			notes = append(append(notes, v.said()...), p.findings[f.Source].said()...)
		}
	}
	warnings := slices.DeleteFunc(slices.Clone(p.warnings), func(n plan.Note) bool { return n.Level == plan.Warning && own[n.Path] })
	notes = slices.Concat(warnings, p.remarks, notes)
	seen := map[plan.Note]bool{}
	for _, n := range notes {
		if n.Level == plan.Failed { // No warning says it once more.
			n.Level = plan.Warning
			seen[n] = true
		}
	}
	notes = slices.DeleteFunc(notes, func(n plan.Note) bool {
		again := seen[n]
		seen[n] = true
		return again || n.Level == plan.Warning && hushed[n.Path]
	})
	slices.SortStableFunc(notes, func(a, b plan.Note) int { return strings.Compare(a.Path, b.Path) })
	return notes
}

// said returns the notes of v, which may be nil.
func (v *verdict) said() []plan.Note {
	if v == nil {
		return nil
	}
	return v.notes
}
