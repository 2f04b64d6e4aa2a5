package preview

import (
	"cmp"
	"slices"

	"filemill/pipeline/plan"
)

// isLoss reports whether op trashes a file or replaces what one holds.
func isLoss(op *plan.Op) bool { return op.Kind == plan.Trash || op.Kind == plan.Replace && !op.Append }

func countLosses(ops []plan.Op) (trashed, replaced int) {
	for i := range ops {
		if op := &ops[i]; op.Kind == plan.Trash {
			trashed++
		} else if isLoss(op) {
			replaced++
		}
	}
	return trashed, replaced
}

// overview opens a long preview on a terminal with the number of files that go to each folder.
// It also sets allLosses if the plan mixes losses with other changes, among which they could be overlooked.
func (t *printer) overview(ops []plan.Op) {
	if !t.Terminal {
		return
	}
	trashed, replaced := countLosses(ops)
	t.allLosses = max(trashed, replaced) < len(ops)
	placed := ofKind(ops, plan.Move, plan.Copy)
	if len(ops) <= mostRows+2 || len(placed) == 0 {
		return
	}
	going := slices.DeleteFunc(placed, func(op *plan.Op) bool { return op.Kind == plan.Move && op.To.Dir == op.From.Dir })
	folders := byFolder(going, target)
	slices.SortStableFunc(folders, func(a, b folder) int { return cmp.Compare(len(b.ops), len(a.ops)) })
	column := len(number(max(len(placed), trashed, replaced)))
	line := func(n int, where string) {
		if n > 0 {
			t.line(indent, spaces(column-len(number(n))), number(n), " ", where)
		}
	}
	t.section()
	t.line(t.paint(bold, "Where the files go"))
	deleted := len(withVerb(ops, "delete"))
	line(trashed-deleted, t.paint(red, "to the trash"))
	line(deleted, t.paint(red, "deleted"))
	line(replaced, t.paint(red, "replaced"))
	line(len(placed)-len(going), "renamed where they are")
	shown, rest := t.shown(len(folders), mostRows), 0
	for _, f := range folders[:shown] {
		line(len(f.ops), "to "+t.title(f.path))
	}
	for _, f := range folders[shown:] {
		rest += len(f.ops)
	}
	t.more(rest, " to "+count(len(folders)-shown, "other folder"))
}
