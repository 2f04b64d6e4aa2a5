package apply

import (
	"errors"
	"slices"

	"filemill/pipeline/plan"
)

// planBooks winds back the bookmarks of the ops that p takes back.
func (v *inversion) planBooks(p *plan.Plan) {
	inverse := map[int]int{} // the place in the plan of each op's
	for i := 0; i < len(v.ops) && len(v.run.books) > 0; i++ {
		if place := len(inverse); v.ops[i].goes() {
			inverse[i] = place
		}
	}
	for _, b := range v.run.books {
		entries, _, _ := v.state.readBook(b.Name) // Applying meets the error again.
		back := plan.Book{Name: b.Name, Was: entries.Sum()}
		lapsed, someStay := len(entries) == 0, false
		for i, made := range slices.Backward(v.run.movesMade(b)) {
			if !made || b.undone[i] {
				continue
			}
			first := b.Moves[i]
			move := plan.BookmarkMove{Drop: first.Add, Add: first.Drop, Path: first.Path, Reverts: i}
			switch {
			case v.keeps(first), !v.needsGo(first.Needs, inverse, &move):
				someStay = true
			case first.Path != "" && !lapsed && slices.ContainsFunc(first.Add, func(entry string) bool { return !entries[entry] }):
				p.Notes = append(p.Notes, plan.Note{Level: plan.Failed, Code: codeConflict, Path: first.Path,
					Message: "not undone: a later run has moved its bookmark on; undo that run first"})
				someStay = true
			default:
				entries.Move(move)
				back.Moves = append(back.Moves, move)
			}
		}
		if someStay && v.isPartial() { // The idle moves may be those of the files that stay, so they go with the last.
			back.Moves = slices.DeleteFunc(back.Moves, func(m plan.BookmarkMove) bool { return m.Path == "" && len(b.Moves[m.Reverts].Needs) == 0 })
		}
		if len(back.Moves) > 0 && (!someStay || !back.Idle()) {
			p.Books = append(p.Books, back)
		}
	}
}

// needsGo reports whether all that some ops wrote is gone once the undo is
// applied. It makes move need the ops of the undo that see to that.
func (v *inversion) needsGo(needs []int, inverse map[int]int, move *plan.BookmarkMove) bool {
	for _, need := range needs {
		if i, ok := inverse[need]; ok {
			move.Needs = append(move.Needs, i)
		} else if !v.run.ops[need].undone && !errors.Is(v.ops[need].failed, errOutputGone) {
			return false
		}
	}
	return true
}
